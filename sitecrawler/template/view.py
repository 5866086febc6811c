"""A page as its type's pattern tree sees it."""

from collections.abc import Iterator
from itertools import chain

from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.page import Box, Page, Text
from sitecrawler.template.margins import find_margins


class View:
    __slots__ = ("_boxes_at", "headline", "margins", "page", "places", "shown", "texts", "title")

    def __init__(self, page: Page, tree: Place, headline: Place | None = None) -> None:
        self.page = page
        self.texts = page.texts
        places, self._boxes_at = tree.locate(page)
        self.places = places
        self.shown = [
            position
            for position, text in enumerate(page.texts)
            if not ((place := places[text.box.index]) and place.noise)
        ]
        """The positions of the texts outside the noise."""
        self.headline = pick_headline(
            page,
            [
                box
                for box in self.at(headline)
                if not all(map(self.is_fixed, page.texts[box.start : box.end]))
            ],
        )
        self.title = page.text_of(self.headline) if self.headline else ""
        self.margins = find_margins(self)

    def is_noise(self, text: Text) -> bool:
        place = self.places[text.box.index]
        return bool(place and place.noise)

    def is_fixed(self, text: Text) -> bool:
        place = self.places[text.box.index]
        return bool(place and text.text in place.fixed)

    def at(self, place: Place | None) -> Iterator[Box]:
        """The boxes at a place."""
        return iter(self._boxes_at.get(place, ()) if place else ())


def pick_headline(page: Page, boxes: list[Box]) -> Box | None:
    """Of several boxes at the headline's place, the one that the title tag repeats, or else the first."""
    said = (
        box for box in boxes if len(text := page.texts[box.start].text) > 3 and text[:20] in page.title_tag
    )
    worded = (box for box in boxes if any(map(str.isalpha, page.text_of(box))))
    return next(chain(said, worded), None) if len(boxes) > 1 else next(iter(boxes), None)
