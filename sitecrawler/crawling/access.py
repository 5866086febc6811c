"""What gets a crawl into a site: headers, cookies, a password and a proxy.

`${NAME}` in any of them is taken from the environment, on the machine that crawls and only then. No
message here shows a value, since any of them may be a secret.
"""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import quote, urlsplit

from w3lib.http import basic_auth_header

from sitecrawler.crawling import urls
from sitecrawler.crawling.start import WebStart
from sitecrawler.outcome import InputError

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_BARE_VARIABLE = re.compile(r"(?<![^\s=:])\$([A-Z][A-Z_0-9]{2,})(?![^\s;@])")
_USER = re.compile(r"^\s*(\w+://)?[^/]*@")
_NAME = re.compile(r"[\w!#$%&'*+.^`|~\[\]:@-]+", re.ASCII)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]")
_FORMS = {
    "headers": ("\n", ":", "'Name: value' lines"),
    "cookies": (";", "=", "'name=value; name=value'"),
}


@dataclass(frozen=True, repr=False)
class Access:
    headers: dict[str, str]
    cookies: dict[str, str]
    logins: dict[str, str]
    """The Authorization header of each site whose address came with a password."""
    proxy: str | None
    origins: frozenset[tuple[str, str]]
    """The schemes and sites that may be sent any of this."""

    @classmethod
    def read(cls, starts: Sequence[WebStart], headers: Any = "", cookies: Any = "", proxy: str = "") -> Self:
        named = {name.title(): value for name, value in _pairs("headers", headers).items()}
        jar = _split("cookies", named.pop("Cookie", "")) | _pairs("cookies", cookies)
        # A site that was named without http:// is never sent a secret in the clear.
        origins = {(scheme, start.site) for start in starts for scheme in ("https", start.scheme)}
        if (named or jar) and len({site for _, site in origins}) > 1:
            raise InputError("headers and cookies are for one site, and the list of addresses has several.")
        logins = {
            start.site: basic_auth_header(*start.credentials, encoding="utf-8").decode()
            for start in starts
            if start.credentials
        }
        return cls(named, jar, logins, _proxy(proxy), frozenset(origins))

    @property
    def is_secret(self) -> bool:
        return bool(self.headers or self.cookies or self.logins)

    def is_for(self, url: str) -> bool:
        clean = urls.clean(url)
        return clean is not None and (clean.partition(":")[0], urls.site_of(clean)) in self.origins

    def headers_for(self, url: str) -> dict[str, str]:
        login = self.logins.get(urls.site_of(urls.clean(url) or url))
        return ({"Authorization": login} if login else {}) | self.headers


def with_password(url: str) -> str:
    """A start address with the variables before its `@` filled in."""
    if _VARIABLE.search(filled := _with_user(url, "url")):
        raise InputError(
            "In url, only NAME:PASSWORD@ can come from the environment: the rest is in every row."
        )
    return filled


def _with_user(address: str, what: str) -> str:
    """A password may hold any character."""
    return _USER.sub(lambda user: _expand(user[0], what, quoted=True), address)


def _expand(text: str, what: str, quoted: bool = False) -> str:
    def value(variable: re.Match[str]) -> str:
        if not (found := os.environ.get(variable[1], "").strip()):
            raise InputError(f"{what} needs the environment variable {variable[1]}, which is not set.")
        return quote(found, safe="", errors="surrogateescape") if quoted else found

    if (bare := _BARE_VARIABLE.search(text)) and bare[1] in os.environ:
        raise InputError(f"In {what}, write ${{{bare[1]}}} to use that environment variable.")
    return _VARIABLE.sub(value, text)


def _pairs(what: str, given: Any) -> dict[str, str]:
    if isinstance(given, str) and given.lstrip().startswith("{"):
        try:
            given = json.loads(given)
        except ValueError:
            raise InputError(f"{what} is not a valid JSON object.") from None
    if isinstance(given, str):
        return _split(what, _expand(given, what))
    if not isinstance(given, Mapping) or not all(type(value) in (str, int) for value in given.values()):
        raise InputError(f"{what} must be a table of texts, or {_FORMS[what][2]}.")
    return _checked(what, {name: _expand(str(value), what).strip() for name, value in given.items()})


def _split(what: str, text: str) -> dict[str, str]:
    between, within, form = _FORMS[what]
    if what == "cookies":  # As a browser's tools copy them.
        text = re.sub(r"(?i)^\s*cookie:", "", text)
    pairs = [pair.partition(within) for pair in text.split(between) if pair.strip()]
    if not all(found for _, found, _ in pairs):
        raise InputError(f"{what} must be a table of texts, or {form}.")
    return _checked(what, {name.strip(): value.strip() for name, _, value in pairs})


def _checked(what: str, pairs: dict[str, str]) -> dict[str, str]:
    for name, value in pairs.items():
        if not (_HEADER_NAME if what == "headers" else _NAME).fullmatch(name):
            raise InputError(f"One of the {what} has a space or another forbidden character in its name.")
        if _CONTROL.search(value) or (what == "cookies" and ";" in value):
            raise InputError(f"In {what}, {name} has a line break or another forbidden character.")
    return pairs


def _proxy(given: str) -> str | None:
    if not given.strip():
        return None
    address = _expand(_with_user(given.strip(), "proxy"), "proxy")
    address = address if "://" in address else f"http://{address}"
    if not urls.clean(address) or urlsplit(address).path.strip("/"):
        raise InputError(
            "proxy must be http://HOST:PORT or https://HOST:PORT, with or without NAME:PASSWORD@."
        )
    return address
