"""Who wrote an article: the names in its byline or its metadata, less editors, outlets and commenters."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from itertools import chain

from sitecrawler.article import byline_words as words
from sitecrawler.article.bylines import after_cue, east_asian_names, is_person, names_in
from sitecrawler.article.chinese_bylines import Credit, credits_in
from sitecrawler.article.clues import NO_CLUES, Clues
from sitecrawler.article.date_forms import fold, full_dates
from sitecrawler.article.language import cjk_language
from sitecrawler.article.metadata import listed, nodes, own_nodes, strings
from sitecrawler.article.site_names import letters, site_names
from sitecrawler.article.surroundings import Line, Surroundings
from sitecrawler.article.title import Title
from sitecrawler.page import Box, Page, Text

_AUTHOR_METAS = (
    "author article:author article:author_name og:article:author og:author parsely-author sailthru.author "
    "dc.creator dcterms.creator byl cxenseparse:author dable:author"
).split()
_AUTHOR_CLASS = re.compile(r"author(?!iz|it)|byline|autor(?![a-df-hj-z])|auteur|writer|redakteur|\bfn\b", re.I)
_AUTHOR_PATH = re.compile(r"/(?:authors?|autor(?:en|es|in)?|auteurs?|profiles?|staff|writers?|contributors?|by)/.")
_NOT_NAME_CLASS = re.compile(r"avatar|image|photo|date|time|desc|job|role|position|review|social|label", re.I)
_REPORTING_BY = re.compile(r"\((?:Reporting|Writing) by ([^;)]{3,200})")

_SCRIPT_SAMPLE = 12  # Texts of the body that tell which script its byline is in.
_BYLINE_TEXTS = 40  # A box that holds more is the article's, classed after its author.


def find_authors(page: Page, title: Title | None, body: list[Text], clues: Clues = NO_CLUES) -> list[str]:
    """The authors' names as printed, in order."""
    around = Surroundings(page, title, body, clues)
    sample = " ".join([title.text if title else "", *(text.text[:60] for text in body[:_SCRIPT_SAMPLE])])
    language = cjk_language(sample) or ""
    outlets = site_names(page, clues)
    if language.startswith("zh"):
        sources: Iterable[list[str]] = [_chinese(around)]
    else:
        sources = _sources(around, is_east_asian=bool(language))
    for names in sources:
        # A personal site bears its author's name, but a name there that only metadata vouches for is the site's.
        if names := [name for name in names if letters(name) not in outlets or _is_printed_by(name, around)]:
            return list({letters(name): name for name in reversed(names)}.values())[::-1]
    return []


def _chinese(around: Surroundings) -> list[str]:
    """Under the headline first, then at the head and the tail of the text. A name with a cue beats one without."""
    last = next((line for line in reversed(around.tail) if "。" in line.text), None)
    lines = {
        line.start: line
        for line in chain(around.under_headline, around.head, around.tail, around.after_text)
    }
    cued: list[Credit] = []
    bare: list[str] = []
    for line in lines.values():
        credits = credits_in(line.text, is_last=bool(last and line.start >= last.start))
        cued += [credit for credit in credits if credit.role]
        if _may_be_bare_byline(line, around):
            bare += [credit.name for credit in credits if not credit.role]
    others = {name for name, role in cued if role == "other"}
    if names := [name for name, role in cued if role != "other"] or bare:
        return names
    # The author tag mostly names an editor or the site, so only JSON-LD's word counts.
    stated = (credits_in(name) for name in _linked_data_names(around.page))
    return [name for credits in stated for name, role in credits if role != "other" and name not in others]


def _may_be_bare_byline(line: Line, around: Surroundings) -> bool:
    """A name with no cue must share a line with the time, open the text, or close it in brackets."""
    if line.start < around.body_start or line.start >= around.body_end:
        is_under = line.start < around.body_start
        return is_under and (bool(full_dates(fold(line.text))) or "来源" in line.text)
    if line.text.rstrip().endswith((")", "）")):
        return line.start + len(line.texts) >= around.body_end or line in around.tail
    return line.start == around.body_start and len(line.text) < 20 and not line.texts[0].link


def _sources(around: Surroundings, is_east_asian: bool) -> Iterator[list[str]]:
    """Each place's names, the most reliable first."""
    page = around.page
    yield _declared(_linked_data_names(page))
    yield _declared(meta.attr("content") or "" for meta in _metas(page, "citation_author"))
    near = [*around.under_headline, *around.above_headline]
    if is_east_asian:
        for line in chain(near, around.head, reversed(around.tail), around.after_text):
            yield east_asian_names(line.text)
    yield from _cued(around.under_headline)
    yield from _cued(around.above_headline[::-1])
    yield from _marked(near, around)
    for key in _AUTHOR_METAS:
        if key in page.meta:
            yield _declared([page.meta[key]])
    if page.meta.get("twitter:label1", "").lower().endswith((" by", " von", " par", " por")):
        yield _declared([page.meta.get("twitter:data1", "")])
    for lines in (around.head, around.tail, around.after_text):
        yield from _cued(lines)
    yield from _marked([*around.tail, *around.after_text], around)
    yield from _marked_anywhere(around)
    yield from _bare(around)


