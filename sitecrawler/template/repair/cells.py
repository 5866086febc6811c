"""A row as cells that can be compared with those of an earlier crawl."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from sitecrawler.record import Record, Value

Cells = dict[str, Value]
Known = Callable[[str], Record | None]
"""Gives the row that an earlier crawl wrote for a URL, under the model's column names."""

TITLE, TEXT = "@title", "@text"  # No label starts with a sign.
_OWN_KEYS = ("title", "authors", "published", "text")
_HEAD, _TAIL = 50, 30  # Letters. The two ends of a long text identify it.
_KEPT_HEAD, _KEPT_TAIL = 140, 100  # Characters, which hold those letters.
_LONGEST_FORM = 30  # Characters; anything longer is prose.
_FIGURE = re.compile(r"\d(?:[\d.,]*\d)?")
_NOT_WORD = re.compile(r"[\W_]+")


def cells_of(row: Record) -> Cells:
    return {f"@{key}": value for key in _OWN_KEYS if (value := getattr(row, key))} | row.fields


def is_own_key(column: str) -> bool:
    return column.startswith("@")


@lru_cache(maxsize=4096)
def letters(text: str) -> str:
    return _NOT_WORD.sub("", unicodedata.normalize("NFKC", text).casefold())


def text_of(value: Value) -> str:
    return value if isinstance(value, str) else " ".join(value)


def shortened(value: Value) -> Value:
    """All that is compared of a value."""
    text = text_of(value)
    if len(text) <= _KEPT_HEAD + _KEPT_TAIL:
        return value
    short = text[:_KEPT_HEAD] + text[-_KEPT_TAIL:]
    return short if isinstance(value, str) else [short]


def ends(value: Value) -> tuple[str, str]:
    """The first and last letters of a long value; of a short one, all its letters and nothing."""
    kept = letters(text_of(shortened(value)))
    return (kept, "") if len(kept) <= _HEAD + _TAIL else (kept[:_HEAD], kept[-_TAIL:])


def gist(value: Value) -> str:
    """What a redesign leaves alone in a value: not its case, its separators, or whether it is a list."""
    return "".join(ends(value)) or "".join(text_of(value).split())


def form(value: Value) -> str:
    """What a column's values have in common: `£#` for a price, and a word such as a colour for itself."""
    return _FIGURE.sub("#", value) if isinstance(value, str) and len(value) <= _LONGEST_FORM else ""


def has_lost_all(before: Record, row: Record) -> bool:
    """Whether a page has none of its former content and little else, as a robot check or an empty shell."""
    old, new = ({*each.fields, *([TEXT] if each.text else [])} for each in (before, row))
    return (len(old) > 1 or TEXT in old) and not old & new and 2 * len(new) < len(old)
