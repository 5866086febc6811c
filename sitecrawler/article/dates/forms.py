"""Reads dates and times as Chinese, Japanese, Korean and Western pages write them."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import cache
from typing import NamedTuple

from sitecrawler.article.dates import words

_YEARS = range(1900, 2100)
_CENTURY_PIVOT = 90  # '95 is 1995 and '25 is 2025.
_SHORTEST_MONTH = 3
_BUDDHIST_ERA = 543
_HAN_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")

# White space is folded first, so no pattern repeats over it and each runs in linear time.
_YEAR = r"(?P<year>\d{4})(?!\d)"
_DAY = r"(?P<day>\d\d?)(?!\d)(?:st|nd|rd|th|er|º|°|\.)?"
_NAME = r"(?P<name>[^\W\d_][^\s\d.,/-]{1,11})\.?"
_FORMS = (
    r"(?P<year>\d{4}) ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d(?!\d:))(?: ?[日号號일.])?",
    r"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?(?P<year>\d{4}|\d\d)(?![.:/]?\d)",
    rf"{_DAY}[ /-]?(?:de |of )?{_NAME},?[ /-]?(?:del? )?{_YEAR}",
    rf"\b{_NAME} ?{_DAY}(?: ?, ?| )(?:(?P<clock>\d\d:\d\d:\d\d(?: [A-Z]{{3,4}})?) )?{_YEAR}",
    rf"{_YEAR}[.,]?[ /-]{_NAME}[ /-]{_DAY}",
    r"(?P<day>\d\d?) tháng (?P<month>\d\d?),? (?:năm )?" + _YEAR,
    rf"(?P<era>{'|'.join(words.ERAS)})? ?(?P<year>\d{{1,3}}|元) ?年 ?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?日",
)
_YEARLESS_FORMS = (
    r"(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日号號일]",
    r"(?P<month>\d\d?)[-/](?P<day>\d\d?)(?=(?: ?\(.\))? \d\d?:\d\d)",
    rf"{_DAY} ?(?:de )?{_NAME}",
    rf"{_NAME} {_DAY}",
)
_CLOCK = (
    r"(?:(?P<half>[上下中]午|凌晨|[早晚]上|午[前後]|오[전후]) ?)?"
    r"(?P<hour>\d\d?)(?:[:h]|\.(?=\d\d ?(?:uhr|[ap]m))| ?[时時点點시] ?)(?P<minute>\d\d?)(?: ?[分분])?"
    r"(?::?(?<=[:分])(?P<sec>\d\d)(?:[.,]\d{1,9}|秒)?)?(?!\d)(?: ?(?P<ampm>[ap]\.?m\b\.?)| uhr)?"
    r"(?: ?\(?(?P<zone>(?-i:[A-Z]{1,4}))\b)?(?:(?:(?<=[A-Z])| ?(?=[+-]\d\d:?[034][05]\b)|(?<=:\d\d:\d\d))"
    r"(?P<sign>[+-])(?P<hours>[01]?\d):?(?P<minutes>[034][05])?(?![\d:]))?"
)
_BEFORE_CLOCK = r"(?: ?(?:\(.{1,3}\)|(?:星期|周|週).|г\.))?(?:T|[ ,|·•@/–—-]{0,3}(?:(?:at|um|à|às|a las|alle|ore|om|kl\.?|в) )?)"


class Stamp(NamedTuple):
    """A date, with as much of the time as was printed."""

    day: date
    clock: time | None = None

    def isoformat(self) -> str:
        return (self.day if self.clock is None else datetime.combine(self.day, self.clock)).isoformat()


class Printed(NamedTuple):
    """A date and where it stands in the `fold`ed text."""

    stamp: Stamp
    start: int
    end: int
    swapped: Stamp | None = None
    """The other reading of a date such as 03/04/2024."""


def fold(text: str) -> str:
    """One width of digits and marks, single spaces, and 二〇二四年五月一日 in digits."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        if "年" in text:
            text = _pattern("[〇○零一二三四五六七八九]{4}年[^\\d月]{1,2}月[^\\d日]{1,3}日").sub(
                _in_digits, text
            )
    return " ".join(text.split())


