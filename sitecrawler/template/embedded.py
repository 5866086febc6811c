"""The data that a page embeds for machines."""

from typing import Any

from turbohtml.extract import MicrodataItem

from sitecrawler.page import Page


def embedded_data(page: Page) -> dict[str, Any]:
    """Its JSON-LD, microdata and Open Graph data, each under that name if the page has any."""
    found = {
        "json-ld": page.json_ld,
        "microdata": [_plain(item) for item in page.document.microdata()],
        "opengraph": dict(page.document.opengraph()) if any(":" in name for name in page.meta) else {},
    }
    return {name: data for name, data in found.items() if data}


def _plain(item: MicrodataItem | str) -> Any:
    """In the form of JSON-LD."""
    if isinstance(item, str):
        return " ".join(item.split())
    values = {name: list(map(_plain, values)) for name, values in item.properties.items()}
    properties = {name: value[0] if len(value) == 1 else value for name, value in values.items()}
    return ({"@type": item.type} if item.type else {}) | properties
