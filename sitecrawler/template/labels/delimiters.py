"""A page type's start delimiters, and how they are picked out of a page's candidates."""

import re
from collections.abc import Set
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from sitecrawler.denoise.pattern_tree import marks_of
from sitecrawler.template.labels.cues import is_chrome
from sitecrawler.template.labels.label import CELLS, Label, Shape, Slot


class Role(StrEnum):
    COLUMN = "column"
    """Announces a value of the page's subject."""
    PROSE = "prose"
    """A column that authors type into running text, so it does not end the section around it."""
    STOP = "stop"
    """Ends the value before it, but what follows it is no field: a toolbar, a heading over pairs."""


@dataclass(slots=True)
class Rule:
    """What is known of one slot."""

    labels: dict[str, Role] = field(default_factory=dict)
    new: Role | None = None
    """The role of any other text here, in a slot where most texts are labels."""
    reach: int = 99
    """How many elements up a label here meets its value. A text further off is a neighbour's."""
    inline: bool = False
    """Whether values stand on their label's line, so that a text on the next line is none."""
    far: set[str] = field(default_factory=set)
    """The labels whose values always stand further off than that."""
    marginal: set[str] | None = None
    """The only labels that count in a page's margins, for a slot that has others' labels there."""
    trailers: set[str] = field(default_factory=set)
    """Phrases that the site adds to many of the values."""


@dataclass(slots=True, eq=False)
class Delimiter:
    label: Label
    role: Role
    rule: Rule


_PROSE_MARK = re.compile(r"[,;]|\w{4}\. |\d{4}")
_NO_RULE = Rule(marginal=set())
_PAIR_TEXTS = 4
_NEIGHBOURS = 4
MARKED = (Shape.COLON, Shape.SPLIT, Shape.INNER, Shape.TERM, Shape.HEADER)


@dataclass
class Delimiters:
    rules: dict[Slot, Rule] = field(default_factory=dict)

    @cached_property
    def _anywhere(self) -> set[tuple[str, Shape]]:
        """Columns that are believed at other places too: a colon or a <th> says enough."""
        return {
            (name, kin)
            for (_, shape), rule in self.rules.items()
            for name, role in rule.labels.items()
            if role is Role.COLUMN
            for kin in (MARKED if shape in MARKED else (shape,))
            if kin is not Shape.INNER or shape in (Shape.SPLIT, Shape.INNER)
        }

    @cached_property
    def _label_marks(self) -> set[str]:
        """Classes that the site gives its labels, where each field has a place of its own."""
        places = (place for (place, _), rule in self.rules.items() if Role.COLUMN in rule.labels.values())
        return {mark for place in places if place for mark in place.marks if "label" in mark.lower()}

    def _by_look(self, label: Label) -> Role | None:
        if label.shape in (Shape.HEADING, Shape.LEAD, Shape.COLON) and is_chrome(label.name):
            return Role.STOP
        is_marked = not label.is_bare and self._label_marks.intersection(marks_of(label.box.classes))
        return Role.COLUMN if is_marked else None

    def among(self, candidates: list[Label], extra: Set[str] = frozenset()) -> list[Delimiter]:
        """`extra` holds the user's own delimiters, which count wherever they are."""
        found: list[Delimiter] = []
        for number, label in enumerate(candidates):
            rule = self.rules.get(label.slot, _NO_RULE)
            role = Role.COLUMN if label.name in extra else rule.labels.get(label.name)
            is_new = not role and rule.new and may_be_new(label) and _has_company(candidates, number)
            if not role and (is_new or ((label.name, label.shape) in self._anywhere and _is_stray(label))):
                is_value = label.shape is Shape.TURN and found and follows(label, found[-1].label)
                role = None if is_value else Role.STOP if is_chrome(label.name) else rule.new or Role.PROSE
            if not role and rule is _NO_RULE and label.shape not in (Shape.SPLIT, Shape.INNER):
                role = self._by_look(label)
            if role:
                found.append(Delimiter(label, role, rule))
        return found


def _has_company(candidates: list[Label], number: int) -> bool:
    """Whether a label stands among others, as a new row does and an advert in the same markup does not."""
    label = candidates[number]
    if label.shape not in (Shape.COLON, Shape.SPLIT) or label.box.tag in CELLS:
        return True
    own = label.box if label.is_bare else label.box.parent or label.box
    block = own.parent if own.parent and own.end - own.start <= _PAIR_TEXTS else own
    others = candidates[max(0, number - _NEIGHBOURS) : number + _NEIGHBOURS + 1]
    return any(
        other is not label and other.place is label.place and block.holds(other.box) for other in others
    )


def _is_stray(label: Label) -> bool:
    """Whether a known label stands in a part of its own, and not in a sentence that happens to use it."""
    scope = label.box if label.is_bare or not label.box.parent else label.box.parent
    return (
        label.shape not in (Shape.SPLIT, Shape.INNER, Shape.COLON) or scope.end - scope.start <= _PAIR_TEXTS
    )


def may_be_new(label: Label) -> bool:
    """Whether a text met for the first time can be a label: not a figure, nor prose up to some colon."""
    is_prose = label.shape is Shape.SPLIT and (
        label.name.count(" ") > 3 or bool(_PROSE_MARK.search(label.name))
    )
    return is_wordy(label.name) and not is_prose


def is_wordy(name: str) -> bool:
    return sum(map(str.isalpha, name)) > sum(map(str.isdigit, name))


def follows(label: Label, before: Label) -> bool:
    """Whether a text stands where the value of the label before it would."""
    if before.shape in (Shape.CAPTION, Shape.HEADER) or label.start:
        return False
    return label.first == before.last + (before.end is None)
