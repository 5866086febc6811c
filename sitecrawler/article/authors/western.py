"""The authors of an article that is not in Chinese: its metadata, weighed against its printed byline."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from sitecrawler.article.authors import words
from sitecrawler.article.authors.bylines import after_cue, east_asian_names, is_person, names_in
from sitecrawler.article.authors.stated import cited_authors, linked_data_authors, meta_authors
from sitecrawler.article.dates.forms import fold, full_dates
from sitecrawler.article.site_names import letters
from sitecrawler.article.surroundings import Line, Surroundings
from sitecrawler.page import HEADINGS, Box, Text

Names = list[str]

_AUTHOR_CLASS = re.compile(
    r"author(?!iz|it)|byline|autor(?![a-df-hj-z])|auteur|writer|redakteur|fn\b(?<!\wfn)"
)
_AUTHOR_PATH = re.compile(
    r"/(?:authors?|autor(?:en|es|in)?|auteurs?|profiles?|staff|writers?|contributors?|by)/."
)
_SOCIAL = re.compile(r"//(?:www\.)?(?:bsky|facebook|linkedin|twitter|instagram)\.")
_NOT_A_NAME_CLASS = re.compile(r"date|time|desc|job|role|position|review|social|label|btn|categor|tag|topic")
_NOT_A_NAME_PATH = re.compile(r"categor|tag|topic|section")
_REPORTING_BY = re.compile(r"\((?:Reporting|Writing) by ([^;)]{3,200})")

_BYLINE_TEXTS = 40  # A box that holds more is the article's, classed after its author.
_MARKUP_REACH = 3  # Boxes from a name up to the one that calls it an author's.
_LONGEST_NAMES = 200
_CUE_LENGTH = 40
_LINES_AFTER_CUE = 5
_BARE_LINES = 6  # A name with no cue is within this many lines of the headline...
_BARE_REACH = 2  # ...and within this many texts of the date.
_MOST_AUTHOR_BOXES = 12


def western_authors(around: Surroundings, outlets: set[str], *, is_east_asian: bool) -> Names:
    """People come before teams and accounts, and those before a byline that repeats the site's name."""
    page = around.page
    top = around.under_headline

    def foreign(names: Names) -> Names:
        return [name for name in names if letters(name) not in outlets]

    stated = foreign(_declared(foreign(linked_data_authors(page))) or _declared(cited_authors(page)))
    printed = next(filter(None, chain(_cued(top), _cued(around.above_headline[::-1]))), [])
    if _has_person(stated):
        # Metadata often names whoever uploaded the article, or only the first of its authors.
        is_credited = _has_person(foreign(printed)) and (
            len(printed) > len(stated) or _differ(stated, printed)
        )
        return foreign(printed) if is_credited else stated
    if not is_east_asian and _has_person(foreign(printed)):
        return foreign(printed)
    marked = _marked([*top, *around.above_headline])
    tagged = [foreign(_declared([value])) for value in foreign(meta_authors(page))]
    reliable = [stated, foreign(printed), foreign(marked), *tagged]
    if is_east_asian:
        lines = chain(top, around.above_headline, around.head, reversed(around.tail), around.after_text)
        reliable.insert(1, next(filter(None, (foreign(east_asian_names(line.text)) for line in lines)), []))
    if names := next(filter(_has_person, reliable), None) or next(filter(None, reliable), None):
        return names
    # A personal site bears its author's name.
    owners = [name for name in linked_data_authors(page, "Person") if is_person(name.split())]
    owners = [name for name in printed or marked or owners if not _is_outlet(name)]
    return owners or next(filter(None, map(foreign, _less_reliable(around))), [])


def _less_reliable(around: Surroundings) -> Iterator[Names]:
    for lines in (around.head, around.tail, around.after_text):
        yield from _cued(lines)
    yield from _bare(around)
    yield _marked([*around.head, *around.tail, *around.after_text])
    yield _cued_anywhere(around)
    yield _marked_anywhere(around)


def _is_outlet(name: str) -> bool:
    parts = name.lower().split()
    return parts[0] in words.PARTICLES or not words.OUTLETS.isdisjoint(parts)


def _has_person(names: Names) -> bool:
    return any(is_person(name.split()) or "\u3040" < name[0] < "\ud7b0" for name in names)


def _differ(stated: Names, printed: Names) -> bool:
    """Whether two lists have not even a family name in common."""
    ours, theirs = ({letters(word) for name in names for word in name.split()} for names in (stated, printed))
    return ours.isdisjoint(theirs)


def _declared(values: Iterable[str]) -> Names:
    names = []
    for value in values:
        family, comma, given = value.partition(", ")
        if comma and " " not in family and given.istitle() and (" " not in given or given.endswith(".")):
            value = f"{given} {family}"
        if not value.startswith(("http", "/", "@")) and value.lower() not in words.NOBODY:
            names += east_asian_names(value) or names_in(after_cue(value) or value, is_declared=True)
    return names


def _cued(lines: list[Line]) -> Iterator[Names]:
    """The names after "By" and its like, which may be on the following lines."""
    for position, line in enumerate(lines):
        if line.is_prose and len(line.texts) < 3:
            if credit := _REPORTING_BY.search(line.text):
                yield names_in(credit[1])
            continue
        rest = after_cue(line.text)
        if rest is None or (
            position and not line.text.startswith("By") and _credits_other(lines[position - 1].text)
        ):
            continue
        following = [later.text for later in lines[position + 1 :][:_LINES_AFTER_CUE]]
        is_own_element = not rest or f"\t{rest}" in line.text
        names = names_in("\t".join([rest, *following]), is_declared=is_own_element)
        # "Von Mensch und Tier" is a subheading, and no list of authors.
        is_plain = (
            not is_own_element and len(names) > 1 and not any(" " in it or it.isupper() for it in names)
        )
        yield [] if is_plain else names


