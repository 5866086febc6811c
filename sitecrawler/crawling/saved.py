"""Finds the pages in a folder, and tells HTML from other files."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from sitecrawler.crawling.urls import BINARY_EXTENSIONS

HTML_SUFFIXES = frozenset({".html", ".htm", ".xhtml", ".shtml"})
_SNIFFED_BYTES = 2048
_BOMS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x1a]|^%PDF")
_HTML_TAG = re.compile(rb"<(!doctype html|html|head|body|meta|div|table|h1|p)[\s>]", re.IGNORECASE)
# Beside "page.html", a browser keeps its pictures, scripts and frames in "page_files".
_RESOURCE_FOLDER = re.compile(r"(.+)[_.-](files|Dateien|fichiers|archivos|bestanden|arquivos|pliki|file)")


def is_binary(body: bytes) -> bool:
    head = body[:_SNIFFED_BYTES].lstrip()
    return not head.startswith((b"<", *_BOMS)) and _CONTROL_BYTES.search(head) is not None


def is_html(body: bytes) -> bool:
    """For a file or response whose name and type do not say."""
    head = body[:_SNIFFED_BYTES].replace(b"\0", b"").lstrip(b"".join(_BOMS) + b" \t\r\n")
    return head.startswith(b"<") and _HTML_TAG.search(head) is not None and b"<rss" not in head


def saved_files(root: Path, unreadable: Callable[[OSError], object]) -> list[Path]:
    """The files under a folder that may be pages, by name."""
    if not root.is_dir():
        return [root]
    found = []
    for folder, subfolders, names in os.walk(root, onerror=unreadable):
        stems = {name.rpartition(".")[0] for name in names}
        subfolders[:] = [name for name in subfolders if not _holds_no_pages(name, stems)]
        for name in names:
            if not name.startswith(".") and name.rpartition(".")[2].lower() not in BINARY_EXTENSIONS:
                found.append(Path(folder, name))
    return sorted(filter(Path.is_file, found), key=str)


def _holds_no_pages(folder: str, stems_beside: set[str]) -> bool:
    resources = _RESOURCE_FOLDER.fullmatch(folder)
    return folder.startswith(".") or folder == "__MACOSX" or bool(resources and resources[1] in stems_beside)


def sample_first(files: list[Path], sample_size: int) -> list[Path]:
    """Files from all over the list, then the rest in order: neighbours by name tend to be alike."""
    spread = {number * len(files) // sample_size for number in range(sample_size)}
    return [files[i] for i in sorted(range(len(files)), key=lambda i: i not in spread)]
