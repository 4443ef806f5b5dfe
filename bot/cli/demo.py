"""The main job on the bundled sample. It reads no settings and touches no data folder."""

from collections.abc import Sequence

from bot.cli.picks import say_picks
from bot.cli.terminal import note
from bot.wording import listed
from data.clock import system_clock
from data.errors import InputError
from data.filters import Filters
from data.sample.load import sample_lists, sample_relations, sample_titles
from recommender.index import build_index
from recommender.model.files import load_model
from recommender.ranking import Ranker

DEFAULT_GROUP = ("Aki", "Bea", "Cy")


def show_demo(people: Sequence[str], filters: Filters, count: int, *, as_json: bool) -> None:
    titles, lists = sample_titles(), sample_lists()
    names = list(dict.fromkeys(" ".join(people).replace(",", " ").title().split() or DEFAULT_GROUP))
    if strangers := [name for name in names if name not in lists]:
        raise InputError(
            f"The demo has no {strangers[0]}, only {listed(list(lists))}; "
            "for real people, use `aniparty recommend`."
        )
    model = load_model()
    ranker = Ranker(model, build_index(titles, sample_relations(), model))
    ranking = ranker.rank([lists[name] for name in names], filters, today=system_clock().date(), count=count)
    say_picks(ranking, names, {title.anime_id: title for title in titles}, as_json=as_json)
    note(f"These friends are made up, and the picks come from a sample of {len(titles)} titles.")
    note("Try `aniparty demo Cy Dee --format movie`, or `aniparty recommend NAME NAME` for real lists.")
