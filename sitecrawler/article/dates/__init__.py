"""When an article was published."""

from sitecrawler.article.dates.published import find_published

__all__ = ["find_published"]
