"""Where each block stands in its page: its roles, its place, its containers and the headline."""

from collections.abc import Set

import numpy as np

from sitecrawler.denoise.blocks import BlockTree, Flags, Indices, column, sum_around
from sitecrawler.denoise.roles import mask, roles_of

_ARTICLE_ROLES = mask("body", "content", "article", "main")
# A container with this share of the prose, or with the headline and this much prose, may well be the
# article or a wrapper around it, whatever its class says.
_LARGE_SHARE = 0.4
_STORY_PROSE = 300
# The first selection drops menus: containers of many blocks that are nearly all links and have no prose.
_MENU_BLOCKS = 8
_MENU_LINK_SHARE = 0.85
_MENU_PROSE_SHARE = 0.01
# It also drops links that have next to no prose within a few blocks.
_REACH = 4
_NEARBY_PROSE = 40


class Outline:
    def __init__(self, tree: BlockTree, headline_end: int | None, template: Set[int] = frozenset()) -> None:
        """Both are positions in `page.texts`: just after the headline, and of the site's noise template."""
        self.tree = tree
        own = ~tree.consist_of(template) if template else np.True_
        self.prose = tree.prose * own
        self.headline = tree.block_before(headline_end) if headline_end else -1
        """The headline's block, or -1."""
        self.holds_headline = (tree.first <= self.headline) & (self.headline < tree.after)
        self.total_prose = tree.total(self.prose)
        self.prose_share = self.total_prose / (self.total_prose[0] + 1)
        menus = (
            (tree.span >= _MENU_BLOCKS)
            & (tree.total_link_share > _MENU_LINK_SHARE)
            & (self.prose_share < _MENU_PROSE_SHARE)
        )
        self.selected = own & ~tree.inside(menus) & ~self._stray_links()
        """The first selection, by ratios of text and of link markup: the blocks that the network judges."""
        self._descend(tree.total(self.selected).nonzero()[0])

    def _stray_links(self) -> Flags:
        prose_near = sum_around(self.prose * (self.tree.link_share < 0.5), _REACH)
        return (self.tree.link_share > _MENU_LINK_SHARE) & (prose_near < _NEARBY_PROSE)

    def _descend(self, containers: Indices) -> None:
        """Hands roles and places down the tree, from each container to those inside it."""
        tree = self.tree
        large = (self.prose_share > _LARGE_SHARE) | (self.holds_headline & (self.total_prose > _STORY_PROSE))
        # Wrappers around the same blocks are one group, and a single block is no group.
        is_group = (tree.span > 1) & (tree.span < tree.span[tree.parent])
        numbers: dict[tuple[int, str, str], int] = {}
        small_roles, large_roles, places, groups = ([0] * len(tree.boxes) for _ in range(4))
        columns = (containers, tree.parent[containers], large[containers], is_group[containers])
        for number, parent, is_large, opens_group in zip(*(c[1:].tolist() for c in columns), strict=True):
            box = tree.boxes[number]
            if is_large:
                roles = roles_of(box) & (_ARTICLE_ROLES if self.holds_headline[number] else -1)
                large_roles[number] = large_roles[parent] | roles
            else:
                small_roles[number] = small_roles[parent] | roles_of(box)
                large_roles[number] = large_roles[parent]
            places[number] = numbers.setdefault((places[parent], box.tag, box.classes), len(numbers) + 1)
            groups[number] = number if opens_group else groups[parent]

        self.roles = column(small_roles)[tree.own]
        """For each block, the roles of the small containers around it; `large_roles` has the others'."""
        self.large_roles = column(large_roles)[tree.own]
        self.all_roles = self.roles | self.large_roles
        self.place = column(places)[tree.own]
        """A number that blocks share when the same tags and classes lead to them."""
        group = column(groups)
        inner, outer = group[tree.own], group[tree.parent]
        self.groups = np.array([inner, outer[inner], outer[outer[inner]]])
        """For each block, the three nearest containers that each add blocks to it."""
