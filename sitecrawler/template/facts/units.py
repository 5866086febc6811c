"""Decides which places of a pattern tree are one fact each, and which only hold others."""

import re
from collections import defaultdict
from collections.abc import Iterable

from sitecrawler.denoise.pattern_tree import Place, words_of
from sitecrawler.denoise.repetition import is_cards
from sitecrawler.denoise.sample import Sample
from sitecrawler.denoise.site_noise import visible
from sitecrawler.page import Box, Text
from sitecrawler.template.facts.reading import PROSE_BYTES
from sitecrawler.template.money import CURRENCY, PRICE
from sitecrawler.template.values.wording import is_punctuation
from sitecrawler.template.view import View

_DIRECT = 0.1  # A place with this share of its text directly in it is one fact.
_EXAMINED = 20  # Pages.
_STRUCK = ("del", "s", "strike")
_WHOLE = re.compile(r"address|(?<![a-z])(adr|addr|adresse)(?![a-z])")
_SUBTITLE = re.compile(r"sub|badge|price|year|label|small")


class Units:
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
        is_spine = self.headline is not None and place.holds(self.headline)
        if not self.size[place] or (
            not is_spine and (is_cards(self.sample, place) or self._is_link_list(place))
        ):
            return []
        if place is self.headline:
            subtitles = [inner for inner in place.walk() if inner is not place and self._is_subtitle(inner)]
            # Old shops set the price beside the name, in the same style.
            priced = [inner for inner in reversed(list(place.walk())) if self._holds_prices(inner)]
            return list(dict.fromkeys([*subtitles, *priced]))
        if self._is_one_phrase(place):
            return [place]
        is_unit = self._direct(place) > _DIRECT * self.size[place] or self._is_prose(place)
        apart = [child for child in place.children if not is_unit or self._stands_apart(child)]
        return [inner for child in apart for inner in self.under(child)] + [place] * is_unit

    def _holds_prices(self, place: Place) -> bool:
        prices = sum(bool(PRICE.fullmatch(text.text)) for _, text in self.free[place])
        is_own = place is self.headline or 2 * prices > self.sample[place].texts.total()
        return is_own and 2 * prices > self.sample[place].pages

    def _is_link_list(self, place: Place) -> bool:
        """Entries that each hold a link and more: a ranking, with its counts or dates."""
        boxes = self.sample[place].boxes
        if place.tag not in ("li", "dd", "tr") or len(boxes) < 3 * self.sample[place].pages:
            return False
        entries = [self.sample.pages[number].texts[box.start : box.end] for number, box in boxes[:_EXAMINED]]
        return all(len(texts) > 1 and any(text.link for text in texts) for texts in entries)

    def _stands_apart(self, place: Place) -> bool:
        if self.headline and place.holds(self.headline):
            return True
        return is_struck(self.sample, place) or (
            place.once and bool(place.marks) and not self._touches(place)
        )

    def _touches(self, place: Place) -> bool:
        number, box = self.sample[place].boxes[0]
        after = self.sample.pages[number].texts[box.end : box.end + 1]
        return bool(CURRENCY.fullmatch(self.sample.pages[number].text_of(box))) or (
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
        box = boxes[0][1]
        if place.tag == "address" or _WHOLE.search(f"{words_of(place)} {box.element.attr('itemprop')}"):
            return True
        return all(_is_amount(self.sample.pages[number].texts[box.start : box.end]) for number, box in boxes)

    def _is_subtitle(self, place: Place) -> bool:
        boxes: Iterable[tuple[int, Box]] = self.sample[place].boxes
        if not self.size[place] or any(box.parent and box.start == box.parent.start for _, box in boxes):
            return False
        openings = [self.sample.pages[number].texts[box.start].text[0] for number, box in boxes]
        is_bracketed = sum(opening in "(（[【" for opening in openings) > len(openings) / 3
        return is_bracketed or bool(_SUBTITLE.search(f"{place.tag} {words_of(place)}"))


def is_struck(sample: Sample, place: Place) -> bool:
    box = sample[place].boxes[0][1]
    return place.tag in _STRUCK or "line-through" in f"{box.element.attr('style')} {box.classes}"


def _is_amount(texts: list[Text]) -> bool:
    words = [text.text for text in texts if not re.fullmatch(r"[\d.,\s-]+", text.text)]
    return len(words) == 1 and bool(CURRENCY.fullmatch(words[0]))
