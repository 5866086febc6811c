"""An article's main text."""

from sitecrawler.article.clues import Clues
from sitecrawler.article.title import Title
from sitecrawler.page import Page, Text

TEXT_METHODS = ("auto", "containers", "network", "pattern")


def main_text(page: Page, title: Title | None, clues: Clues, method: str = "auto") -> list[Text]:
    """The texts of the article's body, in page order."""
    if method not in TEXT_METHODS:
        raise ValueError(f"Unknown text method {method!r}: use one of {', '.join(TEXT_METHODS)}")
    if method == "pattern" and clues.body:
        return [page.texts[at] for at in range(clues.body.start, clues.body.end) if at not in clues.template]
    return _by_blocks(page, title.end if title else None, clues, method) if page.texts else []


def _by_blocks(page: Page, headline_end: int | None, clues: Clues, method: str) -> list[Text]:
    # These import NumPy, whose start-up a crawl with no articles should not pay for.
    from sitecrawler.denoise.blocks import BlockTree
    from sitecrawler.denoise.combined import choose_combined
    from sitecrawler.denoise.containers import choose_by_containers
    from sitecrawler.denoise.network import choose_by_network, shipped_network
    from sitecrawler.denoise.outline import Outline

    tree = BlockTree(page)
    if method == "containers":
        return tree.texts(choose_by_containers(tree))
    if method == "network":
        return tree.texts(choose_by_network(Outline(tree, headline_end), shipped_network()))
    # A page that lacks the body's place is not built like its siblings, and their template does not fit it.
    outline = Outline(tree, headline_end, clues.template if clues.body else frozenset())
    return tree.texts(choose_combined(outline, shipped_network(), clues.body))
