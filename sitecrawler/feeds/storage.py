"""Writes a feed beside its file and swaps it in at the end, so that a failed crawl spoils nothing."""

import codecs
import io
import os
import secrets
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from w3lib.url import file_uri_to_path

from sitecrawler import outcome

_APPENDABLE = frozenset({"jsonl", "jsonlines", "jl", "pickle", "marshal"})


class _Draft(io.FileIO):
    """Reports a full disk once. Scrapy would log it for every row and then exit as if all were well."""

    on_error: Callable[[OSError], None]
    broken = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self.broken else super().write(data)
        except OSError as error:
            self.broken = True
            self.on_error(error)
            return len(data)


class WholeFileStorage:
    supported_modes = frozenset({"append", "create", "overwrite"})

    def __init__(self, crawler: Crawler, uri: str, feed_options: dict[str, Any]) -> None:
        self._crawler = crawler
        self._name = file_uri_to_path(uri) if uri.startswith("file:") else uri
        given = Path(self._name).expanduser()
        self._is_stream = given.exists() and not (given.is_file() or given.is_dir())  # A pipe or a device.
        self._path = given if self._is_stream else given.resolve()
        self._draft_path = self._path.with_name(f".{self._path.name[:50]}.{secrets.token_hex(4)}.part")
        self._mode = feed_options.get("mode") or "append"
        self._format = feed_options.get("format")
        self._is_lines = str(self._format).startswith("j") and not feed_options.get("postprocessing")

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any] | None = None) -> Self:
        try:
            storage = cls(crawler, uri, options := feed_options or {})
            codecs.lookup(options.get("encoding") or "utf-8")  # The exporter is made only for the first row.
            problem = storage._problem()
        except (OSError, ValueError, LookupError) as error:
            problem = getattr(error, "strerror", None) or str(error)
        if not problem:
            return storage
        message = f"Cannot write {uri}: {problem}."
        if crawler.settings.frozen:  # Under way: the name had a placeholder, which is filled in only now.
            outcome.fail(crawler, message)
        raise outcome.InputError(message)

    def _problem(self) -> str | None:
        path = self._path
        if self._is_stream:
            return None
        if path.is_dir():
            return "it is a folder"
        if path.exists():
            if self._mode == "create":
                return "it exists, and the feed's mode is 'create'"
            if self._mode == "append" and self._format not in _APPENDABLE and path.stat().st_size:
                return (
                    f"it exists, and -o cannot add to {self._format}. Use -O to replace it, or a .jsonl file"
                )
            path.open("ab").close()  # Read-only, or open in Excel.
        tempfile.TemporaryFile(dir=next(folder for folder in path.parents if folder.exists())).close()
        return None

    def open(self, spider: Spider) -> IO[bytes]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._draft = _Draft(self._path if self._is_stream else self._draft_path, "w")
        except OSError as error:
            self._fail(error)
            self._draft = _Draft(os.devnull, "w")
            self._draft.broken = True
        self._draft.on_error = self._fail
        self._crawler.signals.connect(self._discard_unfinished, signals.feed_exporter_closed)
        return io.BufferedWriter(self._draft)

    def store(self, file: IO[bytes]) -> None:
        try:
            file.flush()
            if not (self._is_stream or self._draft.broken):
                os.fsync(file.fileno())
            file.close()
            if self._is_stream or self._draft.broken:
                return
            target = self._path
            if target.exists():
                shutil.copymode(target, self._draft_path)
                if self._crawler.stats.get_value(outcome.ERROR):
                    target = target.with_suffix(f".partial{target.suffix}")
                    outcome.note(self._crawler, f"{self._name} is unchanged.")
            if self._mode == "append" and self._format in _APPENDABLE and target == self._path:
                self._append()
            else:
                self._draft_path.replace(target)
            outcome.note(self._crawler, f"Rows: written to {self._name if target == self._path else target}")
        except OSError as error:
            self._fail(error)

    def _append(self) -> None:
        """In place and a line at a time, since another crawl may be adding to the same file."""
        with self._path.open("a+b") as target, self._draft_path.open("rb") as draft:
            size = target.seek(0, os.SEEK_END)
            target.seek(max(size - 1, 0))
            try:
                if self._is_lines and target.read(1) not in (b"", b"\n"):
                    target.write(b"\n")
                for line in draft:
                    target.write(line)
                    target.flush()
                os.fsync(target.fileno())
            except OSError:
                with suppress(OSError):
                    target.close()
                os.truncate(self._path, size)
                raise

    def _discard_unfinished(self) -> None:
        if not self._draft.closed:
            outcome.fail(self._crawler, f"Cannot write {self._name}: the export did not finish.")
        if not self._is_stream:
            self._draft_path.unlink(missing_ok=True)

    def _fail(self, error: OSError) -> None:
        outcome.fail(self._crawler, f"Cannot write {self._name}: {error.strerror or error}.")
