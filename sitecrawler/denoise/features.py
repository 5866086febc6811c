"""What the network is told about each block. After a change here, run scripts/train_text_network.py.

Each function gives rows of features, with a column for each block.
"""

from itertools import compress
from math import log1p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sitecrawler.denoise import blocks
from sitecrawler.denoise.blocks import Flags, Floats, column, sum_around
from sitecrawler.denoise.outline import Outline
from sitecrawler.denoise.phrases import KINDS, phrase_in
from sitecrawler.denoise.roles import FURNITURE, HEADING, ROLES, mask
from sitecrawler.page import BLOCK

Rows = list[NDArray[Any]]

_ROLE_BITS = np.array([[bit] for bit in ROLES.values()])
_LARGE_ROLE_BITS = np.array(
    [[ROLES[role]] for role in "body article main comments aside footer hidden related".split()]
)
_MARKS = np.array([blocks.STOP, blocks.COMMA, blocks.COLON, blocks.SEPARATOR])
_LETTERS = np.array([blocks.DIGIT, blocks.CAPITAL, blocks.WIDE])
_ENDINGS = np.array([[blocks.STOP], [blocks.COLON], [blocks.QUOTE], [blocks.SEPARATOR]])
# Comments and long footers would otherwise outweigh a short story.
_FURNITURE_WEIGHT = 0.1
_SECTION_KINDS: dict[str | None, int] = {kind: number for number, kind in enumerate(KINDS, 1)}
_SECTION_NUMBERS = np.array([[number] for number in _SECTION_KINDS.values()])
# Comments and cards each bear these; an article bears them once.
_SIGNATURE = mask("author", "date", "meta", "button")
_DECLARATIONS_END = 200_000
_REACH = 3
_HEADLINE_ROWS = 14
# This much of a block's start, found in the page's description, makes it the lead.
_LEAD_LENGTH = 40


class _Prose(NamedTuple):
    """The page's prose, with that of its furniture weighed down."""

    of_block: Floats
    of_container: Floats
    whole: float


def describe(outline: Outline) -> Floats:
    """A row for each feature, and a column for each block of the first selection."""
    tree = outline.tree
    weighed = outline.prose * np.where(outline.all_roles & FURNITURE, _FURNITURE_WEIGHT, 1)
    totals = tree.total(weighed)
    prose = _Prose(weighed, totals, float(totals[0]) + 1)
    is_heading = outline.roles & HEADING > 0
    rows = [
        *_wording(outline),
        *_markup(outline, prose, is_heading & outline.selected),
        *_neighbours(outline, is_heading),
        *_containers(outline, prose),
        *_peers(outline, prose),
        *_sections(outline, is_heading & outline.selected),
        *_way_to_headline(outline, prose),
    ]
    features = np.concatenate(rows, axis=None, dtype=np.float32).reshape(-1, tree.count)
    return features.compress(outline.selected, axis=1)


def _wording(outline: Outline) -> Rows:
    tree = outline.tree
    firsts: dict[str, int] = {}
    first = column(list(map(firsts.setdefault, tree.lines, range(tree.count))))
    description = tree.page.meta.get("og:description") or tree.page.meta.get("description") or ""
    description = description[: 10 * _LEAD_LENGTH]
    is_lead = outline.selected & (tree.length > _LEAD_LENGTH + 1)
    is_lead[is_lead] = [line[:_LEAD_LENGTH] in description for line in compress(tree.lines, is_lead.tolist())]
    return [
        np.log1p(tree.prose),
        np.log1p(tree.characters[_MARKS], dtype=np.float32),
        tree.characters[_LETTERS] / tree.length,
        tree.last_character == _ENDINGS,
        np.bincount(first)[first] > 1,
        (first < tree.order) & (tree.prose > 0),
        is_lead,
    ]


def _markup(outline: Outline, prose: _Prose, headings: Flags) -> Rows:
    tree = outline.tree
    in_body = outline.all_roles & ROLES["body"] > 0
    # Newspapers set teasers and boxes into a story; a guide's boxes are part of it.
    is_news = tree.page.html.find("NewsArticle", 0, _DECLARATIONS_END) >= 0
    return [
        outline.roles & _ROLE_BITS > 0,
        outline.large_roles & _LARGE_ROLE_BITS > 0,
        ~in_body * (prose.of_block @ in_body / prose.whole),
        np.log(tree.end - tree.start),
        tree.gaps[tree.start] == BLOCK,
        tree.span[tree.own] > 1,
        np.array([is_news, log1p(np.count_nonzero(headings))]).repeat(tree.count),
    ]


