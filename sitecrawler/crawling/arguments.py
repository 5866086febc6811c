"""A crawl's arguments, from `-a` or from sites.toml, checked."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from typing import Any, Self

from sitecrawler.outcome import InputError

EMIT = ("pages", "cards", "all")
_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


@dataclass(frozen=True)
class Arguments:
    url: str = ""
    limit: int | None = None
    depth: int | None = None
    allow: tuple[re.Pattern[str], ...] = ()
    deny: tuple[re.Pattern[str], ...] = ()
    emit: str = "pages"
    relearn: bool = False
    render: bool = False
    # As written, with any `${NAME}`. access.py reads them when the crawl starts.
    headers: Any = field(default="", repr=False)
    cookies: Any = field(default="", repr=False)
    proxy: str = field(default="", repr=False)

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        refuse_unknown(given, NAMES, "argument")
        url, emit = given.get("url", ""), str(given.get("emit", "pages")).strip().lower()
        if isinstance(url, bool | int | float | list | dict):
            raise InputError(f"url must be text, not {url!r}.")
        if emit not in EMIT:
            raise InputError(f"emit must be one of {', '.join(EMIT)}, not {given['emit']!r}.")
        if not isinstance(proxy := given.get("proxy", ""), str):
            raise InputError("proxy must be an address in quotes.")
        limit, depth = _number(given, "limit", least=1), _number(given, "depth", least=0)
        allow, deny = _patterns(given, "allow"), _patterns(given, "deny")
        switches = _switch(given, "relearn"), _switch(given, "render")
        access = given.get("headers", ""), given.get("cookies", ""), proxy
        return cls(str(url), limit, depth, allow, deny, emit, *switches, *access)

    def wants(self, *spellings: str) -> bool:
        """Whether allow and deny let a URL through. A pattern may match any of its spellings."""
        if any(pattern.search(url) for pattern in self.deny for url in spellings):
            return False
        return not self.allow or any(pattern.search(url) for pattern in self.allow for url in spellings)


NAMES = tuple(each.name for each in fields(Arguments))


def refuse_unknown(given: Collection[str], known: Collection[str], what: str) -> None:
    """A misspelt limit must not start a crawl of the whole site."""
    for name in given:
        if name not in known:
            close = get_close_matches(name.lower(), known, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(known)}."
            raise InputError(f"Unknown {what} {name!r}. {hint}")


def _switch(given: Mapping[str, Any], name: str) -> bool:
    if (value := _TRUTH.get(str(given.get(name, False)).strip().lower())) is None:
        raise InputError(f"{name} must be true or false, not {given[name]!r}.")
    return value


def _number(given: Mapping[str, Any], name: str, least: int) -> int | None:
    if (value := given.get(name)) is None:
        return None
    if not re.fullmatch(r"\d{1,18}", str(value).strip()) or int(value) < least:
        raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def _patterns(given: Mapping[str, Any], name: str) -> tuple[re.Pattern[str], ...]:
    value = given.get(name, [])
    patterns = []
    for pattern in value if isinstance(value, list | tuple) else [value]:
        try:
            if pattern != "":
                patterns.append(re.compile(pattern))
        except (re.error, TypeError) as error:
            raise InputError(
                f"{name} must be a regular expression, and {pattern!r} is not: {error}."
            ) from None
    return tuple(patterns)
