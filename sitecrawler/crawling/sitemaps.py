"""Reads a sitemap: XML, plain text, or either of them gzipped."""

import zlib
from contextlib import suppress
from io import BytesIO

from lxml import etree

MAX_SITEMAP_BYTES = 50 * 2**20  # The limit of sitemaps.org, after decompression.


def read_sitemap(body: bytes) -> tuple[list[str], list[str]]:
    """The pages that it lists, and the further sitemaps. A broken one gives what stands before the break."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_SITEMAP_BYTES)
        except zlib.error:
            return [], []
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith(b"http"):
        return body.decode(errors="replace").split(), []
    found: dict[str, list[str]] = {"url": [], "sitemap": []}
    entries = etree.iterparse(
        BytesIO(body), tag=("{*}url", "{*}sitemap"), recover=True, resolve_entities=False, no_network=True
    )
    with suppress(etree.XMLSyntaxError):
        for _, entry in entries:
            if address := (entry.findtext("{*}loc") or "").strip():
                found[entry.tag.rpartition("}")[2]].append(address)
            entry.clear()
    return found["url"], found["sitemap"]
