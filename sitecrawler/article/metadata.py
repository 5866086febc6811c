"""What a page's JSON-LD says about the page itself, as against its comments and the pages it links to."""

from collections.abc import Iterator
from html import unescape
from typing import Any

from sitecrawler.page import Page

Node = dict[str, Any]

# Endings of schema.org types, best witness first. A Book's or a Product's author did not write the page.
_OWN_TYPES = (
    ("Article", "Posting", "Blog", "Report"),
    ("Recipe", "HowTo", "Review", "CreativeWork", "Episode"),
    ("Page",),
)


def nodes(page: Page) -> list[Node]:
    """The top-level nodes, with those of each `@graph` and `mainEntity`."""
    found: list[Node] = []
    queue = list(page.json_ld)
    for item in queue:
        if isinstance(item, list):
            queue += item
        elif isinstance(item, dict):
            found.append(item)
            queue += [item[key] for key in ("@graph", "mainEntity") if key in item]
    return found


def own_nodes(page: Page) -> list[Node]:
    """The nodes that describe this page: the first of each kind, since later ones are teasers."""
    typed = [(node, kind) for node in nodes(page) for kind in strings(node.get("@type"))]
    own = []
    for endings in _OWN_TYPES:
        of_kind = [(node, kind) for node, kind in typed if kind.endswith(endings)]
        headline = of_kind[0][0].get("headline") if of_kind else None
        own += [node for node, _ in of_kind if not headline or node.get("headline") in (headline, None)]
    return own


def listed(value: Any) -> list[Any]:
    """Any property may hold one value or several."""
    return value if isinstance(value, list) else [value]


def strings(value: Any) -> Iterator[str]:
    """A property's texts. Publishers often leave HTML entities in them."""
    for item in listed(value):
        if isinstance(item, str) and (text := " ".join(unescape(item).split())):
            yield text
