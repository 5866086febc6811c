"""Error, login and captcha pages that a site serves as if all were well.

A wall says what it is in its title or main heading, and has little else to say. Both must hold, since a
film may be called "Access Denied" and an article "404 Not Found".
"""

import re
from functools import cache
from urllib.parse import urlsplit

from sitecrawler.crawling import wall_words
from sitecrawler.page import Box, Page, Text, remembered

NOT_FOUND = "a 'not found' page"
ERROR = "an error page"
LOGIN = "a login page"
BLOCKED = "a captcha or 'access denied' page"
KINDS = (NOT_FOUND, ERROR, LOGIN, BLOCKED)

_CUES = {
    NOT_FOUND: wall_words.NOT_FOUND,
    ERROR: wall_words.ERROR,
    LOGIN: wall_words.LOGIN,
    BLOCKED: wall_words.BLOCKED,
}
_TITLE_PARTS = re.compile(r"\s[-–—·»]\s|[|｜_:：]|(?<=[^\x00-\x7f])-|-(?=[^\x00-\x7f])")
_PUNCTUATION = re.compile(r"\W+")
_WALL_LABEL = re.compile("|".join(wall_words.LABELS.values()), re.IGNORECASE)
_GATE = re.compile(
    r"(^|[/.])((log|sign)[-_]?[io]n|wp-login|passport|auth|sso|captcha|challenge|verify|blocked)([/.]|$)",
    re.IGNORECASE,
)
_PRICE = re.compile(r"[$£€¥￥] ?(?![0.,]+$)[\d.,]+|[1-9][\d.,]{0,12} ?[€元]")
_CHROME = frozenset({"nav", "aside", "footer", "header"})
_CHROME_NAME = re.compile("foot|sidebar|cookie|copyright", re.IGNORECASE)

_LONGEST_CUE = 120
_BARE_TEXTS = 4
# Beyond these, a page has something of its own to say.
_MESSAGE_LENGTH = 600
_ITEM_LABELS = 2
_ITEM_PRICES = (1, 2)  # More are those of other items, which a wall may recommend.


@remembered
def wall(page: Page) -> str | None:
    """The kind of wall that the page is, if it is one."""
    heading = page.document.find("h1")
    headline = heading.text if heading else ""
    kind = _kind(headline) or next(filter(None, map(_kind, _TITLE_PARTS.split(page.title_tag[:300]))), None)
    kind = kind or _lesser_notice(page)
    return kind if kind and not _has_content(page) else None


def is_gate(url: str) -> bool:
    """Whether an address is one to which sites send those whom they will not serve."""
    parts = urlsplit(url)
    return bool(_GATE.search(parts.path) or _GATE.match(parts.netloc))


def _lesser_notice(page: Page) -> str | None:
    """Under the site's own name in the heading, or with no heading. Any page may have a box to log in."""
    if len(page.brief.texts) <= _BARE_TEXTS:
        texts = [text.text for text in page.texts if not text.link]
    else:
        second = page.document.find("h2")
        texts = [second.text] if second and not second.find("a") and not second.closest("a") else []
    return next((kind for kind in map(_kind, texts) if kind and kind != LOGIN), None)


def _kind(text: str) -> str | None:
    words = _PUNCTUATION.sub(" ", text.strip()[:_LONGEST_CUE].lower()).strip()
    cue = _cue_pattern().fullmatch(words)
    return next(kind for number, kind in enumerate(_CUES) if cue[f"kind{number}"]) if cue else None


@cache
def _cue_pattern() -> re.Pattern[str]:
    kinds = ("|".join(map(str.strip, "\n".join(cues.values()).splitlines())) for cues in _CUES.values())
    named = "|".join(f"(?P<kind{number}>{cues})" for number, cues in enumerate(kinds))
    return re.compile(f"(({wall_words.APOLOGY}) ?)?({named})")


def _has_content(page: Page) -> bool:
    if page.meta.get("og:type", "website") != "website" and "og:image" in page.meta:
        return True
    chrome: set[Box] = set()
    for box in page.boxes[1:]:
        if box.parent in chrome or box.tag in _CHROME or _is_named_chrome(box):
            chrome.add(box)
    own = [text for text in page.texts if not text.link and text.box not in chrome]
    if sum(bool(_PRICE.fullmatch(text.text)) for text in own) in _ITEM_PRICES:
        return True
    return sum(len(text.text) for text in own) > _MESSAGE_LENGTH or sum(map(_is_label, own)) >= _ITEM_LABELS


def _is_named_chrome(box: Box) -> bool:
    """A wrapper of the whole page may be called "with-sidebar"."""
    return bool(_CHROME_NAME.search(f"{box.classes} {box.id}")) and not box.element.find("h1")


def _is_label(text: Text) -> bool:
    name, colon, _ = text.text.replace("：", ":").partition(":")
    first_cell = text.box.tag == "td" and text.box.parent and text.box.parent.index + 1 == text.box.index
    labelled = (colon and len(name) <= 30) or text.box.tag in {"th", "dt"} or first_cell
    return bool(labelled) and not _WALL_LABEL.search(name)
