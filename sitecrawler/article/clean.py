"""A page written out again: repaired, or without its noise. Each function uses up the page's document."""

import re

import turbohtml
from turbohtml import Element, Html, Node
from turbohtml.clean import OnDisallowed, Policy, sanitize_node

from sitecrawler.article.clues import NO_CLUES
from sitecrawler.article.images import article_pictures
from sitecrawler.article.layout import Layout
from sitecrawler.article.reader import read_page
from sitecrawler.article.text import main_text
from sitecrawler.article.title import find_title
from sitecrawler.page import HEADINGS, Page
from sitecrawler.record import Record

_XHTML = "http://www.w3.org/1999/xhtml"
_POLICY = Policy(
    tags=HEADINGS
    | set(
        "a article b blockquote br caption code dd del div dl dt em figcaption figure hr i img li ol p pre s "
        "section strong sub sup table tbody td tfoot th thead tr u ul".split()
    ),
    attributes={
        "a": frozenset({"href"}),
        "img": frozenset({"src", "alt"}),
        "ol": frozenset({"start"}),
        **dict.fromkeys(("td", "th"), frozenset({"colspan", "rowspan"})),
    },
    url_schemes=frozenset({"http", "https", "mailto", "file"}),
    on_disallowed_tag=OnDisallowed.STRIP,
)
_OTHER_BLOCKS = ("address", "aside", "center", "details", "footer", "form", "header", "main", "summary")
# They hold no text, but the text around them reads wrongly without them.
_SPACERS = frozenset({"br", "hr", "td", "th"})


def as_xhtml(page: Page) -> str:
    """The whole page as a browser repairs it, in well-formed XML."""
    document = page.document
    for element in list(document.iter_elements()):
        # HTML knows no prefixes, so a page uses them undeclared; XML refuses that.
        if ":" in element.tag:
            element.tag = re.sub(r"[^\w.-]", "-", element.tag)
        for name in list(element.attrs):
            if name == "xmlns" or (":" in name and name not in ("xml:lang", "xml:space")):
                if name == "xlink:href":
                    element.attrs["href"] = element.attr(name)
                del element.attrs[name]
    for node in [node for node in document.descendants if _is_foreign_to_xml(node)]:
        node.extract()
    document.remove("meta[charset], meta[http-equiv=content-type i]")
    if head := document.find("head"):
        head.insert(0, Element("meta", {"charset": "utf-8"}))
    xml = document.root.serialize(Html(xml=True)) if document.root else "<html/>"
    # Set in the text, since the serializer drops a root's namespace.
    return f'<!DOCTYPE html>\n<html xmlns="{_XHTML}"{xml.removeprefix("<html")}'


def _is_foreign_to_xml(node: Node) -> bool:
    return isinstance(node, turbohtml.ProcessingInstruction | turbohtml.Doctype)


def as_text(page: Page, method: str = "auto") -> str:
    record = read_page(page, method)
    body = record.text or "\n".join(link["title"] for link in record.links)
    return "\n\n".join(filter(None, (record.title, body)))


def as_markdown(page: Page, method: str = "auto") -> str:
    return _denoised(page, read_page(page, method), method).to_markdown()


def as_html(page: Page, method: str = "auto") -> str:
    record = read_page(page, method)
    head = [Element("meta", {"charset": "utf-8"}), _element("title", record.title or "")]
    parts = [Element("head", None, head), Element("body", None, [_denoised(page, record, method)])]
    return "<!DOCTYPE html>\n" + Element("html", {"lang": record.language or ""}, parts).html


def _denoised(page: Page, record: Record, method: str) -> Element:
    """The title over the main text and its pictures, or over a hub's links, with no active markup."""
    article = Element("article", None, [_element("h1", record.title)] if record.title else [])
    if record.links:
        items = [
            Element("li", None, [_element("a", link["title"], href=link["url"])]) for link in record.links
        ]
        article.append(Element("ul", None, items))
    elif record.text:
        article.append(_story(page, record, method))
    return sanitize_node(article, _POLICY)


def _story(page: Page, record: Record, method: str) -> Element:
    title = find_title(page, NO_CLUES)
    if not (texts := main_text(page, title, NO_CLUES, method)):  # The text is that of the page's JSON-LD.
        return Element("div", None, [_element("p", line) for line in (record.text or "").splitlines()])
    region = texts[0].box.around(texts[-1].box)
    captions = {image["url"]: image["caption"] for image in record.images}
    kept: set[Node] = set()
    for picture in article_pictures(page, title.end if title else None, texts):
        if picture.url in captions:
            picture.img.attrs["src"], picture.img.attrs["alt"] = picture.url, captions.pop(picture.url) or ""
            region = region.around(picture.holder)
            _keep(picture.img, kept)
    for text in texts:
        _keep(text.box.element, kept)
    while region.parent and region.tag not in ("div", "article", "section", "main", "td"):
        region = region.parent  # A list or a table needs its own tags.

    layout, chosen = Layout(page, region), set(texts)
    for box in page.boxes[region.index : region.after]:
        if box.element in kept:
            for node, start, end in list(layout.children(box)):
                if isinstance(node, turbohtml.Text):
                    node.data = node.data if start == end or page.texts[start] in chosen else " "
                elif isinstance(node, Element) and node not in layout.boxes:
                    _prune(node, kept)
        elif box.parent and box.parent.element in kept:
            _drop(box.element)
    story = region.element
    for link in story.select("a[href]"):
        link.attrs["href"] = page.resolve(link.attr("href") or "") or ""
    for block in [story, *story.iter_elements(_OTHER_BLOCKS)]:
        block.tag = "div"
    return story.extract()


def _keep(element: Element, kept: set[Node]) -> None:
    node: Node | None = element
    while node is not None and node not in kept:
        kept.add(node)
        node = node.parent


def _prune(textless: Element, kept: set[Node]) -> None:
    """Leaves only the way to the chosen pictures."""
    stack = [textless]
    while stack:
        if (element := stack.pop()) not in kept:
            _drop(element)
        else:
            stack += [child for child in element if isinstance(child, Element)]
            for node in element:
                if isinstance(node, turbohtml.Text):
                    node.data = " "


def _drop(element: Element) -> None:
    if element.tag in _SPACERS:
        element.clear()
    else:
        element.replace_with(
            turbohtml.Text(element.text if element.text.isspace() else " " * bool(element.text))
        )


def _element(tag: str, text: str, **attributes: str) -> Element:
    return Element(tag, attributes, [turbohtml.Text(text)])
