"""The user's last word on a site's fields. It is applied to records, so relearning cannot lose it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Self

from sitecrawler.page import Page, join, parse
from sitecrawler.record import Record, Value

if TYPE_CHECKING:
    from parsel import Selector

_TEXT_KEYS = ("title", "published", "text", "language")
_LITERAL = re.compile(r"'[^']*'|\"[^\"]*\"")
_FUNCTION = re.compile(r"(?<![\w-])([a-zA-Z][\w-]*(?::[a-zA-Z][\w-]*)?)\s*\(")
_NOT_FUNCTIONS = {"and", "or", "div", "mod"}
_DROPPABLE_KEYS = (*_TEXT_KEYS, "authors", "images", "links", "metadata")


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """A name as people mean it, whatever its case, width, spacing or colon."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(":")


@dataclass(frozen=True)
class Pin:
    xpath: str

    @classmethod
    def compile(cls, language: str, query: str) -> Self:
        from cssselect import SelectorError
        from parsel import Selector, css2xpath

        try:
            pin = cls(css2xpath(query) if language == "css" else query)
            empty = Selector(text="<p>")
            empty.xpath(pin.xpath)
            # XPath looks a function up only when a node reaches it, so each is tried by itself.
            for name in set(_FUNCTION.findall(_LITERAL.sub("", pin.xpath))) - _NOT_FUNCTIONS:
                _check_function(empty, name)
        except (SelectorError, ValueError) as error:
            raise ValueError(f"{query!r} is not valid {language}: {error}") from None
        return pin

    def values(self, tree: "Selector") -> list[str]:
        found = (
            join(parse(f"<table>{match.get()}" if _is_table_part(match) else match.get()).texts)
            if hasattr(match.root, "tag")
            else " ".join(match.get().split())
            for match in tree.xpath(self.xpath)
        )
        return [value for value in found if value]


def _check_function(empty: "Selector", name: str) -> None:
    try:
        empty.xpath(f"{name}()")
    except (ValueError, TypeError) as error:  # One that exists only wants its arguments.
        if "Unregistered function" in str(error) or "Undefined namespace" in str(error):
            raise ValueError(f"there is no function {name}()") from None


def _is_table_part(match: "Selector") -> bool:
    """A parser drops these tags outside a table, and would run their cells together."""
    return match.root.tag in {"tr", "tbody", "thead", "tfoot"}


@dataclass(frozen=True)
class Overrides:
    rename: Mapping[str, str] = field(default_factory=dict)
    drop: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    pins: Mapping[str, Pin] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.rename or self.drop or self.order or self.pins)

    @cached_property
    def dropped_keys(self) -> list[str]:
        """The record's own keys are matched exactly, so that dropping a label `Title` keeps `title`."""
        return [key for key in _DROPPABLE_KEYS if key in self.drop]

    def columns(self, learned: Iterable[str]) -> list[str]:
        """The field names that records have after `apply`."""
        names = [name for old in learned if (name := self.final_name(old))]
        return self._ordered([*names, *self._pinned.values()])

    def unmatched(self, learned: Iterable[str]) -> list[str]:
        """The names here that fit no field, which are probably misspelt."""
        names = [*learned, *self.rename.values(), *self.pins, *self.dropped_keys]
        known = set(map(plain_name, names))
        return [name for name in (*self.rename, *self.drop, *self.order) if plain_name(name) not in known]

    def apply(self, record: Record, page: Page | None) -> Record:
        """Pins select from a whole page, so for a card, which is only part of one, `page` is None."""
        fields: dict[str, Value] = {}
        for old, value in record.fields.items():
            if (name := self.final_name(old)) and not (page and plain_name(name) in self._pinned):
                fields[name] = _merged(fields[name], value) if name in fields else value
        for name, values in self._pinned_values(page) if page else ():
            if name == "authors":
                record.authors = values
            elif name in _TEXT_KEYS:
                setattr(record, name, ("\n" if name == "text" else " ").join(values) or None)
            elif values and (final := self.final_name(name)):
                fields[final] = values[0] if len(values) == 1 else values
        record.fields = {name: fields[name] for name in self._ordered(fields)}
        for key in self.dropped_keys:
            setattr(record, key, getattr(Record(), key))
        return record

    def pins_filled(self, record: Record) -> Iterable[str]:
        """The pins that gave a record a value, or whose value is not wanted."""
        for name in self.pins:
            if name in (*_TEXT_KEYS, "authors"):
                if getattr(record, name) or name in self.drop:
                    yield name
            elif not (final := self.final_name(name)) or final in record.fields:
                yield name

    def is_wanted(self, column: str) -> bool:
        """Whether what the model reads in a column, or in `@key` of the record, reaches the table."""
        if column.startswith("@"):
            return column[1:] not in (*self.dropped_keys, *self.pins)
        return bool(name := self.final_name(column)) and plain_name(name or "") not in self._pinned

    def undoing(self, learned: Iterable[str]) -> Callable[[Record], Record]:
        """Gives a written record its learned names again. Pinned and merged fields have none, and go."""
        sources: dict[str | None, list[str]] = {}
        for name in learned:
            sources.setdefault(self.final_name(name), []).append(name)

        def undo(record: Record) -> Record:
            fields = {
                names[0]: value
                for name, value in record.fields.items()
                if len(names := sources.get(name, [name])) == 1 and self.is_wanted(names[0])
            }
            return replace(record, fields=fields)

        return undo

    def _pinned_values(self, page: Page) -> Iterable[tuple[str, list[str]]]:
        trees: dict[bool, Selector] = {}
        for name, pin in self.pins.items():
            # A selector copied from a browser names the <tbody> that the browser added to the source.
            repaired = "tbody" in pin.xpath
            if repaired not in trees:
                import parsel

                trees[repaired] = parsel.Selector(page.document.html if repaired else page.html, type="html")
            yield name, pin.values(trees[repaired])

    def final_name(self, name: str) -> str | None:
        final = self._renamed.get(plain_name(name), name)
        return None if self._dropped & {plain_name(name), plain_name(final)} else final

    def _ordered(self, names: Iterable[str]) -> list[str]:
        return sorted(
            dict.fromkeys(names), key=lambda name: self._ranks.get(plain_name(name), len(self.order))
        )

    @cached_property
    def _renamed(self) -> dict[str, str]:
        return {plain_name(old): new for old, new in self.rename.items()}

    @cached_property
    def _dropped(self) -> set[str]:
        return {plain_name(name) for name in self.drop if name not in self.dropped_keys}

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {plain_name(self.final_name(name) or name): rank for rank, name in enumerate(self.order)}

    @cached_property
    def _pinned(self) -> dict[str, str]:
        names = (self.final_name(name) for name in self.pins if name not in (*_TEXT_KEYS, "authors"))
        return {plain_name(name): name for name in names if name}


def _merged(*values: Value) -> Value:
    """Two labels that were given one name keep both values."""
    texts = list(
        dict.fromkeys(text for value in values for text in ([value] if isinstance(value, str) else value))
    )
    return texts[0] if len(texts) == 1 else texts
