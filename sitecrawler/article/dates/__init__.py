"""When an article was published."""

from sitecrawler.article.dates.published import Published, find_published

__all__ = ["Published", "find_published"]
