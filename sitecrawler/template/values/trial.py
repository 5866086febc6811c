"""Tries delimiters on the sample, and keeps as columns those whose values are about the subject."""

from collections import Counter, defaultdict
from collections.abc import Set
from itertools import islice

from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.denoise.sample import FEWEST_PAGES, Sample
from sitecrawler.denoise.trail import is_in_breadcrumb
from sitecrawler.page import LINE, Box, join
from sitecrawler.template.labels.cues import is_chrome
from sitecrawler.template.labels.delimiters import MARKED, Delimiters, Role, Rule
from sitecrawler.template.labels.label import CELLS, Shape, Slot
from sitecrawler.template.margins import Margin
from sitecrawler.template.values.pair import Pair
from sitecrawler.template.values.uses import (
    BRIEF_BYTES,
    TITLE_BYTES,
    Uses,
    are_figures,
    has_links_on_their_own_lines,
    is_repeated,
    lists_other_pages,
    varies,
)
from sitecrawler.template.values.wording import is_phrase
from sitecrawler.template.view import View

_USUAL = 0.2  # What this share of a slot's pairs have is the template's.
_MOSTLY = 0.85
_ALWAYS = 0.95
_NEARBY = 3  # Levels of the tree.
_FEWEST_TRAILERS = 10
_BOX_OF_PAIRS = 3  # Labels.
_WORD = 6  # Characters: "Yes" or "New", but not "Details".
_FULL_STOPS = ("。", "！", ".", "!")

_BySlot = dict[Slot, dict[str, Uses]]


class Trial:
    def __init__(
        self, sample: Sample, views: list[View], periphery: Set[Place], pages: list[list[Pair]]
    ) -> None:
        self._sample, self._views, self._periphery = sample, views, periphery
        self._uses: _BySlot = defaultdict(lambda: defaultdict(list))
        self._marginal: _BySlot = defaultdict(lambda: defaultdict(list))
        for number, pairs in enumerate(pages):
            for pair in pairs:
                label = pair.label
                if pair.texts and (pair.delimiter.role is not Role.STOP or is_chrome(label.name)):
                    uses = self._marginal if label.first in views[number].margins else self._uses
                    uses[label.slot][label.name].append((number, pair))
        self._barred = {slot: self._admit(slot, labels) for slot, labels in self._marginal.items()}
        varying = [
            (slot[0], name) for slot, labels in self._uses.items() for name in labels if varies(labels[name])
        ]
        self._field_names = {name for _, name in varying}
        self._field_steps = {place.step for place, _ in varying if place and place.marks}
        self._field_blocks = {outer for place, _ in varying for outer in _nearby(place) if outer.parent}

    def settle(self, delimiters: Delimiters) -> Delimiters:
        """The delimiters with their reach measured, and those that announce no field made stops."""
        rules = dict(delimiters.rules)
        for slot, labels in [*self._uses.items(), *self._marginal.items()]:
            if slot[0] and slot not in rules:  # Known labels, met at another place.
                rules[slot] = Rule({name: uses[0][1].delimiter.role for name, uses in labels.items()})
        for slot, rule in rules.items():
            rule.marginal = self._barred.get(slot)
            if self._sample.comparable:
                _measure(rule, self._uses[slot])
            self._judge(slot, rule)
        return Delimiters(rules)

    def _admit(self, slot: Slot, labels: dict[str, Uses]) -> set[str] | None:
        """Counts in the labels in the margins that are about the subject. None if they all are."""
        sound = {
            name: uses
            for name, uses in labels.items()
            if varies(uses)
            and not (is_repeated(uses) or lists_other_pages(uses) or has_links_on_their_own_lines(uses))
        }
        admitted = {name for name, uses in sound.items() if not are_figures(uses)}
        if len(admitted) >= _BOX_OF_PAIRS - 1 and len(sound) >= _BOX_OF_PAIRS:
            admitted = set(sound)
        else:
            admitted = {name for name in admitted if not self._is_at_the_rim(sound[name])}
        for name in sorted(admitted):
            self._uses[slot][name] = sorted(self._uses[slot][name] + labels[name], key=lambda use: use[0])
        # A block that is a margin on a few pages only has more links there than usual.
        pages = {number for name in labels.keys() - admitted for number, _ in labels[name]}
        is_rare = len(pages) < _USUAL * len(
            {number for uses in self._uses[slot].values() for number, _ in uses}
        )
        return None if is_rare else admitted

    def _is_at_the_rim(self, uses: Uses) -> bool:
        if (place := uses[0][1].label.place) and is_in_breadcrumb(self._sample, place):
            return False  # A trail ends at the subject.
        margins = (self._views[number].margins[pair.label.first] for number, pair in uses)
        return 2 * sum(margin is Margin.RIM for margin in margins) > len(uses)

    def _judge(self, slot: Slot, rule: Rule) -> None:
        (place, shape), labels = slot, self._uses[slot]
        kept = 0
        for name in {*rule.labels, *labels}:
            uses = labels[name]
            if name in self._field_names and _is_constant(uses):  # The site's own "Phone:".
                rule.labels[name] = Role.STOP
            elif uses and self._is_field(uses):
                kept += len(uses)
            elif rule.labels.get(name) is Role.PROSE:
                del rule.labels[name]
            elif (uses or is_chrome(name) or shape not in MARKED) and (name in rule.labels or rule.new):
                rule.labels[name] = Role.STOP
        if shape in (Shape.TURN, Shape.LEAD) and not kept and place:  # Tags in a row only look like pairs.
            rule.labels, rule.new = {name: Role.STOP for name in rule.labels if name in place.fixed}, None
        if rule.new and 2 * kept <= sum(map(len, labels.values())):
            rule.new = Role.STOP
        rule.labels = dict(sorted(rule.labels.items()))

    def _is_field(self, uses: Uses) -> bool:
        first = uses[0][1]
        place, shape = first.label.slot
        is_marked, is_peripheral = shape in MARKED or shape is Shape.CELL, place in self._periphery
        is_brief = len(join(first.texts).encode()) < BRIEF_BYTES
        if is_chrome(first.label.name) or is_repeated(uses):
            return False
        if (is_peripheral or not is_marked) and lists_other_pages(uses):
            return False
        if not self._sample.comparable:
            return is_brief or shape not in (Shape.SPLIT, Shape.INNER)
        if shape is Shape.HEADING and is_brief and first.label.name.endswith("?"):  # "Any questions?"
            return False
        if _is_constant(uses):
            return self._is_constant_field(first, is_marked)
        is_standing_section = shape in (Shape.HEADING, Shape.LEAD) and len(uses) >= _MOSTLY * len(
            self._sample
        )
        is_marked = is_marked or (first.delimiter.rule.new is not None and shape is not Shape.HEADING)
        return (
            not is_peripheral
            or is_standing_section
            or (is_marked and len(uses) >= _USUAL * len(self._sample))
        )

    def _is_constant_field(self, pair: Pair, is_marked: bool) -> bool:
        """A value that every page shares is the subject's if it is brief and stands as those that vary do."""
        place, shape = pair.label.slot
        like_fields = place is not None and place.step in self._field_steps
        has_company = like_fields or pair.delimiter.rule.new is not None
        limit = BRIEF_BYTES if has_company and shape is not Shape.SPLIT else TITLE_BYTES
        if (value := join(pair.texts)).endswith(_FULL_STOPS) and pair.label.box.tag not in CELLS:
            limit = TITLE_BYTES
        is_link = all(text.link for text in pair.texts)  # Among other fields, to the items that share it.
        if len(value.encode()) >= limit or (is_link and not (like_fields and len(value) < _WORD)):
            return False
        return like_fields or (
            (is_marked or has_company) and not self._field_blocks.isdisjoint(_nearby(place))
        )


