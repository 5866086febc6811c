"""An article's main text."""

from sitecrawler.article.clues import Clues
from sitecrawler.article.title import Title
from sitecrawler.page import Box, Page, Text

TEXT_METHODS = ("auto", "containers", "network", "pattern")


def main_text(page: Page, title: Title | None, clues: Clues, method: str = "auto") -> list[Text]:
    """The texts of the article's body, in page order."""
    if method not in TEXT_METHODS:
        raise ValueError(f"Unknown text method {method!r}: use one of {', '.join(TEXT_METHODS)}")
    if clues.body and method in ("auto", "pattern"):
        return [page.texts[i] for i in range(clues.body.start, clues.body.end) if i not in clues.template]
    prose: dict[Box, float] = {page.body: 0}
    for text in page.texts:
        if not text.link and len(text.text) > 25:
            for box, weight in zip(text.box.lineage(), (1, 1, 0.6), strict=False):
                prose[box] = prose.get(box, 0) + weight * len(text.text)
    best = max(prose, key=prose.__getitem__)
    return page.texts[best.start : best.end]
