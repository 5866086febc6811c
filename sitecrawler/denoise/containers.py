"""Main text by container statistics (He, Xu, Xu et al., 2011).

A container is content when it has a large share of the page's text and few tags for that text.
"""

import numpy as np

from sitecrawler.denoise.blocks import BlockTree, Flags

# The search goes down into a container while that keeps this share of the prose around it.
_MAIN_SHARE = 0.65
# Within the main container, a part is noise when it has little of the text and is dense with tags or links.
_MINOR_SHARE = 0.2
_MAX_TAGS_PER_LETTER = 0.12
_MAX_LINK_SHARE = 0.6


def main_container(tree: BlockTree) -> int:
    prose = tree.total(tree.prose)
    # A single block is a long paragraph, whose short neighbours belong with it.
    dominant = (prose > _MAIN_SHARE * prose[tree.parent]) & (tree.span > 1)
    main = 0
    for container, parent in zip(
        np.flatnonzero(dominant).tolist(), tree.parent[dominant].tolist(), strict=True
    ):
        if parent == main:
            main = container
    return main


def choose_by_containers(tree: BlockTree) -> Flags:
    main = main_container(tree)
    size = tree.total_size
    dense = (tree.tags > _MAX_TAGS_PER_LETTER * size) & (tree.span > 1)
    linked = tree.total_link_share > _MAX_LINK_SHARE
    noise = (size < _MINOR_SHARE * size[main]) & (dense | linked)
    return tree.inside(np.array([main])) & ~tree.inside(noise)
