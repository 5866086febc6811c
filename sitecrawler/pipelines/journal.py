"""What a crawl leaves beside its model: known values for the next repair, and what the report shows."""

import base64
import json
import zlib
from dataclasses import asdict, dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

from sitecrawler.page import Page, parse
from sitecrawler.record import Record
from sitecrawler.template import SiteModel
from sitecrawler.template.model import replace_file
from sitecrawler.template.page_type import PageType
from sitecrawler.template.repair.cells import shortened

VERSION = 1
FOLDER = "crawls"
_MOST_ROWS = 1000  # Crawls reach pages in much the same order, so the next one starts with these.
_MOST_CRAWLS = 104  # Two years of weeks.
_MOST_SAMPLES = 12
_LARGEST_SAMPLE = 2_000_000  # Characters.
_CANDIDATES = 30  # Pages of a type, of which the fullest is its sample.


@dataclass
class Crawl:
    ended: str
    """ISO 8601."""
    rows: int
    filled: dict[str, int]
    is_complete: bool
    is_repaired: bool
    notes: list[str]
    warnings: list[str]
    skipped: dict[str, int]


@dataclass
class Journal:
    name: str
    source: str
    crawls: list[Crawl] = field(default_factory=list)
    samples: dict[str, list[str]] = field(default_factory=dict)
    """A URL and its packed HTML, by `type_key`."""
    pages: dict[str, int] = field(default_factory=dict)
    """How many the last crawl saw, by `type_key`."""
    rows: dict[str, list[Any]] = field(default_factory=dict)
    """The first rows by URL, with long values cut."""

    def __post_init__(self) -> None:
        self._new_rows: dict[str, list[Any]] = {}
        self._fullest: dict[PageType, tuple[int, str, str]] = {}

    @classmethod
    def read(cls, path: Path) -> Self:
        """Raises OSError, or ValueError if the file is not a journal of this version."""
        try:
            data = json.loads(path.read_bytes())
            if data.pop("version") != VERSION:
                raise ValueError("another version of sitecrawler wrote it")
            journal = cls(**data | {"crawls": [Crawl(**crawl) for crawl in data["crawls"]]})
            if not all(len(row) == 6 and isinstance(row[1], dict) for row in journal.rows.values()):
                raise TypeError
        except (LookupError, TypeError, AttributeError, RecursionError, json.JSONDecodeError):
            raise ValueError("it is damaged") from None
        return journal

    def last_record(self, url: str) -> Record | None:
        if not (row := self.rows.get(url)):
            return None
        title, fields, authors, published, text, kind = row
        return Record(url, title, fields, authors, published, text, page_type=kind)

    def sample_page(self, page_type: PageType) -> Page | None:
        if not (sample := self.samples.get(type_key(page_type))):
            return None
        return parse(zlib.decompress(base64.b64decode(sample[1])).decode(), sample[0] or None)

    def add_row(self, row: Record) -> None:
        if row.url and len(self._new_rows) < _MOST_ROWS:
            fields = {name: shortened(value) for name, value in row.fields.items()}
            title, text = (value and shortened(value) for value in (row.title, row.text))
            self._new_rows[row.url] = [title, fields, list(row.authors), row.published, text, row.page_type]

    def add_page(self, page: Page, page_type: PageType, number: int, fields: int) -> None:
        """`number` is the page's turn among those of its type."""
        is_fullest = page_type not in self._fullest or fields > self._fullest[page_type][0]
        if is_fullest and number <= _CANDIDATES and len(page.html) <= _LARGEST_SAMPLE:
            self._fullest[page_type] = (fields, page.url or "", page.html)

    def write(self, path: Path, model: SiteModel, crawl: Crawl | None) -> None:
        types = sorted(model.types, key=lambda each: (each.kind == "hub", -each.sample_size))[:_MOST_SAMPLES]
        samples = {key: self.samples[key] for each in types if (key := type_key(each)) in self.samples}
        for page_type in filter(self._fullest.__contains__, types):
            _, url, html = self._fullest[page_type]
            packed = zlib.compress(html.encode(errors="replace"), 1)
            samples[type_key(page_type)] = [url, base64.b64encode(packed).decode()]
        earlier = (entry for entry in self.rows.items() if entry[0] not in self._new_rows)
        data = {
            "version": VERSION,
            "name": self.name,
            "source": self.source,
            "crawls": [asdict(each) for each in [*self.crawls, crawl][-_MOST_CRAWLS:] if each],
            "samples": samples,
            "pages": self.pages,
            "rows": dict(islice(chain(self._new_rows.items(), earlier), _MOST_ROWS)),
        }
        replace_file(path, json.dumps(data, ensure_ascii=False, default=str).encode(errors="replace"))
        if not (ignore := path.parents[1] / ".gitignore").exists():  # The folder holds crawled pages.
            ignore.write_text("*\n", "utf-8")


def type_key(page_type: PageType) -> str:
    """Names a type across crawls."""
    return f"{zlib.crc32(ascii((sorted(page_type.signature.core), page_type.template.columns)).encode()):08x}"
