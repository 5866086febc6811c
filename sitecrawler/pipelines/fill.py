"""How many of a crawl's rows have each column."""

from collections import Counter

from sitecrawler.record import Record, Value
from sitecrawler.template.repair.cells import cells_of


class Fill:
    """A record's own keys are counted as `@title` and so on, since a label may be called "title" too."""

    def __init__(self) -> None:
        self.rows = 0
        self.filled: Counter[str] = Counter()
        self.examples: dict[str, Value] = {}

    def add(self, record: Record) -> None:
        cells = {column: value for column, value in cells_of(record).items() if value}
        self.rows += 1
        self.filled.update(cells.keys())
        for column, value in cells.items():
            self.examples.setdefault(column, value)

    def columns(self, learned: list[str]) -> list[str]:
        """In the table's order."""
        return list(
            dict.fromkeys(["@title", *learned, *sorted(self.filled, key=lambda c: c.startswith("@"))])
        )


def percent(part: float, whole: float) -> str:
    """0% and 100% mean just that."""
    share = part / whole if whole else 0
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"
