"""From what each member would make of a title to what it is worth to the group."""

import numpy as np

from recommender.model.appraisal import Appraisal
from recommender.model.arrays import Floats
from recommender.model.opinions import HIDDEN_SHARE

# How far the members' voices are levelled: at 0 a heavy watcher's is louder, at 1 all are the same.
LEVELLING = 0.3
# However much someone watches, they have no more say than this many middling members.
_MOST_SAY = 2
# What a dud costs, where a liked title gains 1 and a loved one 2. Only risk beyond the usual is charged.
# A group is offered safer titles as it is, since they must draw several people.
DUD_COST_ALONE, DUD_COST_TOGETHER, USUAL_RISK = 5.0, 2.7, 0.06
# Past this chance of a dud for any one member, a title is held back however much the others want it.
TOLERATED_RISK = 0.5
_MOST_CHARGED_RISK = 0.2
# The charge never takes all of a gain. Below zero, the titles that draw people most would come last.
_LEAST_KEPT = 0.02
_TOP = 10
# Above the share that was hidden, since some who seem to have missed a title have it among their plans.
_UNSHOWN_SHARE = 0.4


def group_worth(appraisal: Appraisal) -> Floats:
    """High for what all would enjoy. Members' figures share one scale, whatever the length of their lists."""
    # The judges learnt from lists with titles hidden, so a chance is that of a title being both watched and
    # hidden. Undoing that for the group as a whole rewards a title for drawing several members.
    chance = appraisal.chance.clip(1e-9, 1 - 1e-4)
    drawn = chance / (chance + _UNSHOWN_SHARE * (1 - chance))
    drawn /= HIDDEN_SHARE + (1 - HIDDEN_SHARE) * (1 - drawn).prod(axis=0)
    appetite = np.sort(drawn * appraisal.gain)[:, -_TOP:].sum(axis=1, keepdims=True) + 1e-20
    say = appetite ** (1 - LEVELLING)
    voice = np.minimum(say, _MOST_SAY * np.median(say)) / appetite
    # Someone who drops half of what they start would otherwise be offered what they would never start.
    own_risk = (drawn * appraisal.dud).sum(axis=1, keepdims=True) / (drawn.sum(axis=1, keepdims=True) + 1e-20)
    usual_risk = np.maximum(USUAL_RISK, own_risk - _MOST_CHARGED_RISK)
    cost = DUD_COST_ALONE if len(chance) == 1 else DUD_COST_TOGETHER
    gain = (voice * drawn * appraisal.gain).sum(axis=0)
    charge = cost * (voice * drawn * (appraisal.dud - usual_risk)).sum(axis=0)
    excess = (appraisal.dud.max(axis=0) - TOLERATED_RISK).clip(min=0) / (1 - TOLERATED_RISK)
    worth: Floats = np.maximum(gain - charge, _LEAST_KEPT * gain) * (1 - excess)
    return worth
