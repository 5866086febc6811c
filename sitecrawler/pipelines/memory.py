"""What a crawl remembers of the crawls before it.

A spider may supply its own as the attribute `memory`, which must be set when the pipelines are built.
The default keeps files in the data folder (file_memory.py).
"""

from typing import Protocol

from sitecrawler.pipelines.processor import NotARow
from sitecrawler.record import Record
from sitecrawler.template import Options, SiteModel


class Memory(Protocol):
    @property
    def location(self) -> str:
        """Where the model is kept, as the summary says it: "Model: saved to ..."."""

    def load(self, options: Options) -> SiteModel | None:
        """The newest version (`SiteModel.from_json`), or None. Raises InputError if it cannot be read."""

    def save(self, model: SiteModel, reason: str) -> None:
        """Makes this the newest version (`model.to_json()`), and keeps the one that `load` gave.

        It is called whenever the model changes, before any row is read with it, so a resumed crawl
        reads as the first did. One crawl's calls may share a version. The reason is "learned" or
        "repaired". Under `relearn` there is at most one call, as the crawl closes.
        """

    def last_record(self, url: str) -> Record | None:
        """The row that an earlier crawl wrote for a URL. It is asked once or twice for every page."""


class Unreadable(NotARow):
    """Drops a page that is past a limit, or shows none of its former row, such as a robot check.

    The page was not removed and its values did not change, so its last record still stands.
    """
