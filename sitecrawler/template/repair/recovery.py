"""Looks for a column's known values in the redesigned pages, and learns a tether from where they stand."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, islice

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


def recover(column: str, lessons: Sequence[Lesson], is_former: bool, is_whole_sample: bool) -> list[Tether]:
    """The tethers that bring back values of a column.

    `is_former` allows struck-out values. Unless the lessons are a whole sample, in which a rule would
    show the harm that it does, only a label is trusted.
    """
    tethers: list[Tether] = []
    now = [lesson.now.get(column) for lesson in lessons]
    while len(tethers) < _MOST_TETHERS:
        missed = [
            lesson for lesson, value in zip(lessons, now, strict=True) if _is_missed(lesson, column, value)
        ]
        candidates = [
            each
            for each in _candidates(column, missed[:: len(missed) // _EXAMPLES + 1])
            if (each.start.label or is_whole_sample) and (is_former or not _looks_former(each.start))
        ]
        trials = (trial for each in candidates for trial in _trials(each, lessons, now))
        if not (best := max(trials, key=lambda trial: trial[0], default=None)):
            break
        tethers.append(best[1])
        now = best[2]
    return tethers


def _is_missed(lesson: Lesson, column: str, value: Value | None) -> bool:
    """A value of the same form is this week's, not a misreading."""
    was = lesson.before.get(column)
    return bool(was and not (value and (gist(value) == gist(was) or _is_changed(was, value))))


def _is_changed(was: Value, value: Value) -> bool:
    return "#" in form(was) and form(was) == form(value)


def _looks_former(start: Start) -> bool:
    step = start.path.partition(" ")[0]
    return bool(re.match(r"s\b", step) or FORMER_VALUE.search(f"{step} {start.label}".casefold()))


def _candidates(column: str, examples: Sequence[Lesson]) -> Iterator[Tether]:
    # One of several like elements may be another item's, which says "In stock" too.
    values = {gist(lesson.before[column]) for lesson in examples}
    is_telling = len(values) >= _TELLING_VALUES or all(len(value) >= _TELLING_LETTERS for value in values)
    votes: Counter[Start] = Counter()
    climbs: dict[Start, Counter[int]] = defaultdict(Counter)
    stops: dict[Start, Counter[str]] = defaultdict(Counter)
    for lesson in examples:
        texts = lesson.page.texts
        for first, offset, end in islice(lesson.spans(lesson.before[column]), _MOST_PLACES):
            for start, box in _starts(lesson.landmarks, first, offset):
                if start.turn is not None and not is_telling:
                    continue
                if (found := lesson.landmarks.find(start)) and found[1] is box:
                    votes[start] += 1
                    climbs[start][next(n for n, outer in enumerate(box.lineage()) if outer.end >= end)] += 1
                    stops[start].update(map(stop_of, texts[end : end + 1]))
    is_list = any(isinstance(lesson.before[column], list) for lesson in examples)
    for start, _ in votes.most_common(_MOST_STARTS):
        recurring = tuple(
            sorted(stop for stop, count in stops[start].items() if count >= min(2, votes[start]))
        )
        for climb, _ in climbs[start].most_common(2):
            for ending in ("element", "line", "text", "stop"):
                yield Tether(column, start, climb, ending, recurring, is_list)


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


def _trials(
    tether: Tether, lessons: Sequence[Lesson], now: Sequence[Value | None]
) -> Iterator[tuple[tuple[float, ...], Tether, list[Value | None]]]:
    """For each way of using a rule that does good: its merit, itself, and the values that it leads to."""
    read = [tether.read(lesson.landmarks) for lesson in lessons]
    for overrules in (False, True):
        gained = wrong = exact = 0
        values = [(new or old) if overrules else (old or new) for old, new in zip(now, read, strict=True)]
        for lesson, old, new in zip(lessons, now, values, strict=True):
            was = lesson.before.get(tether.column)
            if not new or (old and gist(old) == gist(new)):
                continue
            if was and gist(new) == gist(was):
                gained += _is_missed(lesson, tether.column, old)
                wrong += not _is_missed(lesson, tether.column, old)
                exact += _edges(new) == _edges(was)
            else:
                is_loss = not was or not _is_missed(lesson, tether.column, old)
                wrong += is_loss or not (old or _is_changed(was or "", new))
        if gained >= (1 if tether.start.label else _FEWEST_UNLABELLED) and wrong <= _WRONG * gained:
            merit = (
                gained - wrong,
                exact,
                bool(tether.start.label),
                tether.start.turn is None,
                not overrules,
            )
            yield merit, replace(tether, overrules=overrules), values


def _edges(value: Value) -> tuple[str, str]:
    """A gist does not show whether a currency sign or a bracket was kept."""
    text = text_of(value)
    return text[0], text[-1]
