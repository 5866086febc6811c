"""Reads the time of day, and its zone, that is printed beside a date."""

import re
from datetime import time, timedelta, timezone
from functools import cache

from sitecrawler.article.dates import words

_CLOCK = (
    rf"(?:(?P<half>{'|'.join(half for half in words.MORNING + words.AFTERNOON if not half.isascii())}) ?)?"
    r"(?P<hour>\d\d?)(?:[:h]|\.(?=\d\d ?(?:uhr|[ap]m|[a-z]{2}t\b))"
    r"|(?<=kl\. \d\d)\.|(?<=klo \d\d)\.| ?[时時点點시] ?)"
    r"(?P<minute>\d\d|\d(?= ?[分분]))(?: ?[分분])?"
    r"(?::?(?<=[:分])(?P<second>\d\d)(?:[.,]\d{1,9}|秒)?)?(?!\d)"
    r"(?: ?(?P<ampm>[ap]\.? ?m\b\.?)| uhr)?"
    r"(?: ?\(?(?P<zone>(?-i:[A-Z]{1,4}))\b)?"
    # An offset follows a zone's name or the seconds, or has a plus: 10:00-11:30 is a span.
    r"(?:(?:(?<=[TC])|(?<=:\d\d:\d\d) ?| ?(?=\+\d\d:?\d\d| -\d{4}))"
    r"(?P<sign>[+-])(?P<hours>1[0-4]|0?\d):?(?P<minutes>[034][05])?(?![\d:]))?"
)
_WEEKDAY = r" ?(?:\(.{1,3}\)|(?:星期|周|週).|г\.)"
_LINK = rf"(?:{_WEEKDAY})?(?:T|[ ,|·•@/–—-]{{0,3}}(?:(?:{words.AT}) )?)"
_LEAD = 32  # Characters of a time and a weekday before the date.


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use: most pages need few of the forms."""
    return re.compile(source, re.IGNORECASE)


def clock_beside(text: str, start: int, end: int) -> tuple[time | None, int, int]:
    """The time after or before the date at `text[start:end]`, and the span of both."""
    if end < len(text) and (after := pattern(_LINK + _CLOCK).match(text, end)):
        return _read(after), start, after.end()
    reach = max(0, start - _LEAD)
    if ":" in text[reach:start]:
        leading = pattern(rf"(?<![\d:]){_CLOCK}[ ,|·•-]{{1,3}}(?:on )?(?:[a-z]{{3,9}},? )?$")
        if before := leading.search(text, reach, start):
            return _read(before), before.start(), end
    return None, start, end


def _read(match: re.Match[str]) -> time | None:
    hour = int(match["hour"])
    half = (match["half"] or match["ampm"] or "").lower().replace(".", "").replace(" ", "")
    if half in words.AFTERNOON and hour < (11 if half == "中午" else 12):
        hour += 12
    elif half in words.MORNING and hour == 12:
        hour = 0
    offset = timedelta(hours=words.ZONES[match["zone"]]) if match["zone"] in words.ZONES else None
    if match["sign"]:
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        offset = -offset if match["sign"] == "-" else offset
    try:
        zone = None if offset is None else timezone(offset)
        return time(hour, int(match["minute"]), int(match["second"] or 0), tzinfo=zone)
    except ValueError:
        return None
