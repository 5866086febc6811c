"""Which differences between two records of one page are changes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from sitecrawler.feeds import cells
from sitecrawler.record import Record, Value
from sitecrawler.sweeps import ages, tokens
from sitecrawler.sweeps.store import Change

# Pictures and embedded data are left out: their addresses, tokens and time stamps vary by themselves.
_OWN_KEYS = ("title", "authors", "published", "text")

# A field rotates when, on at least this many pages, most of its values give way to those of other pages.
ROTATING_PAGES = 8
_MOST, _BORROWED = 0.5, 0.8
# Fewer texts than this are states, such as "In stock" and "Sold out". So are short ones, such as colours.
_ROTATING_TEXTS, _PHRASE_BYTES = 3, 12
_FIGURES = re.compile(r"[\d.,]+")


def values_of(record: Record) -> dict[str, Any]:
    """What the page says of its subject, under the names of the CSV's columns."""
    headers = cells.headers(record.fields)
    values = {key: getattr(record, key) for key in _OWN_KEYS}
    values |= {headers[name]: value for name, value in record.fields.items()}
    return {name: value for name, value in values.items() if value}


def differences(old: Record, new: Record, only: Collection[str] | None = None) -> Iterator[Change]:
    before, after = values_of(old), values_of(new)
    if new.page_type == "hub":
        had, has = ([link["url"] for link in each.links] for each in (old, new))
        renewed = tokens.renewed(had, has)
        before["links"], after["links"] = sorted(renewed.get(url, url) for url in had), sorted(has)
    for name in after | before:
        was, now = before.get(name), after.get(name)
        if was == now or (only is not None and name not in only):
            continue
        if not (ages.is_same_date(old, new) if name == "published" else ages.has_only_aged(was, now)):
            yield Change(new.url or "", "changed", name, was, now)


class Rotation:
    """Finds an advert or a related item that was learned as a field: its texts only move between pages."""

    def __init__(self) -> None:
        self._titles: set[int] = set()
        self._before: dict[str, set[int]] = defaultdict(set)
        self._moves: dict[str, Counter[tuple[int, bool]]] = defaultdict(Counter)

    def see(self, old: Record, new: Record) -> None:
        self._titles.add(hash(new.title))
        for name, column in cells.headers(old.fields).items():
            was, now = _texts(old.fields[name]), _texts(new.fields.get(name, []))
            self._before[column].update(map(hash, was))
            if was and now and now != was:
                # A stock or a rank also takes other pages' values, but only its figures change.
                is_phrase = len(now[0].encode()) >= _PHRASE_BYTES and _FIGURES.sub(
                    "", now[0]
                ) != _FIGURES.sub("", was[0])
                self._moves[column][hash(now[0]), is_phrase] += 1

    def columns(self, filled: dict[str, int]) -> list[str]:
        """`filled` counts the rows that have each column."""
        found = []
        for column, moves in self._moves.items():
            borrowed = sum(
                count
                for (text, is_phrase), count in moves.items()
                if text in self._titles or (is_phrase and text in self._before[column])
            )
            is_widespread = moves.total() >= max(ROTATING_PAGES, _MOST * filled.get(column, 0))
            is_varied = len({text for text, _ in moves}) >= _ROTATING_TEXTS
            if is_widespread and is_varied and borrowed >= _BORROWED * moves.total():
                found.append(column)
        return found


def _texts(value: Value) -> list[str]:
    return [value] if isinstance(value, str) else value
