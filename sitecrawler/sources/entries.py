"""A saved page, wherever it is kept."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO, NamedTuple, Protocol

from sitecrawler.crawling import links, saved

TOO_LARGE = "larger than DOWNLOAD_MAXSIZE"
UNREADABLE = "cannot be read"


class Unusable(Exception):
    """An entry that gives no page. The message is the reason."""

    def __init__(self, reason: str, lost: bool = False) -> None:
        super().__init__(reason)
        self.lost = lost
        """There was a page, which a sound copy would give."""


class Document(NamedTuple):
    body: bytes
    fetched: datetime | None
    content_type: str | None = None


class Entry(NamedTuple):
    url: str
    read: Callable[[], Document]
    """Raises Unusable. An archive's entry can be read only until the next is asked for."""
    after: int = 0
    """How many more are known to follow."""


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


@dataclass(frozen=True)
class Reading:
    max_size: int
    """Of one page, after any decompression; 0 for no limit."""
    sample_size: int = 0
    captured: set[str] = field(default_factory=set)
    """The pages that WARC files have given so far."""

    def refuse_size(self, size: int) -> None:
        if 0 < self.max_size < size:
            raise Unusable(TOO_LARGE)

    def body(self, file: Readable | IO[bytes]) -> bytes:
        """Stops at the limit, whatever size the file claims to have."""
        chunks, size = [], 0
        while chunk := file.read(2**20):
            self.refuse_size(size := size + len(chunk))
            chunks.append(chunk)
        return b"".join(chunks)


def refused(url: str, error: Unusable) -> Entry:
    def read() -> Document:
        raise error

    return Entry(url, read)


def saved_document(name: str, body: bytes, fetched: datetime | None) -> Document:
    """A file counts as a page by its extension or, failing that, by its content."""
    if saved.is_web_archive(body):
        return _first_part(body, fetched)
    if saved.is_binary(body) or not (saved.has_html_suffix(name) or saved.is_html(body)):
        raise Unusable(links.NOT_HTML)
    return Document(body, fetched)


def _first_part(mhtml: bytes, fetched: datetime | None) -> Document:
    """A browser's "single file" is a mail message, with the page before its frames and pictures."""
    from email import message_from_bytes

    for part in message_from_bytes(mhtml).walk():
        if part.get_content_type() == "text/html" and isinstance(
            body := part.get_payload(decode=True), bytes
        ):
            return Document(body, fetched, str(part["Content-Type"]))
    raise Unusable(links.NOT_HTML)
