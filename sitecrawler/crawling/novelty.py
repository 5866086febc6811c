"""Whether a page shows anything that earlier pages of its family did not.

An empty month of a calendar, another mix of filters and page 900 of a list of 12 are all different
pages, but only in their dates, page numbers and arrangement. They have no new word and no new figures.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from sitecrawler.crawling import urls
from sitecrawler.page import Page, Text

# Judging costs a pass over the text. After this many fruitful pages in a row, only one in so many is judged.
TRUSTED_AFTER = 12
JUDGED_EVERY = 32
# Only a bound on memory: forgetting makes pages seem new again.
MAX_REMEMBERED = 300_000
# Paths that grow make endless families; past this many, new ones share one.
MAX_FAMILIES = 100
_FAMILY_SEGMENTS = 3
# A card's price stands within this many texts of its link.
_CARD_REACH = 3

# Chinese has no spaces, and filters' names are run together, so it is read in pairs of characters.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|\b[^\W\d\u3040-\u9fff]+(?![^\W\u3040-\u9fff])")
_DIGITS = re.compile(r"\d+")
_COUNT = re.compile(r"[(\[（]\d+[)\]）]")
_TELLS_NOTHING = re.compile(
    r"(?<![\d.,])(19|2[0-2])\d\d(?![\d,]|\.\d\d$)|\d:\d\d|\d/\d\d?/\d"  # Dates and times.
    r"|\b(pages?|seite|página|showing|results?)\b|\d ?[页頁]|页次"
    r"|\b(generated|processed|queries|visitors?|online)\b|耗时|访问量|在线",  # A footer's own statistics.
    re.IGNORECASE,
)


@dataclass(slots=True)
class _Family:
    seen: set[int] = field(default_factory=set)
    fruitful_run: int = 0


class Novelty:
    def __init__(self) -> None:
        self._families: dict[str, _Family] = {}
        self._remembered = 0

    def family(self, url: str) -> str:
        """Coarser than a shape, since filters vary the parameters and the depth."""
        name = "/".join(urls.shape(url).partition("?")[0].split("/")[:_FAMILY_SEGMENTS])
        if name not in self._families:
            name = name if len(self._families) < MAX_FAMILIES else "*"
            self._families.setdefault(name, _Family())
        return name

    def is_barren(self, url: str, page: Page) -> bool:
        family = self._families[self.family(url)]
        family.fruitful_run += 1
        if family.fruitful_run > TRUSTED_AFTER and family.fruitful_run % JUDGED_EVERY:
            return False
        if self._remembered > MAX_REMEMBERED:
            largest = max(self._families.values(), key=lambda each: len(each.seen))
            self._remembered -= len(largest.seen)
            largest.seen.clear()
        if new := _marks(page.texts) - family.seen:
            family.seen |= new
            self._remembered += len(new)
        else:
            family.fruitful_run = 0
        return not new


def _marks(texts: list[Text]) -> set[int]:
    """Each word, each numbered name in a link, and the page's own figures taken together."""
    marks = set(map(hash, _WORD.findall(" ".join({text.text for text in texts}))))
    numbered = [
        (place, text)
        for place, text in enumerate(texts)
        if _DIGITS.search(text.text) and not _TELLS_NOTHING.search(text.text)
    ]
    marks.update(hash(_COUNT.sub("", text.text)) for _, text in numbered if text.link and _is_name(text.text))
    forms = Counter(_form(text) for _, text in numbered)
    figures = tuple(
        text.text
        for place, text in numbered
        if not text.link and (forms[_form(text)] == 1 or not _is_near_link(texts, place))
    )
    return marks | {hash(figures)}


def _is_name(text: str) -> bool:
    return any(map(str.isalpha, text))


def _form(text: Text) -> tuple[str, str, str]:
    return text.box.tag, text.box.classes, _DIGITS.sub("9", text.text)


def _is_near_link(texts: list[Text], place: int) -> bool:
    return any(text.link for text in texts[max(place - _CARD_REACH, 0) : place + _CARD_REACH + 1])
