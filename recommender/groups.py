"""From what each member would make of a title to what it is worth to the group."""

import numpy as np

from recommender.model.appraisal import Appraisal
from recommender.model.arrays import Floats
from recommender.model.opinions import HIDDEN_SHARE

# How far the members' voices are levelled: at 0 a heavy watcher's is louder, at 1 all are the same.
LEVELLING = 0.45
# What a dud costs, where a liked title gains 1 and a loved one 2. Only risk beyond the usual is charged.
# A group is offered safer titles as it is, since they must draw several people.
DUD_COST_ALONE, DUD_COST_TOGETHER, USUAL_RISK = 3.4, 2.6, 0.06
# Past this chance of a dud for any one member, a title is held back however much the others want it.
TOLERATED_RISK = 0.5
_MOST_CHARGED_RISK = 0.2
_TOP = 10


def group_worth(appraisal: Appraisal) -> Floats:
    """High for what all would enjoy. Members' figures share one scale, whatever the length of their lists."""
    # The judge learnt from lists with titles hidden, so its chances are those of a title being both watched
    # and hidden. Undoing that for the group as a whole rewards a title for drawing several members.
    chance = appraisal.chance.clip(1e-9, 1 - 1e-4)
    drawn = chance / (chance + HIDDEN_SHARE * (1 - chance))
    drawn /= HIDDEN_SHARE + (1 - HIDDEN_SHARE) * (1 - drawn).prod(axis=0)
    voice = (np.sort(drawn * appraisal.gain)[:, -_TOP:].sum(axis=1, keepdims=True) + 1e-20) ** -LEVELLING
    # Someone who drops half of what they start would otherwise be offered what they would never start.
    own_risk = (drawn * appraisal.dud).sum(axis=1, keepdims=True) / (drawn.sum(axis=1, keepdims=True) + 1e-20)
    usual_risk = np.maximum(USUAL_RISK, own_risk - _MOST_CHARGED_RISK)
    cost = DUD_COST_ALONE if len(chance) == 1 else DUD_COST_TOGETHER
    total = (voice * drawn * (appraisal.gain - cost * (appraisal.dud - usual_risk))).sum(axis=0)
    excess = (appraisal.dud.max(axis=0) - TOLERATED_RISK).clip(min=0) / (1 - TOLERATED_RISK)
    worth: Floats = total - excess * np.abs(total)
    return worth
