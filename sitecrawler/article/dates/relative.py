"""Reads the dates that need the time of reading: "3 hours ago", "昨天 10:05", or a day with no year."""

from collections.abc import Iterator
from datetime import datetime, timedelta, timezone

from sitecrawler.article.dates import words
from sitecrawler.article.dates.clock import clock_beside, pattern
from sitecrawler.article.dates.forms import DAY, MONTH_NAME, Printed, Stamp, read_date

_AMOUNT = rf"(?<![\dA-Za-z])(?P<count>\d{{1,3}}|半|(?:{words.ONE}) ) ?[个個]?(?P<unit>[^\W\d]{{1,9}}?)\.?"
_AGO = (rf"\b(?:{words.AGO_BEFORE}) {_AMOUNT}(?!\w)", rf"{_AMOUNT} ?(?:{words.AGO_AFTER})(?![a-z])")
_YEARLESS = (
    r"(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日号號일]",
    r"(?P<month>\d\d?)[-/](?P<day>\d\d?)(?=(?: ?\(.\))? \d\d?:\d\d)",
    rf"{DAY} ?(?:de )?{MONTH_NAME}",
    rf"{MONTH_NAME} {DAY}",
)
_EAST_ASIA = timezone(timedelta(hours=8))  # 今天 is the day there, wherever the crawler runs.
_LEAP_CYCLE = 4
_DAY = timedelta(days=1)


def partial_dates(text: str, now: datetime) -> Iterator[Printed]:
    """Each such date in a `fold`ed text. Months and years ago name no day, and are left out."""
    now = now.replace(microsecond=0)
    for form in _AGO:
        for match in pattern(form).finditer(text):
            if unit := _unit(match["unit"].lower()):
                count = match["count"]
                moment = now - unit * (int(count) if count.isdigit() else 0.5 if count == "半" else 1)
                yield Printed(Stamp(moment.date(), moment.timetz() if unit < _DAY else None), *match.span())
    for back, names in words.DAYS_BACK.items():
        for match in pattern(f"(?<![a-zа-я一])(?:{'|'.join(names)})(?![a-zа-я])").finditer(text):
            clock, start, end = clock_beside(text, *match.span())
            if clock or back:  # A bare "Today" is a menu's entry.
                local = now.astimezone(_EAST_ASIA) if now.tzinfo and match[0] > "\u3040" else now
                yield Printed(Stamp(local.date() - back * _DAY, clock), start, end)
    for match in pattern(words.JUST_NOW).finditer(text):
        yield Printed(Stamp(now.date(), now.timetz()), *match.span())
    latest = now.date() + _DAY  # The site's zone may be ahead of the reader's.
    for form in _YEARLESS:
        for match in pattern(rf"(?<![\dA-Za-z]){form}").finditer(text):
            readings = (read_date(match, latest.year - back) for back in range(_LEAP_CYCLE + 1))
            if printed := next((it for it in readings if it and it.stamp.day <= latest), None):
                yield printed


def _unit(word: str) -> timedelta | None:
    for seconds, names in words.UNITS.items():
        # A single Latin letter, as in "3h ago", is a whole name and not the start of one.
        if word in names or word.startswith(tuple(name for name in names if len(name.encode()) > 1)):
            return timedelta(seconds=seconds)
    return None
