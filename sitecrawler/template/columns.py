"""Tries delimiters on the sample, and keeps as columns those whose values are about the subject."""

import re
from collections import Counter, defaultdict
from collections.abc import Set
from itertools import accumulate, pairwise
from typing import NamedTuple

from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.denoise.sample import FEWEST_PAGES, Sample
from sitecrawler.page import CELL, LINE, join
from sitecrawler.template.cues import is_chrome
from sitecrawler.template.delimiters import Delimiters, Role, Rule
from sitecrawler.template.label import Shape, Slot
from sitecrawler.template.margins import Margin
from sitecrawler.template.pairs import Pair
from sitecrawler.template.values import is_phrase
from sitecrawler.template.view import View

Uses = list[tuple[int, Pair]]
"""A label's pairs that have a value, each with the number of its page."""

_USUAL = 0.2  # A distance from label to value that this share of a slot's pairs have is the template's.
_ALWAYS = 0.95
_MOSTLY = 0.85
_NEARBY = 3  # Levels of the tree.
_BRIEF_BYTES = 80  # A constant value is a fact while it is brief, and a notice beyond.
_REPEATED = 1.3  # A label with more values than this on a mean page belongs to reviews or offers.
_TITLE_BYTES = 24  # Links with longer texts lead to other items; shorter ones are tags and names.
_ENTRIES = 2.5
_MOST_LINKS = 12  # More links under a heading are a menu.
_BOX_OF_PAIRS = 3
# A count, a clock or a date, with a word or two.
_FIGURE = re.compile(
    r"(\d{1,3}([ ,.]\d{3})*|\d{1,7})\s?[^\d$€£¥￥万元]{0,8}|.{0,14}\d:\d\d.{0,10}|[\d/.-]{8,10}.{0,4}"
)
_MARKED = (Shape.COLON, Shape.SPLIT, Shape.INNER, Shape.TERM, Shape.HEADER)


def settle(
    sample: Sample, views: list[View], periphery: Set[Place], delimiters: Delimiters, pages: list[list[Pair]]
) -> Delimiters:
    """The delimiters with their reach measured, and those that announce no field made stops."""
    uses: dict[Slot, dict[str, Uses]] = defaultdict(lambda: defaultdict(list))
    marginal: dict[Slot, dict[str, Uses]] = defaultdict(lambda: defaultdict(list))
    for number, pairs in enumerate(pages):
        for pair in pairs:
            label = pair.delimiter.label
            if pair.texts and (pair.delimiter.role is not Role.STOP or is_chrome(label.name)):
                (marginal if label.first in views[number].margins else uses)[label.slot][label.name].append(
                    (number, pair)
                )
    for slot, rule in delimiters.rules.items():
        rule.marginal = _of_the_subject(marginal[slot], views)
        for name in rule.marginal:
            uses[slot][name] = sorted(uses[slot][name] + marginal[slot][name], key=lambda use: use[0])
    varied = [place for (place, _), labels in uses.items() if place and any(map(_varies, labels.values()))]
    blocks = {outer for place in varied for outer in list(place.lineage())[:_NEARBY] if outer.parent}
    varying = {name for labels in uses.values() for name, label in labels.items() if _varies(label)}
    for slot in [slot for slot in uses if slot[0]]:
        delimiters.rules.setdefault(
            slot, Rule({name: label[0][1].delimiter.role for name, label in uses[slot].items()})
        )
    for slot, rule in delimiters.rules.items():
        place, shape = slot
        if sample.comparable:
            _measure(rule, uses[slot])
        setting = _Setting(
            len(sample),
            sample.comparable,
            is_peripheral=place in periphery,
            among_fields=bool(place and blocks.intersection(list(place.lineage())[:_NEARBY])),
            like_fields=bool(place and place.marks and place.step in {other.step for other in varied}),
        )
        kept = 0
        for name in {*rule.labels, *uses[slot]}:
            own = uses[slot][name]
            # The site's own "Phone:" is constant, and the subject's is elsewhere.
            is_sites_own = name in varying and len(own) >= FEWEST_PAGES and not _varies(own)
            if is_sites_own:
                rule.labels[name] = Role.STOP
            elif own and _is_field(own, setting):
                kept += len(own)
            elif rule.labels.get(name) is Role.PROSE:
                del rule.labels[name]
            elif (own or is_chrome(name) or shape not in _MARKED) and (name in rule.labels or rule.new):
                rule.labels[name] = Role.STOP
        if (
            shape in (Shape.TURN, Shape.LEAD) and not kept and place
        ):  # Tags in a row, which only looked like pairs.
            rule.labels, rule.new = (
                {name: role for name, role in rule.labels.items() if name in place.fixed},
                None,
            )
        if rule.new and 2 * kept <= sum(map(len, uses[slot].values())):
            rule.new = Role.STOP
        rule.labels = dict(sorted(rule.labels.items()))
    return Delimiters(delimiters.rules)


def _of_the_subject(labels: dict[str, Uses], views: list[View]) -> set[str]:
    """Which of a slot's labels in the margins are about the subject, and not the site's counters or lists."""
    sound = {
        name: uses
        for name, uses in labels.items()
        if _varies(uses) and not _is_repeated(uses) and not _lists_other_pages(uses, in_margin=True)
    }
    worded = {
        name for name, uses in sound.items() if not all(_FIGURE.fullmatch(join(p.texts)) for _, p in uses)
    }
    if len(worded) >= 2 and len(sound) >= _BOX_OF_PAIRS:
        return set(sound)
    at_rim = {
        name
        for name, uses in sound.items()
        if 2 * sum(views[n].margins[pair.delimiter.label.first] is Margin.RIM for n, pair in uses) > len(uses)
    }
    return worded - at_rim