def _cued_anywhere(around: Surroundings) -> Names:
    """A "Written by" far from both ends of the text counts if the page names nobody else so."""
    texts = around.page.texts
    cues = (i for i, text in enumerate(texts) if "ritten by" in text.text[:_CUE_LENGTH])
    own = islice((i for i in cues if not around.is_elsewhere(texts[i].box)), _MOST_AUTHOR_BOXES)
    bylines = (after_cue("\t".join([text.text for text in texts[i : i + _LINES_AFTER_CUE]])) for i in own)
    found = {tuple(names_in(byline)) for byline in bylines if byline} - {()}
    return list(found.pop()) if len(found) == 1 else []


def _credits_other(text: str) -> bool:
    """Whether a text ends in a label such as "Reviewed by" or "Photo:"."""
    ending = text[-30:].lower().replace(":", " ").split()
    ending = ending[:-1] if ending and ending[-1] in words.BY else ending
    return bool(ending) and (ending[-1] in words.OTHER_CREDITS or text.lower().rstrip(" :") == "editor")


def _marked(lines: list[Line]) -> Names:
    """The names in the first element that markup calls an author's, and in those like it."""
    names: Names = []
    markup = None
    previous = ""
    for text in (text for line in lines for text in line.texts):
        if len(text.text) < _LONGEST_NAMES and _is_authors(text) and not _credits_other(previous):
            found = names_in(
                after_cue(text.text) or text.text, is_declared=" " not in text.text and bool(text.link)
            )
            if not names:
                names, markup = found, _markup(text.box)
            elif markup == _markup(text.box) and (text.link or text.box.classes):
                names += [name for name in found if is_person(name.split())]
        previous = text.text
    return names


def _markup(box: Box) -> list[tuple[str, str]]:
    return [(outer.tag, outer.classes) for outer in islice(box.lineage(), _MARKUP_REACH)]


def _marked_anywhere(around: Surroundings) -> Names:
    """An author's box far from the text counts if it is the only name so marked: teasers have many."""
    page = around.page
    classes = {name for name in {box.classes for box in page.boxes} if _AUTHOR_CLASS.search(name.lower())}
    boxes = (box for box in page.boxes if box.classes in classes and box.end - box.start <= _BYLINE_TEXTS)
    own = islice((box for box in boxes if not around.is_elsewhere(box)), _MOST_AUTHOR_BOXES)
    found = {tuple(_marked([Line("", page.texts[box.start : box.end], box.start)])) for box in own} - {()}
    people = [names for names in found if is_person(names[0].split())] or list(found)
    return list(people[0]) if len(people) == 1 else []


def _is_authors(text: Text) -> bool:
    classes = text.box.classes.lower()
    if _NOT_A_NAME_CLASS.search(classes) and "name" not in classes and not classes.endswith("author"):
        return False
    if text.link:
        link = text.link.element
        href = link.attr("href") or ""
        if "author" in (link.attr("rel") or "") or (_AUTHOR_PATH.search(href) and not _SOCIAL.search(href)):
            return True
    return any(
        box.end - box.start <= _BYLINE_TEXTS
        and (_AUTHOR_CLASS.search(box.classes.lower()) or box.element.attr("itemprop") == "author")
        for box in islice(text.box.lineage(), _MARKUP_REACH)
    )


def _bare(around: Surroundings) -> Iterator[Names]:
    """Full names with no cue: beside the date, or on a line at either end of the text."""
    texts = [text for line in around.under_headline[:_BARE_LINES] if not line.is_prose for text in line.texts]
    dated = [i for i, text in enumerate(texts) if full_dates(fold(text.text))]
    places = [text for i, text in enumerate(texts) if any(abs(i - date) <= _BARE_REACH for date in dated)]
    opening = list(takewhile(lambda line: not line.is_prose, around.head))
    ends = [line for line in opening if line.start == around.body_start] + opening[-1:]
    ends += [line for line in around.tail[-1:] if line.texts[0].box.tag in ("i", "em")]  # A signature.
    places += [line.texts[0] for line in ends if len(line.texts) == 1 and not line.texts[0].link]
    for text in places:
        rest = fold(text.text[:_LONGEST_NAMES])
        for printed in reversed(full_dates(rest)):
            rest = rest[: printed.start] + rest[printed.end :]
        rest = rest.strip(" ,|·•–—-")
        names = names_in(rest)
        if not names or not all(is_person(name.split()) for name in names) or not rest.endswith(names[-1]):
            continue
        href = (text.link and text.link.element.attr("href")) or ""
        is_heading = any(box.tag in HEADINGS for box in islice(text.box.lineage(), 2))
        is_topic = _NOT_A_NAME_PATH.search(f"{href} {text.box.classes}")
        if not is_heading and not is_topic and not _is_in_story(names[0], text, around):
            yield names


def _is_in_story(name: str, source: Text, around: Surroundings) -> bool:
    """Whether the article uses a name's words: then it is a topic, a subheading or a person in the story."""
    story = [text.text for text in around.body if text is not source]
    used = f" {' '.join(story)} {around.title.text if around.title else ''}".lower()
    return any(f" {word}" in used for word in name.lower().split() if len(word) > 3)
