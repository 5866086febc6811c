"""A page's headline: the printed text that its title tag, its metadata and the link to it agree with."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sitecrawler.article.clues import NO_CLUES, Clues
from sitecrawler.article.metadata import own_nodes, strings
from sitecrawler.article.site_names import (
    headline_in,
    letters,
    shared_parts,
    site_names,
    width,
    without_names,
)
from sitecrawler.page import HEADINGS, LINE, Box, Page, Text, join

__all__ = ["Title", "find_title", "shared_parts"]

_TOKEN = re.compile(r"[^\W_\u3040-\u9fff]+|[^\W_]")
_LOGO = re.compile(r"logo|brand(?:ing)?\b|(?:site|blog)[-_]?(?:title|name)", re.I)
_HOME = re.compile(r"(?:(?:https?:)?//[^/]+/?|/)(?:index\.\w+)?")
_TITLE_CLASS = re.compile(r"title|headline|(?<![a-z])(?:tit|bt|biaoti|titel|titre|titulo)(?![a-z])", re.I)
_OWN_TITLE_CLASS = re.compile(r"(?:entry|post|article|story|news|product)[-_]*(?:title|headline|name)", re.I)
_KICKER = re.compile(
    r"kicker|overline|topline|eyebrow|dachzeile|roof|sub-?(?:title|head|line)|label|badge|date|categor"
    r"|sr-only|hidden|screen-?reader|a11y|headerlink|anchor",
    re.I,
)
_CHROME = re.compile(r"crumb|(?<![a-z])(?:nav|menu)|sidebar|related|footer|modal|popup|cookie|comment", re.I)

# A candidate's score is its likeness to a declared title, from 0 to 1, and a bonus for its markup.
_TAG_BONUS = {"h1": 0.6, "h2": 0.2, "h3": 0.15, "h4": 0.1}
_CLASS_BONUS = 0.1
_CHROME_PENALTY = 0.3
_FRAGMENT_PENALTY = 0.2  # "by Ann Lee" is much like "Tides by Ann Lee", but lacks its start.
_ENOUGH = 0.75  # An <h1> needs a word or two in common; plain text must be nearly the same.
_CERTAIN = 1.15  # The search ends here: what is left could hardly do better.
_OPENING = 8  # Characters that plain text must share with the start of a declared title.
_LONGEST = 300  # Characters; more is a paragraph in a heading's tag.
_MOST_TEXTS = 24
_MOST_HEADINGS = 60  # A page's own headline is among its first.
_TELLING_WIDTH = 24  # A narrower title that the page does not print may be just a section's name.
_MASTHEAD_TEXTS = 5  # Plain text this early that repeats a short title tag is the site's name.
_PROSE_WIDTH = 120
_PROSE_REACH = 30  # Texts from a headline to the first paragraph.


class Title(NamedTuple):
    text: str
    end: int | None
    """The position in `page.texts` just after the visible headline, if there is one."""


def find_title(page: Page, clues: Clues = NO_CLUES) -> Title | None:
    """The headline or the item's name, without the site's name."""
    names = site_names(page, clues)
    headings = [] if clues.headline else [box for box in page.boxes if box.tag in HEADINGS]
    logos = [box for box in headings if box.tag == "h1" and _is_logo(page, box)]
    declared = _declared(page, names | {letters(_printed(page, box)) for box in logos[:2]})
    box = clues.headline
    if not box:
        headings = [box for box in headings if box not in logos[:2]]
        box = _confirmed(page, headings, declared, names)
        if not box or (box.tag not in HEADINGS and box.start < _MASTHEAD_TEXTS):
            box = _unconfirmed(page, headings, declared, names) or box
    if box and (text := _headline(page, box, declared)):
        text = _stated_by_newsroom(page, text, names) or text
        return Title(("|" in text and without_names(text, names)) or text, box.end)
    text = declared[0] if declared else page.title_tag
    return Title(text, _end_of(page, text)) if text else None


def _declared(page: Page, names: set[str]) -> list[str]:
    """The headline as told by everything but the page's text, most trusted first."""
    stated = [page.meta.get("og:title", ""), page.meta.get("twitter:title", "")]
    stated += [text for node in own_nodes(page)[:1] for text in strings(node.get("headline"))]
    stated += [page.meta.get("articletitle", ""), page.title_tag]
    titles = [
        headline_in(title, names, has_suffix=title == page.title_tag)
        for title in dict.fromkeys(" ".join(title.split()) for title in stated)
        if title
    ]
    titles.append(without_names(page.title_tag, names))  # In case the rule cut the wrong part.
    anchor = " ".join(page.anchor.split()).rstrip(".… ")
    if width(anchor) >= _TELLING_WIDTH and len(anchor) <= _LONGEST:  # Not "Read more".
        titles.append(anchor)
    if len(anchor) > 3 and titles and anchor in page.title_tag and titles[0] in anchor:
        titles.insert(0, without_names(anchor, names))  # The rule cut a headline that holds a separator.
    return [title for title in dict.fromkeys(titles) if title]


def _stated_by_newsroom(page: Page, printed: str, names: set[str]) -> str | None:
    """A NewsArticle's own `headline`, if it rewords the printed one, as newsrooms do from hour to hour."""
    for node in own_nodes(page)[:1]:
        if any(kind.endswith("NewsArticle") for kind in strings(node.get("@type"))):
            stated = headline_in(next(strings(node.get("headline")), ""), names, has_suffix=False)
            is_cut = letters(printed).startswith(letters(stated))  # Search engines ask for 110 characters.
            if not is_cut and _tokens(stated) & _tokens(printed):
                return stated
    return None


