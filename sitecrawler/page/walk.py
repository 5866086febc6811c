"""The one walk over a parsed page: drops the noise and flattens what is left."""

from collections.abc import Mapping
from typing import Protocol

from turbohtml import Element, Node
from turbohtml import Text as TextNode

from sitecrawler.page.nodes import BLOCK, CELL, LINE, SPACE, TOUCHING, Box, Text

# Nothing in these is the page's text. A <form> is not among them, since one often wraps the page.
NOISE = frozenset(
    {
        "script",
        "style",
        "template",
        "title",
        "svg",
        "canvas",
        "iframe",
        "object",
        "audio",
        "video",
        "rt",
        "rp",
    }
    | {"noscript", "noembed", "noframes", "annotation", "annotation-xml"}
    | {"button", "select", "textarea", "datalist", "option"}
)
_BOXLESS = NOISE | {"br", "img", "i"}
_AT_TIMES_CONTENT = ("i", "button", "noscript")
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCKS = HEADINGS | set(
    "address article aside blockquote caption center dd details dialog dir div dl dt fieldset figcaption "
    "figure footer form header hgroup hr legend li main marquee menu nav ol p pre section summary table "
    "tbody tfoot thead tr ul".split()
)
_GAPS = dict.fromkeys(_BLOCKS, BLOCK) | {"td": CELL, "th": CELL}
_INVISIBLE = " \u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
# Forums and shops that draw with script put the whole page in <noscript>; a plea to enable it is shorter.
_NOSCRIPT_PAGE_LENGTH = 1000
# So many texts of known noise are kept, to end the value before it and to mark a margin. Of a repeat, one.
_OPENING = 8
_WITH_BLANKS = 3  # Nodes: an element, and white space on both sides.


class Guide(Protocol):
    """What a site's model knows of an element."""

    @property
    def noise(self) -> object: ...

    @property
    def most_elements(self) -> int:
        """In noise that never varied, or else 0. Something may have been added to one with more."""

    @property
    def inner(self) -> "Mapping[tuple[str, str, str | None], Guide | None]":
        """The same for any child, by its tag, classes and id."""


def flatten(body: Element, guide: Guide | None = None) -> tuple[list[Text], list[Box]]:
    """The visible texts, and the boxes that hold them, both in document order.

    Every node of every page passes here, so it is one loop with few calls. It follows the tree's own
    pointers, because unclosed tags nest deeper than Python recurses.
    """
    box = Box()
    box.tag, box.element, box.parent, box.index, box.start = body.tag, body, None, 0, 0
    box.classes, box.id = body.attr("class") or "", None  # Its id would set the page apart from its siblings.
    texts: list[Text] = []
    boxes = [box]
    node: Node | None = body[0] if len(body) else None
    gap = BLOCK
    link: Box | None = None
    pre: Box | None = None
    guides, guided = ([guide.inner], box) if guide else ([], None)
    noise: Box | None = None
    enough, met = 0, set[Guide]()
    while True:
        if node is None or (noise and len(texts) >= enough):  # The box has no more children worth a visit.
            node = box.element
            box.end, box.after = len(texts), len(boxes)
            if box.parent is None:
                return texts, boxes
            if box.start == box.end:
                boxes.pop()
            if gap < BLOCK and box.tag in _GAPS and _GAPS[box.tag] > gap:
                gap = _GAPS[box.tag]
            if box is guided:
                guides.pop()
                guided = box.parent
            elif box is noise:
                noise = None
            elif box.parent is not guided and box.start < box.end:
                box.classes, box.id = node.attr("class") or "", node.attr("id")
            if box is link:
                link = None
            elif box is pre:
                pre = None
            box = box.parent
        elif type(node) is TextNode:
            raw = node.data
            if pre:
                gap = _add_preformatted(texts, Text(raw.strip(), raw, box, gap, link))
            elif not (text := raw.strip()):
                gap = gap or SPACE
            else:
                if "  " in text or not text.isprintable():  # Of all white space, only " " is printable.
                    text = " ".join(text.split()).strip(_INVISIBLE)
                if text:
                    texts.append(Text(text, raw, box, gap or (SPACE if raw[0].isspace() else TOUCHING), link))
                    gap = SPACE if raw[-1].isspace() else TOUCHING
        elif type(node) is Element:
            tag = node.tag
            if tag not in _BOXLESS or (tag in _AT_TIMES_CONTENT and _is_content(node, box)):
                if gap < BLOCK and tag in _GAPS and _GAPS[tag] > gap:
                    gap = _GAPS[tag]
                if len(node):
                    parent, box = box, Box()
                    box.tag, box.element, box.parent = tag, node, parent
                    box.index, box.start = len(boxes), len(texts)
                    boxes.append(box)
                    if parent is guided:
                        box.classes, box.id = node.attr("class") or "", node.attr("id")
                        if (guide := guides[-1][tag, box.classes, box.id]) and guide.noise:
                            if not guide.most_elements or elements_in(node) <= guide.most_elements:
                                noise, enough = box, box.start + (1 if guide in met else _OPENING)
                            met.add(guide)
                        elif guide:
                            guides.append(guide.inner)
                            guided = box
                    if tag == "a":
                        link = link if node.attr("href") is None else box
                    elif tag == "pre":
                        pre = pre or box
                    node = node[0]
                    continue
            elif tag == "br":
                gap = BLOCK if gap >= LINE else LINE
        node = node.next_sibling


def elements_in(element: Element) -> int:
    return len([*element.iter_elements()])


def _add_preformatted(texts: list[Text], text: Text) -> int:
    """Adds a text whose line ends count, unless it is blank, and returns the gap after it."""

    def gap_in(space: str) -> int:
        return LINE if "\n" in space else SPACE if space else TOUCHING

    text.gap = max(text.gap, gap_in(text.raw.removesuffix(text.raw.lstrip())))
    if not text.text:
        return text.gap
    texts.append(text)
    return gap_in(text.raw[len(text.raw.rstrip()) :])


def _is_icon(element: Element) -> bool:
    """An icon font draws a picture for a name, or for a character of its own."""
    classes = element.attr("class") or ""
    if "material-icons" in classes or "material-symbols" in classes:
        return True
    return "icon" in classes and len(text := element.text.strip()) == 1 and "\ue000" <= text <= "\uf8ff"


def _is_whole_value(icon: Element, parent: Box) -> bool:
    """A named tick or cross that has a cell to itself."""
    if parent.tag not in ("td", "dd") or len(parent.element) > _WITH_BLANKS:
        return False
    return (name := icon.text.strip()).isascii() and name == parent.element.text.strip()


def _is_content(element: Element, parent: Box) -> bool:
    """Whether an element that is noise as a rule holds something to read here."""
    if element.tag == "i":
        return not len(element) or not _is_icon(element) or _is_whole_value(element, parent)
    if element.tag == "button":  # An accordion's heading.
        return parent.tag in HEADINGS or parent.tag == "dt"
    return element.find(["p", "h1", "td"]) is not None and len(element.text) > _NOSCRIPT_PAGE_LENGTH
