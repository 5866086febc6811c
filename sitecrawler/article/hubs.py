"""Tells a hub from an article when there is only the one page to go by."""

from statistics import median

from sitecrawler.article.clues import NO_CLUES
from sitecrawler.article.links import Entry, main_entries
from sitecrawler.page import LINE, Page, Text

# Sizes are in UTF-8 bytes. A hub may introduce itself, but not at this length.
_LONGEST_INTRODUCTION = 600
# Under a headline with a date or a byline, one sentence is a story.
_SHORTEST_STORY = 40
# Cards with more text than this are the sections of an article.
_LONGEST_CARD = 700
_SENTENCE = 20
_MIN_CARDS = 3


def hub_entries(page: Page, body: list[Text], is_signed: bool) -> list[Entry]:
    """The page's main links if they, and not its text, are what it is for. Otherwise none.

    `is_signed` says that the page has a visible headline, and a date or an author.
    """
    if _prose(body) > _LONGEST_INTRODUCTION and _lines_opened_by_links(page, body) < _MIN_CARDS:
        return []
    entries = main_entries(page, NO_CLUES)
    cards = [page.texts[entry.card.start : entry.card.end] for entry in entries]
    if not cards or median(map(_prose, cards)) > _LONGEST_CARD:
        return []
    in_cards = {text for card in cards for text in card}
    own = _prose([text for text in body if text not in in_cards])
    if is_signed:
        summaries = _prose(body) - own
        return entries if own < max(_SHORTEST_STORY, min(summaries / 4, _LONGEST_INTRODUCTION / 2)) else []
    return entries if own < min(_LONGEST_INTRODUCTION, sum(entry.weight for entry in entries) / 2) else []


def _prose(texts: list[Text]) -> int:
    return sum([size for text in texts if not text.link and (size := len(text.text.encode())) > _SENTENCE])


def _lines_opened_by_links(page: Page, body: list[Text]) -> int:
    region = body[0].box.around(body[-1].box)
    return sum([text.gap >= LINE for text in page.texts[region.start : region.end] if text.link])
