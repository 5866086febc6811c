"""What the pipelines need to know of the spider, whichever spider it is."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from scrapy import Spider

from sitecrawler.crawling import urls
from sitecrawler.crawling.arguments import Arguments
from sitecrawler.crawling.start import WebStart
from sitecrawler.sites import Site
from sitecrawler.spiders.site import SiteSpider
from sitecrawler.template import Options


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
        name, source = name_and_source(spider.source)
        return cls(
            name if spider.name == SiteSpider.name else spider.name, source, spider.site, spider.arguments
        )

    def file_stem(self, options: Options) -> str:
        """Each start and way of learning has its own files. The name is for people, the hash for that."""
        learning = (self.source, *options.way_of_learning)
        digest = hashlib.sha256(ascii(learning).encode()).hexdigest()[:10]
        readable = re.sub(r"[^\w.]+", "-", self.name).strip("-.")[:40]
        return f"{readable}-{digest}"


def name_and_source(start: WebStart | Path) -> tuple[str, str]:
    if isinstance(start, Path):
        return start.name, start.as_uri()
    return urls.site_of(str(start)), urls.identity(str(start))
