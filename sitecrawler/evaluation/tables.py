"""Reads a feed, or the user's checked rows, as one table of texts."""

import csv
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from sitecrawler.feeds import cells
from sitecrawler.outcome import InputError
from sitecrawler.page import decode
from sitecrawler.template.overrides import plain_name

Row = dict[str, str]
_SEPARATORS = ",;\t|"
# Titles and notes stand above the header in sheets that people keep.
_LINES_TO_FIND_HEADER = 30


def read_table(path: Path, key: str) -> list[Row]:
    """Every row has the column `key`, however the file spells it."""
    try:
        content = path.read_bytes()
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise ValueError("it is a workbook; save the sheet as CSV")
        text = decode(content)
        if not (first := text.lstrip()[:1]):
            raise ValueError("it is empty")
        if first in "[{" or path.suffix.lower() in {".json", ".jsonl"}:
            rows = list(map(_flat, _json_records(text)))
        elif first == "<":
            rows = [_flat(_xml_value(item)) for item in ElementTree.fromstring(text.lstrip())]
        else:
            rows = list(_csv_rows(text, key))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, csv.Error, ElementTree.ParseError) as error:
        raise InputError(f"Cannot read {path}: {error}.") from None
    for row in rows:
        name = key if key in row else next((name for name in row if plain_name(name) == plain_name(key)), key)
        row[key] = row.pop(name, "").strip()
    return rows


def _json_records(text: str) -> Iterator[Any]:
    """The objects of a JSON array or of JSON Lines."""
    decoder, position = json.JSONDecoder(), 0
    while position < len(text):
        if text[position].isspace():
            position += 1
        else:
            value, position = decoder.raw_decode(text, position)
            yield from value if isinstance(value, list) else [value]


def _xml_value(element: ElementTree.Element) -> Any:
    if not len(element):
        return element.text or ""
    if element[0].tag == "value":
        return list(map(_xml_value, element))
    return {child.get("name", child.tag): _xml_value(child) for child in element}


def _flat(record: Any) -> Row:
    if not isinstance(record, dict) or not isinstance(fields := record.pop("fields", None) or {}, dict):
        raise ValueError("each row must be an object of names and values")
    columns = cells.headers(fields)
    named = record | {columns[name]: value for name, value in fields.items()}
    return {name: cells.cell(value) for name, value in named.items()}


def _csv_rows(text: str, key: str) -> Iterator[Row]:
    lines = list(io.StringIO(text, newline=""))
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    start, separator = _find_header(lines, key)
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    header = [cells.as_printed(name.strip()) for name in next(reader)]
    if twice := next((name for name in header if name and header.count(name) > 1), None):
        raise ValueError(f"two columns are called {twice!r}")
    for values in reader:
        values = [cells.as_printed(value.strip()) for value in values]
        if any(values[len(header) :]):
            line = start + reader.line_num
            raise ValueError(
                f"line {line} has more cells than the header; put values with {separator!r} in quotes"
            )
        if any(values) and values != header:
            values += [""] * (len(header) - len(values))
            yield {name: value for name, value in zip(header, values, strict=False) if name}


def _find_header(lines: list[str], key: str) -> tuple[int, str]:
    for number, line in enumerate(lines[:_LINES_TO_FIND_HEADER]):
        for separator in _SEPARATORS:
            names = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if len(names) > 1 and plain_name(key) in map(plain_name, names):
                return number, separator
    raise ValueError(
        f"no header has a column {key!r} and another beside it; --key names the column to match by"
    )
