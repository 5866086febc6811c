"""Names a page's pairs: one field for each label, however often the page prints it."""

from collections import Counter, defaultdict
from collections.abc import Set

from sitecrawler.record import Value
from sitecrawler.template.labels.delimiters import Role
from sitecrawler.template.values.pair import Pair

Found = dict[str, tuple[int, Value]]
"""For each field, its position in the page's texts and its value."""

_TWO_MEANINGS = 0.3  # Of the pages that have a label. A rarer clash is left to the pages that show it.


def labelled_fields(pairs: list[Pair], qualified: Set[str]) -> Found:
    found: Found = {}
    for name, same in _by_name(pairs).items():
        meanings = {name: same}
        if name in qualified or _has_meanings(same):
            meanings = defaultdict(list)
            for pair in same:
                meanings[f"{pair.section} > {name}" if pair.section else name].append(pair)
        for column, group in meanings.items():
            found[column] = (group[0].label.first, _value(group))
    return found


def ambiguous_labels(pages: list[list[Pair]]) -> set[str]:
    """The labels that stand under two headings, which are then named with theirs on every page."""
    seen, clashes = Counter[str](), Counter[str]()
    for pairs in pages:
        for name, same in _by_name(pairs).items():
            seen[name] += 1
            clashes[name] += _has_meanings(same)
    return {name for name, count in clashes.items() if count >= _TWO_MEANINGS * seen[name]}


def _by_name(pairs: list[Pair]) -> dict[str, list[Pair]]:
    groups: dict[str, list[Pair]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for pair in pairs:
        if pair.texts and pair.delimiter.role is not Role.STOP:
            groups[spellings.setdefault(pair.name.casefold(), pair.name)].append(pair)
    for name, same in groups.items():
        if len(same) > 1:  # The template's label outranks the same word in running text.
            groups[name] = [pair for pair in same if pair.delimiter.role is Role.COLUMN] or same
    return groups


def _has_meanings(same: list[Pair]) -> bool:
    if len(same) < 2 or len({pair.section for pair in same}) < 2:
        return False
    if len({pair.label.shape for pair in same}) > 1:
        return False
    return len({str(pair.value) for pair in same}) > 1


def _value(same: list[Pair]) -> Value:
    """A label said again in one slot makes a list. Elsewhere on the page it is an echo."""
    first = same[0].label
    if len(same) == 1:
        return same[0].value
    values = [pair.value for pair in same if pair.label.slot == first.slot]
    items = list(
        dict.fromkeys(item for value in values for item in ([value] if isinstance(value, str) else value))
    )
    return items if len(items) > 1 else items[0]
