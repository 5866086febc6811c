"""Maps the fields of a redesigned page onto the old columns: by label, by known values, by their look."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import count

from sitecrawler.template.overrides import plain_name
from sitecrawler.template.repair.cells import Cells, form, gist
from sitecrawler.template.repair.profile import Profile

_AGREEING = 0.5  # Of the known values: prices change in the week of a redesign too.
_CONSTANT_AGREEING = 0.95  # Where nearly all pages print one value, agreement is cheap.
_SAME_FORM = 0.7  # Of a field's values.
_LONG_VALUE, _NEAR = 24, 0.75  # A value of so many letters is itself still with a word or two changed.
_MOST_COMPARED = 20  # Values, where each comparison is costly.
_MOST_EQUAL = 50  # Columns of one page with the same value. More tell nothing, and would cost their square.
FORMER_VALUE = re.compile(
    r"(?<![a-z])(was|old|before|previous|original|regular|rrp|msrp|del|strike|strikethrough)(?![a-z])|原[价價]|划线"
)
"""In a sale, last week's price is still printed, under a name or in markup like this."""


@dataclass(frozen=True)
class Side:
    """The fields of one design."""

    names: Sequence[str]
    unlabelled: Set[str]
    struck: Set[str]
    """Those that look like a former value."""
    alive: Set[str] = frozenset()
    """Those that other pages still have, which only known values can show to be renamed."""


def match(
    rows: Sequence[tuple[Cells, Cells]], old: Side, new: Side, profile: Profile, fewest: int = 1
) -> dict[str, str]:
    """The old column of each new field that has one.

    `rows` holds each row's former fields, empty if unknown, and its new ones; `profile` is the old
    design's. Values decide only where they agree on `fewest` rows.
    """
    return _Matcher(rows, old, new, profile, fewest).match()


def apart(names: Sequence[str], matched: dict[str, str], columns: Set[str]) -> dict[str, str]:
    """Other names for the new fields that only happen to be called as an old column is."""
    taken, found = {*columns, *names}, {}
    for name in names:
        if name in columns and name not in matched:
            stem = re.sub(r" \d+$", "", name)
            found[name] = next(choice for n in count(2) if (choice := f"{stem} {n}") not in taken)
            taken.add(found[name])
    return found


