from data.genres import LABELS
from data.sample.load import sample_lists, sample_relations, sample_titles
from data.tables.catalog import read_catalog
from tests.real_data import SHARED, needs_real_data


def test_the_sample_is_whole():
    titles = {title.anime_id: title for title in sample_titles()}
    assert all(title.synopsis and title.start_date and not title.is_adult for title in titles.values())
    assert {label for title in titles.values() for label in title.labels} <= set(LABELS)
    assert all(link.anime_id in titles and link.related_id in titles for link in sample_relations())
    assert all(len(anime_list) >= 5 for anime_list in sample_lists().values())


@needs_real_data
def test_the_ids_are_mals():
    real = {title.anime_id: title.title for title in read_catalog(SHARED / "data/catalog.parquet")}
    assert [
        title.title for title in sample_titles() if real[title.anime_id].lower() != title.title.lower()
    ] == []
