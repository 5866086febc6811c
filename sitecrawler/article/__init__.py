"""Reads a news page: its title, authors, date, text, language and images, or a hub's links."""

from sitecrawler.article.links import main_links
from sitecrawler.article.parts import Part, find_part, merge_parts
from sitecrawler.article.reader import read_article, read_page
from sitecrawler.article.text import TEXT_METHODS

__all__ = ["TEXT_METHODS", "Part", "find_part", "main_links", "merge_parts", "read_article", "read_page"]
