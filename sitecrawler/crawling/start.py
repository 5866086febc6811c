"""What the `url` argument names: a web address, a folder of saved pages, or a file."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from w3lib.url import file_uri_to_path

from sitecrawler.crawling import urls
from sitecrawler.outcome import InputError

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_HOST = re.compile(r"[\w-]+(\.[\w-]+)*\.?|[0-9a-f:]+")
# A mistyped file must not send a crawl to the host of that name.
_FILE_NAME = re.compile(r"\.([xsm]?html?|php|aspx?|txt|[ct]sv|zip|warc|wacz|gz)$")


@dataclass(frozen=True)
class WebStart:
    candidates: tuple[str, ...]
    """The address, or for one typed with no scheme, its forms in the order to try them."""
    credentials: tuple[str, str] | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self.candidates[0]

    @property
    def site(self) -> str:
        return urls.site_of(self.candidates[0])

    @property
    def scheme(self) -> str:
        return self.candidates[0].partition(":")[0]


def find_start(given: str) -> WebStart | Path:
    text = given.strip()
    if not text:
        raise InputError("Name the site: -a url=ADDRESS, or -a url=FOLDER for saved pages.")
    if _SCHEME.match(text) and not text.lower().startswith("file:"):
        return web_start(text)
    try:
        path = Path(file_uri_to_path(text) if text.lower().startswith("file:") else text).expanduser()
        if path.exists():
            return path.resolve()
    except (OSError, RuntimeError):  # Too long for a path, or `~nobody`.
        pass
    return web_start(text)


def web_start(text: str) -> WebStart:
    forms = [text] if _SCHEME.match(text) else [f"https://{text}", f"http://{text}"]
    shown = re.sub(r"(^|(?<=//))[^/:]*:(?!//).*@", "", text)
    host = re.split(r"[/?#]", text, maxsplit=1)[0].rpartition("@")[2].lower()
    is_host = host == "localhost" or (re.search(r"\w\.\w|:\d+$", host) and not _FILE_NAME.search(host))
    if len(forms) > 1 and not is_host:
        raise InputError(f"{shown!r} is not a web address, and no file or folder has that name.")
    candidates = [url for form in forms if (url := urls.clean(form))]
    if not candidates or not _HOST.fullmatch(urlsplit(candidates[0]).hostname or ""):
        raise InputError(f"{shown!r} is not a valid http:// or https:// address.")
    parts = urlsplit(forms[0])
    if urls.is_local(parts):  # Such servers seldom have a certificate.
        candidates.reverse()
    credentials = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    return WebStart(tuple(candidates), credentials)
