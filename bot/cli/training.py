"""Fitting and scoring models."""

from dataclasses import asdict
from pathlib import Path

from bot.cli.session import run_in_app
from bot.cli.stored import read_stored
from bot.cli.terminal import note, say, say_json, say_table
from bot.jobs.retrain import retrain
from bot.wording import counted
from data.atomic import check_destination
from data.errors import InputError
from data.tables.lists import read_lists
from recommender.evaluation.run import Evaluation, evaluate
from recommender.model.files import load_model, save_model
from recommender.training.fit import train_model


def train_whole_model(output: Path) -> None:
    check_destination(output)
    model = train_model(*read_stored(), progress=note)
    save_model(model, output)
    size = f"{output.stat().st_size / 10**6:,.1f} MB"
    say(f"Saved a model from {counted(model.list_count, 'list')} to {output} ({size}).")


def train_local_layer() -> None:
    outcome = run_in_app(lambda app: retrain(app, note))
    scores = (
        f"{outcome.after:.4f} against {outcome.before:.4f} on {counted(outcome.held_back, 'held-back list')}"
    )
    if outcome.adopted:
        say(f"The new local layer is in use: it scored {scores}.")
    else:
        say(f"The model in use stays, as the new layer was not clearly better: it scored {scores}.")


def show_evaluation(lists_path: Path | None, model_path: Path | None, people: int, *, as_json: bool) -> None:
    if model_path and not lists_path:
        raise InputError("--model needs --lists, with people whom that model was not trained on.")
    held_out = read_lists(lists_path) if lists_path else None
    model = load_model(model_path) if lists_path else None
    found = evaluate(*read_stored(), model=model, held_out=held_out, people=people, progress=note)
    if as_json:
        say_json(asdict(found) | {"marks": {name: marks._asdict() for name, marks in found.marks.items()}})
    else:
        _say_evaluation(found)


def _say_evaluation(found: Evaluation) -> None:
    say(f"Ten picks from half of a list, for {counted(found.people, 'list')} left out of training")
    say()
    rows = ([name, *(f"{figure:.3f}" for figure in marks)] for name, marks in found.marks.items())
    say_table(["Method", "MRR", "NDCG@10", "True NDCG@10"], rows, align="<>>>")
    say()
    say("NDCG@10 is against the same ten re-sorted; true NDCG@10, the best possible ten.")
    if found.rmse is not None:
        say(f"Root mean square error on {counted(found.scored_titles, 'hidden score')}: {found.rmse:.3f}")
        say(f"The same for the person's mean plus the title's offset: {found.baseline_rmse:.3f}")
