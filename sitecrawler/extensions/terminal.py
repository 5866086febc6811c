"""Crawled text, made safe and tidy for a terminal."""

import logging
import unicodedata

from scrapy.settings import BaseSettings


def is_quiet(settings: BaseSettings) -> bool:
    """Whether the user asked for errors only, with `-L ERROR` or `--nolog`."""
    level = settings["LOG_LEVEL"]
    number = logging.getLevelNamesMapping().get(level, 0) if isinstance(level, str) else level
    return not settings.getbool("LOG_ENABLED") or number > logging.WARNING


def printable(text: str) -> str:
    """On one line, and without the control characters by which a page could drive the terminal."""
    return "".join(char for char in " ".join(text.split()) if char.isprintable())


def width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)


def fit(text: str, columns: int) -> str:
    """Cut or padded to a width, in which a Chinese character counts twice."""
    text = printable(text[: 8 * columns])
    if width(text) > columns:
        text = text[:columns]
        while width(text) > columns - 1:
            text = text[:-1]
        text += "…"
    return text + " " * (columns - width(text))
