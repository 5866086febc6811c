"""The language that a page is written in."""

from sitecrawler.page import Page


def find_language(page: Page, text: str) -> str | None:
    root = page.document.find("html")
    return root.attr("lang") if root else None