def _nearby(place: Place | None) -> list[Place]:
    return list(islice(place.lineage(), _NEARBY)) if place else []


def _row_tools(pairs: list[Pair]) -> set[str]:
    """A word that closes the values of all labels, such as "edit". A unit would follow figures only."""
    closed = [pair for pair in pairs if len(pair.texts) > 1]
    endings = Counter(pair.texts[-1].text for pair in closed)
    usual = {word for word, count in endings.items() if count >= _ALWAYS * len(pairs) and word.isalpha()}
    worded = (pair.name for pair in closed if not any(map(str.isdigit, join(pair.texts))))
    return usual if usual and len(set(worded)) >= _BOX_OF_PAIRS else set()


def _look_alike(box: Box, other: Box) -> bool:
    """As the entries of a list do, however often one of them recurs."""
    return (box.tag, box.classes, box.parent) == (other.tag, other.classes, other.parent)


def _is_constant(uses: Uses) -> bool:
    return len(uses) >= FEWEST_PAGES and not varies(uses)


def _measure(rule: Rule, labels: dict[str, Uses]) -> None:
    """Learns how far a slot's values stand from their labels, and what the site adds to them."""
    if not (pairs := [pair for uses in labels.values() for _, pair in uses]):
        return
    climbs = Counter(pair.climb for pair in pairs if pair.scope)
    rule.reach = min((climb for climb, count in climbs.items() if count >= _USUAL * len(pairs)), default=1)
    rule.inline = sum(pair.inline for pair in pairs) >= _ALWAYS * len(pairs)
    rule.trailers |= _row_tools(pairs)
    for name, uses in labels.items():
        far = sum(pair.climb > rule.reach or (rule.inline and not pair.inline) for _, pair in uses)
        if far >= max(FEWEST_PAGES, _ALWAYS * len(uses)):
            rule.far.add(name)
        added = Counter(
            text.text
            for _, pair in uses
            for text in pair.texts[1:]
            if text.gap < LINE
            and not (text.link or _look_alike(text.box, pair.texts[0].box))
            and is_phrase(text)
        )
        usual = {text for text, count in added.items() if count >= max(_FEWEST_TRAILERS, _USUAL * len(uses))}
        if usual and varies(uses):
            rule.trailers |= usual
