"""Tells pages from other files, by name and by content."""

import re
from collections.abc import Collection

from sitecrawler.crawling.urls import BINARY_EXTENSIONS

SNIFFED_BYTES = 2048
_HTML_NAME = re.compile(r"\.([xs]?html|htm)(\.gz)?$", re.IGNORECASE)
_WARC_NAME = re.compile(r"\.warc(\.gz)?(\.open)?$", re.IGNORECASE)
_BOMS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19]|^%PDF|^\x1f\x8b")
_HTML_TAG = re.compile(rb"<(!doctype html|html|head|title|body|meta|div|table|h1|p)[\s>]", re.IGNORECASE)
_WEB_ARCHIVE = re.compile(rb"^content-type:\s{0,9}multipart/related", re.IGNORECASE | re.MULTILINE)
# Beside "page.html", a browser keeps its pictures, scripts and frames in "page_files".
_RESOURCE_FOLDER = re.compile(r"(.+)[_.-](files|Dateien|fichiers|archivos|bestanden|arquivos|pliki|file)")


def is_binary(body: bytes) -> bool:
    head = body[:SNIFFED_BYTES].lstrip()
    return not head.startswith((b"<", b"\0<", *_BOMS)) and _CONTROL_BYTES.search(head) is not None


def is_html(body: bytes) -> bool:
    """For a file or response whose name and type do not say."""
    head = body[:SNIFFED_BYTES].replace(b"\0", b"").lstrip(b"".join(_BOMS) + b" \t\r\n")
    is_feed = b"<rss" in head or b"<feed" in head
    return head.startswith(b"<") and _HTML_TAG.search(head) is not None and not is_feed


def is_web_archive(body: bytes) -> bool:
    """MHTML, a browser's "single file"."""
    return body[:1].isalpha() and _WEB_ARCHIVE.search(body[:SNIFFED_BYTES]) is not None


def has_html_suffix(name: str) -> bool:
    return _HTML_NAME.search(name) is not None


def is_warc_name(name: str) -> bool:
    return _WARC_NAME.search(name) is not None


def possible_pages(paths: Collection[str]) -> list[str]:
    """Those of a folder's or an archive's files that may be pages or hold some, by name."""
    stems = {path.rpartition(".")[0] for path in paths}
    return sorted(path for path in paths if _may_be_page(path, stems))


def _may_be_page(path: str, stems: set[str]) -> bool:
    *folders, name = parts = path.split("/")
    if not name or any(part == "__MACOSX" or (part.startswith(".") and part != "..") for part in parts):
        return False
    for depth, folder in enumerate(folders):
        resources = _RESOURCE_FOLDER.fullmatch(folder)
        if resources and "/".join([*folders[:depth], resources[1]]) in stems:
            return False
    is_other = "." in name and name.rpartition(".")[2].lower() in BINARY_EXTENSIONS
    return not is_other or has_html_suffix(name) or is_warc_name(name)


def sample_first(names: list[str], sample_size: int) -> list[str]:
    """Files from all over the list, then the rest in order: neighbours by name tend to be alike."""
    spread = {number * len(names) // sample_size for number in range(sample_size)}
    return [names[i] for i in sorted(range(len(names)), key=lambda i: i not in spread)]
