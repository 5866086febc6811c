"""The geometry of the two charts: rows, and fill rates, from run to run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sitecrawler.report.account import Run

WIDTH, HEIGHT = 520, 200
LEFT, TOP, BOTTOM = 44, 20, 176
_LABELS = 130  # The room for the lines' names.
_WIDEST_BAR = 44
_MOST_TICKS = 8
_MOST_NAMED = 6  # Lines. The others are grey.
_NAME_HEIGHT = 14
_MOVED = 0.05  # A fill rate that varies by less is steady.


class Tick(NamedTuple):
    at: float
    text: str


class Bar(NamedTuple):
    run: Run
    x: float
    y: float
    width: float


@dataclass
class Series:
    column: str
    points: list[tuple[float, float]]
    colour: int | None = None
    """Its number, if it is one of the named lines."""
    name_y: float = 0


class RowChart:
    def __init__(self, runs: Sequence[Run]) -> None:
        self.right = WIDTH - 10
        most = max([run.rows for run in runs if run.has_rows], default=1)
        middles = _middles(len(runs), self.right)
        width = min(0.7 * (self.right - LEFT) / len(runs), _WIDEST_BAR)
        self.bars = [
            Bar(
                run,
                round(x - width / 2, 1),
                _y(run.rows / most) if run.has_rows else BOTTOM - 3,
                round(width, 1),
            )
            for run, x in zip(runs, middles, strict=True)
        ]
        self.across = _ticks(runs, middles)
        self.up = [Tick(_y(rows / most), f"{rows:,}") for rows in sorted({0, most // 2, most})]


class FillChart:
    def __init__(self, runs: Sequence[Run]) -> None:
        """The columns whose rates moved most are named, and then the emptiest."""
        runs = [run for run in runs if run.has_rows]
        self.right = WIDTH - _LABELS
        middles = _middles(len(runs), self.right)
        columns = dict.fromkeys(column for run in reversed(runs) for column in run.filled)
        shares = {column: [run.share(column) for run in runs] for column in columns}
        self.lines = [
            Series(column, list(zip(middles, map(_y, each), strict=True))) for column, each in shares.items()
        ]

        def interest(line: Series) -> tuple[float, float]:
            each = shares[line.column]
            return (moved if (moved := max(each) - min(each)) >= _MOVED else 0), max(each) * (1 - each[-1])

        named = sorted(filter(lambda line: any(interest(line)), self.lines), key=interest, reverse=True)
        named = sorted(named[:_MOST_NAMED], key=lambda line: line.points[-1][1])
        y = float(TOP)  # The name of the grey lines stands there.
        for number, line in enumerate(named):
            lowest = BOTTOM - _NAME_HEIGHT * (len(named) - 1 - number)
            line.colour, line.name_y = number, (y := min(max(line.points[-1][1], y + _NAME_HEIGHT), lowest))
        self.others = len(self.lines) - len(named)
        self.lines.sort(key=lambda line: line.colour is not None)
        self.across = _ticks(runs, middles)
        self.up = [Tick(_y(share), f"{share:.0%}") for share in (0, 0.5, 1)]


def _middles(count: int, right: float) -> list[float]:
    return [round(LEFT + (number + 0.5) * (right - LEFT) / count, 1) for number in range(count)]


def _ticks(runs: Sequence[Run], middles: list[float]) -> list[Tick]:
    """Counted from the last run, which always has one."""
    ticks = [Tick(x, f"#{run.number}") for run, x in zip(runs, middles, strict=True)]
    return ticks[:: -(-(-len(ticks) // _MOST_TICKS) or 1)]


def _y(share: float) -> float:
    return round(BOTTOM - share * (BOTTOM - TOP), 1)
