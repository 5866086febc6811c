"""Reads dates and times as Chinese, Japanese, Korean and Western pages write them."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import cache
from typing import NamedTuple

from sitecrawler.article.dates import words
from sitecrawler.article.dates.clock import clock_beside, pattern

_YEARS = range(1900, 2100)
_CENTURY_PIVOT = 90  # '95 is 1995 and '25 is 2025.
_SHORTEST_MONTH = 3
_HAN_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")

# White space is folded first, so no pattern repeats over it and each runs in linear time.
_YEAR = r"(?P<year>\d{4})(?!\d)"
_MONTH = r"(?P<month>\d\d?)"
DAY = r"(?P<day>\d\d?)(?!\d)(?:st|nd|rd|th|er|o|°|\.)?"
# Not \w, which lacks the vowel signs of Indic scripts and takes in Chinese.
MONTH_NAME = r"(?<![A-Za-z])(?P<name>[A-Za-zÀ-ॿ]{3,12})\.?"
_ERA = rf"(?P<era>{'|'.join(words.ERAS)})? ?(?P<year>\d{{1,3}}|元)"
_NAMED = r"\d\.? ?[^\W\d]|[^\W\d][,.]? ?\d|\d[/-][^\W\d]"
_IN_HAN = r"[〇○零一二三四五六七八九]{4}年[^\d月]{1,2}月[^\d日]{1,3}日"
# Each form, after a cheap test of whether a text can hold it.
_FORMS = (
    (  # 2024-05-13 and 2024年5月13日, perhaps with the hour glued on.
        r"\d{4} ?[-/.年년]",
        rf"{_YEAR} ?[-/.年년] ?{_MONTH} ?[-/.月월] ?(?P<day>\d\d?)(?!\d(?!\d:))(?: ?[日号號일.])?",
    ),
    (  # 13.05.2024 and 5/13/24.
        r"\d[-/.] ?\d",
        r"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<next>\d\d?)(?P=mark) ?(?P<year>\d{4}|\d\d)(?![.:/]?\d)",
    ),
    (_NAMED, rf"{DAY}[ /-]?(?:de |of )?{MONTH_NAME},?[ /-]?(?:del? )?{_YEAR}"),
    (_NAMED, rf"{MONTH_NAME} ?{DAY}(?: ?, ?| ){_YEAR}"),
    (_NAMED, rf"{_YEAR}[.,]?[ /-]{MONTH_NAME}[ /-]{DAY}"),
    (  # 113-05-13, in Taiwan's calendar.
        r"\b1\d\d[-/.]",
        r"(?<![-/.])(?P<year>1[0-2]\d)[-/.](?P<month>[01]\d)[-/.](?P<day>[0-3]\d)(?![-/.]?\d)",
    ),
    ("tháng", rf"{DAY} tháng {_MONTH},? (?:năm )?{_YEAR}"),
    ("年", rf"{_ERA} ?年 ?{_MONTH} ?月 ?(?P<day>\d\d?) ?日"),
)
_ISO_DAY = len("2024-05-01")
_UNIX_EPOCH = 1970  # In metadata, a date up to this year means "not set".
_LONGEST_VALUE = 100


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
            text = pattern(_IN_HAN).sub(_in_digits, text)
    return " ".join(text.split())


def full_dates(text: str, *, month_first: bool = False) -> list[Printed]:
    """The dates with a year in a `fold`ed text, in order."""
    if not pattern(r"\d(?:\d{3}|[-/.] ?\d\d?[-/.]| ?[年月])").search(text):
        return []
    found: list[Printed] = []
    taken: set[int] = set()
    for sign, form in _FORMS:
        for match in pattern(rf"(?<!\d){form}").finditer(text) if pattern(sign).search(text) else ():
            if taken.isdisjoint(range(*match.span())) and (it := read_date(match, _year(match), month_first)):
                found.append(it)
                taken.update(range(it.start, it.end))
    return sorted(found, key=lambda printed: printed.start)


def machine_date(value: str, *, month_first: bool = False) -> Stamp | None:
    """A date in metadata: ISO 8601, a Unix time or any printed form."""
    stamp = _machine_date(value.strip()[:_LONGEST_VALUE], month_first)
    return stamp if stamp and _UNIX_EPOCH < stamp.day.year < _YEARS.stop else None


def _machine_date(value: str, month_first: bool) -> Stamp | None:
    if pattern(r"1[0-9]{9}(?:[0-9]{3})?").fullmatch(value):  # Seconds or milliseconds.
        moment = datetime.fromtimestamp(int(value[:10]), UTC)
        return Stamp(moment.date(), moment.timetz())
    value = pattern(r"^(\d{8})(\d{4}|\d{6})$").sub(r"\1T\2", value)
    with suppress(ValueError):
        moment = datetime.fromisoformat(value).replace(microsecond=0)
        return Stamp(moment.date(), moment.timetz() if len(value) > _ISO_DAY else None)
    # C and Java put the year last: Tue May 14 10:00:00 GMT 2024.
    value = pattern(r"(\d\d:\d\d:\d\d(?: [A-Z]{3,4})?) (\d{4})$").sub(r"\2 \1", fold(value))
    return next((printed.stamp for printed in full_dates(value, month_first=month_first)), None)


def is_month(word: str) -> bool:
    return word.lower().rstrip(".") in _months()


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
    return year


def read_date(match: re.Match[str], year: int, month_first: bool = False) -> Printed | None:
    """The date that a form matched, if there is such a day, with the time beside it."""
    parts = match.groupdict()
    if "first" in parts:
        if parts["mark"] != "/" and len(match[0]) < len("01.02.10"):  # A version or a section's number.
            return None
        first, second = int(parts["first"]), int(parts["next"])
        orders = [(second, first), (first, second)]
        if month_first and parts["mark"] == "/":
            orders.reverse()
    else:
        month = _months().get(parts["name"].lower(), 0) if "name" in parts else int(parts["month"])
        orders = [(month, int(parts["day"]))]
    days = [day for month, number in orders if (day := _day(year, month, number))]
    if not days:
        return None
    clock, start, end = clock_beside(match.string, *match.span())
    return Printed(Stamp(days[0], clock), start, end, Stamp(days[1], clock) if days[1:] else None)


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if month and year in _YEARS else None
    except ValueError:
        return None
