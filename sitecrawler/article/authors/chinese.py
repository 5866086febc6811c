"""A Chinese article's authors: candidates from under the headline, and from the head and tail of the text."""

import re
from collections.abc import Iterable
from itertools import chain

from sitecrawler.article.authors.chinese_bylines import credits_in
from sitecrawler.article.authors.stated import linked_data_authors
from sitecrawler.article.surroundings import Line, Surroundings

_DATELINE = re.compile(r"\d[-/.年月]\d|\d:\d\d|[来來]源")
_LONE_LABEL = re.compile(r"\w{0,2}(?:作者|[记記]者|撰文|编辑|編輯|来源|來源)\s?[:：/|]?")
_LABELLED = re.compile(r"作者\s?[:：]|撰文|[记記]者\s")
_OPENING_LINES = 2  # A picture or the original headline may come before an opening name.
_LONGEST_FAR_BYLINE = 40
_LONGEST_STATED = 200


def chinese_authors(around: Surroundings) -> list[str]:
    """Names with a cue; failing those, names that stand where only an author's does."""
    areas = (around.under_headline, around.head, around.tail, around.after_text)
    lines = sorted({line.start: line for line in chain(*areas)}.values(), key=lambda line: line.start)
    last = max((line.start for line in around.tail if "。" in line.text), default=around.body_end)
    opening = [line.start for line in around.head if line.start >= around.body_start][:_OPENING_LINES]
    cued, bare, others = [], [], set()
    label = ""
    for line in lines:
        text, label = label + line.text, line.text + " " if _LONE_LABEL.fullmatch(line.text) else ""
        if line.start < around.body_start and _DATELINE.search(line.text):
            place = "dateline"
        elif line.start in opening and line.start < last:
            place = "opening"
        else:
            place = "closing" if last <= line.start < around.body_end else ""
        for name, role in credits_in(text, place):
            if role == "other":
                others.add(name)
            elif role:
                cued.append(name)
            elif not _is_in_story(name, line, around):
                bare.append(name)
    return cued or bare or _stated(around, others) or _far_from_the_ends(around)


def _is_in_story(name: str, line: Line, around: Surroundings) -> bool:
    if around.title and name in around.title.text:
        return True
    return any(name in text.text and "。" in text.text and text not in line.texts for text in around.body)


def _stated(around: Surroundings, others: set[str]) -> list[str]:
    """The author tag mostly names an editor or the site, so only JSON-LD's word counts."""
    return [name for name in _authors(linked_data_authors(around.page), "opening") if name not in others]


def _far_from_the_ends(around: Surroundings) -> list[str]:
    """Advertisements can part a credit from the text. It counts if it is the page's only one."""
    lines = [
        text.text
        for text in around.page.texts[around.headline_end or around.body_start : around.comments_start]
        if len(text.text) <= _LONGEST_FAR_BYLINE
        and ("者" in text.text or "撰" in text.text)
        and _LABELLED.search(text.text)
        and not text.link
        and not around.is_elsewhere(text.box)
    ]
    return _authors(lines, "") if len(set(lines)) == 1 else []


def _authors(lines: Iterable[str], place: str) -> list[str]:
    return [
        name for line in lines for name, role in credits_in(line[:_LONGEST_STATED], place) if role != "other"
    ]
