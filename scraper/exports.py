"""MAL's XML export, gzipped or not."""

import gzip
import io
import re
import zlib
from xml.parsers import expat

from data.limits import LARGEST_NUMBER, MAX_EXPORT_BYTES, MAX_LIST_ENTRIES, MAX_UNPACKED_EXPORT_BYTES
from data.lists import AnimeList, Entry, Status
from scraper.errors import ExportError

_AGAIN = "export the anime list again at myanimelist.net/panel.php?go=export and use that file as it is"
_FIELDS = frozenset({"series_animedb_id", "my_score", "my_status"})
_STATUSES = {status.name.replace("_", "").lower(): status for status in Status}
_STATUSES |= {str(status.value): status for status in Status}
_WORD_BREAKS = re.compile(r"\xc2\xa0|[\s_-]")  # the first is a no-break space, read as Latin-1
_CONTROL_BYTES = bytes(byte for byte in range(32) if byte not in b"\t\n\r")
_BEFORE_THE_DOCUMENT = b"\xef\xbb\xbf\xfe\xff \t\r\n"  # byte-order marks and blank lines
# A real entry has about 50 tags and no attributes. Counting them first refuses a bomb before it is parsed.
_MOST_MARKUP = {b"<": 70 * MAX_LIST_ENTRIES, b"=": 10 * MAX_LIST_ENTRIES, b"&": 30 * MAX_LIST_ENTRIES}
_MOST_GZIP_PARTS = 1000
_LONGEST_FIELD = 100
_DEEPEST = 8
_MOST_TAGS_AN_ENTRY = 200


def check_export_size(size: int) -> None:
    if size > MAX_EXPORT_BYTES:
        raise ExportError(
            f"The export is too large (over {MAX_EXPORT_BYTES // 10**6} MB); use the gzipped file that "
            "MyAnimeList gave you."
        )


def read_export(content: bytes) -> AnimeList:
    """The longest lists take about a second, so call this away from the event loop."""
    check_export_size(len(content))
    document = _unpack(content) if content.startswith(b"\x1f\x8b") else content
    # MAL copies people's comments unchecked, so a real export can hold bytes that XML forbids.
    document = document.translate(None, _CONTROL_BYTES).lstrip(_BEFORE_THE_DOCUMENT)
    if not document:
        raise ExportError(f"The file is empty; {_AGAIN}.")
    if not document.startswith(b"<"):
        raise ExportError(f"The file is not XML or gzipped XML; {_AGAIN}.")
    if document.count(b"<series_animedb_id") > MAX_LIST_ENTRIES:
        raise ExportError(f"The export has too many entries (over {MAX_LIST_ENTRIES:,}); use a shorter list.")
    if any(document.count(mark) > most for mark, most in _MOST_MARKUP.items()):
        raise _too_much_markup()
    if not (entries := _Reader().read(document)):
        raise ExportError(f"The export is empty; add a few titles on MyAnimeList, then {_AGAIN}.")
    return AnimeList.of(entries)


def _unpack(content: bytes) -> bytes:
    if content.count(b"\x1f\x8b\x08") > _MOST_GZIP_PARTS:
        raise ExportError(f"The file is many gzipped files joined together; {_AGAIN}.")
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as packed:
            document = packed.read(MAX_UNPACKED_EXPORT_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise ExportError(f"The gzipped file is damaged or cut short; {_AGAIN}.") from None
    if len(document) > MAX_UNPACKED_EXPORT_BYTES:
        limit = MAX_UNPACKED_EXPORT_BYTES // 10**6
        raise ExportError(f"The export is too large (over {limit} MB unpacked); {_AGAIN}.")
    return document


def _too_much_markup() -> ExportError:
    return ExportError(f"The file has more tags than an export within the limits can have; {_AGAIN}.")


class _Reader:
    """Streams through the document and keeps three fields of each entry, so comments are never held."""

    def __init__(self) -> None:
        # The fields that we read are ASCII, and in Latin-1 no stray byte elsewhere is an error.
        self._parser = expat.ParserCreate("ISO-8859-1")
        self._parser.buffer_text = True
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._depth = 0
        self._tags_since_entry = self._entry_began = 0
        self._fields: dict[str, list[str]] = {}
        self._entries: list[Entry] = []

    def read(self, document: bytes) -> list[Entry]:
        try:
            self._parser.Parse(document, True)
        except expat.ExpatError as error:
            cause = f"line {error.lineno}: {expat.ErrorString(error.code)}"
            raise ExportError(f"The export is damaged or cut short ({cause}); {_AGAIN}.") from None
        return self._entries

    def _refuse_doctype(self, *_: object) -> None:
        raise ExportError(f"The file has a DOCTYPE or entity declarations, which no export has; {_AGAIN}.")

    def _start(self, tag: str, _: object) -> None:
        self._depth += 1
        self._tags_since_entry += 1
        if self._depth > _DEEPEST or self._tags_since_entry > _MOST_TAGS_AN_ENTRY:
            raise _too_much_markup()
        if self._parser.CharacterDataHandler:
            raise self._bad_entry("a tag inside a field")
        if tag == "anime" and self._depth > 2:
            raise self._bad_entry("the wrong place in the file")
        if self._depth == 3 and tag in _FIELDS:
            if tag in self._fields:
                raise self._bad_entry(f"two {tag} fields")
            self._fields[tag] = []
            self._parser.CharacterDataHandler = self._fields[tag].append
        elif self._depth == 1 and tag != "myanimelist":
            raise ExportError(f"The file is not a MyAnimeList export; {_AGAIN}.")
        elif self._depth == 2:
            if tag == "manga":
                raise ExportError(f"This is a manga list; {_AGAIN}.")
            self._entry_began = self._tags_since_entry

    def _end(self, tag: str) -> None:
        self._depth -= 1
        self._parser.CharacterDataHandler = None
        if self._depth == 1:
            # An entry with nothing in it is like an empty row in a table.
            if tag == "anime" and self._tags_since_entry > self._entry_began:
                self._add_entry()
                self._tags_since_entry = 0
            self._fields = {}

    def _add_entry(self) -> None:
        anime_id, score, status = (
            "".join(self._fields.get(tag, ())).strip()
            for tag in ("series_animedb_id", "my_score", "my_status")
        )
        if max(len(score), len(status)) > _LONGEST_FIELD:
            raise self._bad_entry("a my_score or my_status that is far too long")
        if not re.fullmatch("[0-9]{1,10}", anime_id) or int(anime_id) > LARGEST_NUMBER:
            raise self._bad_entry("no valid series_animedb_id")
        if not re.fullmatch(r"|0?[0-9](\.[0-9]+)?|10(\.0+)?", score):
            raise self._bad_entry("a my_score that is not a number from 0 to 10")
        if (known_status := _STATUSES.get(_WORD_BREAKS.sub("", status).lower())) is None:
            raise self._bad_entry("no my_status of Watching, Completed, On-Hold, Dropped or Plan to Watch")
        # Other sites write 0 for a title that MAL lacks.
        if int(anime_id):
            value = float(score or 0)
            self._entries.append((int(anime_id), max(1.0, value) if value else 0.0, known_status))

    def _bad_entry(self, flaw: str) -> ExportError:
        return ExportError(f"The entry at line {self._parser.CurrentLineNumber} has {flaw}; {_AGAIN}.")
