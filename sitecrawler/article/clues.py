"""What a site's model knows about a page, which the page alone cannot tell."""

from collections.abc import Set
from dataclasses import dataclass

from sitecrawler.page import Box


@dataclass(frozen=True, slots=True)
class Clues:
    site_names: tuple[str, ...] = ()
    """The parts of the title tag that sibling pages share."""
    headline: Box | None = None
    """The box at the place where sibling pages print their headline."""
    body: Box | None = None
    """The box at the place that the pattern tree finds the main text in."""
    template: Set[int] = frozenset()
    """Positions in `page.texts` of the site's noise template: what its pages have in common."""


NO_CLUES = Clues()
