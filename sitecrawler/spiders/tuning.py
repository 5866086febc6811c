"""The numbers among the settings that the site spider and its middlewares read."""

from contextlib import suppress

from scrapy.settings import BaseSettings

from sitecrawler.outcome import InputError
from sitecrawler.sources.entries import Reading
from sitecrawler.template import Options

_OWN = ("TRAP_PATIENCE", "OUTAGE_SECONDS", "RENDER_QUIET", "RENDER_TIMEOUT")
_NUMBERS = (*(f"SITECRAWLER_{name}" for name in _OWN), "DOWNLOAD_DELAY", "DOWNLOAD_TIMEOUT")
_COUNTS = (
    "CONCURRENT_REQUESTS",
    "DOWNLOAD_MAXSIZE",
    "DEPTH_LIMIT",
    "CLOSESPIDER_PAGECOUNT",
    "SITECRAWLER_CORES",
)
# The kind and the least value of each.
_RANGES = (
    dict.fromkeys(_NUMBERS, (float, 0))
    | dict.fromkeys(_COUNTS, (int, 0))
    | {"CONCURRENT_REQUESTS_PER_DOMAIN": (int, 1)}  # With 0, Scrapy waits for ever.
)


def check_numbers(settings: BaseSettings) -> None:
    """Before the crawl, since some are first read hours into it."""
    for name, (kind, least) in _RANGES.items():
        with suppress(ValueError, TypeError):
            if kind(settings.get(name, least)) >= least:
                continue
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(f"{name} must be {wanted}, {least} or more, not {settings[name]!r}.")


def reading_of(settings: BaseSettings) -> Reading:
    sample_size = Options().sample_size
    with suppress(ValueError):  # The learning pipeline names that mistake.
        sample_size = settings.getint("SITECRAWLER_SAMPLE_SIZE", sample_size)
    return Reading(settings.getint("DOWNLOAD_MAXSIZE"), sample_size)
