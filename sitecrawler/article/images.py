"""The pictures of a page's main region, with their captions."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from functools import cache
from itertools import islice

from turbohtml import Element

from sitecrawler.article.image_sources import picture_url
from sitecrawler.article.layout import Layout
from sitecrawler.denoise.phrases import phrase_in
from sitecrawler.denoise.roles import ROLES, mask, roles_in, roles_of
from sitecrawler.page import HEADINGS, LINE, Box, Page, Text, join
from sitecrawler.record import Image

_NOT_CONTENT = mask("comments", "related", "footer", "navigation", "author", "appeal")
# A story's own figure is often styled as an aside, but a sidebar has more to say than a caption.
_ASIDE = mask("aside", "advert")
_TEXTS_OF_FIGURE = 3
_IMAGE_LINK = re.compile(r"\.(jpe?g|png|gif|webp|avif)\b|attachment|^(#|javascript:|$)", re.IGNORECASE)
_PICTURE_PAGE = re.compile(r"photo|foto|picture|im(a?ge?)|bild|galler|zoom|/pics?/", re.IGNORECASE)
_FILE_NAME = re.compile(r"\.(jpe?g|png|gif|webp|avif)$|^[\x00-\x1f!-~]*$", re.IGNORECASE)
# The same picture at another size: a query, or WordPress's suffix, apart.
_SIZE_VARIANT = re.compile(r"(?:-\d+x\d+\.|\.)(jpe?g|png|gif|webp|avif)(?:\?.*)?$")
# A picture's wrappers, and what can tell its purpose, lie within so many levels.
_LEVELS = 16
_CAPTION_LEVELS = 4
_LONGEST_CAPTION = 500
_MOST_CAPTION_TEXTS = 30
_MOST_FIGURE_TAGS = 60
_LONGEST_BARE_CAPTION = 120
# A cover may stand above the headline, with its caption and the section's name between.
_TEXTS_ABOVE_HEADLINE = 6
# The story's element may begin higher still.
_TEXTS_ABOVE_IN_STORY = 25
_TEXTS_BELOW_STORY = 1


@dataclass
class Picture:
    img: Element
    url: str
    holder: Box
    """The smallest box around it."""
    position: int
    """The number of texts before it."""

    @property
    def identity(self) -> str:
        return _SIZE_VARIANT.sub(lambda ending: f".{ending[1]}", self.url)


def find_images(page: Page, region: Box, noise: Iterable[Box] = ()) -> list[Image]:
    """The large pictures in a region, such as a product's, outside the boxes known to be noise."""
    others = {img for box in noise for img in box.element.iter_elements("img")}
    extent = range(region.start, region.end + 1)
    return _captioned(page, list(_pictures(page, region, [], extent, others)))


def article_images(page: Page, headline_end: int | None, body: list[Text]) -> list[Image]:
    return _captioned(page, article_pictures(page, headline_end, body))


def article_pictures(page: Page, headline_end: int | None, body: list[Text]) -> list[Picture]:
    """The large pictures from an article's headline to the end of its text."""
    if not body:
        return []
    chosen = set(body)
    region = body[0].box.around(body[-1].box)
    story = [at for at in range(region.start, region.end) if page.texts[at] in chosen]
    first = story[0]
    if headline_end:
        region, first = region.around(page.texts[headline_end - 1].box), min(first, headline_end - 1)
    if region.tag == "p" and region.parent:  # A lone paragraph's pictures stand beside it.
        region = region.parent
    is_story = region.parent and first - region.start <= _TEXTS_ABOVE_IN_STORY
    extent = range(
        region.start if is_story else first - _TEXTS_ABOVE_HEADLINE, story[-1] + _TEXTS_BELOW_STORY + 2
    )
    return list(_pictures(page, region, sorted([first, *story]), extent))


