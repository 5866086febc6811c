"""An article's main text."""

from sitecrawler.article.clues import Clues
from sitecrawler.article.title import Title
from sitecrawler.page import Page, Text

TEXT_METHODS = ("auto", "containers", "network", "pattern")


def main_text(page: Page, title: Title | None, clues: Clues, method: str = "auto") -> list[Text]:
    """The texts of the article's body, in page order."""
    if method not in TEXT_METHODS:
        raise ValueError(f"Unknown text method {method!r}: use one of {', '.join(TEXT_METHODS)}")
    if clues.body and method in ("auto", "pattern"):
        return [page.texts[i] for i in range(clues.body.start, clues.body.end) if i not in clues.template]
    return _from_page_alone(page, title.end if title else None, method) if page.texts else []


def _from_page_alone(page: Page, headline_end: int | None, method: str) -> list[Text]:
    # These import NumPy, whose start-up a crawl with no such page should not pay for.
    from sitecrawler.denoise.blocks import BlockTree
    from sitecrawler.denoise.combined import choose_combined
    from sitecrawler.denoise.containers import choose_by_containers
    from sitecrawler.denoise.network import choose_by_network, shipped_network
    from sitecrawler.denoise.outline import Outline

    tree = BlockTree(page)
    if method == "containers":
        return tree.texts(choose_by_containers(tree))
    choose = choose_by_network if method == "network" else choose_combined
    return tree.texts(choose(Outline(tree, headline_end), shipped_network()))
