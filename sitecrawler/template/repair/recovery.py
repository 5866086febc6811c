"""Looks for a column's known values in the redesigned pages, and learns a tether from where they stand."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from sitecrawler.page import Box, Page
from sitecrawler.record import Value
from sitecrawler.template.repair.cells import Cells, ends, form, gist, letters, text_of
from sitecrawler.template.repair.matching import FORMER_VALUE
from sitecrawler.template.repair.tether import Landmarks, Start, Tether, path_of, stop_of

_EXAMPLES = 24  # Pages that suggest rules. Every page tests them.
_MOST_PLACES = 20  # Of one value in one page: "Yes" is everywhere.
_MOST_STARTS = 8
_MOST_TETHERS = 3  # For a column: a site prints a price in a few ways.
_LONGEST_LABEL = 80  # Characters.
_FEWEST_UNLABELLED = 3  # Values. A label is evidence in itself; a bare position is not.
_TELLING_VALUES, _TELLING_LETTERS = 6, 20  # So many values, or such long ones, agree by no chance.
_MISREAD, _FEWEST_MISREAD = 0.15, 5  # Of a column's values, before a tether may overrule the template.
_WRONG = 0.1  # The wrong readings that are borne for each right one.
_SEPARATOR = re.compile(r"[\s:：]*(?:[-–—|]\s+)?")


@dataclass
class Lesson:
    """A page whose former row is known."""

    page: Page
    before: Cells
    now: Cells

    @cached_property
    def landmarks(self) -> Landmarks:
        return Landmarks(self.page)

    @cached_property
    def _letters(self) -> tuple[str, list[int]]:
        """The page's letters, and where those of each text start."""
        parts = [letters(text.text) for text in self.page.texts]
        return "".join(parts), [0, *accumulate(map(len, parts))]

    def spans(self, value: Value) -> Iterator[tuple[int, int, int]]:
        """Each place that prints a value: its first text, the letters of that text before it, and its end."""
        (whole, offsets), (head, tail) = self._letters, ends(value)
        if not head:
            yield from ((at, 0, at + 1) for at, text in enumerate(self.page.texts) if text.text == value)
            return
        boundaries = set(offsets)
        for found in re.finditer(re.escape(head), whole):
            ending = (whole.find(tail, found.end()) + len(tail)) if tail else found.end()
            if ending >= found.end() + len(tail) and ending in boundaries:
                first = bisect_right(offsets, found.start()) - 1
                yield first, found.start() - offsets[first], bisect_right(offsets, ending - 1)


class _Trial(NamedTuple):
    merit: tuple[int, ...]
    tether: Tether
    values: list[Value | None]
    """Of the column, once the tether is used."""


