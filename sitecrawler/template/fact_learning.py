"""Finds the unlabelled facts of a page type: stable places in the subject's region whose text varies."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby, islice

from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.denoise.sample import Sample
from sitecrawler.denoise.site_noise import is_breadcrumb, is_cards, visible, words_of
from sitecrawler.page import Box, Text, join
from sitecrawler.record import Value
from sitecrawler.template.facts import PROSE_BYTES, Claim, Claims, Fact, runs_at
from sitecrawler.template.values import is_punctuation
from sitecrawler.template.view import View

_FILLED = 0.1  # Of the pages. A rarer place is more likely an author's whim than a fact.
_SAME_COUNT = 0.9  # When this share of pages have the same number of elements, each is a fact of its own.
_MOST_TURNS = 6
_FEW_FORMS = 4
_TITLE_BYTES = 24
_MOST_LINKS = 12
_GAP_BEFORE, _GAP_AFTER = 6, 24  # Texts. Little of the subject comes before its name.
_EXAMINED = 20  # Pages.
_CURRENCY = re.compile(r"[$€£¥￥₹₩₽]|[A-Z]{3}|zł|kr\.?|元")
_WHOLE = re.compile(r"address|(?<![a-z])(adr|addr|adresse)(?![a-z])")
_STATE = re.compile(r"stock|avail|status|state|condition|type|categor")
_CALL = re.compile(r"^h\d|btn|button|title|heading")
_SUBTITLE = re.compile(r"sub|badge|year|label|small")


def learn_facts(
    sample: Sample, region: Place, views: list[View], taken: list[Claims]
) -> list[tuple[Fact, list[Value | None]]]:
    """The facts, still unnamed, each with its value on each page."""
    free: dict[Place, list[tuple[int, Text]]] = defaultdict(list)
    for number, view in enumerate(views):
        for position in view.shown:
            text = view.texts[position]
            if position not in taken[number] and (place := view.places[text.box.index]):
                free[place].append((number, text))
    units = _Units(sample, free, views)
    places = units.under(region)
    crumbs = [place for place in visible(sample.root) if is_breadcrumb(place)][:1]
    places = crumbs + [place for place in places if not any(map(is_breadcrumb, place.lineage()))]
    places.sort(key=lambda place: not _is_within(place, units.headline))
    titles = {view.title for view in views}
    left = [dict(positions) for positions in taken]
    learned = []
    for place in places:
        for view, positions in zip(views, left, strict=True):
            if view.headline and not _is_within(place, view.places[view.headline.index]):
                positions.update(dict.fromkeys(range(view.headline.start, view.headline.end), Claim.FACT))
        pages = [runs_at(view, place, positions) for view, positions in zip(views, left, strict=True)]
        for fact in _turns(sample, place, [len(runs) for runs in pages]):
            cells = [[texts for _, texts in runs] if fact.of in (None, len(runs)) else [] for runs in pages]
            cells = [runs if fact.turn is None else runs[fact.turn : fact.turn + 1] for runs in cells]
            values: list[Value | None] = [" ".join(map(join, runs)) or None for runs in cells]
            if (
                _is_fact(sample, values, views)
                and not _is_slogan(place, values)
                and (place in crumbs or not _leads_elsewhere(cells, titles))
            ):
                learned.append((fact, values))
    return learned


def is_far(views: list[View], taken: list[Claims], place: Place) -> bool:
    """Whether, on most pages, a stretch of links and template parts a place from the headline."""
    votes = []
    for view, positions in islice(zip(views, taken, strict=True), _EXAMINED):
        if view.headline and (box := next(view.at(place), None)):
            is_before = box.start < view.headline.start
            between = (
                range(box.end, view.headline.start) if is_before else range(view.headline.end, box.start)
            )
            texts = ((at, view.texts[at]) for at in between)
            foreign = (
                view.is_noise(t) or (at not in positions and (bool(t.link) or view.is_fixed(t)))
                for at, t in texts
            )
            longest = max((len(list(run)) for is_foreign, run in groupby(foreign) if is_foreign), default=0)
            votes.append(longest > (_GAP_BEFORE if is_before else _GAP_AFTER))
    return 2 * sum(votes) > len(votes)


def _is_within(place: Place, outer: Place | None) -> bool:
    return any(outer is ancestor for ancestor in place.lineage())


def _turns(sample: Sample, place: Place, counts: list[int]) -> list[Fact]:
    tally = Counter(filter(None, counts))
    if not tally:
        return []
    count, pages = tally.most_common(1)[0]
    parents = {box.parent for _, box in sample[place].boxes}
    are_siblings = len(parents) < 1.2 * sample[place].pages
    if 1 < count <= _MOST_TURNS and pages >= _SAME_COUNT * tally.total() and place.tag != "a":
        return [Fact("", place, turn, count) for turn in range(count)]
    if are_siblings or (place.parent and place.parent.tag == "li"):
        return [Fact("", place)]
    return [Fact("", place, 0, 1)] if count == 1 and pages >= 0.6 * tally.total() else []


def _is_fact(sample: Sample, values: list[Value | None], views: list[View]) -> bool:
    filled = [(str(value), view.title) for value, view in zip(values, views, strict=True) if value]
    if len(filled) < _FILLED * len(values) or (sample.comparable and len({value for value, _ in filled}) < 2):
        return False
    echoes = sum(
        title != "" and title in value and len(value) < 2 * len(title) + 12 for value, title in filled
    )
    return echoes <= len(filled) / 2 or is_trail(filled[0][0])


def _is_slogan(place: Place, values: list[Value | None]) -> bool:
    """A button, heading or sentence in two or three wordings is the template's, in its variants."""
    forms = set(map(str, filter(None, values)))
    if len(forms) > _FEW_FORMS or len(values) < 3 * _FEW_FORMS or _STATE.search(words_of(place)):
        return False
    return (
        bool(_CALL.search(f"{place.tag} {words_of(place)}"))
        or min(len(form.encode()) for form in forms) > _TITLE_BYTES
    )


