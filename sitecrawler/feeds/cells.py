"""A record as a row of a spreadsheet."""

import json
import re
from collections.abc import Iterable
from typing import Any

LEADING = ("url", "title")
TRAILING = ("authors", "published", "text", "language", "images", "links", "page_type", "metadata")
LIST_SEPARATOR = " | "

_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_HARMLESS = re.compile(r"[+-]?(?:\d[\d,.]*|\.\d+)(?:[eE][+-]?\d+)?%?|-+")


def headers(fields: Iterable[str], keys: Iterable[str] = (*LEADING, *TRAILING)) -> dict[str, str]:
    """The column of each field: its name, unless one of the record's own keys has that."""
    names, keys = list(fields), set(keys)
    taken, found = {*keys, *names}, {}
    for name in names:
        found[name] = name
        if name in keys:
            while found[name] in taken:
                found[name] += " (field)"
            taken.add(found[name])
    return found


def cell(value: Any) -> str:
    """Texts of a list are joined, with their own `|` and `\\` escaped; anything deeper is JSON."""
    if isinstance(value, str):
        return value
    if value is None or value == [] or value == {}:
        return ""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return LIST_SEPARATOR.join([each.replace("\\", "\\\\").replace("|", "\\|") for each in value])
    return (
        json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else str(value)
    )


def as_text(text: str) -> str:
    """With an apostrophe before anything that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def as_printed(text: str) -> str:
    """Undoes `as_text`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