def _neighbours(outline: Outline, is_heading: Flags) -> Rows:
    """The same few figures for the block, the two on each side of it, and a wider window."""
    tree = outline.tree
    near = np.zeros((4, tree.count + 4))
    near[:, 2:-2] = np.log(tree.size), tree.link_share, tree.ends_sentence, is_heading
    wide = (np.minimum(tree.prose, 200) / 400, tree.link_share / 2)
    return [
        near[:, 2:-2],
        near[:, 1:-3],
        near[:, 3:-1],
        near[:2, :-4],
        near[:2, 4:],
        *(sum_around(values, _REACH) for values in wide),
    ]


def _containers(outline: Outline, prose: _Prose) -> Rows:
    """The container statistics (share of the text, density of links and tags) at three levels."""
    tree = outline.tree
    direct = np.bincount(outline.groups[0], prose.of_block, len(tree.boxes))
    statistics = np.array(
        [
            outline.prose_share,
            prose.of_container / prose.whole,
            direct / (direct.max() + 1),
            tree.total_link_share,
            np.log(tree.span),
            np.log(tree.total_size / tree.span),
            np.log(tree.tags / tree.span),
            outline.holds_headline,
            tree.total(outline.roles & _SIGNATURE > 0) / tree.span,
        ]
    )
    return [statistics.take(outline.groups, axis=1), np.log1p(outline.total_prose[:1]).repeat(tree.count)]


def _peers(outline: Outline, prose: _Prose) -> Rows:
    """What the blocks at the same place are like: an article's paragraphs share one."""
    tree, place, order = outline.tree, outline.place, outline.tree.order
    peers, held = np.bincount(place)[place], np.bincount(place, prose.of_block)[place]
    # Whether the commonest place for prose has blocks before and after this one, and how near.
    main = held.argmax()
    is_main = place == place[main]
    previous = np.maximum.accumulate(np.where(is_main, order, -1))
    following = np.minimum.accumulate(np.where(is_main, order, tree.count)[::-1])[::-1]
    has_previous, has_following = previous >= 0, following < tree.count
    return [
        np.log(peers),
        held / prose.whole,
        held / (held[main] + 1),
        np.bincount(place, tree.size)[place] / tree.total_size[0],
        np.bincount(place, tree.link_share)[place] / peers,
        np.bincount(place, np.log(tree.size))[place] / peers,
        prose.of_block / prose.whole,
        has_previous & has_following,
        has_previous / np.sqrt(1 + order - previous),
        has_following / np.sqrt(1 + following - order),
    ]


def _sections(outline: Outline, headings: Flags) -> Rows:
    """What the heading above the block says: a reference list and a story's comments read like prose."""
    tree = outline.tree
    section = headings.cumsum()
    kinds = [_SECTION_KINDS.get(phrase_in(line), 0) for line in compress(tree.lines, headings.tolist())]
    size = np.bincount(section, tree.size)[section]
    headlines = (outline.roles & ROLES["headline"] > 0).cumsum()
    return [
        column([0, *kinds])[section] == _SECTION_NUMBERS,
        np.log(size),
        np.bincount(section, tree.size * tree.link_share)[section] / size,
        headlines > headlines[outline.headline],
    ]


def _way_to_headline(outline: Outline, prose: _Prose) -> Rows:
    """How much prose lies between the block and the headline, along the page and up the tree."""
    tree, headline, order = outline.tree, outline.headline, outline.tree.order
    before = prose.of_block.cumsum() - prose.of_block
    if headline < 0:
        return [before / prose.whole, np.zeros((_HEADLINE_ROWS, tree.count))]
    ahead = before - before[headline]
    between = np.log1p(np.abs(ahead)) / 2

    # `level` is the smallest of the headline's containers that holds the block too.
    chain = outline.holds_headline.nonzero()[0]
    level = np.minimum(
        tree.first[chain].searchsorted(order, "right"), (-tree.after[chain]).searchsorted(-order)
    )
    held = np.concatenate((prose.of_container[chain], [0]))
    nearer = held[level]
    articles = [depth for depth, number in enumerate(chain.tolist()) if tree.boxes[number].tag == "article"]
    has_article = bool(articles) and held[articles[-1]] > 100
    in_article = level > (articles[-1] if articles else 0)
    return [
        before / prose.whole,
        order >= 0,
        order < headline,
        order == headline,
        (order > headline) / np.sqrt(np.maximum(order - headline, 1)),
        ahead / prose.whole,
        between,
        between[tree.first[outline.groups[0]]],
        np.log1p(nearer) / 2,
        nearer / prose.whole,
        nearer < 100,
        nearer < 400,
        (held[level - 1] - nearer) / prose.whole,
        has_article & in_article,
        has_article & ~in_article,
    ]
