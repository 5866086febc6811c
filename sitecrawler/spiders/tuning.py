"""The numbers among the settings that the site spider and its middlewares read."""

from contextlib import suppress

from scrapy.settings import BaseSettings

from sitecrawler.outcome import InputError
from sitecrawler.sources.entries import Reading
from sitecrawler.template import Options

_NUMBERS = ("TRAP_PATIENCE", "OUTAGE_SECONDS", "RENDER_QUIET", "RENDER_TIMEOUT")


def check_numbers(settings: BaseSettings) -> None:
    """Before the crawl, since some are first read hours into it."""
    for name in (f"SITECRAWLER_{each}" for each in _NUMBERS):
        with suppress(ValueError, TypeError):
            if settings.getfloat(name) >= 0:
                continue
        raise InputError(f"{name} must be a number, 0 or more, not {settings[name]!r}.")


def reading_of(settings: BaseSettings) -> Reading:
    sample_size = Options().sample_size
    with suppress(ValueError):  # The learning pipeline names that mistake.
        sample_size = settings.getint("SITECRAWLER_SAMPLE_SIZE", sample_size)
    return Reading(settings.getint("DOWNLOAD_MAXSIZE"), sample_size)
