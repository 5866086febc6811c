"""Which links are worth a request. Most are repeats, so those are refused first and cheapest."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote, urljoin

from sitecrawler.crawling import urls
from sitecrawler.crawling.arguments import Arguments
from sitecrawler.page import Page

OTHER_SITE = "on another site"
NOT_HTML = "not an HTML page"
UNWANTED = "left out by allow or deny"
TOO_LONG = "URL too long"
NO_END = "redirects without end"
LOGS_OUT = "would end the login"
REPEAT = "redirects to a page already seen"

# Only a short cut: forgetting an href costs resolving it again.
MAX_REMEMBERED_HREFS = 200_000
MAX_ANCHOR_LENGTH = 300
# A refresh that waits longer than this is a page that people read first.
REDIRECT_SECONDS = 5

_REFRESH = re.compile(r"\s*(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_LOG_OUT = re.compile(r"[/?&=_-](log|sign)[-_]?(out|off)([/?&=.]|$)", re.IGNORECASE)
_ADDRESS_ATTRIBUTES = {"a": "href", "area": "href", "link": "href", "frame": "src", "iframe": "src"}
_LINKING_TAGS = tuple(_ADDRESS_ATTRIBUTES)


class Outlinks(NamedTuple):
    """A page's links as it writes them. A sweep keeps these, to follow them without reading the page."""

    url: str
    base: str
    encoding: str
    anchors: dict[str, str]
    """The text of each href."""
    text_share: float | None = None
    """How much of the page is text outside links, if the frontier wanted to know."""
    worth: Literal["fruitful", "barren", "copy"] = "fruitful"
    """Whether the page showed anything new. If not, its links may be those of a trap."""


class LinkFilter:
    def __init__(self, start_url: str, arguments: Arguments, skip: Callable[[str, str], None]) -> None:
        self.sites = {urls.site_of(start_url)}
        self._arguments = arguments
        self._skip = skip
        self._seen = {urls.identity(start_url)}
        self._hrefs: set[str | tuple[str, str]] = set()
        self._home = ""  # The one site whose `/path` hrefs are remembered as they stand.

    def is_new(self, url: str) -> bool:
        """True the first time that a page is asked about."""
        known = len(self._seen)
        self._seen.add(urls.identity(url))
        return len(self._seen) > known

    def forget(self, url: str) -> None:
        self._seen.discard(urls.identity(url))

    def refusal(self, url: str) -> str | None:
        """Why a clean URL is not to be fetched."""
        if urls.site_of(url) not in self.sites:
            return OTHER_SITE
        if urls.is_binary(url):
            return NOT_HTML
        if len(url) > urls.MAX_URL_LENGTH:
            return TOO_LONG
        if (self._arguments.cookies or self._arguments.headers) and _LOG_OUT.search(url):
            return LOGS_OUT
        return None if self._arguments.wants(url, unquote(url)) else UNWANTED

    def admit(self, address: str, encoding: str = "utf-8") -> str | None:
        """The clean form of an absolute address, if it is new and to be fetched."""
        url = urls.clean(address, encoding)
        if not url or urls.site_of(url) not in self.sites or not self.is_new(url):
            return None
        if reason := self.refusal(url):
            self._skip(reason, url)
            return None
        return url

    def outlinks(self, page: Page, encoding: str, every: bool = False) -> Outlinks:
        """The links that no earlier page had, with their texts. `every` adds the others, without."""
        found = Outlinks(page.url or "", page.base_url, encoding, {})
        known, anchors, (at_home, key_of) = self._hrefs, found.anchors, self._href_keys(found)
        for element in page.document.iter_elements(_LINKING_TAGS):
            href = element.attr(_ADDRESS_ATTRIBUTES[element.tag])
            if not href or (at_home and href in known and not every) or href[0] == "#":
                continue
            if element.tag == "link" and (element.attr("rel") or "").lower() not in {"next", "prev"}:
                continue
            if key_of(href) not in known:
                # A card links twice, from its picture and from its name.
                anchor = " ".join(element.text[: 4 * MAX_ANCHOR_LENGTH].split())[:MAX_ANCHOR_LENGTH]
                anchors[href] = anchors.get(href) or anchor
            elif every:
                anchors[href] = ""
        return found

    def new_links(self, outlinks: Outlinks) -> Iterator[tuple[str, str]]:
        """The URL and text of each link that no earlier page had."""
        if len(self._hrefs) > MAX_REMEMBERED_HREFS:
            self._hrefs.clear()
        known, (at_home, key_of) = self._hrefs, self._href_keys(outlinks)
        for href, anchor in outlinks.anchors.items():
            if (at_home and href in known) or (key := key_of(href)) in known:
                continue
            known.add(key)
            try:
                address = urljoin(outlinks.base, href.strip())
            except ValueError:
                continue
            if url := self.admit(address, outlinks.encoding):
                yield url, anchor

    def _href_keys(self, outlinks: Outlinks) -> tuple[bool, Callable[[str], str | tuple[str, str]]]:
        """Whether the base is on the first page's site, and what two hrefs share if they resolve alike."""
        base, site = outlinks.base, urls.site_of(outlinks.url)
        self._home = self._home or site
        folder = base.partition("?")[0].rpartition("/")[0]
        at_home = site == self._home and base.split("/", 3)[:3] == outlinks.url.split("/", 3)[:3]
        anywhere = ("/", "http://", "https://") if at_home else ("http://", "https://")

        def key_of(href: str) -> str | tuple[str, str]:
            if href.startswith(anywhere):
                return href
            return base if href.lstrip()[:1] in "?#" else folder, href

        return at_home, key_of


def refresh_target(page: Page, header: bytes | None) -> str | None:
    """Where a page leads that only forwards its reader, by a `Refresh` header or its `<meta>` form."""
    metas = page.document.select("meta[http-equiv=refresh i]")
    orders = [meta.attr("content") or "" for meta in metas if not meta.closest("noscript")]
    for order in [header.decode(errors="replace"), *orders] if header else orders:
        if (refresh := _REFRESH.match(order)) and int(refresh[1]) <= REDIRECT_SECONDS:
            url = urls.clean(page.resolve(refresh[2]) or "")
            return url if url != page.url else None
    return None
