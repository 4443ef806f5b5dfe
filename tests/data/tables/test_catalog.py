import csv
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from data.errors import InputError
from data.merging import Source
from data.sample.load import sample_titles
from data.tables.catalog import read_catalog, read_catalog_and_source, write_catalog
from data.tables.errors import TableError
from data.titles import Title
from tests.real_data import SHARED, needs_real_data

CLEAN = "anime_id,title,score,members\n1,Cowboy Bebop,8.75,2074834\n9253,Steins;Gate,9.07,950\n"
TITLES = [
    Title(1, "Cowboy Bebop", score=8.75, members=2074834),
    Title(9253, "Steins;Gate", score=9.07, members=950),
]


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "catalog.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_catalog(path)

    return read


@pytest.fixture
def read_column(read):
    def read_column(name, *cells):
        rows = "".join(f"{number}\tT\t{cell}\n" for number, cell in enumerate(cells, 1))
        return [getattr(title, name) for title in read(f"anime_id\ttitle\t{name}\n{rows}")]

    return read_column


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n,,,\n"),
        CLEAN.replace("Cowboy Bebop", "Cowboy\xa0Bebop\0"),
        CLEAN.replace("anime_id,title", "Anime ID,TITLE"),
        CLEAN + CLEAN,
        'My "best" anime; by title\n\n' + CLEAN,
        'sep=;\nanime_id;title;score;members\n1;Cowboy Bebop;8,75;2.074.834\n9253;"Steins;Gate";9,07;950',
        ',title,members,score,anime_id\n0,Cowboy Bebop,"2,074,834",8.75,1.0\n1,Steins;Gate,950.0,9.07,9253.0',
    ],
)
def test_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == TITLES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no anime_id or title column"),
        ("anime_id,score\n1,8\n", "no title column"),
        ("anime_id,title\n", "header but no rows"),
        ("anime_id,title,Title\n1,a,b\n", "more than one title column"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        (b"PAR1 and no more", "damaged or unfinished Parquet"),
        (CLEAN + "\n5,No Game, No Life,8,1\n", "row 5: the header has 4 cells but this row has 5"),
        (CLEAN + "5,Cut sho", "row 4: the header has 4 cells but this row has 2"),
        (CLEAN + '5,"Open,8,1\n6,Next,8,1\n', "row 4: a quotation mark"),
        (CLEAN + "Total,,,\n", "row 4: anime_id 'Total' is not a number"),
        (CLEAN + "0,A,8,1\n", "anime_id '0' is not between 1 and"),
        (CLEAN + "99999999999,A,8,1\n", "is not between 1 and"),
        (CLEAN + "5,,8,1\n", "row 4: title is empty"),
        (CLEAN + "5,A,87,1\n", "score '87' is not between 0 and 10"),
        (CLEAN + "5,A,8,1.5\n", "members '1.5' is not a whole number"),
        (CLEAN + "5,A,8,12.000\n", "thousands or decimals"),
        (CLEAN + "5,A,8,2.07E+06\n", "rounded by a spreadsheet"),
        (CLEAN + "1,Another,8,1\n", "row 4: anime_id 1 is in an earlier row too"),
        ("anime_id,title,start_date\n1,A,03/04/1998\n", "whether the day or the month is first"),
        ("anime_id,title,start_date\n1,A,4/30/98\n", "four-digit year"),
        ("anime_id,title,start_date\n1,A,1998-02-30\n", "is not a date"),
        ("anime_id,title,nsfw\n1,A,maybe\n", "nsfw 'maybe' is not one of true, false"),
    ],
)
def test_names_the_cause(read, content, cause):
    with pytest.raises(TableError, match=cause):
        read(content)


def test_names_a_missing_file(tmp_path):
    with pytest.raises(TableError, match="No such file"):
        read_catalog(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    "cell",
    [
        "1998/4/3",
        "19980403",
        "Apr 3, 1998",
        "3 April 1998",
        "03.04.1998",
        "1998-04-03T00:00:00Z",
        "1998年4月3日",
    ],
)
def test_date_spellings(read_column, cell):
    assert read_column("start_date", cell) == ["1998-04-03"]


