"""Scrapy's decompression, which on its own would pass on the first half of a page that was cut short."""

import re
from typing import Any

from scrapy import Request
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import DecompressionError, DownloadCancelledError, IgnoreRequest
from scrapy.http import Response

_COMPRESSION = re.compile(rb"gzip|deflate|br|zstd|compress", re.IGNORECASE)
_TAIL_BYTES = 2048


class DecompressionMiddleware(HttpCompressionMiddleware):
    async def process_response(self, request: Request, response: Response, spider: Any = None) -> Any:
        # Servers also write `identity`, `none` or a charset there, and Scrapy would warn of each page.
        if not _COMPRESSION.search(response.headers.get(b"Content-Encoding") or b""):
            return response
        try:
            plain = await super().process_response(request, response)
        except IgnoreRequest as refusal:  # Its message, which names the page, is no reason to count by.
            too_large = "DOWNLOAD_MAXSIZE" in str(refusal)
            raise (DownloadCancelledError if too_large else DecompressionError)(str(refusal)) from None
        if "link" in request.meta and _is_cut(response.body, plain.body):
            raise DecompressionError(f"The compressed body of {response} ends early.")
        return plain


def _is_cut(sent: bytes, plain: bytes) -> bool:
    """Gzip ends with the plain length. Some servers add to that or omit it, so a closed page is whole too."""
    if not sent.startswith(b"\x1f\x8b") or len(plain).to_bytes(4, "little") in sent[-_TAIL_BYTES:]:
        return False
    return b"</html" not in plain[-_TAIL_BYTES:].lower()
