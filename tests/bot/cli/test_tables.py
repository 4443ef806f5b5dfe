from data.sample.load import FOLDER, sample_relations, sample_titles
from data.tables.catalog import read_catalog
from data.tables.relations import read_relations
from tests.support.outcomes import json_output, output, refusal

HEADER = "user,anime_id,score,status,fetched_on\n"


def test_a_catalogue_comes_back_as_it_went_in(aniparty, mal, tmp_path):
    imported = aniparty("import", "catalog", FOLDER / "catalog.csv", "--relations", FOLDER / "relations.csv")
    assert f"({len(sample_titles())} new or changed)" in output(imported)
    output(aniparty("export", "catalog", "all.parquet", "--relations", "links.csv"))
    assert read_catalog(tmp_path / "all.parquet") == sample_titles()
    assert set(read_relations(tmp_path / "links.csv")) == set(sample_relations())
    output(aniparty("export", "catalog", "alone.csv"))
    assert read_catalog(tmp_path / "alone.csv") == sample_titles()
    assert not mal.requests


def test_relations_are_not_known_without_their_table(aniparty):
    output(aniparty("import", "catalog", FOLDER / "catalog.csv"))
    assert json_output(aniparty("status", "--json"))["titles_with_relations"] == 0


def test_bad_relations_keep_the_catalogue_out_too(aniparty, tmp_path):
    (tmp_path / "links.csv").write_text("anime_id,related_id,relation\n1,x,sequel\n")
    failed = aniparty("import", "catalog", FOLDER / "catalog.csv", "--relations", "links.csv")
    assert "links.csv, row 2" in refusal(failed)
    assert not (tmp_path / "data").exists()


def test_kaggles_old_figures_only_fill_gaps(aniparty, data_dir, tmp_path):
    (tmp_path / "anime.csv").write_text(
        "anime_id,name,rating\n1,Cowboy Bebop,1.5\n7,Witch Hunter Robin,7.3\n"
    )
    assert "(1 new or changed)" in output(aniparty("import", "catalog", "anime.csv"))


def test_lists_neither_double_nor_collide_nor_half_arrive(aniparty, tmp_path):
    for name, anime_id in {"a.csv": 1, "b.csv": 5, "c.csv": 6, "bad.csv": "x"}.items():
        (tmp_path / name).write_text(f"{HEADER}1,{anime_id},8,completed,2018-12-01\n")
    output(aniparty("import", "lists", "a.csv", "b.csv", "a.csv"))
    assert "(0 new)" in output(aniparty("import", "lists", "b.csv"))
    assert "bad.csv" in refusal(aniparty("import", "lists", "c.csv", "bad.csv"))
    status = json_output(aniparty("status", "--json"))
    assert (status["training_lists"], status["training_entries"]) == (2, 2)


def test_other_people_with_the_same_list_count_and_a_longer_file_adds_only_them(aniparty, tmp_path):
    for name, people in {"a.csv": ["ann"], "b.csv": ["bob"], "more.csv": ["cy", "Bob", "ann"]}.items():
        rows = "".join(f"{person},1,8,completed,2018-12-01\n" for person in people)
        (tmp_path / name).write_text(HEADER + rows)
    assert output(aniparty("import", "lists", "a.csv", "b.csv", "more.csv")).count("(1 new)") == 3