class _Matcher:
    def __init__(
        self, rows: Sequence[tuple[Cells, Cells]], old: Side, new: Side, profile: Profile, fewest: int
    ) -> None:
        self.rows, self.old, self.new, self.profile, self.fewest = rows, old, new, profile, fewest
        self.found: dict[str, str] = {}
        self.now: dict[str, dict[int, str]] = defaultdict(dict)
        self.was: dict[str, dict[int, str]] = defaultdict(dict)
        for number, (before, now) in enumerate(rows):
            for values, cells in ((self.was, before), (self.now, now)):
                for name, value in cells.items():
                    values[name][number] = gist(value)
        self.known = {number for number, (before, _) in enumerate(rows) if before}
        self.filled: dict[str, set[int]] = defaultdict(set)

    def match(self) -> dict[str, str]:
        for stage in (self._by_label, self._by_values, self._by_name, self._by_likeness, self._by_form):
            for name, column in stage():
                # Two fields share a column only if they stand in for each other.
                if name not in self.found and self.filled[column].isdisjoint(self.now[name]):
                    self.found[name] = column
                    self.filled[column].update(self.now[name])
        return self.found

    def _by_label(self) -> Iterator[tuple[str, str]]:
        """The same label is the same column, whatever became of its values."""
        labels = [name for name in self.old.names if name not in self.old.unlabelled]
        columns = {name: name for name in labels}
        columns |= {name: column for name, column in self.profile.renamed.items() if column in columns}
        plain = {plain_name(name): column for name, column in columns.items()}
        names = [name for name in self.new.names if name not in self.new.unlabelled]
        yield from ((name, columns[name]) for name in names if name in columns)
        yield from ((name, plain[plain_name(name)]) for name in names if plain_name(name) in plain)

    def _by_values(self) -> Iterator[tuple[str, str]]:
        """Best agreement first. Between equals, the likelier name and then the order of the page decide."""
        ranked = []
        old_rank = {name: rank for rank, name in enumerate(self.old.names)}
        new_rank = {name: rank for rank, name in enumerate(self.new.names)}
        for (name, column), values in self._agreeing(old_rank.keys(), new_rank.keys()).items():
            agreeing = values.total()
            share = agreeing / len(self.now[name].keys() & self.known)
            chance = max(values.values()) / agreeing
            needed = _AGREEING + (_CONSTANT_AGREEING - _AGREEING) * chance
            # A field that some pages have gained is still the column, if it has all that the column had.
            is_whole = len(values) > 2 and agreeing >= _CONSTANT_AGREEING * len(self.was[column])
            if agreeing >= self.fewest and (share >= needed or is_whole) and self._may_be(name, column):
                fit = round(share * agreeing / len(self.was[column]), 1)
                is_like = (name in self.new.unlabelled) == (column in self.old.unlabelled)
                rank = (-fit, -likeness(name, column), not is_like, new_rank[name], old_rank[column])
                ranked.append((rank, name, column))
        yield from ((name, column) for _, name, column in sorted(ranked))

    def _agreeing(self, columns: Set[str], names: Set[str]) -> dict[tuple[str, str], Counter[str]]:
        agreeing: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for number in self.known:
            before, now = self.rows[number]
            holders = defaultdict(list)
            for column in before:
                if column in columns and number not in self.filled[column]:
                    holders[self.was[column][number]].append(column)
            for name in now:
                value = self.now[name][number]
                if name in names and name not in self.found and len(holders[value]) <= _MOST_EQUAL:
                    for column in holders[value]:
                        agreeing[name, column][value] += 1
        return agreeing

    def _by_name(self) -> Iterator[tuple[str, str]]:
        """An unlabelled fact is named by guess, so its values must not speak against the name."""
        columns = {plain_name(column): column for column in self._open_columns()}
        for name in self._open_names():
            column = columns.get(plain_name(name))
            if not column or (column in self.profile.forms and not self._is_same_sort(name, column)):
                continue
            if self._overlaps(name, column) is not False or self._has_form(name, column):
                yield name, column

    def _by_likeness(self) -> Iterator[tuple[str, str]]:
        """`Weight` became `Item weight`, or a value is now read with a little more or less around it."""

        def fits(name: str, column: str) -> bool:
            overlaps = self._overlaps(name, column)
            if overlaps is None:
                is_in_form = column not in self.profile.forms or self._has_form(name, column)
                return _is_within(name, column) and is_in_form
            return overlaps

        return self._only_pairs(fits)

    def _by_form(self) -> Iterator[tuple[str, str]]:
        """The one new field that looks like the lost one. Two labels with other values are two things."""

        def fits(name: str, column: str) -> bool:
            is_labelled = name not in self.new.unlabelled and column not in self.old.unlabelled
            forms = self.profile.forms.get(column, ())
            if not forms or forms == ["#"] or not self._has_form(name, column):
                return False
            if self._overlaps(name, column) is None:
                is_vocabulary = len(forms) > 2 and not any("#" in each for each in forms)
                return not is_labelled or is_vocabulary or _is_within(name, column)
            return not is_labelled and all("#" in each for each in forms)

        return self._only_pairs(fits)

    def _only_pairs(self, fits: Callable[[str, str], bool]) -> Iterator[tuple[str, str]]:
        """The pairs that fit, where neither has another choice."""
        names = [name for name in self._open_names() if len(self.now[name]) >= self.fewest]
        columns = self._open_columns()
        if len(names) * len(columns) > _MOST_EQUAL**2:
            return
        pairs = [(n, c) for n in names for c in columns if self._may_be(n, c) and fits(n, c)]
        of_name, of_column = Counter(n for n, _ in pairs), Counter(c for _, c in pairs)
        yield from ((n, c) for n, c in pairs if of_name[n] == of_column[c] == 1)

    def _open_names(self) -> list[str]:
        return [name for name in self.new.names if name not in self.found and self.now[name]]

    def _open_columns(self) -> list[str]:
        return [
            column for column in self.old.names if not self.filled[column] and column not in self.old.alive
        ]

    def _may_be(self, name: str, column: str) -> bool:
        return name not in self.new.struck or column in self.old.struck

    def _overlaps(self, name: str, column: str) -> bool | None:
        """Whether most values are the known ones with a part added, cut or reworded; None if unknown."""
        was = self.was[column]
        pairs = [
            (value, was.get(number, "")) for number, value in self.now[name].items() if number in self.known
        ]
        if not pairs or not was:
            return None
        pairs = pairs[:_MOST_COMPARED]
        return sum(_is_near(*pair) for pair in pairs) > _AGREEING * len(pairs)

    def _forms_of(self, name: str) -> list[str]:
        return [form(self.rows[number][1][name]) for number in self.now[name]]

    def _has_form(self, name: str, column: str) -> bool:
        forms, usual = self._forms_of(name), self.profile.forms.get(column, ())
        return sum(each in usual for each in forms) >= _SAME_FORM * len(forms)

    def _is_same_sort(self, name: str, column: str) -> bool:
        """Figures stay figures in another currency or unit, and words stay words."""
        forms, is_figure = self._forms_of(name), "#" in self.profile.forms[column][0]
        return sum(("#" in each) == is_figure for each in forms) >= _SAME_FORM * len(forms)


def likeness(name: str, other: str) -> float:
    """The share of letter pairs that two names have in common."""
    first, second = (
        {text[at : at + 2] for at in range(len(text))} for text in map(plain_name, (name, other))
    )
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def _is_near(value: str, other: str) -> bool:
    short, long = sorted((value, other), key=len)
    if 2 * len(short) < max(len(long), 8):
        return False
    return short in long or (len(short) >= _LONG_VALUE and likeness(short, long) >= _NEAR)


def _is_within(name: str, other: str) -> bool:
    """Whether one name has all the words, or Chinese characters, of the other."""
    first, second = (set(re.findall(r"[^\W\d\u3040-\u9fff]+|\w", each.casefold())) for each in (name, other))
    return bool(first and second) and (first <= second or second <= first)
