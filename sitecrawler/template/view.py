"""A page as its type's pattern tree sees it."""

from collections.abc import Iterator
from contextlib import suppress

from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.page import Box, Page, Text


class View:
    __slots__ = ("headline", "page", "places", "shown", "texts", "title")

    def __init__(self, page: Page, tree: Place, headline: Place | None = None) -> None:
        self.page = page
        self.texts = page.texts
        self.places = places = tree.locate(page)
        self.shown = [
            position
            for position, text in enumerate(page.texts)
            if not ((place := places[text.box.index]) and place.noise)
        ]
        """The positions of the texts outside the noise."""
        self.headline = next(
            (box for box in self.at(headline) if not self.is_fixed(page.texts[box.start])), None
        )
        self.title = page.text_of(self.headline) if self.headline else ""

    def is_noise(self, text: Text) -> bool:
        place = self.places[text.box.index]
        return bool(place and place.noise)

    def is_fixed(self, text: Text) -> bool:
        place = self.places[text.box.index]
        return bool(place and text.text in place.fixed)

    def at(self, place: Place | None) -> Iterator[Box]:
        """The boxes at a place."""
        index = 0
        with suppress(ValueError):
            while place:
                yield (box := self.page.boxes[self.places.index(place, index)])
                index = box.after
