"""What a sweep found at one address."""

import hashlib
import json
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import mktime_tz, parsedate_tz
from typing import Literal

from scrapy.http import Response

from sitecrawler.crawling import urls
from sitecrawler.crawling.links import Outlinks

State = Literal["row", "no row", "joined", "sitemap", "never read"]
"""`joined` pages give rows only together with others (an article's parts, cards), so they are always read."""

News = Literal["same", "touched", "read", "reread", "gone", "moved", "unread"]
"""Against the last sweep. `touched`: the same bytes with new validators. `reread`: the same bytes, read
in another way. `moved`: it redirects to a page that is reached otherwise, or out of the crawl."""


@dataclass(slots=True)
class Visit:
    key: str
    """Of the address that was asked for."""
    url: str
    """Where that led."""
    state: State = "no row"
    recipe: str | None = None
    digest: str | None = None
    etag: str | None = None
    modified: str | None = None
    title: str | None = None
    """A digest of the `<title>`."""
    anchor: str | None = None
    story: str | None = None
    links: bytes | None = None
    news: News = "same"
    fetched: datetime = field(default_factory=lambda: datetime.now(UTC))
    html: bytes | None = None
    """Of a page that the pipelines held back, which a resumed sweep must give them again."""

    @property
    def conditions(self) -> dict[str, str]:
        headers = {"If-None-Match": self.etag, "If-Modified-Since": self.modified}
        return {name: value for name, value in headers.items() if value}


def digest_of(content: bytes | str) -> str:
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:24]


def key_of(url: str) -> str:
    return digest_of(urls.identity(url))


def validators_of(response: Response) -> tuple[str | None, str | None]:
    """ETag and Last-Modified. The date is no use if the page could still change within its second."""
    etag, modified, sent = (
        (response.headers.get(name) or b"").decode("latin-1") for name in ("ETag", "Last-Modified", "Date")
    )
    try:
        changed, now = parsedate_tz(modified), parsedate_tz(sent)
        is_settled = bool(changed and (not now or mktime_tz(changed) < mktime_tz(now)))
    except (ValueError, OverflowError):
        is_settled = False
    return _sendable(etag), _sendable(modified) if is_settled else None


def _sendable(value: str) -> str | None:
    return value if value and value.isascii() and value.isprintable() and len(value) < 500 else None


def pack(text: str) -> bytes:
    return zlib.compress(text.encode(errors="surrogatepass"), 1)


def unpack(packed: bytes) -> str:
    return zlib.decompress(packed).decode(errors="surrogatepass")


def pack_links(outlinks: Outlinks) -> bytes:
    return pack(json.dumps(outlinks, ensure_ascii=False, separators=(",", ":")))


def unpack_links(packed: bytes) -> Outlinks:
    return Outlinks(*json.loads(unpack(packed)))
