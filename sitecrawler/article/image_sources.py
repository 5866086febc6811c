"""The address of the picture that an `<img>` shows, unless it is an icon or a tracker."""

import re
from functools import lru_cache
from itertools import islice

from turbohtml import Element

from sitecrawler.denoise.roles import mask, roles_in
from sitecrawler.page import Page

# Lazy loaders keep the real address in one of these, and a placeholder in `src`.
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_SOURCES = (
    "data-src data-original data-lazy-src data-actualsrc data-lazy data-url data-echo zoomfile file src"
).split()
# An address may hold commas, so only white space ends it.
_CANDIDATE = re.compile(r"([^\s,]\S*)(?:(?<!,)\s+(\d*)[^,]*)?")
_PIXELS = re.compile(r"\s*(\d{1,6})(?:\.\d*)?(?:px)?\s*$")
_STYLED_SIZE = re.compile(r"(?<![-\w])(?:width|height):\s*(\d{1,6})px")
_SIZE_IN_NAME = re.compile(r"[-_/](\d{2,4})x(\d{2,4})\b")
# Avatars and badges reach about 150 pixels; banners and rules are long but thin.
_MIN_LONG_SIDE = 151
_MIN_SHORT_SIDE = 60
_LARGE_SIDE = 400
_SOURCE_SIBLINGS = 40
_ICON_SIDE = 16
_ASPECT_RATIOS = ([16, 9], [4, 3], [3, 2])
_ORNAMENT = re.compile(
    r"(?<![a-z])((fav)?icons?|ico|logos?|g?r?avatars?|sprites?|emojis?|emoticons?|smil(ey|ie)s?|badges?|btn|button"
    r"|qr_?code|ewm|erweima|pixel|beacon|track(er|ing)|spinner|rating|bullet|dot|arrow|newsletters?)(?![a-z])|/(new|hot)\.gif$|\.svg$"
)
_PLACEHOLDER = re.compile(r"(blank|spacer|placeholder|loading|transparent|lazy|1x1|empty|gr[ae]y)[^/]{0,12}$")
_PORTRAIT = mask("author", "advert")


def picture_url(page: Page, img: Element, min_side: int = _MIN_LONG_SIDE) -> str | None:
    sides = _declared_sides(img)
    if _is_small(sides, min_side):
        return None
    source = _largest_in_sets(img) or next(filter(_is_real, map(img.attr, _SOURCES)), None)
    if not source:
        return None
    path = source.partition("?")[0].lower()
    if not sides and (named := _SIZE_IN_NAME.search(path)):
        sides = [int(side) for side in named.groups()]
        if _is_small(sides, min_side):
            return None
    # A story about a logo shows it large.
    if max(sides, default=0) < _LARGE_SIDE:
        classes = img.attr("class") or ""
        names = f"{classes.lower()} {'/'.join(path.rsplit('/', 2)[-2:])[-60:]}"
        if roles_in(classes) & _PORTRAIT or (_ORNAMENT.search(names) and not img.closest("figure")):
            return None
    if source.startswith(("https://", "http://")):
        return source.strip()
    url = page.resolve(source)
    if url and url.startswith("//"):
        return f"https:{url}"
    return url if url and (url.startswith(("http:", "https:", "file:")) or ":" not in url) else None


def _is_small(sides: list[int], min_side: int) -> bool:
    return bool(sides) and (min(sides) < _MIN_SHORT_SIDE or (len(sides) > 1 and max(sides) < min_side))


def _is_real(source: str | None) -> bool:
    source = (source or "").strip()
    return (
        bool(source)
        and not source.startswith("data:")
        and not _PLACEHOLDER.search(source.partition("?")[0][-30:])
    )


def _largest_in_sets(img: Element) -> str | None:
    parent = img.parent
    in_picture = isinstance(parent, Element) and parent.tag == "picture"
    before = islice(img.previous_siblings, _SOURCE_SIBLINGS) if in_picture else ()
    if not (in_picture or any(map(img.attr, _SOURCE_SETS))):
        return None
    for elements in ([img], (node for node in before if isinstance(node, Element) and node.tag == "source")):
        sets = (value for element in elements for name in _SOURCE_SETS if (value := element.attr(name)))
        candidates = [
            (int(size[:6] or 1), url.rstrip(",")) for value in sets for url, size in _CANDIDATE.findall(value)
        ]
        candidates.sort(key=lambda candidate: -candidate[0])
        if url := next((url for _, url in candidates if _is_real(url)), None):
            return str(url)
    return None


def _declared_sides(img: Element) -> list[int]:
    sides = _sides(img.attr("width"), img.attr("height"), img.attr("style"))
    # The size of a placeholder, or a bare aspect ratio, says nothing of the picture.
    is_tiny = max(sides, default=_ICON_SIDE) < _ICON_SIDE
    is_lazy = is_tiny and any(map(img.attr, (*_SOURCE_SETS, "data-src", "data-original")))
    return [] if is_lazy or sides in _ASPECT_RATIOS else sides


@lru_cache(maxsize=1024)
def _sides(width: str | None, height: str | None, style: str | None) -> list[int]:
    sides = [int(found[1]) for side in (width, height) if (found := _PIXELS.match(side or ""))]
    return sides or [int(side) for side in _STYLED_SIZE.findall(style or "")]
