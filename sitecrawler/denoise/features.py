"""What the network is told about each block. After a change here, run scripts/train_text_network.py.

Each function gives rows of features, with a column for each block.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sitecrawler.denoise import blocks
from sitecrawler.denoise.blocks import Floats, column
from sitecrawler.denoise.outline import Outline
from sitecrawler.denoise.phrases import KINDS, phrase_in
from sitecrawler.denoise.roles import FURNITURE, HEADING, ROLES, mask
from sitecrawler.page import BLOCK

Rows = list[NDArray[Any]]

_ROLE_BITS = np.array([[bit] for bit in ROLES.values()])
_LARGE_ROLE_BITS = np.array(
    [[ROLES[role]] for role in "body article main comments aside footer hidden related".split()]
)
_ENDINGS = np.array([[blocks.STOP], [blocks.COLON], [blocks.QUOTE], [blocks.SEPARATOR]])
# Comments and long footers would otherwise outweigh a short story.
_FURNITURE_WEIGHT = 0.1
_SECTION_KINDS: dict[str | None, int] = {kind: number for number, kind in enumerate(KINDS, 1)}
_SECTION_NUMBERS = np.array([[number] for number in _SECTION_KINDS.values()])
# Comments and cards each bear these; an article bears them once.
_SIGNATURE = mask("author", "date", "meta", "button")
_DECLARATIONS_END = 200_000
_WINDOW = np.ones(7)
# This much of a block's start, found in the page's description, makes it the lead.
_LEAD_LENGTH = 40


def describe(outline: Outline) -> Floats:
    """A row for each feature, and a column for each block of the first selection."""
    tree = outline.tree
    prose = outline.prose * np.where((outline.roles | outline.large_roles) & FURNITURE, _FURNITURE_WEIGHT, 1)
    rows = [
        *_wording(outline),
        *_markup(outline, prose),
        *_neighbours(outline),
        *_containers(outline, prose),
        *_peers(outline, prose),
        *_sections(outline),
        *_way_to_headline(outline, prose),
    ]
    return np.concatenate(rows, axis=None, dtype=np.float32).reshape(-1, tree.count)[:, outline.selected]


def _wording(outline: Outline) -> Rows:
    tree = outline.tree
    firsts: dict[str, int] = {}
    first = column([firsts.setdefault(line, block) for block, line in enumerate(tree.lines)])
    description = tree.page.meta.get("og:description") or tree.page.meta.get("description") or ""
    description = description[: 10 * _LEAD_LENGTH]
    return [
        np.log1p(tree.prose),
        np.log1p(tree.characters[[blocks.STOP, blocks.COMMA, blocks.COLON, blocks.SEPARATOR]]),
        tree.characters[[blocks.DIGIT, blocks.CAPITAL, blocks.WIDE]] / tree.length,
        tree.last_character == _ENDINGS,
        np.bincount(first)[first] > 1,
        (first < np.arange(tree.count)) & (tree.prose > 0),
        np.array([len(line) > _LEAD_LENGTH and line[:_LEAD_LENGTH] in description for line in tree.lines]),
    ]


def _markup(outline: Outline, prose: Floats) -> Rows:
    tree = outline.tree
    in_body = (outline.roles | outline.large_roles) & ROLES["body"] > 0
    return [
        outline.roles & _ROLE_BITS > 0,
        outline.large_roles & _LARGE_ROLE_BITS > 0,
        ~in_body * (prose[in_body].sum() / (prose.sum() + 1)),
        np.log(tree.end - tree.start),
        tree.gaps[tree.start] == BLOCK,
        tree.span[tree.own] > 1,
        # Newspapers set teasers and boxes into a story; a guide's boxes are part of it.
        np.full(tree.count, tree.page.html.find("NewsArticle", 0, _DECLARATIONS_END) >= 0),
        np.full(tree.count, np.log1p(np.count_nonzero(outline.selected & (outline.roles & HEADING > 0)))),
    ]


def _neighbours(outline: Outline) -> Rows:
    """The same few figures for the block, the two on each side of it, and a wider window."""
    tree = outline.tree
    near = np.zeros((4, tree.count + 4))
    near[:, 2:-2] = (
        np.log(tree.size),
        tree.link_share,
        tree.last_character == blocks.STOP,
        outline.roles & HEADING > 0,
    )
    wide = (np.minimum(tree.prose, 200) / 400, tree.link_share / 2)
    return [
        near[:, 2:-2],
        near[:, 1:-3],
        near[:, 3:-1],
        near[:2, :-4],
        near[:2, 4:],
        *(np.convolve(values, _WINDOW)[3:-3] for values in wide),
    ]


def _containers(outline: Outline, prose: Floats) -> Rows:
    """The container statistics (share of the text, density of links and tags) at three levels."""
    tree = outline.tree
    direct = np.bincount(outline.groups[0], prose, len(tree.boxes))
    statistics = np.array(
        [
            outline.prose_share,
            tree.total(prose) / (prose.sum() + 1),
            direct / (direct.max() + 1),
            tree.total_link_share,
            np.log(tree.span),
            np.log(tree.total_size / tree.span),
            np.log(tree.tags / tree.span),
            outline.holds_headline,
            tree.total(outline.roles & _SIGNATURE > 0) / tree.span,
        ]
    )
    return [statistics[:, outline.groups], np.full(tree.count, np.log1p(outline.prose.sum()))]


def _peers(outline: Outline, prose: Floats) -> Rows:
    """What the blocks at the same place are like: an article's paragraphs share one."""
    tree, place = outline.tree, outline.place
    peers, held = np.bincount(place), np.bincount(place, prose)
    statistics = np.array(
        [
            np.log(peers),
            held / (prose.sum() + 1),
            held / (held.max() + 1),
            np.bincount(place, tree.size) / tree.size.sum(),
            np.bincount(place, tree.link_share) / peers,
            np.bincount(place, np.log(tree.size)) / peers,
        ]
    )
    # Whether the commonest place for prose has blocks before and after this one, and how near.
    order, is_main = np.arange(tree.count), place == held.argmax()
    previous = np.maximum.accumulate(np.where(is_main, order, -1))
    following = np.minimum.accumulate(np.where(is_main, order, tree.count)[::-1])[::-1]
    return [
        statistics[:, place],
        prose / (prose.sum() + 1),
        (previous >= 0) & (following < tree.count),
        (previous >= 0) / np.sqrt(1 + order - previous),
        (following < tree.count) / np.sqrt(1 + following - order),
    ]


