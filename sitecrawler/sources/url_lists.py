"""A file of start addresses: one a line, or a column of a spreadsheet's export."""

import csv
import re
from pathlib import Path

from sitecrawler.crawling import saved
from sitecrawler.crawling.start import WebStart, web_start
from sitecrawler.outcome import InputError
from sitecrawler.page import decode

# A million addresses.
MAX_LIST_BYTES = 100 * 2**20
_TABLE_SUFFIXES = frozenset({".csv", ".tsv"})
_SEPARATORS = "\t,;|"
_LINES_TO_FIND_HEADER = 30
_HEADER = re.compile(r"((start|page)[ _-]?)?(url|link|address)(e?s)?|网址|链接|地址|網址", re.IGNORECASE)
_PADDING = " \t\"'<>“”‘’\u00a0\u3000\u200b\ufeff\x1a"
_ADDRESS = re.compile(
    r"https?://|([\w-]+\.)+[a-z]{2,}(:\d+)?(/|$)|[\w.-]+:\d+/|[\d.]{7,15}:\d+$", re.IGNORECASE
)
# In a query, a comma may part the addresses that one address passes on.
_SEVERAL = re.compile(r"^[^?]*[,;，；、]https?://|\shttps?://|\n", re.IGNORECASE)

Line = tuple[int, list[str]]


def read_url_list(path: Path) -> list[WebStart] | None:
    """None if the file is something else, such as a page or an archive."""
    if (text := _text(path)) is None:
        return None
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if not _is_remark(line)]
    try:
        rows = _rows(lines, path.suffix.lower() in _TABLE_SUFFIXES)
        first = next(
            (place for place, (_, cells) in enumerate(rows) if any(map(_ADDRESS.match, cells))), None
        )
        if first is None:
            raise InputError("it is neither an HTML page nor a list of web addresses.")
        return _starts(rows[:first], rows[first:])
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None


def _text(path: Path) -> str | None:
    if not path.is_file() or saved.has_html_suffix(path.name):
        return None
    try:
        with path.open("rb") as file:
            head = file.read(saved.SNIFFED_BYTES)
            other = [saved.is_binary, saved.is_html, saved.is_web_archive]
            if path.suffix.lower() in _TABLE_SUFFIXES:  # Exports have stray control characters.
                other = [saved.is_html]
            if head.startswith((b"WARC/", b"PK\x03")) or any(test(head) for test in other):
                return None
            content = head + file.read(MAX_LIST_BYTES)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > MAX_LIST_BYTES:
        raise InputError(f"{path} is larger than the {MAX_LIST_BYTES >> 20} MiB that a list may be.")
    return decode(content)


def _is_remark(line: str) -> bool:
    return line.lstrip(_PADDING).startswith("#") or not line.strip(_PADDING + _SEPARATORS)


def _rows(lines: list[tuple[int, str]], is_table: bool) -> list[Line]:
    """Addresses may hold commas and semicolons, so those part cells only where the file is a table."""
    head = [line for _, line in lines[:_LINES_TO_FIND_HEADER]]
    headed = (
        separator
        for separator in _SEPARATORS
        for line in head
        if separator in line and any(map(_HEADER.fullmatch, _cells(line, separator)))
    )
    # A one-column export quotes only the addresses with its own separator, and has none on its other lines.
    addressed = [line for line in head if "://" in line] or head
    throughout = (
        separator
        for separator in _SEPARATORS
        if is_table and all(len(_cells(line, separator)) > 1 for line in addressed)
    )
    separator = next(headed, None) or next(throughout, "\t")
    reader = csv.reader(
        [line.strip(" ") + "\n" for _, line in lines], delimiter=separator, skipinitialspace=True
    )
    return [(lines[reader.line_num - 1][0], [cell.strip(_PADDING + "\n") for cell in row]) for row in reader]


def _cells(line: str, separator: str) -> list[str]:
    return [
        cell.strip(_PADDING) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    ]


def _starts(above: list[Line], rows: list[Line]) -> list[WebStart]:
    """A title or a header may stand above the first address. From there on, a mistake names its line."""
    for number, cells in above:
        if any("://" in cell or cell.lower().startswith("http") for cell in cells):
            raise InputError(f"line {number} is not just a web address.")
    header = next((cells for _, cells in reversed(above) if any(map(_HEADER.fullmatch, cells))), [])
    column = _column(header, rows)
    starts = []
    for number, cells in rows:
        address = cells[column].partition(" #")[0].strip() if column < len(cells) else ""
        if cells == header or (not address and not any("://" in cell for cell in cells)):
            continue
        if _SEVERAL.search(address):
            raise InputError(f"line {number} has several addresses. Put each on a line of its own.")
        try:
            if not _ADDRESS.match(address):
                raise InputError
            starts.append(web_start(address))
        except InputError:
            raise InputError(f"line {number} is not a web address.") from None
    return starts


def _column(header: list[str], rows: list[Line]) -> int:
    head = [cells for _, cells in rows[:_LINES_TO_FIND_HEADER]]
    found = {place for cells in head for place, cell in enumerate(cells) if _ADDRESS.match(cell)}
    whole = {place for cells in head for place, cell in enumerate(cells) if "://" in cell} & found
    named = {place for place, name in enumerate(header) if _HEADER.fullmatch(name)} & found
    for places in (named, whole, found):
        if len(places) == 1:
            return places.pop()
    raise InputError("several columns hold addresses. Put the header 'url' over the one to crawl.")
