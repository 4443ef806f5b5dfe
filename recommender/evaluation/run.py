"""One evaluation from start to finish."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from data.errors import InputError
from data.lists import AnimeList, TrainingList
from data.titles import Relation, Title
from recommender.evaluation.baselines import Baselines
from recommender.evaluation.protocol import LEAST_WATCHED, Marks, Question, ask, mark
from recommender.index import build_index
from recommender.model.model import Model
from recommender.ranking import Ranker
from recommender.training.fit import train_model

PEOPLE = 1000
OUR_MODEL = "AniParty"
_MOST_HELD_OUT_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Means over the people who were asked about."""

    people: int
    training_lists: int
    marks: dict[str, Marks]  # by method, ours last
    scored_titles: int  # hidden ones, over which the two errors are taken
    rmse: float | None
    baseline_rmse: float | None  # of the person's mean plus the title's offset


def evaluate(
    titles: Sequence[Title],
    relations: Sequence[Relation],
    lists: Sequence[TrainingList],
    *,
    model: Model | None = None,
    held_out: Sequence[TrainingList] | None = None,
    people: int = PEOPLE,
    progress: Callable[[str], None],
) -> Evaluation:
    """Score a model and the baselines on up to `people` lists that none of them learnt from.

    Those come from `held_out` or, without it, are split off `lists`. The rest of `lists` trains the
    baselines, and a model if none is given. A given model must not have learnt from the held-out people.
    """
    rng = np.random.default_rng(0)
    if held_out is None:
        held_out, people = lists, min(people, int(len(lists) * _MOST_HELD_OUT_SHARE))
    ids = np.array([title.anime_id for title in titles])
    shuffled = (held_out[place].anime_list for place in rng.permutation(len(held_out)))
    usable = (person for person in shuffled if np.isin(person.ids[person.seen], ids).sum() >= LEAST_WATCHED)
    asked = [person for _, person in zip(range(people), usable, strict=False)]
    if not asked:
        raise InputError(
            f"There are too few lists with {LEAST_WATCHED} watched titles from the catalogue to evaluate on; "
            "import a catalogue and more lists first."
        )
    # By content, because the same person may be in both sets, or in one twice.
    left_out = {_contents(person) for person in asked}
    training = [entry for entry in lists if _contents(entry.anime_list) not in left_out]
    model = model or train_model(titles, relations, training, progress=progress)

    progress("Fitting the baselines")
    ranker = Ranker(model, build_index(titles, relations, model))
    baselines = Baselines(ranker.catalog, titles, [entry.anime_list for entry in training])
    progress(f"Asking about {len(asked):,} people")
    questions = [ask(ranker.catalog, person, rng) for person in asked]
    marks = _mean_marks(ranker, baselines, questions)
    return Evaluation(len(asked), len(training), marks, *_score_errors(ranker, baselines, questions))


def _contents(anime_list: AnimeList) -> int:
    return hash(anime_list.ids.tobytes() + anime_list.scores.tobytes())


def _mean_marks(ranker: Ranker, baselines: Baselines, questions: list[Question]) -> dict[str, Marks]:
    marks = defaultdict(list)
    for question in questions:
        methods = baselines.scores(question.shown) | {OUR_MODEL: ranker.scores(question.shown)}
        for name, scores in methods.items():
            marks[name].append(mark(ranker.catalog, question, scores))
    return {name: Marks(*np.mean(each, axis=0).tolist()) for name, each in marks.items()}


def _score_errors(
    ranker: Ranker, baselines: Baselines, questions: list[Question]
) -> tuple[int, float | None, float | None]:
    """How many hidden scores there were, and the root mean square errors of the model and the baseline."""
    errors = []
    for question in questions:
        scored = question.hidden.where(question.hidden.scores > 0)
        if len(scored) and question.shown.scores.any():
            ours = ranker.predict(question.shown, scored.ids.tolist())
            errors.append(np.array([ours, baselines.predict(question.shown, scored.ids)]) - scored.scores)
    if not errors:
        return 0, None, None
    squares = np.hstack(errors) ** 2
    rmse, baseline_rmse = np.sqrt(squares.mean(axis=1)).tolist()
    return squares.shape[1], rmse, baseline_rmse
