"""Turns the entries of a folder or an archive into pages, and counts those that give none."""

import logging
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from scrapy.crawler import Crawler

from sitecrawler import outcome
from sitecrawler.crawling.arguments import Arguments
from sitecrawler.crawling.links import UNWANTED
from sitecrawler.page import Page, PageRefused, decode, parse
from sitecrawler.sources.entries import Entry, Unusable
from sitecrawler.sources.helpers import Helpers, Opened
from sitecrawler.spiders.failures import Cause
from sitecrawler.spiders.screening import Screen

logger = logging.getLogger(__name__)


@dataclass
class SavedPages:
    crawler: Crawler
    arguments: Arguments
    screen: Screen
    lose: Callable[[str, Cause], None]
    """Told of each entry that gives no page."""

    def read(self, entries: Iterator[Entry], with_helpers: bool) -> Generator[Page, None, None]:
        stats = self.crawler.stats
        opened: Iterator[Opened] = map(self._open, entries)
        if with_helpers and (model := self.screen.model):
            cores = self.crawler.settings.getint("SITECRAWLER_CORES")
            opened = Helpers(model, cores, cards=self.arguments.emit == "cards").ahead(opened)
        for entry, page in opened:
            if stats.get_value(outcome.PAGES) == self.arguments.limit is not None:
                stats.set_value(outcome.WAITING, entry.after + 1)
                return
            stats.set_value(outcome.WAITING, entry.after)
            if isinstance(verdict := self._judge(entry.url, page), Cause):
                self.lose(entry.url, verdict)
            else:
                stats.inc_value(outcome.PAGES)
                yield verdict

    def _open(self, entry: Entry) -> Opened:
        """Counts nothing, since the crawl may end before the page's turn."""
        if not self.arguments.wants(entry.url, unquote(entry.url)):
            return entry, Unusable(UNWANTED)
        try:
            body, fetched, content_type = entry.read()
            return entry, parse(decode(body, content_type, entry.url), entry.url, fetched=fetched)
        except Exception as error:
            return entry, error

    def _judge(self, url: str, page: Page | Exception) -> Page | Cause:
        try:
            if isinstance(page, Exception):
                raise page
            return Cause(reason, passing=False) if (reason := self.screen.objection(page)) else page
        except (Unusable, PageRefused) as error:
            return Cause(str(error), passing=isinstance(error, Unusable) and error.lost)
        except Exception:  # One page must not cost all those after it.
            logger.exception("Cannot read %s", url)
            return Cause(outcome.BUG, passing=False)
