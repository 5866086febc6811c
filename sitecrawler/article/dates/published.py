"""Chooses an article's date among those that its metadata states and those printed beside it."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, time, timedelta
from itertools import chain, takewhile
from typing import NamedTuple

from sitecrawler.article.dates import stated, words
from sitecrawler.article.dates.forms import Printed, Stamp, fold, full_dates, machine_date
from sitecrawler.article.dates.relative import partial_dates
from sitecrawler.article.language import declared_locale
from sitecrawler.article.site_names import width
from sitecrawler.article.surroundings import Line, Surroundings
from sitecrawler.page import join

_DATE_CLASS = re.compile(r"date|time|publish|posted|datum|meta|byline")
_DIGIT = re.compile(r"\d")
_SENTENCE_END = re.compile(r"[。!?]|[a-z]{3}\.$")
_MONTH_FIRST_LOCALES = ("en", "en-us", "en_us", "")

_CUE_REACH = 28  # Characters before a date that may say what it is.
# What may share a line with a date, in Latin letters.
_DATELINE = 110  # Under the headline: a few names and counters.
_FOOTNOTE = 55  # After the text, or beside a date with no year.
_ALONE = 24  # In the text itself.
_BRACKETS = 2
_FARTHEST_ZONE = timedelta(hours=14)
_CLOCK_DRIFT = timedelta(minutes=5)


class Published(NamedTuple):
    date: str | None
    """ISO 8601, with the time and the zone if the page gives them."""
    relative: str | None = None
    """The printed words, such as "2 days ago", if it was worked out from the time of the fetch."""


def find_published(around: Surroundings) -> Published:
    stamp = (dates := _Dates(around)).published()
    return Published(stamp.isoformat(), dates.relative.get(stamp)) if stamp else Published(None)


class _Dates:
    def __init__(self, around: Surroundings) -> None:
        self.around = around
        self.page = around.page
        self.month_first = declared_locale(self.page) in _MONTH_FIRST_LOCALES
        self.modified: list[Stamp] = []
        """The printed dates of change that were met on the way."""
        self.relative: dict[Stamp, str] = {}

    def published(self) -> Stamp | None:
        claims = list(filter(self._is_past, self._machine(stated.published(self.page))))
        claimed = claims[0] if claims else None
        near = filter(self._is_past, self._near_headline(claims))
        printed = next(near, None)
        if not (claimed and printed):
            return claimed or printed or next(filter(self._is_past, self._last_resorts()), None)
        for same in chain([printed], near):
            for claim in claims:
                if claim.day == same.day:
                    return claim if claim.clock else same
        # The later of the two is that of a revision, of a migration, or of the same hour in another zone.
        return printed if printed.day < claimed.day else claimed

    def _near_headline(self, claims: list[Stamp]) -> Iterator[Stamp]:
        around = self.around
        before = [line for line in around.under_headline if line.start <= around.body_start]
        yield from self._printed(before, _DATELINE, claims)
        yield from self._printed(around.above_headline, _DATELINE, claims)
        yield from self._printed(
            around.under_headline[len(before) :], _ALONE if claims else _DATELINE, claims
        )

    def _last_resorts(self) -> Iterator[Stamp]:
        around, page = self.around, self.page
        yield from self._machine(stated.marked(page))
        in_url = list(self._machine(stated.in_url(page)))
        yield from self._printed(around.head, _ALONE, in_url)
        after = list(self._printed(around.after_text, _FOOTNOTE, in_url))
        if len({stamp.day for stamp in after}) == 1:  # Several are those of comments or teasers.
            yield after[0]
        yield from self._machine(stated.dated(page))
        yield from self._printed(around.tail[::-1], _ALONE, in_url)
        yield from in_url
        if page.fetched:
            yield from self._partial([*around.under_headline, *around.above_headline], page.fetched)
        for line in around.tail[-1:]:  # A link to the section may follow the closing date.
            if opening := list(takewhile(lambda text: not text.link, line.texts)):
                yield from self._printed([Line(join(opening), opening, line.start)], _BRACKETS, [])
        labelled = list(self._printed(self._labelled_anywhere(), 0, []))
        if len(labelled) == 1:
            yield labelled[0]
        yield from self.modified
        yield from self._machine(stated.remaining(page))

    def _machine(self, values: Iterable[str]) -> Iterator[Stamp]:
        return filter(None, (machine_date(value, month_first=self.month_first) for value in values))

    def _labelled_anywhere(self) -> list[Line]:
        cue = f"{words.PUBLISHED}|{words.MODIFIED}"
        return [
            Line(text.text, [text], position)
            for position, text in enumerate(self.page.texts)
            if "20" in text.text
            and len(text.text) < _DATELINE
            and re.search(cue, text.text.lower())
            and not self.around.is_elsewhere(text.box)
        ]

    def _printed(self, lines: list[Line], room: int, hints: list[Stamp]) -> Iterator[Stamp]:
        """The dates in datelines. A date in a sentence, or in a link to another article, is not one."""
        label = ""
        for line in lines:
            if line.is_prose and len(line.texts) < 3:
                continue
            exact = self._time_element(line)
            text = fold(line.text) if _DIGIT.search(line.text) or "年" in line.text else line.text
            found = full_dates(text, month_first=self.month_first)
            has_room = width(text) - sum(width(text[it.start : it.end]) for it in found) <= room
            cued = [(exact, text or label)] if exact and not found else []
            for printed, previous in zip(found, [0, *(it.end for it in found)], strict=False):
                cue = (text[previous : printed.start] or label)[-_CUE_REACH:].lower()
                if _is_dateline(line, text, cue, has_room):
                    cued.append((self._reading(printed, exact, hints), cue))
            for stamp, cue in cued:
                if re.search(words.MODIFIED, cue.lower()) and not re.search(words.PUBLISHED, cue.lower()):
                    self.modified.append(stamp)
                else:
                    yield stamp
            label = text if not found and len(text) <= _CUE_REACH else ""

    def _partial(self, lines: list[Line], now: datetime) -> Iterator[Stamp]:
        for line in lines:
            text = "" if line.is_prose else fold(line.text)
            if not text or _SENTENCE_END.search(text) or full_dates(text):
                continue
            for printed in partial_dates(text, now):
                before, after = text[: printed.start].lower(), text[printed.end :]
                # 5月1日起施行 and "May 5 is the day" are about a day; a dateline's next field stands apart.
                runs_on = after[:1].isalpha() or (after[1:2].islower() and not after.startswith(" by"))
                if width(before + after) > _DATELINE or (runs_on and not printed.stamp.clock):
                    continue
                self.relative[printed.stamp] = text[printed.start : printed.end]
                if re.search(words.MODIFIED, before):
                    self.modified.append(printed.stamp)
                elif not re.search(words.UNRELATED, before):
                    yield printed.stamp

    def _time_element(self, line: Line) -> Stamp | None:
        for text in line.texts:
            for box in (text.box, text.box.parent):
                if box and box.tag in ("time", "abbr", "relative-time"):
                    return next(
                        self._machine(filter(None, map(box.element.attr, ("datetime", "title")))), None
                    )
        return None

    def _reading(self, printed: Printed, exact: Stamp | None, hints: list[Stamp]) -> Stamp:
        """Settles 03/04/2024 by the page's other dates, and adds the time that its markup holds."""
        stamp, swapped = printed.stamp, printed.swapped
        if swapped:
            others = [*hints, *self._machine(stated.in_url(self.page)), *filter(None, [exact])]
            if any(abs((other.day - swapped.day).days) <= 1 for other in others) or not self._is_past(stamp):
                stamp = swapped
        return exact if exact and exact.clock and exact.day == stamp.day else stamp

    def _is_past(self, stamp: Stamp) -> bool:
        """A time with no zone is given the benefit of the zone that is farthest ahead."""
        if not (now := self.page.fetched):
            return True
        moment = datetime.combine(stamp.day, stamp.clock or time())
        grace = _CLOCK_DRIFT if moment.tzinfo and now.tzinfo else _FARTHEST_ZONE
        return moment.replace(tzinfo=moment.tzinfo or UTC) - now.replace(tzinfo=now.tzinfo or UTC) <= grace


def _is_dateline(line: Line, text: str, cue: str, has_room: bool) -> bool:
    if re.search(words.UNRELATED, cue):
        return False
    if re.search(f"{words.PUBLISHED}|{words.MODIFIED}", cue):
        return not line.is_prose or not _SENTENCE_END.search(text)
    if any(node.link and width(node.text) > _FOOTNOTE for node in line.texts):
        return False
    boxes = (node.box for node in line.texts if _DIGIT.search(node.text))
    if any(box.tag == "time" or _DATE_CLASS.search(box.classes.lower()) for box in boxes):
        return not line.is_prose
    return has_room and not _SENTENCE_END.search(text)
