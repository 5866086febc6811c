"""The lines round an article's headline and at both ends of its text, where bylines and dates are printed."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from sitecrawler.article.site_names import width
from sitecrawler.article.title import Title
from sitecrawler.page import HEADINGS, LINE, Box, Page, Text

# Class names and ids of the parts of a page that speak of other articles and other people.
_ELSEWHERE = re.compile(
    r"comment(?!ary|s?-?(?:count|link|open))|kommentar|related|recommend|popular|trending|recent|latest"
    r"|read-?more|more-?(?:stories|news|posts)|site-?footer|page-?footer|global-?footer|crumb|cookie|newsletter|caption"
    r"|clock|tweet|testimonial|"
    # Whole words. A search skips ahead only while every alternative opens with a letter.
    + "|".join(
        f"{word}(?<![a-z]{word})(?![a-z])" for word in "reply replies cmt pinglun nav menu prev next".split()
    )
)
# A post is classed after its topics and its features too, which may be any word.
_NOT_A_PART = re.compile(r"(?:tag|category|has|with|no)-\S+")
_ELSEWHERE_TAGS = frozenset({"nav", "figcaption", "blockquote"})
_MASTHEAD = re.compile(r"head|\btop")
_ARTICLES_OWN = re.compile(r"entry|post|article|publish|byline|author|date-header")
_COMMENTS_HEADING = re.compile(
    r"(?:(?:\d+ )?(?:reader |leser|user )?(?:comments?|responses|replies|kommentare|commentaires|comentarios)"
    r"|.{0,4}(?:评论|評論|跟帖|留言|コメント|댓글)(?:列表|区)?"
    r"|(?:related|more|recommended|recent|latest) (?:articles|posts|stories|news)"
    r"|(?:相关|相關|推荐|推薦|热门|熱門|延伸)(?:新闻|新聞|文章|阅读|閱讀|推荐))[\W\d]*"
)

_PROSE_WIDTH = 160  # A wider line is a paragraph.
# How far each area reaches, in texts. Share buttons and a summary often come before the byline.
_UNDER = 45
_ABOVE = 12
_HEAD = 20
_TAIL = 30
_AFTER = 35
_MARGIN = 24  # A sidebar with no more texts may be the article's own margin.
_PARAGRAPHS = 3  # An area also ends after this many paragraphs.
_NAME_WORDS = 4
_LONGEST_HEADING = 30
_LONGEST_LINE = 600  # Characters. Of a longer line only the two ends are read.


class Line(NamedTuple):
    text: str
    """Its texts with a tab between them, since a tag often is all that ends a name."""
    texts: list[Text]
    start: int
    """The position of its first text in `page.texts`."""
    is_prose: bool = False


class Surroundings:
    """Each area is read when first asked for, without the comments, teasers and menus in it."""

    def __init__(self, page: Page, title: Title | None, body: list[Text]) -> None:
        self.page = page
        self.title = title
        self.body = body
        self.body_start = self._position(body[0]) if body else 0
        self.body_end = self._position(body[-1]) + 1 if body else 0
        self.headline_end = title.end if title else None
        # What holds the headline or the text is the article's own, whatever its classes say.
        own = [page.texts[self.headline_end - 1]] if self.headline_end else []
        own += body[len(body) // 2 :][:1]
        self._elsewhere = {box: False for text in own for box in text.box.lineage()}

    @cached_property
    def under_headline(self) -> list[Line]:
        """Up to the story's second paragraph. With no printed headline, what comes just before the text."""
        if self.headline_end is None:
            return list(self._lines(self.body_start - _ABOVE, self.body_start))[::-1]
        end = self.headline_end + _UNDER
        if self.headline_end < self.body_end < end:
            end = min(self.body_end, self.comments_start)
        lines, paragraphs = [], 0
        for line in self._lines(self.headline_end, end):
            paragraphs += line.is_prose and line.start >= self.body_start
            if paragraphs == 2:
                break
            lines.append(line)
        return lines

    @cached_property
    def above_headline(self) -> list[Line]:
        """Nearest first. The site's header, with its clock, is left out."""
        if not (self.title and self.headline_end):
            return []
        headline = self.page.texts[self.headline_end - 1].box
        lines = list(self._lines(headline.start - _ABOVE, headline.start))[::-1]
        lines = [line for line in lines if line.texts[0].text not in self.title.text]
        return [line for line in lines if not _is_in_masthead(line.texts[0].box, headline)]

    @cached_property
    def head(self) -> list[Line]:
        end = min(self.body_start + _HEAD, self.body_end)
        lines = self._lines(self.body_start - _ABOVE // 2, min(end, self.comments_start)) if self.body else []
        first = min(self.headline_end or self.body_start, self.body_start)
        return _few_paragraphs(line for line in lines if line.start >= first)

    @cached_property
    def tail(self) -> list[Line]:
        lines = self._lines(
            max(self.body_start, self.body_end - _TAIL), min(self.body_end, self.comments_start)
        )
        return _few_paragraphs(reversed(list(lines)))[::-1]

    @cached_property
    def after_text(self) -> list[Line]:
        lines = self._lines(self.body_end, min(self.body_end + _AFTER, self.comments_start))
        own = takewhile(lambda line: not _is_teasers_headline(line.texts[0]), lines)
        return _few_paragraphs(own) if self.body else []

    @cached_property
    def comments_start(self) -> int:
        """Where a heading after the text opens comments or teasers; failing that, the page's end."""
        texts = self.page.texts
        # The main text may have taken the first comments in.
        for position in range(max(self.body_start + 1, self.body_end - _TAIL), len(texts))[: _TAIL + _AFTER]:
            text = texts[position]
            is_heading = text.box.tag in HEADINGS or (position >= self.body_end and not text.link)
            if (
                is_heading
                and len(text.text) < _LONGEST_HEADING
                and _COMMENTS_HEADING.fullmatch(text.text.lower())
            ):
                return position
        return len(texts)

    def is_elsewhere(self, box: Box) -> bool:
        """Whether a box is part of a comment, a teaser, a caption or a menu."""
        known, unknown = self._elsewhere, []
        while box not in known and box.parent:
            unknown.append(box)
            box = box.parent
        verdict = known.get(box, False)
        for inner in reversed(unknown):
            verdict = known[inner] = verdict or _is_elsewhere(inner)
        return verdict

    def _lines(self, start: int, end: int) -> Iterator[Line]:
        first = start = max(start, 0)
        run: list[Text] = []
        for position, text in enumerate(self.page.texts[start:end], start):
            if run and text.gap >= LINE:
                yield _line(run, first)
                run = []
            if not self.is_elsewhere(text.box):
                first = first if run else position
                run.append(text)
        if run:
            yield _line(run, first)

    def _position(self, text: Text) -> int:
        try:
            return self.page.texts.index(text, text.box.start)
        except ValueError:
            return text.box.start


def _is_in_masthead(box: Box, headline: Box) -> bool:
    shared = box.around(headline)
    if any(outer.tag == "article" for outer in shared.lineage()):
        return False
    apart = takewhile(lambda outer: outer is not shared, box.lineage())
    names = " ".join(f"{outer.tag} {outer.classes} {outer.id or ''}" for outer in apart).lower()
    if _ARTICLES_OWN.search(names):
        return False
    # A large box that starts with the page's first text holds the site's header too.
    is_whole_page = shared.start == 0 and (shared.parent is None or shared.end > _ABOVE)
    return is_whole_page or bool(_MASTHEAD.search(names))


def _is_elsewhere(box: Box) -> bool:
    classes, key = box.classes, box.id
    if (
        box.tag in _ELSEWHERE_TAGS
        or (classes and _names_elsewhere(classes))
        or (key and _names_elsewhere(key))
    ):
        return True
    return box.end - box.start > _MARGIN and "sidebar" in f"{classes} {key}"


@lru_cache(maxsize=4096)  # A site's pages repeat their classes.
def _names_elsewhere(names: str) -> bool:
    names = names.lower()
    return bool(_ELSEWHERE.search(names) and _ELSEWHERE.search(_NOT_A_PART.sub("", names)))


def _is_teasers_headline(text: Text) -> bool:
    """A linked heading of a sentence's length. A shorter one may be the author's name."""
    is_heading = text.link is not None and text.link.parent is not None and text.link.parent.tag in HEADINGS
    return is_heading and text.text.count(" ") > _NAME_WORDS


def _few_paragraphs(lines: Iterable[Line]) -> list[Line]:
    kept, paragraphs = [], 0
    for line in lines:
        kept.append(line)
        paragraphs += line.is_prose
        if paragraphs == _PARAGRAPHS:
            break
    return kept


def _line(texts: list[Text], start: int) -> Line:
    text = "\t".join([text.text for text in texts])
    if len(text) > _LONGEST_LINE:
        text = f"{text[: _LONGEST_LINE // 2]}。{text[-_LONGEST_LINE // 2 :]}"
    return Line(text, texts, start, len(text) > _PROSE_WIDTH // 2 and width(text) > _PROSE_WIDTH)