def test_a_column_settles_what_one_cell_leaves_open(read_column):
    assert read_column("start_date", "03/04/1998", "24/04/1999")[0] == "1998-04-03"
    assert read_column("start_date", "03/04/1998", "04/24/1999")[0] == "1998-03-04"
    assert read_column("members", "12.000", "793.665") == [12000, 793665]


def test_vague_dates_stay_vague(read_column):
    assert read_column("start_date", "1998", "Apr 1998", "?") == ["1998", "1998-04", None]


@pytest.mark.parametrize(
    "cell",
    [
        '["Action", "Sci-Fi"]',
        "['Action', 'Sci-Fi']",
        "['Action' 'Sci-Fi']",
        "action, SCI-FI",
        "Action|Sci-Fi",
    ],
)
def test_list_spellings(read_column, cell):
    assert read_column("genres", cell) == [("Action", "Sci-Fi")]


def test_a_name_in_brackets_is_no_list(read_column):
    assert read_column("synonyms", "[Oshi no Ko]") == [("[Oshi no Ko]",)]


def test_kaggles_table(tmp_path):
    path = tmp_path / "anime.csv"
    path.write_text(
        "anime_id,name,genre,type,episodes,rating,members\n"
        '202,Wolf&#039;s Rain,"Thriller, School, Shounen",TV,Unknown,,5\n'
        '7,Explicit,"Drama, Yaoi",OVA,2,6.5,9\n'
    )
    (rain, explicit), source = read_catalog_and_source(path)
    assert source is Source.OLD_TABLE
    assert rain == Title(
        202,
        "Wolf's Rain",
        type="TV",
        genres=("Suspense",),
        themes=("School",),
        demographics=("Shounen",),
        members=5,
    )
    assert explicit.is_adult


@pytest.mark.parametrize("name", ["out.csv", "out.PARQUET"])
def test_round_trip(tmp_path, name):
    write_catalog(sample_titles(), tmp_path / name)
    assert read_catalog_and_source(tmp_path / name) == (sample_titles(), Source.TABLE)


def test_what_pandas_saves_reads_the_same(tmp_path):
    write_catalog(sample_titles(), tmp_path / "ours.parquet")
    frame = pd.read_parquet(tmp_path / "ours.parquet")
    frame.to_csv(tmp_path / "theirs.csv")
    frame["start_date"] = pd.to_datetime(frame.start_date)
    frame.astype({"type": "category"}).to_parquet(tmp_path / "theirs.parquet")
    assert (
        read_catalog(tmp_path / "theirs.csv") == read_catalog(tmp_path / "theirs.parquet") == sample_titles()
    )


awkward_text = st.one_of(
    st.text("=+-@'\" \t\r\n,;|[]\\a＝", min_size=1).map(str.strip).filter(bool),
    st.sampled_from(["NULL", "'NA", "'Tis Time", "=HYPERLINK(1)", "-Socket-", "進撃の巨人"]),
)


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(awkward_text)
def test_exported_cells_are_no_formulas_and_come_back_unchanged(tmp_path, text):
    titles = [Title(1, text, title_english=text, synonyms=(text,), studios=(text, "B"), synopsis=text)]
    write_catalog(titles, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not [
            cell for row in csv.reader(file) for cell in row if cell.lstrip().startswith(tuple("=+-@"))
        ]
    assert read_catalog(tmp_path / "out.csv") == titles


def test_a_failed_export_keeps_the_old_file(tmp_path):
    path = tmp_path / "out.csv"
    write_catalog(TITLES, path)
    with pytest.raises(UnicodeEncodeError):
        write_catalog([replace(TITLES[0], title="\ud800")], path)
    assert read_catalog(path) == TITLES
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "cause"), [("out.xlsx", ".csv or .parquet"), ("no/out.csv", "does not exist")]
)
def test_export_names_a_bad_destination(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_catalog(TITLES, tmp_path / name)


@needs_real_data
def test_real_catalogues(tmp_path):
    titles = read_catalog(SHARED / "data/catalog.parquet")
    assert (len(titles), sum(title.nsfw for title in titles)) == (28_078, 1_627)
    write_catalog(titles, tmp_path / "out.csv")
    assert read_catalog(tmp_path / "out.csv") == titles
    kaggle = read_catalog(SHARED / "data/kaggle-anime.csv")
    assert (len(kaggle), sum(title.score is not None for title in kaggle)) == (12_294, 12_064)
