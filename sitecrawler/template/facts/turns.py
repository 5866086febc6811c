"""Facts that take turns at one place: `Berlin | 3 years | full time`, or a row of figures under icons.

When one is missing the rest shift, so each is recognised by the forms that its values take.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from dataclasses import replace

from sitecrawler.page import Text

_DIVIDER = re.compile(r"(?:^|\s)[|·•](?:\s|$)|｜")
_LONGEST_LINE = 200  # Characters; a longer text with bars in it is no row of facts.
_MOST_TURNS = 8
_USUAL_COUNT = 0.2  # Of the pages, for the fullest row.
_SAME_COUNT = 0.9
_RECOGNISED = 0.7  # Of a turn's values, by forms that no other turn has.
_MOST_FORMS = 60


def divided(texts: list[Text]) -> list[list[Text]]:
    """A line's parts between bars or dots."""
    if sum(len(text.text) for text in texts) > _LONGEST_LINE:
        return [texts]
    parts: list[list[Text]] = [[]]
    for text in texts:
        for number, piece in enumerate(_DIVIDER.split(text.text)):
            if number:
                parts.append([])
            if piece.strip():
                parts[-1].append(text if piece == text.text else replace(text, text=piece.strip()))
    return [part for part in parts if part] or [texts]


def form_of(value: str) -> str:
    return re.sub(r"\d([\d., ]*\d)?", "#", value)


def learn_turns(rows: Sequence[Sequence[str]]) -> list[frozenset[str]]:
    """The forms of each turn, or none if the rows are lists of like things."""
    counts = Counter(len(row) for row in rows if row)
    usual = [count for count, pages in counts.items() if pages >= _USUAL_COUNT * counts.total()]
    if not 1 < (width := max(usual, default=0)) <= _MOST_TURNS:
        return []
    full = [row for row in rows if len(row) == width]
    turns_of: dict[str, Counter[int]] = defaultdict(Counter)
    for row in full:
        for turn, value in enumerate(row):
            turns_of[form_of(value)][turn] += 1
    recurring = {form: turns for form, turns in sorted(turns_of.items()) if turns.total() > 1}
    own = [
        Counter({f: turns[turn] for f, turns in recurring.items() if set(turns) == {turn}})
        for turn in range(width)
    ]
    wandering = sum(turns.total() for form, turns in recurring.items() if len(turns) > 1 and "#" not in form)
    own = [forms if forms.total() >= _RECOGNISED * len(full) else Counter() for forms in own]
    is_steady = len(full) >= _SAME_COUNT * counts.total() and 2 * wandering < width * len(full)
    if not is_steady and 2 * sum(map(bool, own)) < width:
        return []
    return [frozenset(form for form, _ in forms.most_common(_MOST_FORMS)) for forms in own]


def align(values: Sequence[str], turns: Sequence[Set[str]]) -> dict[int, int]:
    """For each turn, which value it has. One that cannot be told is left out."""
    if len(values) == len(turns):
        return dict(enumerate(range(len(values))))
    found: dict[int, int] = {}
    turn = value = -1
    known = [
        (next((t for t, forms in enumerate(turns) if form_of(text) in forms), -1), v)
        for v, text in enumerate(values)
    ]
    for next_turn, next_value in [*known, (len(turns), len(values))]:
        if next_turn > turn:
            # What lies between two sure ones must fit the turns there, or those of them that take any form.
            between, unsure = list(range(turn + 1, next_turn)), range(value + 1, next_value)
            for fitting in (between, [each for each in between if not turns[each]]):
                if len(fitting) == len(unsure):
                    found.update(zip(fitting, unsure, strict=True))
                    break
            found[next_turn] = next_value
            turn, value = next_turn, next_value
    return {turn: value for turn, value in found.items() if turn < len(turns)}
