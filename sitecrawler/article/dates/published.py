"""When an article was published: the date that its metadata states, or that is printed beside it."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from itertools import chain

from sitecrawler.article.clues import NO_CLUES, Clues
from sitecrawler.article.dates import words
from sitecrawler.article.dates.forms import Printed, Stamp, fold, full_dates, machine_date, partial_dates
from sitecrawler.article.language import declared_locale
from sitecrawler.article.metadata import nodes, own_nodes, strings
from sitecrawler.article.site_names import width
from sitecrawler.article.surroundings import Line, Surroundings
from sitecrawler.article.title import Title
from sitecrawler.page import Box, Page, Text

# Names of <meta> tags, matched at their end.
_PUBLISHED_META = re.compile(
    r"(?:publi(?:sh|shed|cation)|pub|release|first_?published)[-_.:]?(?:date|time|at|on|date_?time)$"
    r"|date[-_.]?(?:published|issued)$|[.:](?:issued|published)$|^published$|citation_(?:online_)?date$"
)
_DATED_META = re.compile(
    r"(?:^|[.:])(?:date|time|created)$|date[-_.]?created$|creat(?:e|ed|ion)[-_]?(?:at|date|time)$"
)
_MODIFIED_META = re.compile(r"(?:modified|updated?)[-_]?(?:time|at|date)$|date[-_.]?modified$|\.modified$")
_URL_DATE = re.compile(r"[/_t-]((?:19|20)\d\d)[/-]?([01]\d)[/-]?([0-3]\d)(?:[/_.-]|[A-Z]|$)")
_SCRIPT_DATE = re.compile(
    r"""(?:datePublished|publish(?:ed)?_?(?:[dD]ate|[tT]ime|[aA]t))\\?["']?\s?[:=]\s?\\?["']([^"'\\]{8,40})"""
)
_DATE_CLASS = re.compile(r"date|time|publish|posted|datum|meta|byline", re.I)
_DIGIT = re.compile(r"\d")
_SENTENCE_END = re.compile(r"[。!?]|[a-z]{3}\.$")

_CUE_REACH = 28  # Characters before a date that may say what it is.
_WIDEST_DATELINE = 110  # Besides its date, a dateline holds a few names and counters.
_WIDEST_ASIDE = 24  # Far from the headline, or with no year, a date must stand nearly alone.
_FARTHEST_ZONE = timedelta(hours=14)


def find_published(page: Page, title: Title | None, body: list[Text], clues: Clues = NO_CLUES) -> str | None:
    """ISO 8601, with the time and the zone if the page gives them."""
    stamp = _Dates(Surroundings(page, title, body)).published()
    return stamp.isoformat() if stamp else None


class _Dates:
    def __init__(self, around: Surroundings) -> None:
        self.around = around
        self.page = around.page
        self.modified: list[Stamp] = []
        """Printed dates of change met on the way, for want of a better."""
        self.month_first = declared_locale(self.page).replace("_", "-") in ("en", "en-us", "")

    def published(self) -> Stamp | None:
        stated = next(filter(self._is_past, self._stated()), None)
        if stated and stated.clock:
            return stated
        near = next(filter(self._is_past, self._near_headline()), None)
        if stated:  # The page may print the time that its metadata lacks.
            return near if near and near.day == stated.day and near.clock else stated
        return near or next(filter(self._is_past, self._last_resorts()), None)

    def _stated(self) -> Iterator[Stamp]:
        for node in own_nodes(self.page):
            yield from self._machine(*strings(node.get("datePublished")))
        yield from self._metas(_PUBLISHED_META)

    def _near_headline(self) -> Iterator[Stamp]:
        yield from self._printed(self.around.under_headline, _WIDEST_DATELINE)
        yield from self._printed(self.around.above_headline, _WIDEST_DATELINE)

    def _last_resorts(self) -> Iterator[Stamp]:
        around, page = self.around, self.page
        yield from self._marked("[itemprop~=datePublished], time[pubdate], .published, .dt-published")
        yield from self._metas(_DATED_META)
        yield from self._printed(around.head, _WIDEST_ASIDE)
        yield from self._printed(around.after_text, _WIDEST_DATELINE // 2)
        yield from self._printed(around.tail[::-1], _WIDEST_ASIDE)
        if self.url_day:
            yield Stamp(self.url_day)
        if page.fetched:
            yield from self._partial(chain(around.under_headline, around.above_headline), page.fetched)
        yield from self.modified
        for node in own_nodes(page) or nodes(page):
            for key in ("datePublished", "dateCreated", "uploadDate", "dateModified"):
                yield from self._machine(*strings(node.get(key)))
        yield from self._metas(_MODIFIED_META)
        # Several dates in a script belong to several articles.
        if len(scripted := set(_SCRIPT_DATE.findall(page.html))) == 1:
            yield from self._machine(*scripted)

    def _machine(self, *values: str) -> Iterator[Stamp]:
        return filter(None, (machine_date(value, month_first=self.month_first) for value in values))

    def _metas(self, names: re.Pattern[str]) -> Iterator[Stamp]:
        values = (
            value for name, value in self.page.meta.items() if len(value) < 50 and names.search(name.strip())
        )
        for value in values:
            yield from self._machine(value)

    def _marked(self, selector: str) -> Iterator[Stamp]:
        for element in self.page.document.select(selector)[:3]:
            if not element.closest("aside, li, [class*=comment], [id*=comment], [class*=related]"):
                values = (element.attr(name) for name in ("datetime", "content", "title"))
                yield from self._machine(*filter(None, values), element.text)

    def _printed(self, lines: list[Line], widest: int) -> Iterator[Stamp]:
        """The dates in datelines. A date in a sentence, or in a link to another article, is not one."""
        label = ""
        for line in lines:
            text = fold(line.text) if not line.is_prose or len(line.texts) > 2 else ""
            found = full_dates(text, month_first=self.month_first) if _DIGIT.search(text) else []
            exact = self._time_element(line) if text else None
            rest = width(text) - sum(width(text[it.start : it.end]) for it in found)
            previous = 0
            for printed in found:
                cue = (text[previous : printed.start] or label)[-_CUE_REACH:].lower()
                previous = printed.end
                if re.search(words.UNRELATED, cue) or not _is_dateline(line, text, cue, rest <= widest):
                    continue
                stamp = self._reading(printed, exact)
                if re.search(words.MODIFIED, cue) and not re.search(words.PUBLISHED, cue):
                    self.modified.append(stamp)
                else:
                    yield stamp
            if exact and not found:
                if re.search(words.MODIFIED, text.lower()):
                    self.modified.append(exact)
                else:
                    yield exact
            label = text if not found and len(text) <= _CUE_REACH else ""

    def _partial(self, lines: Iterator[Line], now: datetime) -> Iterator[Stamp]:
        for line in lines:
            text = "" if line.is_prose else fold(line.text)
            for printed in partial_dates(text, now) if text and not full_dates(text) else ():
                own = [
                    fold(node.text)
                    for node in line.texts
                    if text[printed.start : printed.end][:4] in node.text
                ]
                rest = min(map(width, [text, *own])) - width(text[printed.start : printed.end])
                is_glued = text[printed.end : printed.end + 1].isalpha() and printed.stamp.clock is None
                if rest <= 2 * _WIDEST_ASIDE and not is_glued and not _SENTENCE_END.search(text):
                    yield printed.stamp

    def _time_element(self, line: Line) -> Stamp | None:
        for text in line.texts:
            for box in (text.box, text.box.parent):
                if box and box.tag in ("time", "abbr", "relative-time"):
                    value = box.element.attr("datetime") or box.element.attr("title") or ""
                    return next(self._machine(value), None)
        return None

    def _reading(self, printed: Printed, exact: Stamp | None) -> Stamp:
        """Settles 03/04/2024 by the page's other dates, and adds the time that its markup holds."""
        stamp = printed.stamp
        if printed.swapped and (
            printed.swapped.day in (self.url_day, exact and exact.day) or not self._is_past(stamp)
        ):
            stamp = printed.swapped
        return exact if exact and exact.clock and exact.day == stamp.day else stamp

    @cached_property
    def url_day(self) -> date | None:
        match = _URL_DATE.search(self.page.url or self.page.meta.get("og:url", ""))
        stamp = match and machine_date("-".join(match.groups()))
        return stamp.day if stamp else None

    def _is_past(self, stamp: Stamp) -> bool:
        """A time with no zone is given the benefit of the zone that is farthest ahead."""
        if not (now := self.page.fetched):
            return True
        moment = datetime.combine(stamp.day, stamp.clock or datetime.min.time())
        if moment.tzinfo is None or now.tzinfo is None:
            return moment.replace(tzinfo=UTC) - _FARTHEST_ZONE <= now.replace(tzinfo=now.tzinfo or UTC)
        return moment <= now


def _is_dateline(line: Line, text: str, cue: str, is_short: bool) -> bool:
    if re.search(f"{words.PUBLISHED}|{words.MODIFIED}", cue):
        return True
    if any(node.link and width(node.text) > 2 * _WIDEST_ASIDE for node in line.texts):
        return False
    if any(_is_date_box(node.box) for node in line.texts if _DIGIT.search(node.text)):
        return not line.is_prose
    return is_short and not _SENTENCE_END.search(text)


def _is_date_box(box: Box) -> bool:
    return box.tag == "time" or bool(_DATE_CLASS.search(box.classes))
