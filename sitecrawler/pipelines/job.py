"""What the pipelines need to know of the spider, whichever spider it is."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from scrapy import Spider

from sitecrawler.crawling import urls
from sitecrawler.crawling.arguments import Arguments
from sitecrawler.sites import Site
from sitecrawler.spiders.site import SiteSpider


@dataclass(frozen=True)
class Job:
    name: str
    source: str
    """Equal for two crawls that may share a model."""
    site: Site
    arguments: Arguments

    @classmethod
    def of(cls, spider: Spider | None) -> Self:
        assert spider
        if not isinstance(spider, SiteSpider):
            return cls(spider.name, spider.name, Site(spider.name), Arguments())
        if isinstance(spider.source, Path):
            name, source = spider.source.name, spider.source.as_uri()
        else:
            name, source = urls.site_of(str(spider.source)), urls.identity(str(spider.source))
        return cls(
            name if spider.name == SiteSpider.name else spider.name, source, spider.site, spider.arguments
        )
