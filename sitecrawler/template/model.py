"""A site's model: its page types, and what is known of each."""

import json
from collections.abc import Sequence
from datetime import datetime
from os import PathLike, getpid
from pathlib import Path
from weakref import WeakKeyDictionary

from sitecrawler.denoise.sample import FEWEST_PAGES
from sitecrawler.page import Page, parse
from sitecrawler.record import Record
from sitecrawler.template.learning import learn_type
from sitecrawler.template.model_format import VERSION, dump_type, load_type
from sitecrawler.template.options import Options
from sitecrawler.template.page_type import PageType
from sitecrawler.template.signature import FITS, Features, Signature, group, weights_of

_ODD_PAGES = 10  # Fewer teach less than a related type knows.


class ModelError(Exception):
    """A model file that cannot be used."""


class SiteModel:
    def __init__(self, options: Options | None = None, types: Sequence[PageType] = ()) -> None:
        self.options = options or Options()
        self.types = list(types)
        self._assigned: WeakKeyDictionary[Page, PageType] = WeakKeyDictionary()

    @property
    def columns(self) -> list[str]:
        """The learned fields in page order, those of the commonest type first."""
        types = sorted(self.types, key=lambda page_type: -page_type.sample_size)
        return list(dict.fromkeys(name for t in types if t.kind != "hub" for name in t.template.columns))

    def extract(
        self, html: bytes | str, url: str | None = None, *, fetched: datetime | None = None
    ) -> Record:
        """The record of one page. Relative dates ("2 days ago") count back from `fetched`."""
        return self.record(parse(html, url, fetched=fetched))

    def record(self, page: Page) -> Record:
        return self._type_for(page).record(page, self.options)

    def cards(self, page: Page) -> list[Record]:
        """A record for each repeated card or table row of a list page."""
        page_type = self._type_for(page)
        return page_type.cards.read(page_type.template.view(page)) if page_type.cards else []

    def type_of(self, page: Page) -> PageType | None:
        if page not in self._assigned and self.types:
            weights = weights_of(page)
            likeness = [page_type.signature.likeness(weights) for page_type in self.types]
            if max(likeness) >= FITS:
                self._assigned[page] = self.types[likeness.index(max(likeness))]
        return self._assigned.get(page)

    def learn(self, pages: Sequence[Page], signature: Signature) -> None:
        """Adds the type of which these pages are the sample. A few odd pages go to a type that suits them."""
        if len(pages) < _ODD_PAGES:
            self._assigned.update({page: found for page in pages if (found := self._suiting(page))})
            pages = [page for page in pages if page not in self._assigned]
        if pages:
            self.types.append(page_type := self._learned(pages, signature))
            self._assigned.update(dict.fromkeys(pages, page_type))

    def _suiting(self, page: Page) -> PageType | None:
        weights = weights_of(page)
        sound = [t for t in self.types if t.kind != "hub" and t.sample_size >= _ODD_PAGES]
        sound.sort(key=lambda page_type: -page_type.signature.likeness(weights))
        return next((t for t in sound[:2] if t.template.suits(t.template.view(page))), None)

    def _learned(self, pages: Sequence[Page], signature: Signature) -> PageType:
        others = [t.template for t in self.types if t.sample_size >= FEWEST_PAGES]
        return learn_type(pages, signature, self.options, others)

    def _type_for(self, page: Page) -> PageType:
        """A page like none in the model is read alone, with the labels that the model knows."""
        return (
            self.type_of(page)
            or self._suiting(page)
            or self._learned([page], group([Features.of(page)])[0][0])
        )

    def to_json(self) -> str:
        data = {"version": VERSION, "types": list(map(dump_type, self.types))}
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
            return cls(options, [load_type(entry) for entry in data["types"]])
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise ModelError(f"{name} is damaged or is not a model ({error!r})") from error

    def save(self, path: str | PathLike[str]) -> None:
        replace_file(Path(path), self.to_json().encode())

    @classmethod
    def load(cls, path: str | PathLike[str], options: Options | None = None) -> "SiteModel":
        return cls.from_json(Path(path).read_bytes(), options, name=str(path))


def replace_file(path: Path, content: bytes) -> None:
    """In one step, so that a reader finds the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{getpid()}")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
