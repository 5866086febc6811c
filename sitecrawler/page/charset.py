"""Bytes to text. The only place where a page's charset is decided."""

from frostwork import encoding


def decode(body: bytes, content_type: str | None = None, url: str | None = None) -> str:
    return encoding.decode(body, encoding.autodetect_encoding(body, url=url)).removeprefix("\ufeff")
