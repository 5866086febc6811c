"""The pictures of a page's main region."""

from sitecrawler.page import Box, Page
from sitecrawler.record import Image


def find_images(page: Page, region: Box) -> list[Image]:
    urls = (page.resolve(src) for img in region.element.iter_elements("img") if (src := img.attr("src")))
    return [Image(url=url, caption=None) for url in urls if url]
