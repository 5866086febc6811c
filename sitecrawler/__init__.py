"""Turn a web site into a table, with no selectors, examples or LLM."""

from sitecrawler.interface import extract, learn
from sitecrawler.page import PageRefused
from sitecrawler.record import Record
from sitecrawler.template import ModelError, Options, SiteModel

__all__ = ["ModelError", "Options", "PageRefused", "Record", "SiteModel", "extract", "learn"]
