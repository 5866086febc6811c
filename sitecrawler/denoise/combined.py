"""Main text by all methods together: the network votes, and container statistics count the votes."""

import numpy as np

from sitecrawler.denoise.blocks import Flags, Floats
from sitecrawler.denoise.network import CERTAIN, Network, sigmoid
from sitecrawler.denoise.outline import Outline
from sitecrawler.denoise.phrases import LONGEST_FURNITURE, is_legal_notice, phrase_in
from sitecrawler.denoise.roles import HEADING, ROLES, mask
from sitecrawler.page import Box

# All in log-odds. The bar is under zero because a lost paragraph harms more than a stray line.
_BAR = -0.5
# When the network is sure of nothing, what comes this near to its best block is taken.
_NEAR_BEST = 1.5
_BODY_BONUS = 1.0
_OUTSIDE_PENALTY = 1.5
_CAPTION_PENALTY = 3.0
_PHRASE_PENALTY = 1.5
# A line as short as a label is little more than its phrase, so the phrase counts twice.
_LABEL_SIZE = 80
# A sentence that opens like a credit ("By Monday, ...") is the story's own.
_SAID_IN_SENTENCES = ("pointer", "appeal", "notice")
_POINTER_LINK_SHARE = 0.6
# A sentence with these odds shows that the story is not inside the comments or the footer.
_PLAUSIBLE = -2.0
_TRAILING = mask("comments", "footer")
_NOTICE_BLOCKS = 3
# How far a block's odds move towards those of the blocks at the same place.
_PEER_PULL = 0.4
# Plain noise inside a container (a share bar, an advert) says little against the container.
_PLAIN_NOISE = 0.05
_PLAIN_NOISE_COST = 0.15


def choose_combined(outline: Outline, network: Network, body: Box | None = None) -> Flags:
    """`body` is where the site's pattern tree finds the main text."""
    tree = outline.tree
    votes = network.log_odds(outline)
    if body:
        votes += _BODY_BONUS * (outline.selected & (body.start <= tree.start) & (tree.end <= body.end))
    votes[_trailing_furniture(outline, votes)] = -CERTAIN
    odds = votes + _PEER_PULL * (tree.mean_by(outline.place, votes) - votes)
    odds -= _OUTSIDE_PENALTY * _outside_story(outline, sigmoid(votes))
    odds -= _CAPTION_PENALTY * (outline.roles & ROLES["caption"] > 0)
    odds[~outline.selected] = -np.inf
    is_link = tree.link_share > _POINTER_LINK_SHARE
    if outline.headline >= 0:
        odds[outline.headline] = -np.inf
        odds[is_link & (tree.order < outline.headline)] = -np.inf
    bar = max(min(_BAR, odds.max() - _NEAR_BEST), -CERTAIN + _NEAR_BEST)

    # No phrase can bring down a block that is well above the bar, unless it is a link.
    open_to_doubt = (odds < bar + 2 * _PHRASE_PENALTY) | is_link
    for block in np.flatnonzero((odds > bar) & open_to_doubt & (tree.size < LONGEST_FURNITURE)).tolist():
        if kind := phrase_in(tree.lines[block]):
            if kind == "pointer" and _POINTER_LINK_SHARE < tree.link_share[block] < 1:
                odds[block] = -np.inf  # "Read more:" and a link.
            elif tree.ends_sentence[block]:
                odds[block] -= _PHRASE_PENALTY * (kind in _SAID_IN_SENTENCES)
            else:
                is_label = tree.size[block] < _LABEL_SIZE and not outline.roles[block] & HEADING
                odds[block] -= _PHRASE_PENALTY * (2 if is_label else 1)
    chosen: Flags = odds > bar
    chosen[_copies(outline, odds, chosen)] = False
    return chosen


def _trailing_furniture(outline: Outline, votes: Floats) -> Flags:
    """Comments, footers and legal notices after the story, whose length can outvote a short one."""
    tree = outline.tree
    named: Flags = outline.all_roles & _TRAILING > 0
    prose = np.flatnonzero((votes > _PLAUSIBLE) & ~named & (tree.prose > 0) & tree.ends_sentence)
    prose = prose[prose > outline.headline]
    # Many blocks with good votes are the story, in a wrapper with a misleading name.
    if not len(prose) or np.count_nonzero(named & (votes > 0)) > _NOTICE_BLOCKS:
        return np.zeros(tree.count, bool)
    story_places = outline.place[prose[:-_NOTICE_BLOCKS] if len(prose) > _NOTICE_BLOCKS else prose[:1]]
    for block in prose[-_NOTICE_BLOCKS:].tolist():
        named[block] = outline.place[block] not in story_places and is_legal_notice(tree.lines[block])
    named[: prose[0]] = False
    return named


def _outside_story(outline: Outline, chance: Floats) -> Flags:
    """The blocks outside the container with the best balance of votes. A lead above it counts as inside."""
    tree = outline.tree
    balance = tree.total(
        tree.size * np.where(chance > _PLAIN_NOISE, chance - chance.max() / 2, -_PLAIN_NOISE_COST)
    )
    story = balance.argmax()
    first = min(tree.first[story], outline.headline) if outline.headline >= 0 else tree.first[story]
    outside: Flags = (tree.order < first) | (tree.order >= tree.after[story])
    return outside


def _copies(outline: Outline, odds: Floats, chosen: Flags) -> list[int]:
    """Paragraphs that stand again at another place: pull quotes, and layouts for other screen sizes."""
    long = (chosen & (outline.tree.size > _LABEL_SIZE)).nonzero()[0]
    long = long[(-odds[long]).argsort(kind="stable")]
    homes: dict[str, int] = {}
    return [
        block
        for block, place in zip(long.tolist(), outline.place[long].tolist(), strict=True)
        if homes.setdefault(outline.tree.lines[block], place) != place
    ]
