import gzip

import pytest

from data.limits import MAX_EXPORT_BYTES, MAX_LIST_ENTRIES, MAX_UNPACKED_EXPORT_BYTES
from data.lists import AnimeList, Status
from scraper.errors import ExportError
from scraper.exports import read_export
from tests.standins.mal_pages import export_xml

ENTRIES = [(1, 8, Status.COMPLETED), (5, 0, Status.PLAN_TO_WATCH), (20, 10, Status.ON_HOLD)]
EXPORT = export_xml(AnimeList.of(ENTRIES))


def inside(markup):
    return gzip.compress(EXPORT.replace(b"<myinfo>", markup + b"<myinfo>"), 1)


SAME = {
    "gzipped": gzip.compress(EXPORT),
    "byte-order mark": b"\xef\xbb\xbf" + EXPORT,
    "utf-16": EXPORT.decode().encode("utf-16"),
    "crlf": EXPORT.replace(b"\n", b"\r\n"),
    "blank lines first": b"\n\n" + EXPORT,
    "stray bytes": EXPORT.replace(b"[]]", b"[\x83\xff\x00\x0b]]"),
    "markup in a comment": EXPORT.replace(b"[]]", b"[<!DOCTYPE x><my_score>1</my_score>]]"),
    "numeric status": EXPORT.replace(b"Completed", b"2"),
    "other spelling": EXPORT.replace(b"On-Hold", b" on hold\n").replace(b"Plan to Watch", b"plan_to_watch"),
    "no-break spaces": EXPORT.replace(b"Plan to ", "Plan\xa0to\xa0".encode()),
    "empty score": EXPORT.replace(b"<my_score>0</my_score>", b"<my_score/>"),
    "title that MAL lacks": export_xml(AnimeList.of([(0, 5, Status.DROPPED), *ENTRIES])),
}
REFUSED = {
    "empty file": (b"", "file is empty"),
    "zip": (b"PK\x03\x04", "not XML"),
    "web page": (b"<html></html>", "not a MyAnimeList export"),
    "manga": (b"<myanimelist><manga/></myanimelist>", "manga list"),
    "no entries": (export_xml(AnimeList.of()), "empty"),
    "cut short": (EXPORT[:-20], "cut short"),
    "gzip cut short": (gzip.compress(EXPORT)[:-5], "cut short"),
    "score": (EXPORT.replace(b">10<", b">11<"), "line 24 has a my_score"),
    "status": (EXPORT.replace(b"Completed", b"Maybe"), "my_status"),
    "id": (EXPORT.replace(b">20<", b">2147483648<"), "series_animedb_id"),
    "two scores": (EXPORT.replace(b"<my_status>", b"<my_score>1</my_score><my_status>"), "two my_score"),
    "tag in a score": (EXPORT.replace(b">10<", b">1<b/>0<"), "tag inside"),
    "entry of another form": (inside(b"<anime><id>3</id></anime>"), "series_animedb_id"),
    "entry in a wrapper": (inside(b"<group><anime><my_score>3</my_score></anime></group>"), "wrong place"),
    "entities": (b'<!DOCTYPE a [<!ENTITY b "c">]><myanimelist>&b;</myanimelist>', "entity"),
    "long field": (EXPORT.replace(b"Completed", b"a " * 100), "too long"),
    "gzip parts": (gzip.compress(b"") * 1001, "joined together"),
    "deep": (inside(b"<a>" * 100_000), "more tags"),
    "wide": (inside(b"<a/>" * 100_000), "more tags"),
    "attributes": (inside(b"<a " + b"b='' " * 400_000 + b"/>"), "more tags"),
}


@pytest.mark.parametrize("form", SAME)
def test_other_forms_read_the_same(form):
    assert read_export(SAME[form]).entries() == ENTRIES


@pytest.mark.parametrize("flaw", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(flaw):
    content, cause = REFUSED[flaw]
    with pytest.raises(ExportError, match=cause):
        read_export(content)


def test_the_upload_limit():
    assert read_export(EXPORT.ljust(MAX_EXPORT_BYTES)).entries() == ENTRIES
    with pytest.raises(ExportError, match="over 10 MB"):
        read_export(EXPORT.ljust(MAX_EXPORT_BYTES + 1))


def test_the_unpacked_limit():
    packed = gzip.compress(EXPORT.ljust(MAX_UNPACKED_EXPORT_BYTES), 1)
    assert read_export(packed).entries() == ENTRIES
    with pytest.raises(ExportError, match="over 50 MB unpacked"):
        read_export(packed + gzip.compress(b" "))


def test_the_entry_limit():
    entries = [(anime_id, 7, Status.COMPLETED) for anime_id in range(1, MAX_LIST_ENTRIES + 2)]
    assert len(read_export(export_xml(AnimeList.of(entries[:-1])))) == MAX_LIST_ENTRIES
    with pytest.raises(ExportError, match="over 30,000"):
        read_export(export_xml(AnimeList.of(entries)))


def test_too_many_entries_are_refused_before_any_is_parsed():
    entries = b"<anime><series_animedb_id >x</series_animedb_id ></anime>" * (MAX_LIST_ENTRIES + 1)
    with pytest.raises(ExportError, match="over 30,000"):
        read_export(inside(entries))
