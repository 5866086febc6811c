"""The data folder, and the sites that its sites.toml names."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings
from scrapy.utils.conf import closest_scrapy_cfg
from w3lib.encoding import html_to_unicode

from sitecrawler.crawling.arguments import NAMES, Arguments, refuse_unknown
from sitecrawler.outcome import InputError
from sitecrawler.template.overrides import Overrides, Pin

SWEEP_KEYS = ("schedule", "timezone", "feeds")  # Read and checked by sweeps/job.py.
_KEYS = (*NAMES, "rename", "drop", "order", "delimiters", "pin", "settings", *SWEEP_KEYS)
_SITE_NAME = re.compile(r"\w[\w.-]*")
# What the parser's message does not say, by the mark that it leaves on the line.
_HINTS = {
    "[\u00a0\u3000]": "The line has a no-break or full-width space; retype it as a plain one.",
    "[“”‘’＝，]": 'Use plain quotes and signs (" = ,), not typographic or full-width ones.',
    r'"[^"]*\\': "Put text with backslashes in single quotes: 'C:\\pages'.",
    r"""^[^"'=#]*[^\x00-\x7f]|[{,]\s*[^\x00-\x7f]""": "Put names that are not plain ASCII in double quotes.",
}


@dataclass(frozen=True)
class Site:
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    overrides: Overrides = field(default_factory=Overrides)
    delimiters: tuple[str, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    table: dict[str, Any] = field(default_factory=dict, repr=False)
    """As the file has it. This is what a worker is sent, so nothing from the environment belongs here."""


def data_dir(settings: BaseSettings) -> Path:
    """By default `data` beside scrapy.cfg, from whichever of the project's folders the command runs."""
    if chosen := settings.get("SITECRAWLER_DATA_DIR"):
        return Path(chosen).expanduser()
    return Path(closest_scrapy_cfg() or "scrapy.cfg").parent / "data"


def read_sites(path: Path) -> dict[str, Site]:
    try:
        text = _read_text(path)
        document = tomllib.loads(text)
        refuse_unknown(document, ["sites"], "table")
        tables = _table(document, "sites")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. {_hint(text, error)}".strip()) from None
    except (OSError, InputError) as error:
        raise InputError(f"{path}: {error}") from None
    sites = {}
    for name in tables:
        try:
            sites[name] = read_site(name, _table(tables, name), path.parent)
        except (InputError, ValueError) as error:
            raise InputError(f"{path}, [sites.{name}]: {error}") from None
    return sites


def _read_text(path: Path) -> str:
    """UTF-8, or what a byte order mark says. A few names are too little to guess a charset from."""
    _, text = html_to_unicode("text/plain; charset=utf-8", path.read_bytes())
    if "\ufffd" in text:
        line = text.partition("\ufffd")[0].count("\n") + 1
        raise InputError(f"line {line} is in another charset. Save the file as UTF-8.")
    return text


def _hint(text: str, error: Exception) -> str:
    number = re.search(r"line (\d+)", str(error))
    line = text.split("\n")[int(number[1]) - 1] if number else ""
    return next((hint for mark, hint in _HINTS.items() if re.search(mark, line)), "")


def read_site(name: str, table: dict[str, Any], folder: Path) -> Site:
    if name == "site" or not _SITE_NAME.fullmatch(name):
        raise InputError("A site's name has letters, digits, - and _ only, and is not 'site'.")
    refuse_unknown(table, _KEYS, "key")
    arguments = {key: value for key, value in table.items() if key in NAMES}
    if not (url := Arguments.read(arguments).url.strip()):
        raise InputError("url is missing.")
    if "://" not in url and (folder / url).exists():
        arguments["url"] = str(folder / url)
    rename = {old: _text(new, f"rename.{old}") for old, new in _table(table, "rename").items()}
    pins = {field: _pin(field, selector) for field, selector in _table(table, "pin").items()}
    overrides = Overrides(rename, _texts(table, "drop"), _texts(table, "order"), pins)
    settings = _table(table, "settings")
    if lower := next((key for key in settings if key != key.upper()), None):  # Scrapy would ignore it.
        raise InputError(f"Write settings in capitals: {lower.upper()}.")
    return Site(name, arguments, overrides, _texts(table, "delimiters"), settings, table)


def _pin(name: str, selector: Any) -> Pin:
    if not isinstance(selector, dict) or list(selector) not in (["css"], ["xpath"]):
        raise InputError(f'pin.{name} must be {{ css = "..." }} or {{ xpath = "..." }}.')
    [(language, query)] = selector.items()
    try:
        return Pin.compile(language, _text(query, "the selector"))
    except (InputError, ValueError) as error:
        raise InputError(f"pin.{name}: {error}") from None


def _table(parent: dict[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(value := parent.get(key, {}), dict):
        raise InputError(f"{key} must be a table, not {value!r}.")
    return value


def _texts(table: dict[str, Any], key: str) -> tuple[str, ...]:
    value = table.get(key, [])
    return tuple(_text(each, f"each of {key}") for each in (value if isinstance(value, list) else [value]))


def _text(value: Any, what: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"{what} must be text in quotes, not {value!r}.")
    return value.strip()
