"""The saved pages in a zip archive. Nothing is unpacked to disk, so no member's name can do harm."""

import gzip
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from frostwork import encoding

from sitecrawler.crawling import saved
from sitecrawler.outcome import InputError
from sitecrawler.page.charset import charset_of
from sitecrawler.sources.entries import Document, Entry, Reading, Unusable, refused, saved_document

DAMAGED = "damaged in the archive"
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNPACK = "Unpack it, and name the folder."


def zip_entries(path: Path, reading: Reading) -> Iterator[Entry]:
    try:
        archive = ZipFile(path)
    except _DAMAGE:
        raise InputError(f"{path} is a damaged or incomplete zip archive.") from None
    members = _by_name(archive)
    names = saved.sample_first(saved.possible_pages(members), reading.sample_size)
    if problem := _problem(members, names, path.stat().st_size):
        archive.close()
        raise InputError(f"{path} {problem}")
    return _entries(archive, path.as_uri(), {name: members[name] for name in names}, reading)


def _by_name(archive: ZipFile) -> dict[str, ZipInfo]:
    """Windows writes names in its own code page and macOS in UTF-8, and neither says so."""
    members = archive.infolist()
    written = {
        each: each.orig_filename.encode("cp437") for each in members if not each.flag_bits & _UTF8_NAME
    }
    charset = charset_of(b"<".join(written.values()))
    names = {each: encoding.decode(name, charset) for each, name in written.items()}
    # Western names are in the zip format's own code page. And a wrong guess must not merge two members.
    if charset == "windows-1252" or len(set(names.values())) < len(set(written.values())):
        names = {}
    return {names.get(each, each.filename).replace("\\", "/").removeprefix("./"): each for each in members}


def _problem(members: dict[str, ZipInfo], names: list[str], size: int) -> str | None:
    pages = [members[name] for name in names]
    if "[Content_Types].xml" in members or ("mimetype" in members and "content.xml" in members):
        return "is a workbook or a document. For a list of addresses, save it as CSV or plain text."
    if any(each.flag_bits & _ENCRYPTED for each in pages):
        return f"needs a password. {_UNPACK}"
    # Python cannot bound what the other methods expand to.
    if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in pages):
        return f"is compressed with another method than Deflate. {_UNPACK}"
    if sum(each.compress_size for each in pages) > size:
        return "is damaged: its members overlap."
    return None


def _entries(archive: ZipFile, base: str, members: dict[str, ZipInfo], reading: Reading) -> Iterator[Entry]:
    with archive:
        for number, (name, member) in enumerate(members.items(), 1):
            url = f"{base}/{quote(name.lstrip('/'))}"
            if saved.is_warc_name(name):  # As in a WACZ file.
                yield from _warc(archive, member, url, reading)
            else:
                yield Entry(url, partial(_read, archive, name, member, reading), len(members) - number)


def _warc(archive: ZipFile, member: ZipInfo, url: str, reading: Reading) -> Iterator[Entry]:
    from sitecrawler.sources.warcs import warc_entries

    try:
        with archive.open(member) as file:
            yield from warc_entries(file, url, reading)
    except _DAMAGE:
        yield refused(url, Unusable(DAMAGED, lost=True))


def _read(archive: ZipFile, name: str, member: ZipInfo, reading: Reading) -> Document:
    reading.refuse_size(member.file_size)
    try:
        with archive.open(member) as file:
            body = reading.body(gzip.open(file) if name.lower().endswith(".gz") else file)  # noqa: SIM115
    except _DAMAGE:
        raise Unusable(DAMAGED, lost=True) from None
    try:
        return saved_document(name, body, datetime(*member.date_time).astimezone(UTC))
    except (ValueError, OSError):  # Some programs write no date.
        return saved_document(name, body, None)