def _sections(outline: Outline) -> Rows:
    """What the heading above the block says: a reference list and a story's comments read like prose."""
    tree = outline.tree
    is_heading = outline.selected & (outline.roles & HEADING > 0)
    section = is_heading.cumsum()
    kinds = [
        _SECTION_KINDS.get(phrase_in(tree.lines[block]), 0) for block in np.flatnonzero(is_heading).tolist()
    ]
    size = np.bincount(section, tree.size)[section]
    headlines = (outline.roles & ROLES["headline"] > 0).cumsum()
    return [
        np.array([0, *kinds])[section] == _SECTION_NUMBERS,
        np.log(size),
        np.bincount(section, tree.size * tree.link_share)[section] / size,
        headlines > headlines[outline.headline],
    ]


def _way_to_headline(outline: Outline, prose: Floats) -> Rows:
    """How much prose lies between the block and the headline, along the page and up the tree."""
    tree, headline = outline.tree, outline.headline
    order, whole = np.arange(tree.count), prose.sum() + 1
    before = prose.cumsum() - prose
    between = np.abs(before - before[headline])

    # `level` is the smallest of the headline's containers that holds the block too.
    chain = np.flatnonzero(outline.holds_headline) if headline >= 0 else np.array([0])
    level = np.minimum(
        tree.first[chain].searchsorted(order, "right"), (-tree.after[chain]).searchsorted(-order)
    )
    held = np.append(tree.total(prose)[chain], 0)
    nearer = held[level]
    article = [number for number in chain.tolist() if tree.boxes[number].tag == "article"][-1:]
    in_article = tree.inside(np.array(article, np.intp))
    has_article = prose[in_article].sum() > 100

    rows = np.array(
        [
            np.ones(tree.count),
            order < headline,
            order == headline,
            (order > headline) / np.sqrt(np.maximum(order - headline, 1)),
            (before - before[headline]) / whole,
            np.log1p(between) / 2,
            np.log1p(between[tree.first[outline.groups[0]]]) / 2,
            np.log1p(nearer) / 2,
            nearer / whole,
            nearer < 100,
            nearer < 400,
            (held[level - 1] - nearer) / whole,
            has_article & in_article,
            has_article & ~in_article,
        ]
    )
    return [before / whole, rows * (headline >= 0)]
