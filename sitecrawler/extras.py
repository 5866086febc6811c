"""The heavy parts that are installed only on request."""

from importlib.util import find_spec

from sitecrawler.outcome import InputError

_MODULES = {"render": ("scrapy_playwright",), "workers": ("celery", "redis", "psycopg")}


def require(extra: str, feature: str) -> None:
    """Refuses a feature whose extra is missing, without importing it if it is there."""
    if not all(map(find_spec, _MODULES[extra])):
        raise InputError(f"{feature} needs the {extra} extra: pip install 'sitecrawler[{extra}]'")
