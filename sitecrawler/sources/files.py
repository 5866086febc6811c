"""The saved pages under a path, whatever holds them."""

import gzip
import os
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from sitecrawler.crawling import saved
from sitecrawler.outcome import InputError
from sitecrawler.sources.entries import (
    UNREADABLE,
    Document,
    Entry,
    Reading,
    Unusable,
    refused,
    saved_document,
)

_GZIP = b"\x1f\x8b"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OTHER_ARCHIVES = {
    b"Rar!": "RAR",
    b"7z\xbc\xaf": "7-Zip",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "Zstandard",
}
_TAR_MARK = slice(257, 262)


def saved_entries(root: Path, reading: Reading) -> Iterator[Entry]:
    """Raises InputError at once if the path itself cannot be used."""
    if root.is_dir():
        return _folder(root, reading)
    head = _head(root)
    if head.startswith(_ZIP):
        from sitecrawler.sources.zips import zip_entries

        return zip_entries(root, reading)
    kind = next((name for mark, name in _OTHER_ARCHIVES.items() if head.startswith(mark)), None)
    if kind or head[_TAR_MARK] == b"ustar":
        raise InputError(f"{root} is a {kind or 'tar'} archive. Unpack it, and name the folder.")
    if head.startswith(b"WARC/"):
        return _warc(root, reading)
    return iter([Entry(root.as_uri(), partial(read_file, root, reading))])


def read_file(path: Path, reading: Reading) -> Document:
    try:
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            reading.refuse_size(status.st_size)
            body = reading.body(gzip.open(file) if file.peek(2).startswith(_GZIP) else file)  # noqa: SIM115
    except (OSError, EOFError, zlib.error):
        raise Unusable(UNREADABLE, lost=True) from None
    return saved_document(path.name, body, datetime.fromtimestamp(status.st_mtime, UTC))


def _head(path: Path) -> bytes:
    """The first bytes, decompressed."""
    try:
        with path.open("rb") as file:
            return (gzip.open(file) if file.peek(2).startswith(_GZIP) else file).read(512)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def _folder(root: Path, reading: Reading) -> Iterator[Entry]:
    errors: list[OSError] = []
    names: list[str] = []
    for folder, subfolders, files in os.walk(root, onerror=errors.append):
        subfolders[:] = [
            name for name in subfolders if not name.startswith(".")
        ]  # Spares a walk through .git.
        inside = "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)
        names += [inside + name for name in files]
    for error in errors:
        yield refused(Path(error.filename).as_uri(), Unusable(UNREADABLE, lost=True))
    names = saved.sample_first(saved.possible_pages(names), reading.sample_size)
    for number, name in enumerate(names, 1):
        if not (path := root / name).is_file():  # A pipe would never end.
            continue
        if saved.is_warc_name(name):
            yield from _warc(path, reading)
        else:
            yield Entry(path.as_uri(), partial(read_file, path, reading), len(names) - number)


def _warc(path: Path, reading: Reading) -> Iterator[Entry]:
    from sitecrawler.sources.warcs import warc_entries

    try:
        with path.open("rb") as file:
            yield from warc_entries(file, path.as_uri(), reading)
    except OSError:
        yield refused(path.as_uri(), Unusable(UNREADABLE, lost=True))
