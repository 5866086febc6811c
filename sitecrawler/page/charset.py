"""Bytes to text. The only place where a page's charset is decided.

A declaration is believed while the bytes bear it out; otherwise the detector is asked, once.
"""

import re
from contextlib import suppress
from itertools import filterfalse

from frostwork import encoding
from turbohtml.detect import Detection, detect

_UTF8 = "UTF-8"
_WESTERN = "windows-1252"  # Also what ISO-8859-1 means, which servers send when nobody told them.
_MULTI_BYTE = frozenset({"GBK", "gb18030", "Big5", "Shift_JIS", "EUC-JP", "EUC-KR"})

# Sites cut summaries in the middle of a character, so a true charset may leave a few broken ones.
# Other charsets read as UTF-8 break more than half; read as one another, far fewer.
_BROKEN_SHARE_UTF8 = 0.2
_BROKEN_SHARE_LEGACY = 0.02
_UTF16_SIGN = 100  # UTF-16 has a zero byte among so many first ones.
_ONE_CUT = 2  # The broken characters that one lost byte can leave.
# Non-ASCII bytes that the detector needs before it may overrule a charset that somebody chose.
_ENOUGH_TO_OVERRULE = 64
# The detector's time grows with its input, and it has made up its mind long before this.
_DETECTOR_BYTES = 16_000
# Broken characters are counted in at most so many stretches, from all over the page.
_SAMPLED_STRETCHES = 128

_ASCII = bytes(range(128))
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_TOP_LEVEL_DOMAIN = re.compile(r"https?://[^/?#]*\.([a-z][a-z0-9-]*)(?:[:/?#]|$)")
_BROKEN = re.compile("[\ufffd\ue000-\uf8ff]")
# Western text has neither runs of accented letters nor symbols inside words.
_NOT_WESTERN = re.compile(
    rb"[\x80-\xff](?:[\xa1-\xff]{2}|(?<=[a-z][\xa1\xa3\xa5\xb1\xb3\xb6\xb9\xbc\xbe\xbf])[a-z]|(?<=[\x81-\x83]))"
)


def decode(body: bytes, content_type: str | None = None, url: str | None = None) -> str:
    with suppress(UnicodeDecodeError):  # Most pages are sound UTF-8, and need not be read twice to show it.
        if not (text := body.decode()).isascii() and "\0" not in text[:_UTF16_SIGN]:
            return text.removeprefix("\ufeff")
    return encoding.decode(body, charset_of(body, content_type, url)).removeprefix("\ufeff")


def charset_of(body: bytes, content_type: str | None = None, url: str | None = None) -> str:
    """The WHATWG name of the charset that the page is really in."""
    if (bom := encoding.bom_encoding(body)) and bom[0] != _UTF8:
        return bom[0]
    if body.startswith((b"<\0", b"\0<")):  # UTF-16 that has lost its mark.
        return "UTF-16LE" if body[0] else "UTF-16BE"
    label = _CHARSET.search(content_type or "")
    served = encoding.resolve_label(label[1]) if label else None
    if served and served.startswith("UTF-16") and b"\0" in body[:_UTF16_SIGN]:
        return served
    if body.isascii():
        return "ISO-2022-JP" if b"\x1b$" in body else _UTF8
    with suppress(UnicodeDecodeError):
        body.decode()
        return _UTF8  # No other charset reads so by accident, so this outranks a declaration.
    # The stretches between tags that are not plain ASCII. No charset has `<` inside a character.
    telling = list(filterfalse(bytes.isascii, body.split(b"<")))
    sample = b"<".join(telling[:: len(telling) // _SAMPLED_STRETCHES + 1])
    if _is_nearly_utf8(sample):
        return _UTF8

    written = encoding.declared_encoding(body)
    declared = [name for name in ((written, served) if served == _WESTERN else (served, written)) if name]
    for name in declared:
        if name in _MULTI_BYTE and _reads_as_legacy(sample, name):
            return name
    single_byte = next(filter(_is_single_byte, declared), None)
    if single_byte and not _NOT_WESTERN.search(body):
        return single_byte
    detected = _detect(b"<".join(telling), url)
    if single_byte and single_byte != _WESTERN:
        # Any bytes read as a single-byte charset, and the detector knows only the common ones.
        sure = detected in _MULTI_BYTE and len(body.translate(None, _ASCII)) >= _ENOUGH_TO_OVERRULE
        return detected if sure else single_byte
    return detected


def _is_single_byte(name: str) -> bool:
    return name not in _MULTI_BYTE and not name.startswith(("UTF-", "ISO-2022", "replacement"))


def _is_nearly_utf8(body: bytes) -> bool:
    text = body.decode(errors="replace")
    broken, beyond_ascii = text.count("\ufffd") - body.count("\ufffd".encode()), _beyond_ascii(text)
    return broken <= beyond_ascii * _BROKEN_SHARE_UTF8 or (broken == 1 and beyond_ascii > _ONE_CUT)


def _reads_as_legacy(body: bytes, name: str) -> bool:
    text = encoding.decode(body, name)
    broken, beyond_ascii = len(_BROKEN.findall(text)), _beyond_ascii(text)
    return broken <= min(_ONE_CUT + beyond_ascii * _BROKEN_SHARE_LEGACY, beyond_ascii * _BROKEN_SHARE_UTF8)


def _beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def _detect(stretches: bytes, url: str | None) -> str:
    end = stretches.find(b"<", _DETECTOR_BYTES)
    opening = stretches[:end] if end > 0 else stretches
    text = b" %s " % opening.replace(b"<", b" ")  # The detector would obey a false BOM or <meta>.
    domain = _TOP_LEVEL_DOMAIN.match((url or "").lower())
    return detect(text, Detection(tld=domain[1] if domain else None)).encoding or _WESTERN
