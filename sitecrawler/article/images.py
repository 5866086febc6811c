"""The pictures of a page's main region, with their captions."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from turbohtml import Element

from sitecrawler.article.image_sources import picture_url
from sitecrawler.article.layout import Layout
from sitecrawler.denoise.phrases import phrase_in
from sitecrawler.denoise.roles import FURNITURE, ROLES, mask, roles_in, roles_of
from sitecrawler.page import HEADINGS, LINE, Box, Page, Text, join
from sitecrawler.record import Image

_NOT_CONTENT = FURNITURE & ~mask("hidden", "overlay") | mask("author", "advert", "appeal", "sharing")
_IMAGE_LINK = re.compile(r"\.(jpe?g|png|gif|webp|avif)\b|attachment|^(#|javascript:|$)", re.IGNORECASE)
_FILE_NAME = re.compile(r"\.(jpe?g|png|gif|webp|avif)$|^[\x00-\x1f!-~]*$", re.IGNORECASE)
# The same picture at another size: a query, or WordPress's suffix, apart.
_SIZE_VARIANT = re.compile(r"(-\d+x\d+)?(\.(?:jpe?g|png|gif|webp|avif))(\?.*)?$")
# A picture's wrappers, and what can tell its purpose, lie within so many levels.
_LEVELS = 16
_CAPTION_LEVELS = 4
_LONGEST_CAPTION = 500
_LONGEST_BARE_CAPTION = 120
# A cover may stand above the headline, with no more than a caption and a section's name between.
_TEXTS_ABOVE_HEADLINE = 6
_TEXTS_BELOW_STORY = 1


@dataclass
class _Picture:
    img: Element
    url: str
    holder: Box
    """The smallest box around it."""
    position: int
    """The number of texts before it."""


def find_images(page: Page, region: Box) -> list[Image]:
    """The large pictures in a region, such as a product's."""
    return _captioned(page, list(_pictures(page, region, [])))


def article_images(page: Page, headline_end: int | None, body: list[Text]) -> list[Image]:
    """The large pictures from an article's headline to the end of its text."""
    if not body:
        return []
    chosen = set(body)
    region = body[0].box.around(body[-1].box)
    story = [at for at in range(region.start, region.end) if page.texts[at] in chosen]
    first = story[0]
    if headline_end:
        region, first = region.around(page.texts[headline_end - 1].box), min(first, headline_end - 1)
    # One paragraph is not the whole story: its pictures stand beside it.
    while (
        region.parent
        and (region.tag == "p" or not region.element.find("img"))
        and region.end - region.start < 3
    ):
        region = region.parent
    extent = range(first - _TEXTS_ABOVE_HEADLINE, story[-1] + _TEXTS_BELOW_STORY + 2)
    pictures = _pictures(page, region, sorted([first, *story]))
    return _captioned(page, [picture for picture in pictures if picture.position in extent])


def _pictures(page: Page, region: Box, story: list[int]) -> Iterator[_Picture]:
    """`story` has the positions of the main text. What holds some of that is no furniture."""
    layout: Layout | None = None
    for img in region.element.iter_elements("img"):
        link = img.closest("a[href]")
        if link and not _enlarges(page, link, img):
            continue
        if not (url := picture_url(page, img)):
            continue
        layout = layout or Layout(page, region)
        child, holder = img, None
        for element in islice(img.ancestors, _LEVELS):
            if not isinstance(element, Element) or element.tag == "template":
                break
            if box := layout.boxes.get(element):
                holder = holder or box
                if box is region or bisect_left(story, box.start) < bisect_left(story, box.end):
                    break
            elif not holder:
                child = element
            if (roles_of(box) if box else roles_in(element.attr("class") or "")) & _NOT_CONTENT:
                holder = None
                break
        if holder:
            yield _Picture(img, url, holder, layout.position(holder, child))


def _enlarges(page: Page, link: Element, img: Element) -> bool:
    """Whether the link around a picture leads to that picture, and not to another story."""
    href = link.attr("href") or ""
    figure = img.closest("figure")
    return bool(_IMAGE_LINK.search(href) or href == page.url or (figure and figure.find("figcaption")))


def _captioned(page: Page, pictures: list[_Picture]) -> list[Image]:
    images: dict[str, Image] = {}
    for picture, following in zip(pictures, [*pictures[1:], None], strict=False):
        limit = following.position if following else len(page.texts)
        caption = (
            _caption_around(page, picture) or _caption_below(page, picture, limit) or _own_words(picture.img)
        )
        image = images.setdefault(_SIZE_VARIANT.sub(r"\2", picture.url), Image(url=picture.url, caption=None))
        image["caption"] = image["caption"] or caption
    return list(images.values())


def _caption_around(page: Page, picture: _Picture) -> str | None:
    """The text of the small figure that the picture is in."""
    found: list[Text] = []
    for box in islice(picture.holder.lineage(), _CAPTION_LEVELS):
        is_figure = box.tag == "figure"
        if box.end - box.start > 30 or (not is_figure and len(box.element.find_all("img", limit=3)) > 2):
            break
        inner = page.boxes[box.index + 1 : box.after]
        parts = [part for part in inner if roles_of(part) & ROLES["caption"]]
        texts = page.texts[box.start : box.end]
        if parts and (
            is_figure or parts[0].start == picture.position or parts[0].end == picture.position == box.end
        ):
            found = page.texts[parts[0].start : max(part.end for part in parts)]
            if is_figure:
                break
        elif roles_of(box) & mask("figure", "caption") and not any(part.tag in HEADINGS for part in inner):
            if not found and sum(len(text.text) for text in texts) < _LONGEST_CAPTION:
                found = texts
    return " ".join(join(found).split()) or None


def _caption_below(page: Page, picture: _Picture, limit: int) -> str | None:
    """The short line under the picture, when its style or its words set it apart from the story."""
    start = end = picture.position
    if start >= limit:
        return None
    while end < limit and (end == start or page.texts[end].gap < LINE):
        end += 1
    line, box = join(page.texts[start:end]), page.texts[start].box
    if len(line) > _LONGEST_BARE_CAPTION or page.texts[start].link:
        return None
    boxes = [around for around in islice(box.lineage(), 3) if around.end <= end]
    if any(around.tag in HEADINGS for around in boxes):
        return None
    set_apart = any(
        roles_of(around) & mask("caption", "italic")
        or "center"
        in f"{around.tag} {around.classes} {around.element.attr('align')} {around.element.attr('style')}"
        for around in boxes
        if around.end == end
    )
    return line if set_apart or phrase_in(line) == "caption" else None


def _own_words(img: Element) -> str | None:
    words = (" ".join((img.attr(name) or "").split()) for name in ("data-caption", "alt", "title"))
    return next((text for text in words if not _FILE_NAME.search(text)), None)
