"""Makes each site of sites.toml a spider."""

import builtins

from scrapy import Spider
from scrapy.settings import BaseSettings
from scrapy.spiderloader import SpiderLoader

from sitecrawler.crawling.arguments import refuse_unknown
from sitecrawler.sites import data_dir, read_sites


class SiteLoader(SpiderLoader):
    """The file is read only when it is needed, so that a mistake in it stops no other command."""

    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings)
        self._sites_file = data_dir(settings) / "sites.toml"

    def list(self) -> builtins.list[str]:
        return [*super().list(), *read_sites(self._sites_file)]

    def load(self, spider_name: str) -> type[Spider]:
        if spider_name in super().list():
            return super().load(spider_name)
        refuse_unknown([spider_name], self.list(), "spider")
        site = read_sites(self._sites_file)[spider_name]
        attributes = {"name": site.name, "site": site, "custom_settings": site.settings}
        return type("NamedSiteSpider", (super().load("site"),), attributes)
