"""Reads a sitemap: XML, RSS, Atom or plain text, gzipped or not."""

import re
import zlib
from contextlib import suppress
from io import BytesIO

from lxml import etree

from sitecrawler.page import decode

MAX_SITEMAP_BYTES = 50 * 2**20  # The limit of sitemaps.org, after decompression.

_ROOT = re.compile(r"<(\w{1,20}:)?(urlset|sitemapindex|rss|feed)[\s>]")
_ENTRIES = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[[^<>]*\]\]>)|&(?!(?:amp|lt|gt|quot|apos|#\w{1,8});)")
_LISTED = re.compile(r"^[ \t]{0,20}(https?://\S+)", re.MULTILINE)


def read_sitemap(body: bytes) -> tuple[list[str], list[str]]:
    """The pages that it lists, and the further sitemaps. A broken one gives what stands before the break."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_SITEMAP_BYTES)
        except zlib.error:
            return [], []
    text = decode(body)
    if not (root := _ROOT.search(text)):
        return ([] if text[:100].lstrip().startswith("<") else _LISTED.findall(text)), []
    # From the root on, which leaves out a script's warnings and any entities. Many sites forget `&amp;`.
    xml = _BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text[root.start() :]).encode()
    pages: list[str] = []
    sitemaps: list[str] = []
    with suppress(etree.XMLSyntaxError):
        for _, entry in etree.iterparse(BytesIO(xml), tag=_ENTRIES, recover=True):
            if address := _address(entry).strip():
                (sitemaps if entry.tag.endswith("sitemap") else pages).append(address)
            entry.clear()
    return pages, sitemaps


def _address(entry: etree._Element) -> str:
    if (loc := entry.findtext("{*}loc")) is not None:
        return str(loc)
    own = (link for link in entry.iterfind("{*}link") if link.get("rel", "alternate") == "alternate")
    return next((link.get("href") or link.text or "" for link in own), "")
