"""A sample page as lines of text, each part marked with what the model makes of it.

None of the page's markup goes into the report, so nothing in it can run or load.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from sitecrawler.page import CELL, HEADINGS, LINE, SPACE, Page, Text
from sitecrawler.record import Value
from sitecrawler.template import Options
from sitecrawler.template.labels.candidates import find_candidates
from sitecrawler.template.page_type import PageType
from sitecrawler.template.repair.cells import TEXT, TITLE, cells_of, letters, text_of
from sitecrawler.template.repair.recovery import Lesson
from sitecrawler.template.repair.tether import Landmarks
from sitecrawler.template.values.pair import Pair

_MOST_TEXTS = 3000
_SHORTEST_PASSAGE = 8  # Letters. A shorter text is part of an article only between two that are.

Role = Literal["delimiter", "value", "noise", "unused"]


class Mark(NamedTuple):
    role: Role
    about: str = ""
    """A value's column, or why a text is noise."""


@dataclass
class Part:
    text: str
    mark: Mark
    gap: int = SPACE
    is_last: bool = False
    """Of its value, where the column's name is shown."""

    @property
    def starts_cell(self) -> bool:
        return self.gap == CELL


@dataclass
class Line:
    is_heading: bool
    parts: list[Part] = field(default_factory=list)

    def announces(self, parts: list[Part]) -> bool:
        """A term reads best with its definition beside it."""
        roles = [part.mark.role for part in (*self.parts, *parts[:1])]
        return roles == ["delimiter", "value"] and not self.is_heading

    @property
    def noise(self) -> str | None:
        return self.parts[0].mark.about if all(part.mark.role == "noise" for part in self.parts) else None


class Passage(NamedTuple):
    noise: str | None
    """The reason, if all its lines are noise."""
    lines: list[Line]


class MarkedPage:
    def __init__(self, page: Page, page_type: PageType, options: Options, name: Callable[[str], str | None]):
        """`name` gives a column's name in the user's table, or None if it was dropped."""
        self._page, self._type, self._name = page, page_type, name
        self._view = view = page_type.template.view(page)
        read = page_type.record(page, options)
        self._cells = cells_of(page_type.profile.apply(read, page))
        self._marks: dict[int, Mark] = {}
        self._splits: dict[int, list[tuple[int, int, Mark]]] = defaultdict(list)
        """For the texts that hold both labels and values: each label's offsets, and what follows it."""
        for pair in page_type.template.pairs(view, find_candidates(view), frozenset(options.delimiters)):
            names = (f"{pair.section} > {pair.name}", pair.name)
            if pair.texts and (found := next((each for each in names if each in read.fields), None)):
                self._mark_pair(pair, page_type.profile.column(found))
        self._mark_unlabelled()
        self.is_cut = len(page.texts) > _MOST_TEXTS

    @property
    def row(self) -> dict[str, Value]:
        return {name: value for column, value in self._cells.items() if (name := self._name(column))}

    def passages(self) -> list[Passage]:
        lines: list[Line] = []
        for at, text in enumerate(self._page.texts[:_MOST_TEXTS]):
            parts = list(self._parts(at, text))
            if not lines or (text.gap >= LINE and not lines[-1].announces(parts)):
                lines.append(Line(any(box.tag in HEADINGS for box in text.box.lineage())))
            lines[-1].parts += parts
        last = {part.mark: part for line in lines for part in line.parts if part.mark.role == "value"}
        for part in last.values():
            part.is_last = True
        lines = [line for line in lines if line.parts]
        return [Passage(noise, list(run)) for noise, run in groupby(lines, key=lambda line: line.noise)]

    def _value(self, column: str) -> Mark:
        return Mark("value", name) if (name := self._name(column)) else Mark("unused")

    def _mark_pair(self, pair: Pair, column: str) -> None:
        label, value = pair.delimiter.label, self._value(column)
        self._claim((at for span in pair.spans for at in span), column)
        for at in range(label.first, label.last + 1):
            raw = self._page.texts[at].raw
            start = label.start if at == label.first else 0
            end = label.end if at == label.last and label.end is not None else len(raw)
            self._splits[at].append((start, end, value))

    def _mark_unlabelled(self) -> None:
        page, view, profile = self._page, self._view, self._type.profile
        for fact in self._type.template.facts:
            inside = (at for box in view.at(fact.place) for at in range(box.start, box.end))
            self._claim(inside, profile.column(fact.name))
        landmarks = Landmarks(page)
        for tether in profile.tethers:
            if (value := tether.read(landmarks)) and (found := landmarks.find(tether.start)):
                spans = Lesson(page, {}, {}).spans(value)
                self._claim(next((range(a, b) for a, _, b in spans if a >= found[0]), ()), tether.column)
        if view.headline:
            self._claim(range(view.headline.start, view.headline.end), TITLE)
        self._mark_article()
        for column in (TITLE, "@authors"):
            if column in self._cells and self._value(column) not in self._marks.values():
                spans = Lesson(page, {}, {}).spans(self._cells[column])
                self._claim(next((range(a, b) for a, _, b in spans), ()), column)

    def _mark_article(self) -> None:
        if whole := letters(text_of(self._cells.get(TEXT, ""))):
            parts = ((at, letters(self._page.texts[at].text)) for at in self._view.shown[:_MOST_TEXTS])
            sure = [at for at, part in parts if len(part) >= _SHORTEST_PASSAGE and part in whole]
            free = [at for at in sure if at not in self._marks]
            self._claim(range(free[0], free[-1] + 1) if free else (), TEXT)

    def _claim(self, positions: Iterable[int], column: str) -> None:
        """Marks those of the texts that the column's value really has."""
        value = text_of(self._cells.get(column, ""))
        wanted = letters(value)
        for at in positions if value else ():
            text = self._page.texts[at].text
            own = letters(text)
            # A text is a part of the value, or a line that it shares with others.
            if (own in wanted or (wanted and wanted in own)) if own else text in value:
                self._marks.setdefault(at, self._value(column))

    def _parts(self, at: int, text: Text) -> Iterator[Part]:
        place = self._view.places[text.box.index]
        mark = self._marks.get(at) or (
            Mark("noise", place.noise) if place and place.noise else Mark("unused")
        )
        pieces, done = [], 0
        for start, end, following in sorted(self._splits.get(at, ())):
            if start >= done:
                pieces += [(text.raw[done:start], mark), (text.raw[start:end], Mark("delimiter"))]
                done = end
            mark = following
        pieces.append((text.raw[done:] if pieces else text.text, mark))
        gap = text.gap
        for piece, its_mark in pieces:
            if piece.strip():
                yield Part(" ".join(piece.split()), its_mark, gap)
                gap = SPACE
