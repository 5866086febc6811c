"""The pages in a WARC file, under the addresses and dates at which they were captured."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from io import BytesIO
from typing import IO, Any
from zipfile import BadZipFile

from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed

from sitecrawler.crawling import links, saved, urls
from sitecrawler.sources.entries import Document, Entry, Reading, Unusable, refused

DAMAGED = "the rest of a damaged or incomplete WARC file"
CUT_OFF = "cut off in the archive"
AGAIN = "another capture of a page already read"

# warcio reads a header to its end, however far away that is.
MAX_HEADER_BYTES = 2**20
_BLOCK = 2**16


class _Damage(Exception):
    """Not an EOFError, which warcio would take for the proper end of the file."""


class _Stream:
    """The decompressed file. warcio's own reader refuses one that was gzipped whole, and hides a cut."""

    def __init__(self, file: IO[bytes]) -> None:
        zipped = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        self._file: Any = gzip.open(file) if zipped else file  # noqa: SIM115 (the caller closes `file`)
        self.allowance: float = MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        try:
            data: bytes = self._file.read1(size)
        except (EOFError, OSError, zlib.error, BadZipFile) as error:
            raise _Damage from error
        self.allowance -= len(data)
        if self.allowance < 0:
            raise _Damage
        return data


def warc_entries(file: IO[bytes], name: str, reading: Reading) -> Iterator[Entry]:
    stream = _Stream(file)
    try:
        for record in WARCIterator(stream, block_size=_BLOCK):
            stream.allowance = float("inf")
            url = urls.clean(record.rec_headers.get_header("WARC-Target-URI") or "")
            if url and record.rec_type in {"response", "resource"}:
                yield Entry(url, partial(_read, record, url, reading))
            while record.raw_stream.read(_BLOCK):
                pass
            if record.length is None or record.raw_stream.limit:
                raise _Damage
            stream.allowance = MAX_HEADER_BYTES
    except (_Damage, ArchiveLoadFailed, AttributeError):  # The last is warcio's, at a record with no URI.
        yield refused(name, Unusable(DAMAGED, lost=True))


def _read(record: Any, url: str, reading: Reading) -> Document:
    headers = record.http_headers or record.rec_headers
    content_type = headers.get_header("Content-Type") or ""
    if record.http_headers and not (status := headers.get_statuscode()).startswith("2"):
        raise Unusable(f"HTTP {status[:3]}", lost=status.startswith("5") or status in {"403", "429"})
    if content_type and not any(
        kind in content_type.lower() for kind in ("html", "text/plain", "octet-stream")
    ):
        raise Unusable(links.NOT_HTML)
    if urls.identity(url) in reading.captured:
        raise Unusable(AGAIN)
    body = _decoded(_payload(record, reading), headers, reading)
    if saved.is_binary(body) or not ("html" in content_type.lower() or saved.is_html(body)):
        raise Unusable(links.NOT_HTML)
    reading.captured.add(urls.identity(url))
    return Document(body, _captured(record), content_type)


def _payload(record: Any, reading: Reading) -> bytes:
    reading.refuse_size(record.payload_length)
    with suppress(_Damage):
        body = reading.body(record.raw_stream)
        if not (getattr(record.raw_stream, "limit", 0) or record.rec_headers.get_header("WARC-Truncated")):
            return body
    raise Unusable(CUT_OFF, lost=True)


def _decoded(body: bytes, headers: Any, reading: Reading) -> bytes:
    if "chunked" in (headers.get_header("Transfer-Encoding") or "").lower():
        body = ChunkedDataReader(BytesIO(body)).read()
    # Tools that capture through a browser store the decoded page under its original headers.
    if not (coding := headers.get_header("Content-Encoding")) or saved.is_html(body):
        return body
    from urllib3 import HTTPResponse, exceptions  # It knows Brotli and Zstandard too, and bounds its output.

    try:
        return reading.body(HTTPResponse(BytesIO(body), {"Content-Encoding": coding}, preload_content=False))
    except exceptions.HTTPError:
        raise Unusable("damaged compression", lost=True) from None


def _captured(record: Any) -> datetime | None:
    try:
        date = datetime.fromisoformat(record.rec_headers.get_header("WARC-Date") or "")
    except ValueError:
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
