"""Parses each HTML response once, and leaves the page without its noise in `response.meta["page"]`."""

from datetime import UTC, datetime

from scrapy.http import HtmlResponse, Response

from sitecrawler.crawling import urls
from sitecrawler.crawling.frontier import Link
from sitecrawler.crawling.saved import is_binary
from sitecrawler.page import Page, PageRefused, parse


class NoiseMiddleware:
    """A spider middleware, so that a page is parsed when its callback is about to run, and no sooner."""

    def process_spider_input(self, response: Response) -> None:
        meta = response.meta
        if not meta.get("dont_parse"):
            try:
                meta["page"] = page_of(response, meta.get("link"))
            except PageRefused as refusal:
                meta["refusal"] = str(refusal)


def page_of(response: Response, link: Link | None = None) -> Page | None:
    if not isinstance(response, HtmlResponse) or is_binary(response.body):
        return None
    url = link.url if link and link.url == response.url else urls.clean(response.url) or response.url
    return parse(response.text, url, fetched=datetime.now(UTC), anchor=link.anchor if link else "")