def _confirmed(page: Page, headings: list[Box], declared: list[str], names: set[str]) -> Box | None:
    """The box that reads most like a declared title."""
    wanted = [_tokens(title) for title in declared]
    openings = {token for title in declared for token in _TOKEN.findall(title[:40].casefold())[:1]}
    best, best_score = None, _ENOUGH
    for candidates in _candidates(page, headings, declared) if declared else ():
        for box in candidates[:_MOST_HEADINGS]:
            text = _printed(page, box)
            tokens = _tokens(text)
            score = max(2 * len(tokens & want) / (len(tokens) + len(want) or 1) for want in wanted)
            score += _TAG_BONUS.get(box.tag, 0)
            if score + _CLASS_BONUS <= best_score or letters(text) in names:
                continue
            score += _CLASS_BONUS * bool(_TITLE_CLASS.search(box.classes)) - _CHROME_PENALTY * _in_chrome(box)
            score -= _FRAGMENT_PENALTY * (box.tag != "h1" and openings.isdisjoint(tokens))
            if score > best_score:
                best, best_score = box, score
        if best_score >= _CERTAIN:
            break
    return best


def _candidates(page: Page, headings: list[Box], declared: list[str]) -> Iterator[list[Box]]:
    """From the likeliest and cheapest to the last resort."""
    yield [box for box in headings if box.tag == "h1"]
    yield [box for box in headings if box.tag != "h1"]
    openings = tuple(title[:_OPENING] for title in declared)
    yield [text.box for text in page.texts if text.text.startswith(openings)]


def _unconfirmed(page: Page, headings: list[Box], declared: list[str], names: set[str]) -> Box | None:
    """A headline by its markup alone, for sites that give every page the same title tag."""
    if declared and width(declared[0]) >= _TELLING_WIDTH:
        return None
    marked = [box for box in page.boxes if box.classes and _TITLE_CLASS.search(box.classes)]
    best, best_score = None, 0.0
    for box in headings[:_MOST_HEADINGS] + marked[:_MOST_HEADINGS]:
        text = _printed(page, box)
        if not letters(text) or letters(text) in names or _in_chrome(box) or _is_logo(page, box):
            continue
        following = page.texts[box.end : box.end + _PROSE_REACH]
        opens_prose = any(width(text.text) >= _PROSE_WIDTH and not text.link for text in following)
        is_own = box.tag == "h1" or bool(_OWN_TITLE_CLASS.search(box.classes))
        is_telling = width(text) >= _TELLING_WIDTH and not page.texts[box.start].link
        if not declared or opens_prose + is_own + is_telling >= 2:
            score = opens_prose + is_own + is_telling + _TAG_BONUS.get(box.tag, 0.2)
            if score > best_score and (box.tag in HEADINGS or score > 2):
                best, best_score = box, score
    return best


def _headline(page: Page, box: Box, declared: list[str]) -> str:
    """A heading's text, less the kicker, date or badge that shares its tag."""
    whole = _printed(page, box)
    if box.end - box.start == 1 or not whole:
        return whole
    texts = page.texts[box.start : box.end]
    keys = set(map(letters, declared))
    inner = page.boxes[box.index + 1 : box.after]
    asides = [part for part in inner if _KICKER.search(part.classes) or part.tag in ("small", "time")]
    rest = _read([text for text in texts if not any(part.holds(text.box) for part in asides)])
    if 2 * len(rest) > len(whole) > len(rest):
        return rest.strip(" :–—-|/")
    if letters(whole) not in keys:
        for part in [*(_printed(page, part) for part in inner), *(text.text for text in texts)]:
            # A short opening is an item's name, and what follows it (a year, a model) belongs to it.
            is_headline = width(part) >= _TELLING_WIDTH or whole.endswith(part)
            if is_headline and letters(part) in keys and 3 * len(part) > len(whole):
                return part
    return whole


def _end_of(page: Page, title: str) -> int | None:
    """Where a title ends that is printed as a line with no element of its own."""
    for position, text in enumerate(page.texts):
        if text.text == title and text.gap >= LINE and not text.link:
            return position + 1
    return None


def _printed(page: Page, box: Box) -> str:
    """The text of a box, or nothing if it is too long for a headline."""
    text = _read(page.texts[box.start : box.end]) if box.end - box.start <= _MOST_TEXTS else ""
    return text if len(text) <= _LONGEST else ""


def _read(texts: list[Text]) -> str:
    return " ".join(join(texts).replace("\xad", "").split()).rstrip("¶ ")


def _tokens(text: str) -> set[str]:
    return set(_TOKEN.findall(text.casefold()))


def _is_logo(page: Page, box: Box) -> bool:
    link = page.texts[box.start].link
    if link and (_HOME.fullmatch(link.element.attr("href") or "") or link.element.attr("rel") == "home"):
        return True
    return bool(_LOGO.search(f"{box.classes} {box.id or ''}"))


def _in_chrome(box: Box) -> bool:
    """Whether a box sits in a menu or the like. Far ancestors' classes describe the layout, not the box."""
    for _, outer in zip(range(4), box.lineage(), strict=False):
        if outer.tag in ("nav", "aside", "footer"):
            return True
        if outer.end - outer.start <= _MOST_TEXTS and _CHROME.search(outer.classes) and outer.parent:
            return True
    return False
