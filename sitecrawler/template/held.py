"""A page that waits for its sample."""

import zlib
from dataclasses import replace

from sitecrawler.page import Page
from sitecrawler.template.signature import Features

# The measured memory of a parsed page, in bytes.
_PER_CHARACTER, _PER_BOX = 7, 550
# A sample is parsed all at once, so one of pages of a megabyte and more is full with fewer of them.
HEAVIEST_SAMPLE = 800_000_000


def weight_of(page: Page) -> int:
    return _PER_CHARACTER * len(page.html) + _PER_BOX * len(page.boxes)


class Held:
    """It stays parsed while there is room for that, since parsing is a third of what a page costs."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._packed = b""
        self.features = Features.of(page)
        self.weight = weight_of(page)
        """The memory that it takes when parsed."""
        self.order = (page.url or "", len(page.html), list(self.features.checksums.values()))
        """Does not depend on when it came."""

    @property
    def packed_size(self) -> int:
        """0 while it is parsed."""
        return len(self._packed)

    def pack(self) -> None:
        self._packed = zlib.compress(self._page.html.encode(errors="surrogatepass"), 1)
        self._page = replace(self._page, html="")

    def page(self) -> Page:
        if not self._packed:
            return self._page
        return replace(self._page, html=zlib.decompress(self._packed).decode(errors="surrogatepass"))
