"""The dates that a page states for machines: in JSON-LD, `<meta>`, microdata, its address and its scripts."""

import re
from collections.abc import Iterator

from sitecrawler.article.metadata import nodes, own_nodes, strings
from sitecrawler.page import Page

# How the names of <meta> tags end.
_PUBLISHED = re.compile(
    r"(?:publi(?:sh|shed|cation)|pub|release|display)[-_.:]?(?:date|time|at|on|date_?time)$"
    r"|date[-_.]?(?:published|issued)$|(?:^|[.:])(?:issued|published)$|citation_(?:online_)?date$"
)
_DATED = re.compile(r"(?:^|[.:])(?:date|time|created)$|datecreated$|creat(?:e|ed|ion)[-_]?(?:at|date|time)$")
_MODIFIED = re.compile(r"(?:modified|updated?)[-_]?(?:time|at|date)$|date[-_.]?modified$|\.modified$")
_MARKED = "[itemprop~=datePublished], time[pubdate], .published, .dt-published"
_OF_OTHERS = "aside, li, [class*=comment]:not(body, article), [id*=comment], [class*=related]"
_IN_URL = re.compile(r"[/_t-]((?:19|20)\d\d)[/-]?([01]\d)[/-]?([0-3]\d)(?:[/_.-]|[A-Z]|$)")
_IN_SCRIPT = re.compile(
    r"""ublish(?:ed|(?:ed)?_?(?:[dD]ate|[tT]ime|[aA]t))\\?["']?\s?[:=]\s?\\?["'](\d[^"'\\]{7,40})"""
)
_MOST_MARKED = 3


def published(page: Page) -> Iterator[str]:
    """What is called the date of publication."""
    for node in own_nodes(page):
        yield from strings(node.get("datePublished"))
    yield from _metas(page, _PUBLISHED)


def marked(page: Page) -> Iterator[str]:
    """What microdata and microformats call so. Comments and teasers use the same markup."""
    for element in page.document.select(_MARKED)[:_MOST_MARKED]:
        if not element.closest(_OF_OTHERS):
            yield from filter(None, map(element.attr, ("datetime", "content", "title")))
            yield element.text


def dated(page: Page) -> Iterator[str]:
    """Tags that say only "date"."""
    return _metas(page, _DATED)


def in_url(page: Page) -> Iterator[str]:
    if match := _IN_URL.search(page.url or page.meta.get("og:url", "")):
        yield "-".join(match.groups())


def remaining(page: Page) -> Iterator[str]:
    """For want of better: a script's only date of publication, then the date of the last change."""
    if len(scripted := set(_IN_SCRIPT.findall(page.html))) == 1:
        yield from scripted
    for node in own_nodes(page) or [node for node in nodes(page) if node.get("@type") == "VideoObject"]:
        for key in ("dateCreated", "uploadDate", "dateModified"):
            yield from strings(node.get(key))
    yield from _metas(page, _MODIFIED)


def _metas(page: Page, names: re.Pattern[str]) -> Iterator[str]:
    # Every date holds a 19 or a 20, and a Unix time starts with a 1.
    dates = ((name, value) for name, value in page.meta.items() if "20" in value or "1" in value)
    return (value for name, value in dates if len(value) < 50 and names.search(name.strip()))
