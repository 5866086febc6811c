"""Tells the passing of time from a change: "2 days ago" becomes "9 days ago" by itself."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from sitecrawler.article.dates import words
from sitecrawler.record import RELATIVE_DATE, Record

_DAY = 86400
_UNITS = words.UNITS | {
    30 * _DAY: "month mo monat mois mes mês maand 月 개월 месяц".split(),
    365 * _DAY: "year yr jahr an año jaar 年 년 год лет".split(),
}
_SECONDS = {name: seconds for seconds, names in _UNITS.items() for name in names}
_DAYS_BACK = {name: days for days, names in words.DAYS_BACK.items() for name in names}
_UNIT = "|".join(sorted(_SECONDS, key=len, reverse=True))
_ENDING = r"(?:s|(?:(?<=[a-z]{3})|(?<![a-z]))[a-zа-яé钟鐘間]{1,6}?)?\.?"  # The d of "3d" starts no word.
# 5月1日前 is a deadline, hence the look behind.
_AMOUNT = rf"(?<![\da-z月年])(?P<count>\d{{1,3}}|半|(?:{words.ONE}) ) ?[个個ヶか]?(?P<unit>{_UNIT}){_ENDING}"
_FORMS = (
    rf"\b(?:{words.AGO_BEFORE}) {_AMOUNT}(?!\w)",
    rf"{_AMOUNT} ?(?:{words.AGO_AFTER})(?![a-z])",
    rf"(?<![a-zа-я])(?P<day>{'|'.join(_DAYS_BACK)})(?![a-zа-я])(?:,? ?(?:at )?(?P<clock>\d\d?:\d\d))?",
    words.JUST_NOW,
)
# "3 weeks ago" is the roughest age that gives an article a date.
_ROUNDING = timedelta(weeks=1)


class _Age(NamedTuple):
    start: int
    end: int
    least: float
    most: float
    """In seconds: "2 days ago" is said of anything from two days to three."""
    clock: str | None

    def can_become(self, later: "_Age") -> bool:
        is_other_time = self.clock and later.clock and self.clock != later.clock
        return self.least < later.most and not is_other_time


def has_only_aged(old: object, new: object) -> bool:
    """Whether two values differ only in ages, of which none is lower: that would be an update."""
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(has_only_aged, old, new))
    if not (isinstance(old, str) and isinstance(new, str)):
        return False
    (old_rest, old_ages), (new_rest, new_ages) = _split(old), _split(new)
    return old_rest == new_rest and all(map(_Age.can_become, old_ages, new_ages))


def is_same_date(old: Record, new: Record) -> bool:
    """A date that was worked out from an age drifts, and in time is lost or printed in full."""
    was, now = (each.metadata.get(RELATIVE_DATE) for each in (old, new))
    if not was:
        return has_only_aged(old.published, new.published)  # If pinned in sites.toml, it is as printed.
    if now:
        return has_only_aged(was, now)
    if not (old.published and new.published):
        return True
    try:
        return (
            abs(date.fromisoformat(old.published[:10]) - date.fromisoformat(new.published[:10])) <= _ROUNDING
        )
    except ValueError:
        return has_only_aged(old.published, new.published)


def _split(text: str) -> tuple[list[str], list[_Age]]:
    """The pieces of text around the ages, and the ages."""
    lowered = text.replace("İ", "I").lower()  # The one letter that would grow longer.
    matches = (match for form in _FORMS for match in re.finditer(form, lowered))
    ages = sorted(map(_age, matches), key=lambda age: age.start)
    starts, ends = [0, *(age.end for age in ages)], [*(age.start for age in ages), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)], ages


def _age(match: re.Match[str]) -> _Age:
    parts = match.groupdict()
    count: float
    if word := parts.get("count"):
        count, unit = int(word) if word.isdigit() else 0.5 if word == "半" else 1, _SECONDS[parts["unit"]]
    else:
        count, unit = (_DAYS_BACK[parts["day"]], _DAY) if parts else (0, 60)
    return _Age(*match.span(), count * unit, (count + 1) * unit, parts.get("clock"))