class _Setting(NamedTuple):
    """Where a slot stands."""

    pages: int
    is_comparable: bool
    is_peripheral: bool
    among_fields: bool
    like_fields: bool


def _measure(rule: Rule, labels: dict[str, Uses]) -> None:
    pairs = [pair for uses in labels.values() for _, pair in uses]
    if not pairs:
        return
    climbs = Counter(pair.climb for pair in pairs if pair.scope)
    rule.reach = min((climb for climb, count in climbs.items() if count >= _USUAL * len(pairs)), default=1)
    rule.inline = sum(pair.inline for pair in pairs) >= _ALWAYS * len(pairs)
    for name, uses in labels.items():
        far = sum(pair.climb > rule.reach or (rule.inline and not pair.inline) for _, pair in uses)
        if far >= max(FEWEST_PAGES, _ALWAYS * len(uses)):
            rule.far.add(name)
        if _varies(uses):
            added = (
                text
                for _, pair in uses
                for text in pair.texts[1:]
                if text.gap < LINE and text.box is not pair.texts[0].box
            )
            counts = Counter(text.text for text in added if is_phrase(text) and not text.link)
            rule.trailers |= {text for text, count in counts.items() if count >= max(10, _USUAL * len(uses))}


def _is_field(uses: Uses, setting: _Setting) -> bool:
    first = uses[0][1]
    label = first.delimiter.label
    if is_chrome(label.name) or _is_repeated(uses):
        return False
    is_marked = label.shape in _MARKED or label.shape is Shape.CELL
    if (not is_marked or setting.is_peripheral) and _lists_other_pages(uses):
        return False
    if not setting.is_comparable:
        return label.shape not in (Shape.SPLIT, Shape.INNER) or len(join(first.texts).encode()) < _BRIEF_BYTES
    if (
        label.name.endswith("?")
        and label.shape is Shape.HEADING
        and len(join(first.texts).encode()) < _BRIEF_BYTES
    ):
        return False  # "Any questions?"
    if len(uses) >= FEWEST_PAGES and not _varies(uses):
        has_company = setting.like_fields or first.delimiter.rule.new is not None
        limit = _BRIEF_BYTES if has_company and label.shape is not Shape.SPLIT else _TITLE_BYTES
        is_plain = len(join(first.texts).encode()) < limit and not all(text.link for text in first.texts)
        return is_plain and (setting.like_fields or (setting.among_fields and (is_marked or has_company)))
    is_standing_section = label.shape in (Shape.HEADING, Shape.LEAD) and len(uses) >= _MOSTLY * setting.pages
    return (
        not setting.is_peripheral
        or is_standing_section
        or (is_marked and len(uses) >= _USUAL * setting.pages)
    )


def _varies(uses: Uses) -> bool:
    """Whether values differ between pages. A long text must differ often, for sites reword their notices."""
    values: dict[int, str] = defaultdict(str)
    for number, pair in uses:
        values[number] += "".join([text.text for text in pair.texts])
    counts = Counter(values.values()).most_common(2)
    if len(counts) < 2 or len(counts[0][0].encode()) < _BRIEF_BYTES:
        return len(counts) > 1
    return counts[0][1] + counts[1][1] * (len(values) > 10) < _MOSTLY * len(values) + (len(values) <= 10)


def _is_repeated(uses: Uses) -> bool:
    values = {(number, pair.section, pair.name, join(pair.texts)) for number, pair in uses}
    if len(values) <= _REPEATED * len({value[:3] for value in values}):
        return False
    # One label said again at once makes a list. Said in turn with others, it is a sub-record's.
    adjacent = sum(
        before.delimiter.label.last + 1 + len(before.texts) >= pair.delimiter.label.first
        for (_, before), (_, pair) in pairwise(uses)
        if before.delimiter.label.first < pair.delimiter.label.first
    )
    return adjacent < (len(values) - len({number for number, _ in uses})) / 2


def _lists_other_pages(uses: Uses, in_margin: bool = False) -> bool:
    texts = [text for _, pair in uses for text in pair.texts]
    # A link and its caption, line after line. Or in a margin, a link on a line of its own.
    entries = sum(
        bool(a.link and a.gap >= CELL and not b.link and len(b.text) > 2) for a, b in pairwise(texts)
    )
    if entries >= _ENTRIES * len(uses):
        return True
    if in_margin and 2 * sum(
        bool(p.texts[0].link and not p.inline and len(p.texts) < 3) for _, p in uses
    ) > len(uses):
        return True
    lines = sum(len(_linked_lines(pair)) for _, pair in uses)
    if in_margin and lines >= _ENTRIES * len(uses):
        return True
    links = [
        len(text.text.encode()) for text in texts if text.link and not re.match(r"www\.|https?:", text.text)
    ]
    if sum(links) <= 0.6 * sum(len(text.text.encode()) for text in texts):
        return False
    return sum(links) > _TITLE_BYTES * len(links) or len(links) > _MOST_LINKS * len(uses)


def _linked_lines(pair: Pair) -> set[int]:
    lines = accumulate(text.gap >= LINE for text in pair.texts)
    return {line for line, text in zip(lines, pair.texts, strict=True) if text.link}
