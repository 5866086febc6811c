"""The Python interface: what a crawl does, on pages that you already have."""

import gc
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from zlib import crc32

from sitecrawler.article import read_page
from sitecrawler.page import Page, parse
from sitecrawler.record import Record
from sitecrawler.template import Options, Sampler, SiteModel
from sitecrawler.template.embedded import embedded_data

Html = bytes | str
_PAIRS = "th + td, dt + dd"
# Bold words that open a list's entries are labels beside a short text, and emphasis in a long one.
_BOLD_PAIRS = "li > b:first-child, li > strong:first-child"
_LONGEST_DESCRIPTION = 6000
_SHUFFLED_AT_ONCE = 1000  # Pages.
_SAMPLES_AT_ONCE = 2  # Times the sample size. Further pages of a type add time, and little else.


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A page is thousands of objects that die together by reference count, so scanning them is wasted."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_collector_paused()
def learn(pages: Iterable[Html | tuple[str | None, Html]], options: Options | None = None) -> SiteModel:
    """A site's model from its pages, each given as HTML or as `(url, html)`. A hundred of a type suffice."""
    if isinstance(pages, Html):
        raise TypeError("learn() takes many pages; for one page, call extract()")
    sampler = Sampler(model := SiteModel(options))
    for number, (url, html) in enumerate(_shuffled(pages), 1):
        if not model.type_of(page := parse(html, url)):
            sampler.hold(page)
        if number % (_SAMPLES_AT_ONCE * model.options.sample_size) == 0:
            deque(sampler.release(), maxlen=0)
    if not (sampler.held or model.types):
        raise ValueError("learn() got no pages")
    deque(sampler.release(everything=True), maxlen=0)
    return model


def _shuffled(pages: Iterable[Html | tuple[str | None, Html]]) -> Iterator[tuple[str | None, Html]]:
    """By checksum, so that a sample is varied, and the same in whatever order the pages were given."""

    def checksum(html: Html) -> int:
        return crc32(html if isinstance(html, bytes) else html.encode(errors="replace"))

    pairs = ((None, entry) if isinstance(entry, Html) else entry for entry in pages)
    while batch := list(islice(pairs, _SHUFFLED_AT_ONCE)):
        yield from sorted(batch, key=lambda pair: checksum(pair[0] or pair[1]))


@_collector_paused()
def extract(
    html: Html, url: str | None = None, *, fetched: datetime | None = None, text_method: str = "auto"
) -> Record:
    """The record of one page, with no model. Relative dates count back from `fetched`, or from now."""
    page = parse(html, url, fetched=fetched or datetime.now(UTC))
    record = read_page(page, Options(text_method=text_method).text_method)
    if record.page_type == "article" and not record.published and _has_pairs(page, record.text or ""):
        record.fields = SiteModel().record(page).fields
    record.metadata |= embedded_data(page)
    return record


def _has_pairs(page: Page, text: str) -> bool:
    pairs = _PAIRS if len(text) > _LONGEST_DESCRIPTION else f"{_PAIRS}, {_BOLD_PAIRS}"
    return page.document.select_one(pairs) is not None
