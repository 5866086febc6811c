"""The authors that a page's metadata states, as it writes them."""

from html import unescape

from sitecrawler.article.metadata import listed, nodes, own_nodes, strings
from sitecrawler.page import Page

_METAS = (
    "author article:author article:author_name og:article:author og:author parsely-author sailthru.author "
    "dc.creator dcterms.creator byl cxenseparse:author dable:author"
).split()
_MICRODATA = "[itemprop~=author] > meta[itemprop=name]"
_COMMENT = "[itemprop~=comment], [itemprop~=review], li, aside"


def linked_data_authors(page: Page, kind: str | None = None) -> list[str]:
    """The names in JSON-LD, or only those of one `@type`."""
    named = {str(node["@id"]): node for node in nodes(page) if "@id" in node and "name" in node}
    for node in own_nodes(page):
        names: list[str] = []
        for author in listed(node.get("author") or node.get("creator")):
            if not isinstance(author, dict):
                author = {"name": author}
            elif "name" not in author:
                author = named.get(str(author.get("@id")), {})
            if kind is None or kind in listed(author.get("@type")):
                names += strings(author.get("name"))
        if names:
            return names
    return []


def cited_authors(page: Page) -> list[str]:
    """Scholarly pages have a tag for each author."""
    tags = page.document.select("meta[name=citation_author]") if "citation_author" in page.meta else []
    return [name for tag in tags for name in strings(tag.attr("content"))]


def meta_authors(page: Page) -> list[str]:
    """The value of each tag that may name the authors."""
    values = [page.meta[key] for key in _METAS if key in page.meta]
    if "name" in page.meta and (name := page.document.select_one(_MICRODATA)) and not name.closest(_COMMENT):
        values += strings(name.attr("content"))
    if page.meta.get("twitter:label1", "").lower().endswith((" by", " von", " par", " por")):
        values.append(page.meta.get("twitter:data1", ""))
    return [" ".join(unescape(value).split()) for value in values]
