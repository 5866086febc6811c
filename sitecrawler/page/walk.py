"""The one walk over a parsed page: drops the noise and flattens what is left."""

from collections.abc import Iterator

import turbohtml
from turbohtml import Element, Node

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

    Every node of every page passes here, so it is one loop with no calls on the common path,
    and it keeps its own stack because unclosed tags nest deeper than Python recurses.
    """
    box = Box(body.tag, body.attr("class") or "", None, body, None, 0, 0)
    texts: list[Text] = []
    boxes = [box]
    stack: list[Iterator[Node]] = []
    children = iter(body)
    gap = BLOCK
    link: Box | None = None
    pre: Box | None = None
    while True:
        for node in children:
            if type(node) is turbohtml.Text:
                raw = node.data
                text = raw.strip() if pre else " ".join(raw.split()).strip(_INVISIBLE)
                if raw[:1].isspace() and gap < LINE:
                    gap = LINE if pre and "\n" in raw[: raw.find(text) or None] else gap or SPACE
                if text:
                    texts.append(Text(text, raw, box, gap, link))
                    gap = SPACE if raw[-1].isspace() else TOUCHING
                    if pre and "\n" in raw[len(raw.rstrip()) :]:
                        gap = LINE
            elif type(node) is Element:
                tag = node.tag
                if tag == "br":
                    gap = BLOCK if gap >= LINE else LINE
                elif tag not in NOISE or _is_content(node, box):
                    if _GAPS.get(tag, TOUCHING) > gap:
                        gap = _GAPS[tag]
                    if len(node):
                        classes = node.attr("class") or ""
                        box = Box(tag, classes, node.attr("id"), node, box, len(boxes), len(texts))
                        boxes.append(box)
                        if tag == "a" and node.attr("href") is not None:
                            link = box
                        elif tag == "pre" and not pre:
                            pre = box
                        stack.append(children)
                        children = iter(node)
                        break
        else:
            box.end, box.after = len(texts), len(boxes)
            if box.parent is None:
                return texts, boxes
            if box.end == box.start:
                boxes.pop()
            if _GAPS.get(box.tag, TOUCHING) > gap:
                gap = _GAPS[box.tag]
            if box is link:
                link = None
            elif box is pre:
                pre = None
            box, children = box.parent, stack.pop()


def _is_content(element: Element, parent: Box) -> bool:
    """Whether an element that is noise as a rule holds something to read here."""
    if element.tag == "button":  # An accordion's heading.
        return parent.tag in HEADINGS or parent.tag == "dt"
    return (
        element.tag == "noscript"
        and element.find(["p", "h1", "td"]) is not None
        and len(element.text) > _NOSCRIPT_PAGE_LENGTH
    )