def is_trail(value: str) -> bool:
    return len(value) < 200 and "\n" not in value and len(re.findall("(?<!-)[>›»→]", value)) > 1


def _leads_elsewhere(cells: list[list[list[Text]]], titles: set[str]) -> bool:
    """Whether the texts are links to other items, by their length or by being other pages' titles."""
    texts = [text for runs in cells for run in runs for text in run]
    links = [text.text for text in texts if text.link and not re.match(r"www\.|https?:|\S+@", text.text)]
    size = sum(len(link.encode()) for link in links)
    if size <= 0.6 * sum(len(text.text.encode()) for text in texts):
        return False
    is_titles = sum(link in titles for link in links) > 0.3 * len(links) or size > 1.25 * _TITLE_BYTES * len(
        links
    )
    is_button = len(set(links)) < 3 < len(links) and " " in links[0]
    is_offer = 2 * sum(bool(re.search(r"[$€£¥￥]\s?\d|\d\s?[€万元]", link)) for link in links) > len(links)
    return is_titles or is_button or is_offer or len(links) > _MOST_LINKS * sum(map(bool, cells))


class _Units:
    """Decides which places are one fact each, and which only hold others."""

    def __init__(self, sample: Sample, free: dict[Place, list[tuple[int, Text]]], views: list[View]) -> None:
        self.sample, self.free = sample, free
        self.headline = next((view.places[view.headline.index] for view in views if view.headline), None)
        self.size: dict[Place, int] = defaultdict(int)
        """The bytes of free text that vary, in each place and below."""
        for place in reversed(visible(sample.root)):
            self.size[place] += self._direct(place)
            if place.parent:
                self.size[place.parent] += self.size[place]

    def _direct(self, place: Place) -> int:
        texts = [text.text for _, text in self.free[place] if text.text not in place.fixed]
        return sum(len(text.encode()) for text in texts if not is_punctuation(text) or "★" in text)

    def under(self, place: Place) -> list[Place]:
        """Inner places first."""
        if not self.size[place] or is_cards(self.sample, place) or self._is_link_list(place):
            return []
        if place is self.headline:
            return [child for child in place.children if self._is_subtitle(child)]
        if self._is_one_phrase(place):
            return [place]
        is_unit = self._direct(place) > 0.1 * self.size[place] or self._is_prose(place)
        apart = [child for child in place.children if not is_unit or self._stands_apart(child)]
        return [inner for child in apart for inner in self.under(child)] + [place] * is_unit

    def _is_link_list(self, place: Place) -> bool:
        """Entries that each hold a link and more: a ranking, with its counts or dates."""
        boxes = self.sample[place].boxes
        if place.tag not in ("li", "dd", "tr") or len(boxes) < 3 * self.sample[place].pages:
            return False
        entries = [self.sample.pages[number].texts[box.start : box.end] for number, box in boxes[:_EXAMINED]]
        return all(len(texts) > 1 and any(text.link for text in texts) for texts in entries)

    def _stands_apart(self, place: Place) -> bool:
        if self.headline and _is_within(self.headline, place):
            return True
        return place.once and bool(place.marks) and not self._touches(place)

    def _touches(self, place: Place) -> bool:
        number, box = self.sample[place].boxes[0]
        after = self.sample.pages[number].texts[box.end : box.end + 1]
        return bool(_CURRENCY.fullmatch(self.sample.pages[number].text_of(box))) or (
            box.parent is not None and box.end < box.parent.end and after[0].text[0] in ".,"
        )

    def _is_prose(self, place: Place) -> bool:
        paragraphs = [
            child for child in place.children if child.tag == "p" and not (child.once and child.marks)
        ]
        size = sum(self.size[child] for child in paragraphs)
        is_plural = any(not child.once for child in paragraphs) or len(paragraphs) > 1
        return is_plural and size > PROSE_BYTES * self.sample[place].pages

    def _is_one_phrase(self, place: Place) -> bool:
        """An address in parts, or a sign, an amount and its cents."""
        boxes = self.sample[place].boxes
        if not place.children or max(box.end - box.start for _, box in boxes) > 12:
            return False
        number, box = boxes[0]
        if place.tag == "address" or _WHOLE.search(f"{words_of(place)} {box.element.attr('itemprop')}"):
            return True
        texts = self.sample.pages[number].texts[box.start : box.end]
        signs = sum(bool(_CURRENCY.fullmatch(text.text)) for text in texts)
        return (
            signs == 1 and len(texts) > 1 and sum(not re.fullmatch(r"[\d.,\s-]+", t.text) for t in texts) == 1
        )

    def _is_subtitle(self, place: Place) -> bool:
        boxes: Iterable[tuple[int, Box]] = self.sample[place].boxes
        if not self.size[place] or any(box.parent and box.start == box.parent.start for _, box in boxes):
            return False
        openings = [self.sample.pages[number].texts[box.start].text[0] for number, box in boxes]
        is_bracketed = sum(opening in "(（[【" for opening in openings) > len(openings) / 3
        return is_bracketed or bool(_SUBTITLE.search(f"{place.tag} {words_of(place)}"))
