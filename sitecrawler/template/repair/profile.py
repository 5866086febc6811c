"""What a page type's columns are usually like, and which column each of its fields goes to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from sitecrawler.page import Page
from sitecrawler.record import Record, Value
from sitecrawler.template.repair.cells import TITLE, Cells, cells_of, form, is_own_key, text_of
from sitecrawler.template.repair.tether import Landmarks, Start, Tether

_MOST_FORMS = 12  # A column with more is free text.
_COVERED = 0.9  # Of a column's values, by its forms.
_FEWEST_PER_FORM = 3  # Values, on average. Fewer show no habit.


@dataclass
class Profile:
    fill: dict[str, float] = field(default_factory=dict)
    """The share of the sample's rows that had each column."""
    forms: dict[str, list[str]] = field(default_factory=dict)
    """For the columns whose values take a few forms."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The column of each field that a redesign gave another name."""
    tethers: list[Tether] = field(default_factory=list)
    """For the columns that the template did not find again."""

    def column(self, name: str) -> str:
        return self.renamed.get(name, name)

    def columns(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(map(self.column, names)))

    def apply(self, row: Record, page: Page) -> Record:
        if not (self.renamed or self.tethers):
            return row
        cells: Cells = {TITLE: row.title} if row.title else {}
        for name, value in row.fields.items():
            cells.setdefault(self.column(name), value)
        landmarks = Landmarks(page)
        for tether in self.tethers:
            if (tether.overrules or tether.column not in cells) and (found := tether.read(landmarks)):
                cells[tether.column] = found
        return replace(row, title=text_of(cells.pop(TITLE, "")) or None, fields=cells)

    def measure(self, rows: Sequence[Record]) -> None:
        values: dict[str, list[Value]] = defaultdict(list)
        for row in rows:
            for column, value in cells_of(row).items():
                values[column].append(value)
        self.fill = {column: round(len(values[column]) / len(rows), 3) for column in sorted(values)}
        self.forms = {
            column: forms
            for column in self.fill
            if not is_own_key(column) and (forms := _usual_forms(values[column]))
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            {column: float(rate) for column, rate in data["fill"].items()},
            {column: list(map(str, forms)) for column, forms in data["forms"].items() if forms},
            {name: str(column) for name, column in data["renamed"].items()},
            [
                Tether(**each | {"start": Start(**each["start"]), "stops": tuple(each["stops"])})
                for each in data["tethers"]
            ],
        )


def _usual_forms(values: list[Value]) -> list[str]:
    counts = Counter(map(form, values))
    usual = sorted(filter(None, counts), key=lambda each: (-counts[each], each))[:_MOST_FORMS]
    is_habit = sum(counts[each] for each in usual) >= _COVERED * len(values)
    return sorted(usual) if is_habit and len(values) >= _FEWEST_PER_FORM * len(usual) else []
