"""A site's model: its page types, and what is known of each."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from datetime import datetime
from os import PathLike, getpid
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from sitecrawler.denoise.sample import FEWEST_PAGES
from sitecrawler.page import Page, parse
from sitecrawler.record import Record
from sitecrawler.template.column_limit import check_columns
from sitecrawler.template.learning import learn_type
from sitecrawler.template.model_format import VERSION, dump_type, load_type
from sitecrawler.template.options import Options
from sitecrawler.template.page_type import PageType, address_of
from sitecrawler.template.repair.profile import Profile
from sitecrawler.template.signature import FITS, Features, Signature, group, weights_of

ODD_PAGES = 10  # Fewer teach less than a related type knows.
Readings = dict[tuple[PageType, bool], list[Record]]
"""A page's rows, by the type that read them and whether as cards."""


class ModelError(Exception):
    """A model file that cannot be used."""


class SiteModel:
    def __init__(
        self, options: Options | None = None, types: Sequence[PageType] = (), columns: Sequence[str] = ()
    ) -> None:
        """`columns` are those of earlier tables, which keep their places whatever is learned later."""
        self.options = options or Options()
        self.types = list(types)
        self._earlier_columns = list(columns)
        self._assigned: WeakKeyDictionary[Page, PageType] = WeakKeyDictionary()
        self._likeness: WeakKeyDictionary[Page, dict[PageType, float]] = WeakKeyDictionary()
        self._read: WeakKeyDictionary[Page, Readings] = WeakKeyDictionary()

    @property
    def columns(self) -> list[str]:
        """The learned fields in page order, those of the commonest type first."""
        types = sorted(self.types, key=lambda page_type: -page_type.sample_size)
        learned = (name for page_type in types if page_type.kind != "hub" for name in page_type.columns)
        return list(dict.fromkeys([*self._earlier_columns, *learned]))

    @property
    def card_columns(self) -> list[str]:
        """The same for the cards of list pages."""
        types = sorted(
            (each for each in self.types if each.cards), key=lambda page_type: -page_type.sample_size
        )
        names = (each.card_profile.columns(each.template_of(cards=True).columns) for each in types)
        return list(dict.fromkeys(name for columns in names for name in columns))

    def extract(
        self, html: bytes | str, url: str | None = None, *, fetched: datetime | None = None
    ) -> Record:
        """The record of one page. Relative dates ("2 days ago") count back from `fetched`."""
        return self.record(parse(html, url, fetched=fetched))

    def record(self, page: Page) -> Record:
        page_type = self._type_for(page)
        [record] = self.read(page, page_type)
        self.forget([page])  # The caller may change it.
        return page_type.profile.apply(record, page)

    def cards(self, page: Page) -> list[Record]:
        """A record for each repeated card or table row of a list page."""
        page_type = self._type_for(page, cards=True)
        records = self.read(page, page_type, cards=True)
        self.forget([page])
        return [page_type.card_profile.apply(record, page) for record in records]

    def read(self, page: Page, page_type: PageType, *, cards: bool = False) -> list[Record]:
        """What a type reads in a page. It is remembered, so that checking a page costs no second reading.

        Raises PageRefused for a page with too many columns.
        """
        if (page_type, cards) not in self._read.get(page, ()):
            check_columns(page_type.skim(page), cards=cards)
            self._read_admitted(page, page_type, cards)
        return self._read[page][page_type, cards]

    def _read_admitted(self, page: Page, page_type: PageType, cards: bool = False) -> list[Record]:
        rows = page_type.read_cards(page) if cards else [page_type.record(page, self.options)]
        self._read.setdefault(page, {})[page_type, cards] = rows
        return rows

    def recall(self, page: Page, likeness: dict[PageType, float], rows: Readings) -> None:
        """Takes over what a copy of the model has found in a page."""
        self._likeness[page], self._read[page] = likeness, rows

    def forget(self, pages: Iterable[Page]) -> None:
        for page in pages:
            self._read.pop(page, None)

    def type_of(self, page: Page) -> PageType | None:
        if page not in self._assigned and (fitting := self.fitting(page)):
            self._assigned[page] = fitting[0]
        return self._assigned.get(page)

    def fitting(self, page: Page) -> list[PageType]:
        """The types whose structure a page has, the likest first, but a later design before its earlier."""
        likeness = self.likeness(page)
        fitting = sorted((each for each in self.types if likeness[each] >= FITS), key=lambda t: -likeness[t])
        if fitting and (later := fitting[0].successor) and later in fitting:
            fitting.sort(key=lambda page_type: page_type is not later)
        return fitting

    def likeness(self, page: Page) -> dict[PageType, float]:
        """To each type. A page of a known type is only skimmed for this, as `page.brief` then shows."""
        if list(self._likeness.get(page, ())) != self.types:
            self._likeness[page] = (self.types and self._compare_skims(page)) or self._compare(page)
        return self._likeness.get(page, {})

    def _compare(self, page: Page) -> dict[PageType, float]:
        return {page_type: page_type.signature.likeness(weights_of(page)) for page_type in self.types}

    def _compare_skims(self, page: Page) -> dict[PageType, float] | None:
        """Skims the page as the commonest type at such addresses, then as the type that this shows.

        A skim is believed only if the type that guided it comes out likest.
        """
        address = address_of(page.url) if len(self.types) > 1 else ""
        guess = max(self.types, key=lambda each: (each.address == address, each.sample_size))
        for _ in range(2):
            likeness = self._compare(guess.skim(page))
            if likeness[likest := max(likeness, key=likeness.__getitem__)] < FITS:
                break
            if likest is guess:
                return likeness
            guess = likest
        page.forget_skim()
        return None

    def suiting(self, page: Page) -> PageType | None:
        """A type that can read a page whose structure is not quite its own."""
        weights = weights_of(page)
        sound = [t for t in self.types if t.kind != "hub" and t.sample_size >= ODD_PAGES]
        sound.sort(key=lambda page_type: -page_type.signature.likeness(weights))
        return next((t for t in sound[:2] if t.template.suits(t.template.view(page))), None)

    def assign(self, page: Page, page_type: PageType) -> None:
        self._assigned[page] = page_type

    def learn(self, pages: Sequence[Page], signature: Signature) -> PageType | None:
        """Adds the type of which these pages are the sample. A few odd pages go to a type that suits them."""
        suited = {page: self.suiting(page) for page in pages} if len(pages) < ODD_PAGES else {}
        self._assigned.update({page: found for page, found in suited.items() if found})
        if not (pages := [page for page in pages if not suited.get(page)]):
            return None
        self.add(page_type := self.learned(pages, signature), pages)
        if page_type.kind != "hub":
            records = (self._read_admitted(page, page_type)[0] for page in pages)
            page_type.profile.measure([record for record in records if record.page_type != "hub"])
        return page_type

    def learned(
        self, pages: Sequence[Page], signature: Signature, without: PageType | None = None
    ) -> PageType:
        """A type that is not yet part of the model, and owes nothing to the one that it is to replace."""
        others = [t.template for t in self.types if t.sample_size >= FEWEST_PAGES and t is not without]
        page_type = learn_type(pages, signature, self.options, others)
        page_type.address = Counter(address_of(page.url) for page in pages).most_common(1)[0][0]
        return page_type

    def add(self, page_type: PageType, pages: Iterable[Page]) -> None:
        if page_type not in self.types:
            self.types.append(page_type)
        self._assigned.update(dict.fromkeys(pages, page_type))

    def remove(self, page_type: PageType) -> None:
        """Its columns stay in the table."""
        self.types = [each for each in self.types if each is not page_type]
        for each in self.types:
            if each.successor is page_type:
                each.successor = page_type.successor

    def drop_columns(self, names: Collection[str]) -> list[str]:
        """Drops, and returns, those of the columns that no type has."""
        dropped = set(names).difference(*(page_type.columns for page_type in self.types))
        self._earlier_columns = [name for name in self._earlier_columns if name not in dropped]
        return sorted(dropped)

    def _type_for(self, page: Page, cards: bool = False) -> PageType:
        """A page like none in the model is read alone, with the labels that the model knows."""
        if known := self.type_of(page):
            return known
        check_columns(page, cards=cards)
        return self.suiting(page) or self.learned([page], group([Features.of(page)])[0][0])

    def to_json(self) -> str:
        data = {"version": VERSION, "columns": self.columns, "types": list(map(self._dump, self.types))}
        # A page can hold half a surrogate pair, which no file or database takes.
        return json.dumps(data, ensure_ascii=False, indent=1).encode(errors="replace").decode() + "\n"

    @classmethod
    def from_json(
        cls, text: str | bytes, options: Options | None = None, *, name: str = "the model"
    ) -> "SiteModel":
        """`name` is what a ModelError calls the text."""
        try:
            data = json.loads(text)
            if data["version"] > VERSION:
                raise ModelError(f"{name} was written by a newer sitecrawler (format {data['version']})")
            types = list(map(_load, data["types"]))
            for page_type, entry in zip(types, data["types"], strict=True):
                page_type.successor = None if entry["successor"] is None else types[entry["successor"]]
            return cls(options, types, list(map(str, data["columns"])))
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise ModelError(f"{name} is damaged or is not a model ({error!r})") from error

    def save(self, path: str | PathLike[str]) -> None:
        replace_file(Path(path), self.to_json().encode())

    @classmethod
    def load(cls, path: str | PathLike[str], options: Options | None = None) -> "SiteModel":
        return cls.from_json(Path(path).read_bytes(), options, name=str(path))

    def _dump(self, page_type: PageType) -> dict[str, Any]:
        later = page_type.successor
        return dump_type(page_type) | {
            "address": page_type.address,
            "profile": asdict(page_type.profile),
            "card_profile": asdict(page_type.card_profile),
            "successor": self.types.index(later) if later and later in self.types else None,
        }


def _load(data: dict[str, Any]) -> PageType:
    page_type = load_type(data)
    page_type.address = str(data["address"])
    page_type.profile, page_type.card_profile = map(
        Profile.from_json, (data["profile"], data["card_profile"])
    )
    return page_type


def replace_file(path: Path, content: bytes) -> None:
    """In one step, so that a reader finds the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{getpid()}")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
