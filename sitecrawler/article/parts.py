"""An article that is split over numbered pages."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from sitecrawler.denoise.roles import ROLES, roles_of
from sitecrawler.page import Box, Page, remembered
from sitecrawler.record import Image, Record

# "Next" alone may lead to another story, so it counts only where the address says "page".
PAGER_LABEL = re.compile(
    r"[\W第]*(?:page |seite )?(?P<number>\d{1,3})[\W页頁]*"
    r"|\W*(?P<turn>(next|previous|prev) page|(nächste|vorherige) seite|page (suivante|précédente)"
    r"|página (siguiente|anterior)|[上下]一?[页頁]|[次前]のページへ?|[首尾末][页頁])\W*"
    r"|\W*(next|previous|prev|weiter|zurück|次へ|前へ)\W*|[<>‹›«»←→]+",
    re.IGNORECASE,
)
_as_label = lru_cache(maxsize=4096)(PAGER_LABEL.fullmatch)  # Most links are those of every page.
_LONGEST_LABEL = 20
_NAMED_MARKER = re.compile(
    r"(?<=[?&])(?:page|paged|page_?(?:no|num|index)|pg|pn|seite|pagina)=(\d{1,3})(?:&|$)"
    r"|(?<!comment)[/_-](?:page|seite)[/_-]?(\d{1,3})(?=/?(?:\.[a-z]{3,5})?(?:\?|$))",
    re.IGNORECASE,
)
# A file named by a number alone, or a number with a leading zero, is another story or a date.
_BARE_MARKER = re.compile(
    r"(?<=[?&])p=(\d{1,3})(?:&|$)|(?:/(?!\d+\.)|[_,-])p?([1-9]\d{0,2})(?=/?(?:\.[a-z]{3,5})?(?:\?|$))"
)
# "(2)", " - Page 2 of 3", "第二页". A bare number may be part of a name.
_NUMBER_IN_TITLE = re.compile(
    r"[\s,|_–-]{0,4}(?:[(（]\d{1,3}(?:/\d{1,3})?[)）]"
    r"|[(（]?(?:(?:page|seite) \d{1,3}(?: ?(?:/|of|von) ?\d{1,3})?|第\w{1,3}[页頁])[)）]?)$",
    re.IGNORECASE,
)
_PAGER_LEVELS = 5
_SHORT_LINE = 25


@dataclass(frozen=True, slots=True)
class Part:
    story: str
    """The same for all parts of one article: their address without the page number."""
    number: int
    """Counted from 1."""
    others: tuple[str, ...]
    """The addresses of the other parts that this one links to. A long pager may not show them all."""


@dataclass(frozen=True, slots=True)
class _Address:
    whole: str
    stem: str
    marker: int | None = None
    named: bool = False


@remembered
def find_part(page: Page) -> Part | None:
    """Which part of an article the page is, when its pager leads to its own address with other numbers."""
    pager = [
        (text.link, label)
        for text in page.texts
        if text.link and len(text.text) <= _LONGEST_LABEL and (label := _as_label(text.text))
    ]
    if not page.url or not pager:
        return None
    own = _address(page.url)
    others: dict[str, int] = {}
    story, offset = own.stem, 0
    for link, label in pager:
        url = (page.resolve(link.element.attr("href") or "") or page.url).partition("#")[0]
        target = _address(url)
        if target.whole == own.whole or _pages_comments(link):
            continue
        # Many sites number the addresses from the second page on: story.html, story_1.html.
        shift = int(label["number"]) - (target.marker or 0) if label["number"] else None
        if own.marker is not None and target.whole == own.stem:
            if label["number"] == "1" or (shift is None and (label["turn"] or own.named)):
                others[url] = 0
        elif target.marker is not None and target.stem in (own.whole, own.stem):
            is_part = shift in (0, 1) or (shift is None and (label["turn"] or target.named))
            if is_part:
                others[url], story, offset = target.marker, target.stem, offset if shift is None else shift
    if own.marker == 1 and 0 in others.values():
        offset = 1
    if not others:
        return None
    number = 1 if story == own.whole else max((own.marker or 0) + offset, 1)
    return Part(story, number, tuple(sorted(others, key=others.__getitem__)))


def _address(url: str) -> _Address:
    def tidy(address: str) -> str:
        return address.rstrip("?&/").replace("/?", "?")

    url = url.partition("#")[0]
    named = _NAMED_MARKER.search(url)
    if not (found := named or _BARE_MARKER.search(url)):
        return _Address(tidy(url), tidy(url))
    stem = url[: found.start()] + url[found.end() :]
    return _Address(tidy(url), tidy(stem), int(found[1] or found[2]), named is not None)


def _pages_comments(link: Box) -> bool:
    return any(
        roles_of(box) & ROLES["comments"] for box in islice(link.lineage(), _PAGER_LEVELS) if box.parent
    )


def merge_parts(parts: list[Record]) -> list[Record]:
    """One record for the parts of a story, given in any order, under the first part's address.

    Parts whose titles differ by more than a page number are separate articles, and stay so.
    """
    stories: dict[str, list[Record]] = {}
    # The addresses differ only in the number, so the shorter is the earlier.
    for part in sorted(parts, key=lambda part: (len(part.url or ""), part.url or "")):
        title = _NUMBER_IN_TITLE.sub("", part.title) if part.title else next(iter(stories), "")
        stories.setdefault(title, []).append(part)
    return [_merged(title, story) for title, story in stories.items()]


def _merged(title: str, parts: list[Record]) -> Record:
    first = parts[0]
    if len(parts) == 1:
        return first
    lines: list[str] = []
    earlier: set[str] = set()
    for part in parts:
        # Every part may repeat the lead or a notice; a short line, such as a subheading, may recur by right.
        new = [line for line in (part.text or "").splitlines() if line not in earlier]
        lines += new
        earlier.update(line for line in new if len(line) > _SHORT_LINE)
    images: dict[str, Image] = {}
    for image in (image for part in parts for image in part.images):
        images.setdefault(image["url"], image)
    return replace(
        first,
        title=title or None,
        text="\n".join(lines) or None,
        authors=list(dict.fromkeys(author for part in parts for author in part.authors)),
        published=next((part.published for part in parts if part.published), None),
        images=list(images.values()),
        fields=first.fields
        | {name: value for part in reversed(parts) for name, value in part.fields.items()},
    )
