from datetime import UTC, date, datetime

import pandas as pd
import pytest

from data.limits import MAX_LIST_ENTRIES
from data.lists import Status
from data.tables.errors import TableError
from data.tables.lists import read_lists
from tests.real_data import SHARED, needs_real_data

HEADER = "user,anime_id,score,status,fetched_on\n"
CLEAN = HEADER + "7,30,9,completed,2023-08-21\n3,1,0,plan_to_watch,2018-12-01\n7,5,4,on_hold,2023-08-21\n"
LISTS = [
    ([(5, 4, Status.ON_HOLD), (30, 9, Status.COMPLETED)], date(2023, 8, 21)),
    ([(1, 0, Status.PLAN_TO_WATCH)], date(2018, 12, 1)),
]


def plain(lists):
    return [(each.anime_list.entries(), each.fetched_on) for each in lists]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "lists.csv").write_text(text, encoding="utf-8")
        return plain(read_lists(tmp_path / "lists.csv", lambda: datetime(2027, 1, 2, tzinfo=UTC)))

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.upper().replace(",", ";"),
        CLEAN.replace("plan_to_watch", "Plan to Watch")
        .replace("on_hold", "On-Hold")
        .replace("completed", "2"),
        CLEAN.replace("2023-08-21", "21/08/2023").replace("2018-12-01", "01/12/2018"),
        CLEAN.replace("7,30", "Ann,30").replace("7,5", "ann,5"),
        CLEAN.replace("7,30", "７,30").replace("1,0,", "1,,"),
        CLEAN.replace("7,30", "7,5,10,watching,2023-08-21\n7,30"),
    ],
)
def test_reads_the_same_however_it_was_saved(read, text):
    assert read(text) == LISTS


def test_parquet_reads_the_same(tmp_path):
    (tmp_path / "lists.csv").write_text(CLEAN.replace("\n3", "\n,,,,\n3"))
    pd.read_csv(tmp_path / "lists.csv", parse_dates=["fetched_on"]).to_parquet(tmp_path / "lists.parquet")
    assert plain(read_lists(tmp_path / "lists.parquet")) == LISTS


def test_kaggles_ratings_are_completed_titles_of_2016(read):
    [(entries, fetched_on)] = read("user_id,anime_id,rating\n1,20,-1\n1,24,7\n")
    assert entries == [(20, 0, Status.COMPLETED), (24, 7, Status.COMPLETED)]
    assert fetched_on.year == 2016


def test_other_lists_without_a_date_are_of_today(read):
    assert read("user,anime_id,score\n1,20,8\n")[0][1] == date(2027, 1, 2)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,1,85,completed,2018-12-01", "row 5: score '85' is not between"),
        ("1,1,0.5,completed,2018-12-01", "not a score from 1 to 10"),
        ("1,1,8,loved,2018-12-01", "status 'loved' is not one of watching"),
        ("1,1,8,,2018-12-01", "status is empty"),
        ("NaN,1,8,completed,2018-12-01", "user 'NaN' is no value"),
        ("1,1,8,completed,43435", "fetched_on '43435' is not a date"),
    ],
)
def test_names_the_cause(read, row, cause):
    with pytest.raises(TableError, match=cause):
        read(CLEAN + row)


def test_the_longest_list_and_one_more(read):
    longest = "user,anime_id,score\n" + "".join(f"1,{n + 1},8\n" for n in range(MAX_LIST_ENTRIES))
    assert len(read(longest)[0][0]) == MAX_LIST_ENTRIES
    with pytest.raises(TableError, match="30,001 titles, and a list may hold 30,000"):
        read(longest + "1,99999,8\n")


@needs_real_data
def test_real_lists():
    lists = read_lists(SHARED / "data/train-2023.parquet")
    assert (len(lists), sum(len(each.anime_list) for each in lists)) == (1_809, 476_175)
    assert len(read_lists(SHARED / "data/kaggle-rating-sample.csv")) == 300


def test_a_persons_mark_follows_the_day_only_when_the_file_states_it(tmp_path, clock):
    def mark(text):
        (tmp_path / "lists.csv").write_text(text)
        clock.advance(days=1)
        return read_lists(tmp_path / "lists.csv", clock)[0].mark

    undated, dated = "user,anime_id,score\n1,1,8\n", "user,anime_id,score,fetched_on\n1,1,8,"
    assert mark(undated) == mark(undated)
    assert mark(f"{dated}2018") != mark(f"{dated}2023")