def full_dates(text: str, *, month_first: bool = False) -> list[Printed]:
    """The dates with a year in a `fold`ed text, in order."""
    if not _pattern(r"\d{4}|\d[-/.] ?\d\d?[-/.]|年").search(text):
        return []
    found: list[Printed] = []
    for form in _FORMS:
        if ("tháng" in form and "tháng" not in text) or ("元" in form and "年" not in text):
            continue
        for match in _pattern(rf"(?<!\d){form}").finditer(text):
            is_new = all(match.end() <= other.start or other.end <= match.start() for other in found)
            if is_new and (printed := _read(match, _year(match), month_first)):
                found.append(printed)
    return sorted(found, key=lambda printed: printed.start)


def partial_dates(text: str, now: datetime) -> Iterator[Printed]:
    """Dates that need the time of reading: "3 hours ago", "昨天 10:05", or a day with no year."""
    yield from _relative_dates(text, now)
    for form in _YEARLESS_FORMS:
        for match in _pattern(rf"(?<![\dA-Za-z]){form}").finditer(text):
            # A day's grace, since the site's zone may be ahead of the reader's.
            readings = (_read(match, now.year - back, True) for back in range(-1, 5))
            latest = now.date() + timedelta(days=1)
            if printed := next((it for it in readings if it and it.stamp.day <= latest), None):
                yield printed


def machine_date(value: str, *, month_first: bool = False) -> Stamp | None:
    """A date in metadata: ISO 8601, a Unix time or any printed form."""
    value = value.strip()[:100]
    if value.isascii() and value.isdigit() and len(value) in (10, 13) and value[0] == "1":
        moment = datetime.fromtimestamp(int(value[:10]), UTC)
        return Stamp(moment.date(), moment.timetz())
    if value.isdigit() and len(value) in (12, 14):
        value = f"{value[:8]}T{value[8:]}"
    with suppress(ValueError):
        moment = datetime.fromisoformat(value).replace(microsecond=0)
        stamp = Stamp(moment.date(), moment.timetz() if len(value) > len("2024-05-01") else None)
        return stamp if moment.year > 1970 and moment.year in _YEARS else None  # Earlier means "not set".
    found = full_dates(fold(value), month_first=month_first)
    return found[0].stamp if found and found[0].stamp.day.year > 1970 else None


