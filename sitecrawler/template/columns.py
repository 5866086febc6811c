"""Tries delimiters on the sample, and keeps as columns those whose values are about the subject."""

import re
from collections import Counter, defaultdict

from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.denoise.sample import FEWEST_PAGES, Sample
from sitecrawler.page import join
from sitecrawler.template.candidates import Shape, Slot
from sitecrawler.template.cues import is_chrome
from sitecrawler.template.delimiters import Delimiters, Role
from sitecrawler.template.pairs import Pair

Uses = list[tuple[int, Pair]]
"""A label's pairs that have a value, each with the number of its page."""

_USUAL = 0.2  # A distance from label to value that this share of a slot's pairs have is the template's.
_INLINE = 0.95
_REPEATED = 1.3  # A label with more values than this on a mean page belongs to reviews or offers.
_TITLE_BYTES = 24  # Links with longer texts lead to other items; shorter ones are tags and names.
_MOST_LINKS = 12  # More links under a heading are a menu.
_MARKED = (Shape.COLON, Shape.SPLIT, Shape.INNER, Shape.TERM, Shape.HEADER)


def settle(sample: Sample, region: Place, delimiters: Delimiters, pages: list[list[Pair]]) -> Delimiters:
    """The delimiters with their reach measured, and those that announce no field made stops."""
    uses: dict[Slot, dict[str, Uses]] = defaultdict(lambda: defaultdict(list))
    for number, pairs in enumerate(pages):
        for pair in pairs:
            if pair.texts:
                uses[pair.delimiter.label.slot][pair.delimiter.label.name].append((number, pair))
    inside = set(region.walk())
    varied = {slot[0] for slot, labels in uses.items() if any(map(_varies, labels.values()))}
    blocks = {outer for place in varied if place for outer in list(place.lineage())[:3] if outer.parent}
    for slot, rule in delimiters.rules.items():
        place, shape = slot
        pairs = [pair for label in uses[slot].values() for _, pair in label]
        if sample.comparable and pairs:
            climbs = Counter(pair.climb for pair in pairs if pair.scope)
            usual = [climb for climb, count in climbs.items() if count >= _USUAL * len(pairs)]
            rule.reach = min(
                usual, default=max(climbs, default=0) if pairs[0].delimiter.label.end is None else 1
            )
            rule.inline = sum(pair.inline for pair in pairs) >= _INLINE * len(pairs)
        among_fields = bool(place and blocks.intersection(list(place.lineage())[:3]))
        kept = 0
        for name in {*rule.labels, *uses[slot]}:
            label = uses[slot][name]
            if _is_field(sample, name, shape, label, place in inside, among_fields):
                kept += len(label)
            elif label or is_chrome(name) or shape not in _MARKED:
                if rule.labels.get(name) is Role.PROSE:
                    del rule.labels[name]
                elif name in rule.labels or len(label) > 1:
                    rule.labels[name] = Role.STOP
        if rule.new and kept < len(pairs) / 2 + (not pairs):
            rule.new = Role.STOP
        rule.labels = dict(sorted(rule.labels.items()))
    return Delimiters(delimiters.rules)


def _is_field(
    sample: Sample, name: str, shape: Shape, uses: Uses, in_region: bool, among_fields: bool
) -> bool:
    if not uses or is_chrome(name) or _is_repeated(uses):
        return False
    is_marked = shape in _MARKED or shape is Shape.CELL
    if (not is_marked or not in_region) and _lists_other_pages(uses):
        return False
    if not sample.comparable:
        return True
    if len(uses) >= FEWEST_PAGES and not _varies(uses):
        is_link = all(text.link for text in uses[0][1].texts)
        is_brief = len(join(uses[0][1].texts)) < 80
        return (
            (is_marked or (shape is Shape.LEAD and _has_company(uses)))
            and among_fields
            and is_brief
            and not is_link
        )
    return in_region or is_marked


def _has_company(uses: Uses) -> bool:
    return uses[0][1].delimiter.rule.new is not None


def _varies(uses: Uses) -> bool:
    """Whether values differ between pages. A value that is one of a page's several counts with them all."""
    values: dict[int, list[str]] = defaultdict(list)
    for number, pair in uses:
        values[number] += [text.text for text in pair.texts]
    return len(set(map(tuple, values.values()))) > 1


def _is_repeated(uses: Uses) -> bool:
    values = {(number, pair.section, pair.name, join(pair.texts)) for number, pair in uses}
    if len(values) <= _REPEATED * len({value[:3] for value in values}):
        return False
    # One label said again at once makes a list. Said in turn with others, it is a sub-record's.
    adjacent = sum(
        before.delimiter.label.last + 1 + len(before.texts) >= pair.delimiter.label.first
        for (_, before), (_, pair) in zip(uses, uses[1:], strict=False)
        if before.delimiter.label.first < pair.delimiter.label.first
    )
    return adjacent < (len(values) - len({number for number, _ in uses})) / 2


def _lists_other_pages(uses: Uses) -> bool:
    texts = [text for _, pair in uses for text in pair.texts]
    links = [
        len(text.text.encode()) for text in texts if text.link and not re.match(r"www\.|https?:", text.text)
    ]
    if sum(links) <= 0.6 * sum(len(text.text.encode()) for text in texts):
        return False
    return sum(links) > _TITLE_BYTES * len(links) or len(links) > _MOST_LINKS * len(uses)