def _linked_data_names(page: Page) -> list[str]:
    for node in own_nodes(page):
        names: list[str] = []
        for author in listed(node.get("author") or node.get("creator")):
            if isinstance(author, dict) and "name" not in author and "@id" in author:
                author = next((it for it in nodes(page) if it.get("@id") == author["@id"] and "name" in it), {})
            names += strings(author.get("name") if isinstance(author, dict) else author)
        if names:
            return names
    return []


def _metas(page: Page, name: str) -> list:
    return page.document.select(f"meta[name={name}]") if name in page.meta else []


def _declared(values: Iterable[str]) -> list[str]:
    names = []
    for value in map(unescape, values):
        family, comma, given = value.partition(", ")
        if comma and " " not in family and "," not in given and not is_person(given.split()) and given.istitle():
            value = f"{given} {family}"
        if not value.startswith(("http", "/", "@")):
            names += east_asian_names(value) or names_in(after_cue(value) or value, is_declared=True)
    return names


def _cued(lines: list[Line]) -> Iterator[list[str]]:
    for position, line in enumerate(lines):
        if line.is_prose and len(line.texts) < 3:
            if credit := _REPORTING_BY.search(line.text):
                yield names_in(credit[1])
            continue
        rest = after_cue(line.text)
        if rest is None or (position and _credits_other(lines[position - 1].text)):
            continue
        following = [later.text for later in lines[position + 1 : position + 6]]
        is_own_element = not rest or f"\t{rest}" in line.text
        yield names_in("\t".join([rest, *following]).lstrip(), is_declared=is_own_element)


def _credits_other(text: str) -> bool:
    return not words.OTHER_CREDITS.isdisjoint(text.lower().replace(":", " ").split()[-2:])


def _marked(lines: list[Line], around: Surroundings) -> Iterator[list[str]]:
    """The names in elements that markup calls an author's."""
    names: list[str] = []
    previous = ""
    for text in (text for line in lines for text in line.texts):
        if len(text.text) < 100 and _is_authors(text) and not _credits_other(previous):
            found = names_in(after_cue(text.text) or text.text, is_declared=" " not in text.text)
            if not names:
                names, like = found, text.box
            elif (text.box.tag, text.box.classes) == (like.tag, like.classes) and (text.link or like.classes):
                names += [name for name in found if is_person(name.split())]
        previous = text.text
    yield names


def _marked_anywhere(around: Surroundings) -> Iterator[list[str]]:
    """An author's box far from the text counts if it is the only name so marked: teasers have many."""
    page = around.page
    boxes = [box for box in page.boxes if box.classes and _is_author_box(box) and not around.is_elsewhere(box)]
    lines = [Line("", page.texts[box.start : box.end], box.start) for box in boxes[:12]]
    found = {tuple(names) for line in lines for names in _marked([line], around) if names}
    people = [names for names in found if is_person(names[0].split())] or list(found)
    if len(people) == 1:
        yield list(people[0])


def _is_authors(text: Text) -> bool:
    if _NOT_NAME_CLASS.search(text.box.classes) and not _AUTHOR_CLASS.search(text.box.classes):
        return False
    if text.link:
        link = text.link.element
        if "author" in (link.attr("rel") or "") or _AUTHOR_PATH.search(link.attr("href") or ""):
            return True
    boxes = (box for _, box in zip(range(3), text.box.lineage(), strict=False))
    return any(_is_author_box(box) or box.element.attr("itemprop") == "author" for box in boxes)


def _is_author_box(box: Box) -> bool:
    return box.end - box.start <= _BYLINE_TEXTS and bool(_AUTHOR_CLASS.search(box.classes))


def _bare(around: Surroundings) -> Iterator[list[str]]:
    """A full name beside the date, whose words the article never uses as common words."""
    texts = [text for line in around.under_headline[:8] if not line.is_prose for text in line.texts]
    prose = ""
    for position, text in enumerate(texts):
        beside = texts[max(0, position - 2) : position + 3]
        names = names_in(text.text)
        if not names or not is_person(names[0].split()) or len(", ".join(names)) < len(text.text) - 6:
            continue
        href = (text.link and text.link.element.attr("href")) or ""
        if re.search("categor|tag|topic", href + text.box.classes) or text.box.tag in ("h2", "h3"):
            continue
        if any(full_dates(fold(other.text)) for other in beside):
            prose = prose or " ".join(text.text for text in around.body) + around.page.title_tag.lower()
            if not any(f" {word.lower()}" in prose for word in names[0].split() if len(word) > 3):
                yield names


def _is_printed_by(name: str, around: Surroundings) -> bool:
    if not is_person(name.split()):
        return False
    typed = (node for node in nodes(around.page) if "Person" in listed(node.get("@type")))
    authors = (author for node in own_nodes(around.page) for author in listed(node.get("author")))
    people = chain(typed, (it for it in authors if isinstance(it, dict) and it.get("@type") == "Person"))
    return any(name in names for names in _cued(around.under_headline)) or any(it.get("name") == name for it in people)
