"""Reads the facts that a page prints with no label, from the texts that no label claims."""

from dataclasses import dataclass
from enum import Enum, auto

from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.page import LINE, SPACE, Text, join
from sitecrawler.template.facts.turns import align, divided
from sitecrawler.template.labels.cues import is_chrome, opens_trail
from sitecrawler.template.labels.delimiters import Role
from sitecrawler.template.labels.label import Shape
from sitecrawler.template.money import AMOUNT, CURRENCY
from sitecrawler.template.values.fields import Found
from sitecrawler.template.values.pair import Pair
from sitecrawler.template.values.wording import is_punctuation, value_of, without_boilerplate
from sitecrawler.template.view import View

PROSE_BYTES = 80
TRAIL = "breadcrumb"


class Claim(Enum):
    LABEL = auto()
    """A label or its value."""
    PROSE = auto()
    """The same, but typed into running text, of which it stays a part."""
    FACT = auto()


Run = tuple[int, list[Text]]
"""Texts, with the position of the first."""
Claims = dict[int, Claim]
"""By position in the page's texts."""


@dataclass(slots=True, eq=False)
class Fact:
    name: str
    place: Place
    turn: int | None = None
    """Which of the place's elements, or of its line's parts, it is. None takes them all, as a list."""
    turns: tuple[frozenset[str], ...] = ()
    """The forms of every turn's values."""
    marginal: bool = False
    """Whether it may stand in a page's margins. If not, its place holds something else there."""

    def pick(self, runs: list[Run]) -> list[Run]:
        if self.turn is None:
            return runs
        if len(runs) == 1 and len(self.turns) > 1:
            runs = [(runs[0][0], part) for part in divided(runs[0][1])]
        mine = align([join(texts) for _, texts in runs], self.turns).get(self.turn)
        return [] if mine is None else [runs[mine]]


def claims_of(pairs: list[Pair]) -> Claims:
    claims: Claims = {}
    for pair in reversed(pairs):  # So that the first claim stands.
        label, role = pair.label, pair.delimiter.role
        positions = [] if label.start else [*range(label.first, label.last + 1)]
        is_firm = (
            role is not Role.STOP or label.shape not in (Shape.LEAD, Shape.TURN) or is_chrome(label.name)
        )
        if is_firm and not opens_trail(label.name):
            for span in pair.spans:
                positions += span
        claims.update(dict.fromkeys(positions, Claim.PROSE if role is Role.PROSE else Claim.LABEL))
    return claims


def read_facts(view: View, facts: list[Fact], taken: Claims) -> Found:
    """Adds the positions that it reads to `taken`. Inner places come first, so outer ones go without them."""
    found: Found = {}
    runs: dict[Place, list[Run]] = {}
    for fact in facts:
        if fact.place not in runs:
            runs[fact.place] = runs_at(view, fact, taken)
        if own := fact.pick(runs[fact.place]):
            value = [join(texts) for _, texts in own] if len(own) > 1 else value_of(own[0][1])
            found.setdefault(fact.name, (own[0][0], value))
    return found


def is_subtitle(place: Place, headline: Place | None) -> bool:
    """Such facts are read before the headline, which goes without them."""
    return headline is not None and headline.holds(place.parent)


def runs_at(view: View, fact: Fact, taken: Claims) -> list[Run]:
    """The free texts of each element at a fact's place, with their position."""
    runs = []
    for box in view.at(fact.place):
        if not fact.marginal and box.start in view.margins:
            continue
        shown = [at for at in range(box.start, box.end) if not view.is_noise(view.texts[at])]
        if shown and taken.get(shown[0]) is Claim.PROSE:
            _free_running_text(view, shown, taken)
        free = [at for at in shown if at not in taken]
        if all(is_punctuation(view.texts[at].text) and "★" not in view.texts[at].text for at in free):
            continue
        if len(free) < len(shown):
            free = _up_to_a_section(view, [at for at in shown if at >= free[0]], taken)
        if len(free) == 1:
            free = _with_currency(view, free[0], taken)
        texts = [view.texts[at] for at in free]
        runs.append((free[0], texts if fact.name == TRAIL else _trimmed(view, texts)))
        taken |= dict.fromkeys(free, Claim.FACT)
    return runs


def _free_running_text(view: View, positions: list[int], taken: Claims) -> None:
    """A long text that opens with its author's subheading is the fact all the same."""
    typed = [at for at in positions if taken.get(at) is Claim.PROSE]
    if sum(len(view.texts[at].text.encode()) for at in typed) > 2 * PROSE_BYTES:
        for at in typed:
            del taken[at]


def _with_currency(view: View, position: int, taken: Claims) -> list[int]:
    """An amount's sign may have an element of its own beside it."""
    texts = view.texts
    if AMOUNT.fullmatch(texts[position].text):
        for sign in (position - 1, position + 1):
            is_free = 0 <= sign < len(texts) and sign not in taken
            if is_free and texts[max(sign, position)].gap <= SPACE and CURRENCY.fullmatch(texts[sign].text):
                return sorted([sign, position])
    return [position]


def _up_to_a_section(view: View, positions: list[int], taken: Claims) -> list[int]:
    """Running text keeps the labels typed into it, and ends at one of the template's."""
    kept, size = list[int](), 0
    for at in positions:
        claim = taken.get(at)
        if claim is Claim.LABEL and 2 * size > PROSE_BYTES:
            break
        if taken.get(at - 1) is Claim.FACT and kept and view.is_fixed(view.texts[at]):
            continue  # The unit of a figure that is a fact of its own.
        if not claim or (claim is Claim.PROSE and 2 * size > PROSE_BYTES):
            kept.append(at)
            size += len(view.texts[at].text.encode())
    return kept


def _trimmed(view: View, texts: list[Text]) -> list[Text]:
    """Without the template's lines before the fact, nor its additions after."""
    start = 0
    for number, text in enumerate(texts[1:], 1):
        if not view.is_fixed(texts[number - 1]):
            break
        if text.gap >= LINE:
            start = number
    return without_boilerplate(view, texts[start:])
