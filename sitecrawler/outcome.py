"""How components report on a crawl. All of it is kept in Scrapy's stats, under `sitecrawler/`."""

import asyncio
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

PAGES = "sitecrawler/pages"
WAITING = "sitecrawler/waiting"
HELD = "sitecrawler/held"
PHASE = "sitecrawler/phase"
PARTIAL = "sitecrawler/partial"  # Part of the site was left out, by a limit or by a failure.
SKIPPED = "sitecrawler/skipped/"
EXAMPLE = "sitecrawler/skipped_example/"
NOTES = "sitecrawler/notes"
WARNINGS = "sitecrawler/warnings"  # Those of the notes that ask the user to act.
REPAIRED = "sitecrawler/repaired"  # The model was mended after a redesign.
ERROR = "sitecrawler/error"

BUG = "error in sitecrawler (see the log)"

phase_changed = object()  # A signal, so that the screen is drawn before learning blocks the event loop.
_closing: set[asyncio.Task[None]] = set()


class InputError(Exception):
    """Something that the user gave cannot be used. The message says what, and is all that is shown."""


def skip(crawler: "Crawler", reason: str, url: str | None) -> None:
    """Counts a page that gives no row."""
    crawler.stats.inc_value(SKIPPED + reason)
    if crawler.stats.get_value(EXAMPLE + reason) is None:
        crawler.stats.set_value(EXAMPLE + reason, url)


def is_open(crawler: "Crawler") -> bool:
    """Whether the pipelines still take items. One that is sent later breaks Scrapy's closing."""
    return crawler.engine.state.name in ("STARTING", "RUNNING")


def note(crawler: "Crawler", message: str) -> None:
    """Adds a line to the summary."""
    crawler.stats.set_value(NOTES, [*crawler.stats.get_value(NOTES, []), message])


def warn(crawler: "Crawler", message: str) -> None:
    """A note that is shown even when the summary is not: rows lack values that they used to have."""
    note(crawler, message)
    crawler.stats.set_value(WARNINGS, [*crawler.stats.get_value(WARNINGS, []), message])


def skipped(crawler: "Crawler") -> dict[str, int]:
    """The pages that gave no row, by reason, the commonest first."""
    stats = crawler.stats.get_stats()
    keys = sorted((key for key in stats if key.startswith(SKIPPED)), key=lambda key: -stats[key])
    return {key.removeprefix(SKIPPED): stats[key] for key in keys}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def enter_phase(crawler: "Crawler", phase: str) -> None:
    if crawler.stats.get_value(PHASE) != phase:
        crawler.stats.set_value(PHASE, phase)
        crawler.signals.send_catch_log(phase_changed)


def fail(crawler: "Crawler", message: str) -> None:
    """Ends the crawl as failed. The first message is the cause, and the one that the user sees."""
    if crawler.stats.get_value(ERROR) is None:
        crawler.stats.set_value(ERROR, message)
        task = asyncio.ensure_future(crawler.engine.close_spider_async(reason="failed", error=True))
        _closing.add(task)
        task.add_done_callback(_closing.discard)
