"""Learns which tokens in a site's URLs are session ids, whatever the site calls them.

A token may as well name an item. It is passed over only once different tokens gave the same page, for
two different pages of the site, and only in URLs of a shape in which it never made a difference.
"""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from sitecrawler.crawling import urls
from sitecrawler.page import Page

SAME_PAGE = "the same page under another session id"
_PAGES_TO_PROVE = 2
# By then a token is plainly an item's, and comparing pages would only cost time.
_DIFFERENCES_TO_STOP = 3

TOKEN = re.compile(
    r"(?<=[?&;])(?P<name>[\w.-]{1,40})=(?=[a-zA-Z_-]{0,40}\d)(?:[a-zA-Z\d]{8,}|[\w-]{20,})(?=[&;/?]|$)"
    r"|(?<=/)(?=[a-zA-Z]{0,40}\d)(?:[a-zA-Z\d]{16,}|[a-f\d-]{36})(?=/)"
)


class _Token(NamedTuple):
    name: str
    scope: tuple[str, str]
    bare_url: str


class Sessions:
    def __init__(self) -> None:
        self._contents: dict[str, int | None] = {}  # By the URL without its token; None while on its way.
        self._proofs: defaultdict[str, set[int]] = defaultdict(set)
        self._same: set[tuple[str, str]] = set()
        self._differences: Counter[tuple[str, str]] = Counter()

    def is_repeat(self, url: str) -> bool:
        """Asked once of each link, just before it is fetched."""
        for token in self._tokens(url):
            proven = token.scope in self._same and len(self._proofs[token.name]) >= _PAGES_TO_PROVE
            if proven and not self._differences[token.scope] and token.bare_url in self._contents:
                return True
            self._contents.setdefault(token.bare_url, None)
        return False

    def was_seen(self, url: str, page: Page) -> bool:
        """Whether the page has come before under another token."""
        if not (tokens := self._tokens(url)):
            return False
        links = {TOKEN.sub("", text.link.element.attr("href") or "") for text in page.texts if text.link}
        content, seen = hash((*[text.text for text in page.texts], frozenset(links))), False
        for token in tokens:
            if (earlier := self._contents.get(token.bare_url)) is None:
                self._contents[token.bare_url] = content
            elif earlier == content:
                seen = True
                self._same.add(token.scope)
                if len(proofs := self._proofs[token.name]) < _PAGES_TO_PROVE:
                    proofs.add(content)
            else:
                self._differences[token.scope] += 1
        return seen

    def _tokens(self, url: str) -> list[_Token]:
        tokens = []
        for found in TOKEN.finditer(url, url.index("/", len("https://"))):
            name = found["name"] or f"/{url.count('/', 0, found.start())}"
            bare_url = f"{url[: found.start()]}{name.lstrip('/')}={url[found.end() :]}"
            scope = (name, urls.shape(bare_url))
            if self._differences[scope] < _DIFFERENCES_TO_STOP:
                tokens.append(_Token(name, scope, bare_url))
        return tokens
