"""HTML to one cleaned page: a flat run of text nodes with their places."""

from sitecrawler.page.charset import decode
from sitecrawler.page.nodes import BLOCK, CELL, LINE, SPACE, TOUCHING, Box, Text, join, leads_away
from sitecrawler.page.page import GC_THRESHOLD, Page, PageRefused, parse, remembered
from sitecrawler.page.walk import HEADINGS, elements_in

__all__ = [
    "BLOCK",
    "CELL",
    "GC_THRESHOLD",
    "HEADINGS",
    "LINE",
    "SPACE",
    "TOUCHING",
    "Box",
    "Page",
    "PageRefused",
    "Text",
    "decode",
    "elements_in",
    "join",
    "leads_away",
    "parse",
    "remembered",
]
