"""Reads a sitemap: XML, RSS, Atom or plain text, gzipped or not.

Many are not well-formed, so their tags are scanned. After one stray character, lxml's recovering parser
drops the `&` from every later address, and a stray end tag makes it drop the rest of the file.
"""

import gzip
import html
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO

from sitecrawler.page import decode

MAX_SITEMAP_BYTES = 50 * 2**20  # The limit of sitemaps.org, after decompression.

_CDATA_OR_COMMENT = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_ROOT = re.compile(r"<(?:\w{1,20}:)?(urlset|sitemapindex|rss|feed)[\s>]")
# A prefix, a name, the attributes, and the text up to the next tag.
_TAG = r"<(\w{1,20}:|)(%s)(\s[^<>]*+|)>([^<]*+)(?=<)"
_SITEMAP_TAG, _FEED_TAG = re.compile(_TAG % "url|sitemap|loc"), re.compile(_TAG % "item|entry|link")
_ATTRIBUTE = re.compile(r"""\s(href|rel|type)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
# XML's own only: many sites forget `&amp;`, and their `&copy=1` is no ©.
_REFERENCE = re.compile(r"&(amp|lt|gt|quot|apos|#\w{1,8});")
_LISTED = re.compile(r"^[ \t]{0,20}(https?://\S+)", re.MULTILINE)


def read_sitemap(body: bytes) -> tuple[list[str], list[str]]:
    """The pages that it lists, and the further sitemaps. A broken one gives the entries that are whole."""
    text = decode(_unzipped(body) if body.startswith(b"\x1f\x8b") else body)
    xml = _CDATA_OR_COMMENT.sub(lambda found: html.escape(found[1] or ""), text)
    if not (root := _ROOT.search(xml)):
        return ([] if text[:100].lstrip().startswith("<") else _LISTED.findall(text)), []
    pages: list[str] = []
    sitemaps: list[str] = []
    for kind, address in _entries(xml, _FEED_TAG if root[1] in {"rss", "feed"} else _SITEMAP_TAG):
        (sitemaps if kind == "sitemap" else pages).append(address)
    return pages, sitemaps


def _unzipped(body: bytes) -> bytes:
    plain = BytesIO()
    with suppress(OSError, EOFError, zlib.error), gzip.open(BytesIO(body)) as file:
        while chunk := file.read1(min(2**16, MAX_SITEMAP_BYTES - plain.tell())):
            plain.write(chunk)
    return plain.getvalue()


def _entries(xml: str, tags: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Each entry's name and first address. One with another prefix is an extension's, such as a picture's."""
    entry = entry_prefix = None
    for prefix, name, attributes, text in map(re.Match.groups, tags.finditer(xml)):
        if name not in {"loc", "link"}:
            entry, entry_prefix = name, prefix
        elif entry and prefix == entry_prefix and (address := _address(attributes, text)):
            yield entry, address
            entry = None


def _address(attributes: str, text: str) -> str:
    link = {name: value for name, _, value in _ATTRIBUTE.findall(attributes)}
    if link.get("rel", "alternate") != "alternate" or "html" not in link.get("type", "html"):
        return ""
    return _REFERENCE.sub(lambda found: html.unescape(found[0]), link.get("href", text)).strip()
