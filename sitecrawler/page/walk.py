"""The one walk over a parsed page: drops the noise and flattens what is left."""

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
_BOXLESS = NOISE | {"br", "img"}
_AT_TIMES_CONTENT = ("button", "noscript")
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


def flatten(body: Element) -> tuple[list[Text], list[Box]]:
    """The visible texts, and the boxes that hold them, both in document order.

    Every node of every page passes here, so it is one loop with few calls. It follows the tree's own
    pointers, because unclosed tags nest deeper than Python recurses.
    """
    box = Box()
    box.tag, box.element, box.parent, box.index, box.start = body.tag, body, None, 0, 0
    texts: list[Text] = []
    boxes = [box]
    node: Node | None = body[0] if len(body) else None
    gap = BLOCK
    link: Box | None = None
    pre: Box | None = None
    while True:
        if node is None:  # The box has no more children.
            node = box.element
            if box.start == len(texts) and box.parent:
                boxes.pop()
            else:
                box.end, box.after = len(texts), len(boxes)
                box.classes, box.id = node.attr("class") or "", node.attr("id")
            if box.parent is None:
                box.id = None  # The body's names the page, and would set it apart from its siblings.
                return texts, boxes
            if gap < BLOCK and box.tag in _GAPS and _GAPS[box.tag] > gap:
                gap = _GAPS[box.tag]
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
                parent, box = box, Box()
                box.tag, box.element, box.parent = tag, node, parent
                box.index, box.start = len(boxes), len(texts)
                boxes.append(box)
                if tag == "a":
                    link = link if node.attr("href") is None else box
                elif tag == "pre":
                    pre = pre or box
                if gap < BLOCK and tag in _GAPS and _GAPS[tag] > gap:
                    gap = _GAPS[tag]
                node = node[0] if len(node) else None
                continue
            if tag == "br":
                gap = BLOCK if gap >= LINE else LINE
        node = node.next_sibling


def _add_preformatted(texts: list[Text], text: Text) -> int:
    """Adds a text whose line ends count, unless it is blank, and returns the gap after it."""

    def gap_in(space: str) -> int:
        return LINE if "\n" in space else SPACE if space else TOUCHING

    text.gap = max(text.gap, gap_in(text.raw.removesuffix(text.raw.lstrip())))
    if not text.text:
        return text.gap
    texts.append(text)
    return gap_in(text.raw[len(text.raw.rstrip()) :])


def _is_content(element: Element, parent: Box) -> bool:
    """Whether an element that is noise as a rule holds something to read here."""
    if element.tag == "button":  # An accordion's heading.
        return parent.tag in HEADINGS or parent.tag == "dt"
    return element.find(["p", "h1", "td"]) is not None and len(element.text) > _NOSCRIPT_PAGE_LENGTH
