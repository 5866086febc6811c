"""Tells the site's name, and its sections' names, from the headline in a title tag."""

import re
from collections import Counter
from functools import lru_cache

from sitecrawler.article.clues import Clues
from sitecrawler.article.metadata import listed, nodes, strings
from sitecrawler.page import Page

# Headlines hardly ever hold a bar, while they do hold dashes and colons.
_BAR = r" ?[|｜│ㅣ]+ ?| (?:[»«›>•·]+|::|//) | _ |(?<![A-Za-z0-9])_+|_+(?![A-Za-z0-9])"
_DASH = r" [-–—~/:]+ |(?<![ -~])[-－]+ ?|(?<=\S)-+(?=[^ -\u2fff])|--"
_SEPARATOR = re.compile(f"({_BAR}|{_DASH}|: )")
_BRACKET = re.compile(r"(?<=.)[(（【\[][^()（）【】\[\]]+[)）】\]]$")
_DOMAIN = re.compile(r"[\w.-]+\.(?:com|net|org|cn|de|uk)", re.ASCII)
_BARS = frozenset("|｜│ㅣ»«›>•·_")
_HOST = re.compile(r"//(?:www\d?\.)?([^/:?#]+)")
_NAME_METAS = ("og:site_name", "application-name", "apple-mobile-web-app-title")

_LONGEST_TITLE = 500  # What goes on for longer is a list of keywords.
_WIDEST_SUFFIX = 30  # The name of a site or a section, in Latin letters.
_SHORTEST_STEM = 5  # A shorter site's name begins other words by chance.
_SHARED = 0.6  # The share of sibling pages whose titles hold a site's name.


@lru_cache(maxsize=256)  # A page states its title and its name many times.
def letters(text: str) -> str:
    """What is left to compare of a text, whatever its case, spacing and punctuation."""
    return "".join(filter(str.isalnum, text)).casefold()


def width(text: str) -> int:
    """A length that is fair across scripts: a CJK character counts as two letters."""
    return (len(text) + len(text.encode(errors="replace"))) // 2


@lru_cache(maxsize=64)
def _pieces(title: str) -> tuple[str, ...]:
    """A title's parts, with the separators between them."""
    return tuple(_SEPARATOR.split(title))


def site_names(page: Page, clues: Clues) -> set[str]:
    """The `letters` of each name that the site goes by."""
    names = [*clues.site_names, *(page.meta.get(key, "") for key in _NAME_METAS)]
    for node in nodes(page):
        for owner in [node] if node.get("@type") == "WebSite" else listed(node.get("publisher")):
            if isinstance(owner, dict):
                names += strings(owner.get("name"))
    # Some sites put the whole title tag where their name belongs.
    names = [name for name in names if name in clues.site_names or width(name) <= 2 * _WIDEST_SUFFIX]
    names += [_pieces(name)[0] for name in names]
    if host := _HOST.search(page.url or page.meta.get("og:url", "")):
        names += [host[1], host[1].partition(".")[0], *host[1].split(".")[-2:-1]]
    return set(map(letters, names)) - {""}


def without_names(title: str, names: set[str]) -> str:
    """The title less the site's names at either end; empty if it holds nothing else."""
    title = title[:_LONGEST_TITLE]
    if (bracket := _BRACKET.search(title)) and letters(bracket[0]) in names:
        title = title[: bracket.start()]
    pieces = list(_pieces(title))
    if letters(title) in names:
        return ""
    while len(pieces) > 1 and _is_name(pieces[-1], names):
        del pieces[-2:]
    while len(pieces) > 1 and letters(pieces[0]) in names | {""}:
        del pieces[:2]
    return "" if letters(pieces[0]) in names and len(pieces) == 1 else "".join(pieces).strip()


def headline_in(title: str, names: set[str], *, has_suffix: bool) -> str:
    """The headline in a declared title. `has_suffix` says to expect a site's name, known or not."""
    known = without_names(title, names)
    runs: list[list[str]] = [[]]
    for position, piece in enumerate(_pieces(known)):
        if position % 2 and not _BARS.isdisjoint(piece):
            runs.append([])
        else:
            runs[-1].append(piece)
    # Headlines mostly come first, so a later run must be twice as wide to win.
    run = max(runs, key=lambda run: width("".join(run)) * (2 if run is runs[0] else 1))
    has_suffix = has_suffix and known == title and len(runs) == 1
    while len(run) > 2 and run[-2] != ": " and (has_suffix or " " not in run[-2]):
        if width(run[-1]) > min(_WIDEST_SUFFIX, 2 * width("".join(run[:-2]))):
            break
        del run[-2:]
        has_suffix = False
    return "".join(run).strip()


def shared_parts(title_tags: list[str]) -> tuple[str, ...]:
    """The site's names: the parts that most sibling pages' title tags share."""
    tags = [tag[:_LONGEST_TITLE] for tag in title_tags if tag]
    counts = Counter(part for tag in tags for part in _parts(tag))
    return tuple(sorted(part for part, count in counts.items() if count >= max(2, _SHARED * len(tags))))


def _parts(tag: str) -> set[str]:
    parts = [*_pieces(tag)[::2], *_BRACKET.findall(tag)]
    return {part.strip() for part in parts if letters(part)}


def _is_name(part: str, names: set[str]) -> bool:
    """Whether a title's last part is a site's name, perhaps with a word such as "Blog" or ".com"."""
    key = letters(part)
    if not key or key in names or _DOMAIN.fullmatch(part):
        return True
    return width(part) <= _WIDEST_SUFFIX and any(
        len(name) >= _SHORTEST_STEM and key.startswith(name) for name in names
    )