def _pictures(
    page: Page, region: Box, story: list[int], extent: range, others: Set[Element] = frozenset()
) -> Iterator[Picture]:
    """`story` has the positions of the main text. What holds some of that is no furniture."""
    imgs = (img for img in region.element.iter_elements("img") if img not in others)
    if not (large := [(img, url) for img in imgs if (url := picture_url(page, img))]):
        return
    layout = Layout(page, region)
    links = {text.link for text in page.texts[region.start : region.end]}
    teased = {link.element.attr("href") for link in links if link}
    is_furniture = cache(_is_furniture)  # Pictures share most of their ancestors.
    for img, url in large:
        child, holder = img, None
        for element in islice(img.ancestors, _LEVELS):
            if not isinstance(element, Element):
                break
            if box := layout.boxes.get(element):
                holder = holder or box
                if box is region or bisect_left(story, box.start) < bisect_left(story, box.end):
                    break
            elif not holder:
                child = element
            if (
                (box and (box.start >= extent.stop or box.end < extent.start))
                or is_furniture(element, box)
                or (element.tag == "a" and _leads_away(page, element, teased) and not _has_figcaption(img))
            ):
                holder = None
                break
        if holder and (at := layout.position(holder, child)) in extent:
            yield Picture(img, url, holder, at)


def _is_furniture(element: Element, box: Box | None) -> bool:
    if not box:
        roles = roles_in(element.attr("class") or "")
        return element.tag == "template" or bool(roles & (_NOT_CONTENT | ROLES["advert"]))
    return bool(roles_of(box) & (_NOT_CONTENT | _ASIDE * (box.end - box.start > _TEXTS_OF_FIGURE)))


def _leads_away(page: Page, link: Element, teased: set[str | None]) -> bool:
    """Whether the link around a picture makes it a teaser or a banner, and does not just enlarge it."""
    href = link.attr("href") or ""
    if _IMAGE_LINK.search(href) or href == page.url:
        return False
    return href in teased or not _PICTURE_PAGE.search(href)


def _has_figcaption(img: Element) -> bool:
    figure = img.closest("figure")
    tags = {element.tag for element in islice(figure.iter_elements(), _MOST_FIGURE_TAGS)} if figure else set()
    return "figcaption" in tags and not tags & HEADINGS


def _captioned(page: Page, pictures: list[Picture]) -> list[Image]:
    images: dict[str, Image] = {}
    for picture, following in zip(pictures, [*pictures[1:], None], strict=False):
        limit = following.position if following else len(page.texts)
        caption = (
            _caption_around(page, picture, limit)
            or _caption_below(page, picture, limit)
            or _own_words(picture.img)
        )
        image = images.setdefault(picture.identity, Image(url=picture.url, caption=None))
        image["caption"] = image["caption"] or caption
    return list(images.values())


def _caption_around(page: Page, picture: Picture, limit: int) -> str | None:
    """The text of the small figure that the picture is in. `limit` is the next picture's position."""
    found: list[Text] = []
    for box in islice(picture.holder.lineage(), _CAPTION_LEVELS):
        if box.end - box.start > _MOST_CAPTION_TEXTS:
            break
        inner = page.boxes[box.index + 1 : box.after]
        parts = [part for part in inner if roles_of(part) & ROLES["caption"]]
        if parts and box.tag == "figure":
            found = page.texts[parts[0].start : max(part.end for part in parts)]
            break
        if found or (limit < box.end and box.tag != "figure"):
            continue  # The rest of this box's text may be the next picture's.
        texts = page.texts[box.start : box.end]
        if parts and (parts[0].start == picture.position or parts[0].end == picture.position == box.end):
            found = page.texts[parts[0].start : max(part.end for part in parts)]
        elif (
            roles_of(box) & mask("figure", "caption")
            and not any(part.tag in HEADINGS for part in inner)
            and sum(len(text.text) for text in texts) < _LONGEST_CAPTION
        ):
            found = texts
    return " ".join(join(found).split()) or None


def _caption_below(page: Page, picture: Picture, limit: int) -> str | None:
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
