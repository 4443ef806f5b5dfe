"""From what each member would make of a title to what it is worth to the group."""

import math

import numpy as np

from recommender.model.appraisal import Appraisal
from recommender.model.arrays import Floats, Rows, best_first

# How far the members' voices are levelled: at 0 a heavy watcher's is louder, at 1 all are the same.
LEVELLING = 0.2
# However much someone watches, they have no more say than this many middling members.
_MOST_SAY = 2
# What a dud costs, where a liked title gains 1 and a loved one 2. A larger group has fewer of the well-known
# and safe titles left to see, so the cost rises with the root of its size.
DUD_COST_IN_A_PAIR = 1.22
# Someone alone has nobody to enjoy what they do not, so more is asked before a title is offered to them. It
# is less for a short list, whose picks are well known and safer as it is.
DUD_COST_ALONE, DUD_COST_IF_SHORT = 5.2, 2.9
# Past this chance of a dud for any one member, a title is held back however much the others want it.
TOLERATED_RISK = 0.5
_MOST_CHARGED_RISK = 0.15
# The charge never takes all of a gain. Below zero, the titles that draw people most would come last.
_LEAST_KEPT = 0.02
_TOP = 10
# Above the share that was hidden, since some who seem to have missed a title have it among their plans.
_UNSHOWN_SHARE = 0.4


def group_worth(appraisal: Appraisal, *, wary: bool = True) -> Floats:
    """High for what all would enjoy. Members' figures share one scale, whatever the length of their lists.

    Unless it is `wary`, one person is charged for risk like any other group.
    """
    # The judges learnt from lists with titles hidden, so a chance is that of a title being both watched and
    # hidden. Undoing that for the group as a whole rewards a title for drawing several members.
    chance = appraisal.chance.clip(1e-9, 1 - 1e-4)
    drawn = chance / (chance + _UNSHOWN_SHARE * (1 - chance))
    drawn /= _UNSHOWN_SHARE + (1 - _UNSHOWN_SHARE) * (1 - drawn).prod(axis=0)
    appetite = np.sort(drawn * appraisal.gain)[:, -_TOP:].sum(axis=1, keepdims=True) + 1e-20
    say = appetite ** (1 - LEVELLING)
    voice = np.minimum(say, _MOST_SAY * np.median(say)) / appetite
    # Someone who drops half of what they start would otherwise be offered what they would never start.
    own_risk = (drawn * appraisal.dud).sum(axis=1, keepdims=True) / (drawn.sum(axis=1, keepdims=True) + 1e-20)
    excused = (own_risk - _MOST_CHARGED_RISK).clip(min=0)
    gain = (voice * drawn * appraisal.gain).sum(axis=0)
    charge = _dud_cost(appraisal, wary) * (voice * drawn * (appraisal.dud - excused)).sum(axis=0)
    excess = (appraisal.dud.max(axis=0) - TOLERATED_RISK).clip(min=0) / (1 - TOLERATED_RISK)
    least = _LEAST_KEPT * gain * (gain / (np.maximum(gain, charge) + 1e-20))
    worth: Floats = np.maximum(gain - charge, least) * (1 - excess)
    return worth


def most_promising_first(order: Rows, appraisal: Appraisal) -> Rows:
    """`order` is by worth. Wariness has decided which titles reach its top, and need not order them too."""
    if len(appraisal.chance) > 1:  # a group is never wary, so its order is that already
        return order
    top = order[:_TOP]
    return np.append(top[best_first(group_worth(appraisal, wary=False)[top], _TOP)], order[_TOP:])


def _dud_cost(appraisal: Appraisal, wary: bool) -> float:
    if (size := len(appraisal.chance)) > 1 or not wary:
        return DUD_COST_IN_A_PAIR * math.sqrt(size / 2)
    return DUD_COST_ALONE + float(appraisal.shortness[0]) * (DUD_COST_IF_SHORT - DUD_COST_ALONE)