def is_month(word: str) -> bool:
    return word.lower().rstrip(".") in _months()


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use: most pages have their date in metadata and need none of them."""
    return re.compile(source, re.IGNORECASE)


@cache
def _months() -> dict[str, int]:
    """Whole names win over abbreviations, and earlier languages over later ones."""
    names = [
        (name, number)
        for line in words.MONTHS.values()
        for number, forms in enumerate(line.split(), 1)
        for name in unicodedata.normalize("NFKC", forms).split("/")
    ]
    starts = [(name[:end], number) for name, number in names for end in range(_SHORTEST_MONTH, len(name))]
    return dict(reversed(names + starts))


def _in_digits(match: re.Match[str]) -> str:
    text = re.sub(r"(?<=[年月])十", "一十", match[0])
    return re.sub(r"十(?=[月日])", "0", text).replace("十", "").translate(_HAN_DIGITS)


def _year(match: re.Match[str]) -> int:
    year = 1 if match["year"] == "元" else int(match["year"])
    if era := match.groupdict().get("era"):
        return words.ERAS[era] + year
    if len(match["year"]) == 3:  # Taiwan often leaves the era's name out.
        return words.ERAS["民國"] + year
    if len(match["year"]) == 2:
        return year + (1900 if year >= _CENTURY_PIVOT else 2000)
    return year - _BUDDHIST_ERA if year - _BUDDHIST_ERA >= 2000 else year


def _read(match: re.Match[str], year: int, month_first: bool) -> Printed | None:
    parts = match.groupdict()
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        orders = [(second, first), (first, second)]
        if month_first and (parts["mark"] != "." or len(parts["year"]) == 2):
            orders.reverse()
    else:
        month = _months().get(parts["name"].lower(), 0) if "name" in parts else int(parts["month"])
        orders = [(month, int(parts["day"]))]
    days = [day for month, number in orders if (day := _day(year, month, number))]
    if not days:
        return None
    clock, start, end = _clock_beside(match)
    return Printed(Stamp(days[0], clock), start, end, Stamp(days[1], clock) if days[1:] else None)


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if month and year in _YEARS else None
    except ValueError:
        return None


def _clock_beside(match: re.Match[str]) -> tuple[time | None, int, int]:
    """The time inside, after or before a date, and the span of both."""
    text, (start, end) = match.string, match.span()
    if inside := match.groupdict().get("clock"):
        return _clock(_pattern(_CLOCK).match(inside)), start, end
    if after := _pattern(_BEFORE_CLOCK + _CLOCK).match(text, end):
        return _clock(after), start, after.end()
    if ":" in text[max(0, start - 30) : start]:
        leading = _pattern(rf"(?<![\d:]){_CLOCK}[ ,|·•-]{{1,3}}(?:on )?(?:[a-z]{{3,9}},? )?$")
        if before := leading.search(text, max(0, start - 30), start):
            return _clock(before), before.start(), end
    return None, start, end


def _clock(match: re.Match[str] | None) -> time | None:
    if not match:
        return None
    hour = int(match["hour"])
    half = (match["half"] or match["ampm"] or "").lower().replace(".", "")
    if half in words.AFTERNOON and hour < 12 and (half != "中午" or hour < 11):
        hour += 12
    elif half in words.MORNING and hour == 12:
        hour = 0
    offset = timedelta(hours=words.ZONES[match["zone"]]) if match["zone"] in words.ZONES else None
    if match["sign"]:
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        offset = -offset if match["sign"] == "-" else offset
    try:
        zone = None if offset is None else timezone(offset)
        return time(hour, int(match["minute"]), int(match["sec"] or 0), tzinfo=zone)
    except ValueError:
        return None


def _relative_dates(text: str, now: datetime) -> Iterator[Printed]:
    amount = rf"(?<![\dA-Za-z])(?P<count>\d{{1,3}}|半|(?:{words.ONE}) ) ?[个個]?(?P<unit>[^\W\d]{{1,9}}?)\.?"
    for form in (rf"\b(?:{words.AGO_BEFORE}) {amount}(?!\w)", rf"{amount} ?(?:{words.AGO_AFTER})(?![a-z])"):
        for match in _pattern(form).finditer(text):
            unit, count = match["unit"].lower(), match["count"]
            for seconds, names in words.UNITS.items():
                if unit in names or any(
                    unit.startswith(name) for name in names if not name.isascii() or name[1:]
                ):
                    times = int(count) if count.isdigit() else 0.5 if count == "半" else 1
                    moment = (now - timedelta(seconds=seconds * times)).replace(microsecond=0)
                    yield Printed(
                        Stamp(moment.date(), moment.timetz() if seconds < 86400 else None), *match.span()
                    )
    for back, names in words.DAYS_BACK.items():
        for match in _pattern(f"(?<![a-zа-я一])(?:{'|'.join(names)})(?![a-zа-я])").finditer(text):
            clock, start, end = _clock_beside(match)
            if clock or back:  # A bare "Today" is a menu's entry.
                yield Printed(Stamp(now.date() - timedelta(days=back), clock), start, end)
    for match in _pattern(words.JUST_NOW).finditer(text):
        yield Printed(Stamp(now.date(), now.timetz().replace(microsecond=0)), *match.span())
