"""Tells a hub from an article when there is only the one page to go by."""

import re
from itertools import islice, pairwise

from sitecrawler.article.clues import NO_CLUES
from sitecrawler.article.links import Entry, main_entries, size_of
from sitecrawler.denoise.phrases import phrase_in
from sitecrawler.denoise.roles import ROLES, roles_of
from sitecrawler.page import CELL, Page, Text, join

# Sizes are in UTF-8 bytes. A hub may introduce itself, but not at this length.
_LONGEST_INTRODUCTION = 600
# Under a headline with a date or a byline, one sentence is a story.
_SHORTEST_STORY = 40
# Cards with more text than this are the sections of an article.
_LONGEST_CARD = 700
_SENTENCE = 20
_SENTENCE_END = re.compile(r"[.!?](?!\w)|[。！？，।]")
_SITE = re.compile(r"https?://(?:[\w-]+\.)*([\w-]+\.[\w-]+)")
_LEVELS = 8


def hub_entries(page: Page, headline_end: int | None, body: list[Text], is_signed: bool) -> list[Entry]:
    """The page's main links if they, and not its text, are what it is for. Otherwise none.

    `is_signed` says that the page has a date or an author.
    """
    is_dated_story = "article:published_time" in page.meta
    if body and _has_long_passage(page, body, _SHORTEST_STORY if is_dated_story else _LONGEST_INTRODUCTION):
        return []
    entries = main_entries(page, NO_CLUES)
    if not entries or (entries[0].in_chrome and body):
        return []
    if headline_end and _prose(page.texts[headline_end : entries[0].card.start]) > _LONGEST_INTRODUCTION:
        return []
    if headline_end and _prose(body) > _LONGEST_INTRODUCTION and _lead_off_site(page, entries):
        return []  # A round-up of other sites' pages is a piece of writing.
    cards = (page.texts[entry.card.start : entry.card.end] for entry in entries)
    in_cards = {text for card in cards if _prose(card) <= _LONGEST_CARD for text in card}
    own = [text for text in body if not text.link and text not in in_cards]
    if _prose(own) < 2 * _LONGEST_INTRODUCTION:
        own = [text for text in own if not _in_footer(page, text)]
    weight = sum(entry.weight for entry in entries)
    if size_of(join(own)) > min(_LONGEST_INTRODUCTION, weight):
        return []
    if _prose(own) and (is_dated_story or (is_signed and headline_end and _are_related(entries))):
        return []
    sentences = _prose([text for text in own if _SENTENCE_END.search(text.text)])
    if is_signed and headline_end:
        summaries = _prose([text for text in body if text in in_cards])
        return entries if sentences < max(_SHORTEST_STORY, summaries / 4) else []
    return entries if sentences < weight / 2 else []


def _lead_off_site(page: Page, entries: list[Entry]) -> bool:
    sites = [found[1] for entry in entries if (found := _SITE.match(entry.href))]
    own = _SITE.match(page.url or "")
    return own is not None and 2 * sum(site != own[1] for site in sites) > len(entries)


def _are_related(entries: list[Entry]) -> bool:
    return any(roles_of(box) & ROLES["related"] for box in islice(entries[0].card.lineage(), _LEVELS))


def _in_footer(page: Page, text: Text) -> bool:
    boxes = (box for box in islice(text.box.lineage(), _LEVELS) if box.start > len(page.texts) / 2)
    return phrase_in(text.text) == "notice" or any(roles_of(box) & ROLES["footer"] for box in boxes)


def _prose(texts: list[Text]) -> int:
    return sum([size for text in texts if not text.link and (size := size_of(text.text)) > _SENTENCE])


def _has_long_passage(page: Page, body: list[Text], size: int) -> bool:
    """Whether so much of the body passes with no link at either end of a line, as a card's title is."""
    region, chosen = body[0].box.around(body[-1].box), set(body)
    passage = 0
    for text, following in pairwise([*page.texts[region.start : region.end], None]):
        if text and text.link:
            passage *= text.gap < CELL and following is not None and following.gap < CELL
        elif text and text in chosen and (passage := passage + size_of(text.text)) > size:
            return True
    return False
