"""The main block of links of a hub page."""

from sitecrawler.article.clues import NO_CLUES, Clues
from sitecrawler.page import Page
from sitecrawler.record import Link


def main_links(page: Page, clues: Clues = NO_CLUES) -> list[Link]:
    groups: dict[tuple[str, ...], list[Link]] = {}
    for at, text in enumerate(page.texts):
        if (
            text.link
            and at not in clues.template
            and (url := page.resolve(text.link.element.attr("href") or ""))
        ):
            place = tuple(box.tag for box in text.link.lineage())
            groups.setdefault(place, []).append(Link(url=url, title=text.text))
    return max(groups.values(), key=lambda links: sum(len(link["title"]) for link in links), default=[])
