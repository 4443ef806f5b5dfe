"""From what each member would make of a title to what it is worth to the group."""

import numpy as np

from recommender.model.appraisal import Appraisal
from recommender.model.arrays import Floats
from recommender.model.opinions import HIDDEN_SHARE

# How far the members' voices are levelled: at 0 a heavy watcher's is louder, at 1 all are the same.
LEVELLING = 0.3
# Powers of the chance of no dud. A group is offered safer titles as it is, since they must draw several.
CAUTION_ALONE, CAUTION_TOGETHER = 3.5, 2.0
# Past this chance of a dud for any one member, a title is held back however much the others want it.
TOLERATED_RISK = 0.25
_TOP = 10


def group_worth(appraisal: Appraisal) -> Floats:
    """High for what all would enjoy. Members' figures share one scale, whatever the length of their lists."""
    # The judge learnt from lists with titles hidden, so its chances are those of a title being both watched
    # and hidden. Undoing that for the group as a whole rewards a title for drawing several members.
    chance = appraisal.chance.clip(1e-9, 1 - 1e-4)
    drawn = chance / (chance + HIDDEN_SHARE * (1 - chance))
    drawn /= HIDDEN_SHARE + (1 - HIDDEN_SHARE) * (1 - drawn).prod(axis=0)
    caution = CAUTION_ALONE if len(chance) == 1 else CAUTION_TOGETHER
    joy = drawn * appraisal.gain * (1 - appraisal.dud) ** caution
    joy /= np.sort(joy)[:, -_TOP:].sum(axis=1, keepdims=True) ** LEVELLING + 1e-20
    excess = (appraisal.dud.max(axis=0) - TOLERATED_RISK).clip(min=0) / (1 - TOLERATED_RISK)
    worth: Floats = joy.sum(axis=0) * (1 - excess) ** 2
    return worth
