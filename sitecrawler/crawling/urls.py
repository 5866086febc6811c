"""When two URLs are the same page, on the same site, or of the same shape."""

import ipaddress
import re
from functools import lru_cache
from urllib.parse import SplitResult, urlsplit

from w3lib.url import canonicalize_url, safe_url_string

MAX_URL_LENGTH = 2083  # Longer ones come from links that grow for ever.

BINARY_EXTENSIONS = frozenset(
    "7z aac ai apk avi avif bin bmp bz2 css csv deb dmg doc docx eot eps epub exe flac flv gif gz heic ico "
    "ics iso jar jpeg jpg js json m4a m4v mjs mkv mobi mov mp3 mp4 mpeg mpg msi odp ods odt ogg ogv otf pdf "
    "png pps ppt pptx ps psd rar rpm rss rtf svg swf tar tgz tif tiff torrent ttf wav webm webp wma wmv woff "
    "woff2 wps xls xlsx xz zip".split()
)
_LINKED_FILES = BINARY_EXTENSIONS - {"js", "ai"}  # A link to /wiki/Node.js or /company/acme.ai is to a page.
_IDLE_PARAMETER = re.compile(
    r"""(utm_\w+|pk_(campaign|kwd|source|medium)|mtm_\w+|mc_[ce]id|_hs(enc|mi)|_g[al]|mkt_tok|igshid|spm
        |(g|d|y|fb|ms|tw|tt)cl(k)?id|[gw]braid|gad_source|srsltid
        |phpsessid|jsessionid|aspsessionid\w*|sessid|cfid|cftoken|oscsid|zenid
        # These do something, such as fill a cart, and then show the same page.
        |add[-_]to[-_](cart|wishlist|compare)|replytocom|_wpnonce)(=|$)
      # These names also number stories and conference sessions, so the value must look like a token.
      | session_?id=(?!\d{1,8}$)
      | (sid|session)=[a-z0-9]{16,}$""",
    re.IGNORECASE | re.VERBOSE,
)
# A script that shows one thing must be told which, so an id that is its only parameter is no session's.
_SHOWS_ONE = re.compile(r"/(view|show|read|details?|info|item|story|article|content)(\.\w+)?$", re.IGNORECASE)
_SESSION_IN_PATH = re.compile(r";(jsessionid|phpsessid)=[^/;]*|/\(S\([a-z0-9]{24}\)\)", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_DEFAULT_PORTS = {"http": 80, "https": 443}


def clean(url: str, encoding: str = "utf-8") -> str | None:
    """A web URL without its fragment, credentials and idle parameters; None if it is not one.

    A browser encodes a link's query in the charset of the page, which `encoding` names.
    """
    try:
        parts = urlsplit(safe_url_string(url, encoding))
        if parts.scheme not in _DEFAULT_PORTS or not parts.hostname or parts.port == 0:
            return None
    except ValueError:
        return None
    host = parts.netloc.rpartition("@")[2].lower().removesuffix(f":{_DEFAULT_PORTS[parts.scheme]}")
    query = "&".join([pair for pair in parts.query.split("&") if pair and not _IDLE_PARAMETER.match(pair)])
    if not query and parts.query[:4].lower() == "sid=" and _SHOWS_ONE.search(parts.path):
        query = parts.query.partition("&")[0]
    return (
        f"{parts.scheme}://{host}{_SESSION_IN_PATH.sub('', parts.path) or '/'}{'?' if query else ''}{query}"
    )


def site_of(url: str) -> str:
    """The host and port of a clean URL. `www.` and the scheme make no other site."""
    return url.split("/", 3)[2].removeprefix("www.")


def identity(url: str) -> str:
    """What the clean URLs of one page have in common."""
    if "%" in url or "&" in url:
        url = canonicalize_url(url)
    return url.partition("://")[2].removeprefix("www.")


def is_binary(url: str) -> bool:
    name = url.partition("?")[0].rpartition("/")[2]
    return "." in name and name.rpartition(".")[2].lower() in _LINKED_FILES


@lru_cache(maxsize=1024)  # Several parts of the plan ask of each page.
def shape(url: str) -> str:
    """What the URLs of one kind of page tend to share: `/item/12.html?p=3` gives `item/9.html?p`."""
    parts = urlsplit(url)
    first, *rest = parts.path.strip("/").split("/")
    named = (rest or parts.query) and not _DIGIT.search(first)
    segments = [first if named else _segment_shape(first), *map(_segment_shape, rest)]
    names = sorted({pair.partition("=")[0] for pair in parts.query.split("&") if "=" in pair})
    return "/".join(segments) + "?" + "&".join(names)


def _segment_shape(segment: str) -> str:
    stem, dot, extension = segment.partition(".")
    return ("9" if _DIGIT.search(stem) else "a") + (dot + extension if extension.isalpha() else "")


def is_local(parts: SplitResult) -> bool:
    """Whether the host is written as this machine or as an address on a private network."""
    host = (parts.hostname or "").rstrip(".")
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:  # No top-level domain starts with a digit: that is an address in another notation.
        last = host.rpartition(".")[2]
        return "." not in host or last in {"localhost", "local", "internal"} or last[:1].isdigit()
