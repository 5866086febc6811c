"""The main block of links of a hub page."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from sitecrawler.article.clues import NO_CLUES, Clues
from sitecrawler.article.image_sources import picture_url
from sitecrawler.article.parts import PAGER_LABEL
from sitecrawler.denoise.roles import HEADING, ROLES, mask, roles_of
from sitecrawler.page import HEADINGS, LINE, Box, Page, join
from sitecrawler.record import Link

_MIN_LINKS = 3
# Sizes are in UTF-8 bytes, since a Chinese character says about as much as three letters.
# A menu entry fits in this size; a title earns by what it has beyond, up to the next.
_LABEL_SIZE = 12
_TITLE_SIZE = 80
_SUMMARY_SIZE = 50
_SUMMARY_WEIGHT = 40
_THUMBNAIL_WEIGHT = 30
_HEADING_WEIGHT = 20
_MIN_THUMBNAIL_SIDE = 60
_MAX_SHARED_THUMBNAILS = 2  # On more entries, it is a bullet or a stand-in.
_CHROME = mask("navigation", "footer", "aside", "comments", "overlay", "tags")
_CHROME_FACTOR = 0.2
# Only the heaviest lists by their titles alone are worth a look at their cards.
_LISTS_EXAMINED = 5
_CARD_LEVELS = 8
_FIRST_CLASS = re.compile(r"[^\W\d]*(?:-[^\W\d]+)*")
_STATES = frozenset("odd even first last active current on cur selected left right".split())
_WORD = re.compile(r"[^/.?=&]+")


def size_of(text: str) -> int:
    return len(text.encode(errors="replace"))


@dataclass(slots=True, eq=False)
class Entry:
    """One item of a hub."""

    anchor: Box
    href: str
    title: str
    card: Box
    in_chrome: bool
    summary: str = ""

    @property
    def title_weight(self) -> float:
        return max(min(size_of(self.title), _TITLE_SIZE) - _LABEL_SIZE, 1)

    @property
    def weight(self) -> float:
        return (
            self.title_weight
            + _SUMMARY_WEIGHT * bool(self.summary)
            + _THUMBNAIL_WEIGHT * (self.card.element.find("img") is not None)
            + _HEADING_WEIGHT * bool(self.anchor.parent and roles_of(self.anchor.parent) & HEADING)
        )


def main_links(page: Page, clues: Clues = NO_CLUES) -> list[Link]:
    return as_links(page, main_entries(page, clues))


def as_links(page: Page, entries: list[Entry]) -> list[Link]:
    links: dict[str, Link] = {}
    for entry in entries:
        if (url := page.resolve(entry.href)) and url != page.url and url not in links:
            link = links[url] = Link(url=url, title=entry.title)
            if entry.summary:
                link["summary"] = entry.summary
            pictures = (
                picture_url(page, img, _MIN_THUMBNAIL_SIDE) for img in entry.card.element.iter_elements("img")
            )
            if thumbnail := next(filter(None, pictures), None):
                link["thumbnail"] = thumbnail
    uses = Counter(link.get("thumbnail") for link in links.values())
    for link in links.values():
        if uses[link.get("thumbnail")] > _MAX_SHARED_THUMBNAILS:
            link.pop("thumbnail", None)
    return list(links.values())


def main_entries(page: Page, clues: Clues) -> list[Entry]:
    """The entries of the heaviest list, in page order. A list is the links that share a place."""
    places, chrome = _places(page)
    lists: dict[int, dict[str, Entry]] = defaultdict(dict)
    for anchor in dict.fromkeys(text.link for at, text in enumerate(page.texts) if at not in clues.template):
        if anchor and (entry := _entry(page, anchor, chrome[anchor.index])):
            lists[places[anchor.index]].setdefault(entry.href, entry)

    def weigh(entries: list[Entry], weight: float) -> float:
        return weight * (_CHROME_FACTOR if entries[0].in_chrome else 1)

    candidates = [
        _without_labels(page, list(entries.values()))
        for entries in lists.values()
        if len(entries) >= _MIN_LINKS
    ]
    candidates.sort(key=lambda entries: -weigh(entries, sum(entry.title_weight for entry in entries)))
    del candidates[_LISTS_EXAMINED:]
    if not candidates:
        return []
    for entries in candidates:
        _find_cards(page, entries)
    best = max(candidates, key=lambda entries: weigh(entries, sum(entry.weight for entry in entries)))
    others = [entry for entries in lists.values() for entry in entries.values() if not entry.in_chrome]
    return sorted([*best, *_strays(page, best, others)], key=lambda entry: entry.anchor.index)


def _without_labels(page: Page, entries: list[Entry]) -> list[Entry]:
    """Drops the short links that share a row with a title: its section, its author, "more"."""
    titles = {entry.anchor.parent for entry in entries if entry.title_weight > _LABEL_SIZE}
    rows = {row for row in titles if row and all(t.gap < LINE for t in page.texts[row.start + 1 : row.end])}
    return [entry for entry in entries if entry.title_weight > 1 or entry.anchor.parent not in rows]


def _places(page: Page) -> tuple[list[int], list[bool]]:
    """For each box: a number for the tags and classes that lead to it, and whether it is in the chrome."""
    places, chrome, half = [0], [False], len(page.texts) / 2
    for box in page.boxes[1:]:
        parent = box.parent.index if box.parent else 0
        name = box.classes and box.tag not in ("a", "li", "tr", "td") and _FIRST_CLASS.match(box.classes)
        kind = name[0] if name and name[0] not in _STATES else ""
        places.append(hash((places[parent], box.tag, kind)))
        chrome.append(chrome[parent] or (2 < box.end - box.start < half and bool(roles_of(box) & _CHROME)))
    return places, chrome


def _entry(page: Page, anchor: Box, in_chrome: bool) -> Entry | None:
    href = (anchor.element.attr("href") or "").strip()
    if not href or href.lower().startswith(("#", "javascript:", "mailto:", "tel:", "data:", "vbscript:")):
        return None
    lines = page.text_of(anchor).split("\n")
    title = lines[0]
    if anchor.end - anchor.start > 1:  # The link wraps a whole card.
        inner = page.boxes[anchor.index + 1 : anchor.after]
        heading = next((box for box in inner if box.tag in HEADINGS or roles_of(box) & ROLES["title"]), None)
        wordy = (line for line in lines if sum(map(str.isalpha, line)) * 2 > len(line) > _LABEL_SIZE / 2)
        title = " ".join(page.text_of(heading).split()) if heading else next(wordy, title)
    if len(title) <= _LABEL_SIZE and PAGER_LABEL.fullmatch(title):
        return None
    whole = " ".join((anchor.element.attr("title") or "").split())
    if title.endswith(("...", "…")) and whole.startswith(title.rstrip(".… ")):
        title = whole
    return Entry(anchor, href, title, anchor, in_chrome)


def _find_cards(page: Page, entries: list[Entry]) -> None:
    """Widens each entry to the largest box that has no other, and reads its summary there."""
    starts = [entry.anchor.start for entry in entries[1:]] + [len(page.texts)]
    ends = [0] + [entry.anchor.end for entry in entries[:-1]]
    for entry, previous_end, next_start in zip(entries, ends, starts, strict=True):
        for _ in range(_CARD_LEVELS):
            parent = entry.card.parent
            if not parent or parent.start < previous_end or parent.end > next_start:
                break
            entry.card = parent
        texts = page.texts[entry.card.start : entry.card.end]
        own = groupby(texts, key=lambda text: not text.link or _leads_to(text.link, entry))
        lines = (line for is_own, run in own if is_own for line in join(run).split("\n"))
        longest = max(
            (
                line.rpartition(entry.title)[2].strip() if line.find(entry.title) < _LABEL_SIZE else line
                for line in lines
            ),
            key=len,
            default="",
        )
        entry.summary = longest if size_of(longest) >= _SUMMARY_SIZE else ""


def _leads_to(link: Box, entry: Entry) -> bool:
    return link is entry.anchor or link.element.attr("href") == entry.href


def _strays(page: Page, best: list[Entry], others: list[Entry]) -> list[Entry]:
    """Entries among the list's own that differ only in markup: a lead story, a title in bold."""
    block = best[0].anchor.around(best[-1].anchor)
    taken = {entry.href for entry in best}
    in_cards = {at for entry in best for at in range(entry.card.start, entry.card.end)}
    shapes = {_shape(entry.href) for entry in best}
    enough = median(entry.title_weight for entry in best) / 2
    strays = {
        entry.href: entry
        for entry in others
        if block.holds(entry.anchor)
        and entry.href not in taken
        and entry.anchor.start not in in_cards
        and entry.title_weight >= max(enough, _LABEL_SIZE)
        and _shape(entry.href) in shapes
    }
    return list(strays.values())


def _shape(href: str) -> str:
    return _WORD.sub("w", href)