@dataclass
class Search:
    """For the values of one column."""

    column: str
    lessons: Sequence[Lesson]
    is_labelled: bool
    """Whether a label vouches for what the template reads now."""
    is_former: bool
    """Whether struck-out values are allowed."""
    is_whole_sample: bool
    """If not, a rule cannot show the harm that it would do to other pages, and only a label is trusted."""

    def tethers(self) -> list[Tether]:
        tethers: list[Tether] = []
        now = [lesson.now.get(self.column) for lesson in self.lessons]
        while len(tethers) < _MOST_TETHERS:
            missed = [
                each for each, value in zip(self.lessons, now, strict=True) if self._is_missed(each, value)
            ]
            trials = (
                trial
                for each in self._candidates(missed[:: len(missed) // _EXAMPLES + 1])
                if (each.start.label or self.is_whole_sample)
                and (self.is_former or not _looks_former(each.start))
                for trial in self._trials(each, now)
            )
            if not (best := max(trials, key=lambda trial: trial.merit, default=None)):
                break
            tethers.append(best.tether)
            now = best.values
        return tethers

    @cached_property
    def _known(self) -> list[str]:
        return [gist(value) for lesson in self.lessons if (value := lesson.before.get(self.column))]

    @cached_property
    def _is_telling(self) -> bool:
        """Whether the values could not be another item's, as "In stock" could."""
        values = set(self._known)
        return len(values) >= _TELLING_VALUES or all(len(value) >= _TELLING_LETTERS for value in values)

    def _is_missed(self, lesson: Lesson, value: Value | None) -> bool:
        """Whether a cell is empty or misread, rather than right or changed."""
        if not (was := lesson.before.get(self.column)) or not value:
            return bool(was)
        if gist(value) == gist(was) or _is_changed(was, value):
            return False
        old, new = (letters(text_of(each)) for each in (was, value))
        overlaps = any(end and end in new for end in ends(was)) or new in old
        return overlaps or (self._is_telling and (not self.is_labelled or len(old) >= 2 * _TELLING_LETTERS))

    def _candidates(self, examples: Sequence[Lesson]) -> Iterator[Tether]:
        votes: Counter[Start] = Counter()
        climbs: dict[Start, Counter[int]] = defaultdict(Counter)
        stops: dict[Start, Counter[str]] = defaultdict(Counter)
        for lesson in examples:
            page = lesson.landmarks
            for first, offset, end in islice(lesson.spans(lesson.before[self.column]), _MOST_PLACES):
                for start, box in _starts(page, first, offset):
                    found = page.find(start)
                    if found and found[1] is box and (self._is_telling or page.is_only(start)):
                        votes[start] += 1
                        climbs[start][
                            next(n for n, outer in enumerate(box.lineage()) if outer.end >= end)
                        ] += 1
                        stops[start].update(map(stop_of, page.texts[end : end + 1]))
        is_list = any(isinstance(lesson.before[self.column], list) for lesson in examples)
        for start, _ in votes.most_common(_MOST_STARTS):
            recurring = sorted(stop for stop, count in stops[start].items() if count >= min(2, votes[start]))
            for climb, _ in climbs[start].most_common(2):
                for ending in ("element", "line", "text", "stop"):
                    yield Tether(self.column, start, climb, ending, tuple(recurring), is_list)

    def _trials(self, tether: Tether, now: Sequence[Value | None]) -> Iterator[_Trial]:
        """The ways of using a rule that do good."""
        read = [tether.read(lesson.landmarks) for lesson in self.lessons]
        for overrules in (False, True):
            gained = wrong = exact = 0
            values = [(new or old) if overrules else (old or new) for old, new in zip(now, read, strict=True)]
            for lesson, old, new in zip(self.lessons, now, values, strict=True):
                if not new or new is old or (old and gist(old) == gist(new)):
                    continue
                was = lesson.before.get(self.column)
                if not was or not self._is_missed(lesson, old):
                    wrong += 1
                elif gist(new) == gist(was):
                    gained += 1
                    exact += _edges(new) == _edges(was)
                else:
                    wrong += not (old or _is_changed(was, new))
            fewest = 1 if tether.start.label else _FEWEST_UNLABELLED
            if overrules:  # A value that has grown on a page or two was edited.
                fewest = max(fewest, min(len(self._known), _FEWEST_MISREAD), int(_MISREAD * len(self._known)))
            if gained >= fewest and wrong <= _WRONG * gained:
                merit = (
                    gained - wrong,
                    exact,
                    bool(tether.start.label),
                    tether.start.turn is None,
                    not overrules,
                )
                yield _Trial(merit, replace(tether, overrules=overrules), values)


def _is_changed(was: Value, value: Value) -> bool:
    return "#" in form(was) and form(was) == form(value)


def _looks_former(start: Start) -> bool:
    step = start.path.partition(" ")[0]
    return bool(re.match(r"s\b", step) or FORMER_VALUE.search(f"{step} {start.label}".casefold()))


def _starts(page: Landmarks, first: int, offset: int) -> Iterator[tuple[Start, Box]]:
    text = page.texts[first]
    if offset:
        cut = next((n for n in range(1, _LONGEST_LABEL) if len(letters(text.text[:n])) >= offset), 0)
        if cut and (separator := _SEPARATOR.match(text.text, cut)):
            yield Start(path_of(text.box), text.text[: separator.end()].rstrip()), text.box
        return
    before = first - 1
    is_signed = before >= 0 and not letters(page.texts[before].text)  # A colon, or a currency sign.
    before -= is_signed
    if before >= 0 and len((label := page.texts[before]).text) <= _LONGEST_LABEL:
        for skip in range(1, first - before + 1):
            yield Start(path_of(label.box), label.text, skip), label.box
    for box in islice(text.box.lineage(), 4):
        for skip in {first - box.start, first - box.start - is_signed}:
            if 0 <= skip <= 2:
                like = page.like(path := path_of(box))
                yield Start(path, skip=skip), box
                if box in like:
                    yield Start(path, skip=skip, turn=like.index(box)), box


def _edges(value: Value) -> tuple[str, str]:
    """A gist does not show whether a currency sign or a bracket was kept."""
    text = text_of(value)
    return text[0], text[-1]
