"""A page's headline, from what it prints, its title tag and the link that led to it."""

import re
from collections import Counter
from typing import NamedTuple

from sitecrawler.article.clues import NO_CLUES, Clues
from sitecrawler.page import Page

_SEPARATOR = re.compile(r"\s+[-–—·•»«:/]+\s+|\s*[|｜_]+\s*")


class Title(NamedTuple):
    text: str
    end: int | None
    """The position in `page.texts` just after the visible headline, if there is one."""


def find_title(page: Page, clues: Clues = NO_CLUES) -> Title | None:
    declared = page.meta.get("og:title") or page.title_tag
    parts = [part for part in _SEPARATOR.split(declared) if part not in clues.site_names]
    best = max(parts, key=len, default="")
    headings = [box for box in page.boxes if box.tag == "h1"]
    for box in [clues.headline] if clues.headline else headings:
        text = " ".join(page.text_of(box).split())
        if box is clues.headline or best in text or len(headings) == 1:
            return Title(text, box.end)
    end = next((i + 1 for i, text in enumerate(page.texts) if text.text == best and not text.link), None)
    return Title(best, end) if best else None


def shared_parts(title_tags: list[str]) -> tuple[str, ...]:
    """The site's names: the parts that sibling pages' title tags share."""
    counts = Counter(part for tag in set(title_tags) for part in set(_SEPARATOR.split(tag)))
    return tuple(sorted(part for part, count in counts.items() if count > max(1, len(title_tags) / 2)))
