"""The recurrent learner: a text is a start delimiter when a network can foretell it from what follows.

Pages are fed in reverse, so the network reads a value and predicts the text before it.
"""

from collections import Counter
from collections.abc import Sequence

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

from sitecrawler.template.labels.counts import Word

Weights = dict[str, jax.Array]

_PADDING, _START, _RARE = 0, 1, 2
_FEWEST_PAGES = 0.05  # Rarer texts are one token, or the network would only memorise values.
_MOST_WORDS = 509  # With the three tokens above, 512.
_LONGEST_PAGE = 256  # Words; a longer page is cut into pieces.
_WIDTH = 64
_STEPS = 400
_BATCH = 16
_LEARNING_RATE = 0.02
_SEED = 0
_optimiser = optax.chain(
    optax.clip_by_global_norm(1.0), optax.adam(optax.cosine_decay_schedule(_LEARNING_RATE, _STEPS))
)


def choose(pages: Sequence[Sequence[Word]], threshold: float) -> set[Word]:
    """The words that the trained network predicts, somewhere, with a probability above the threshold."""
    vocabulary = _vocabulary(pages)
    if not vocabulary:
        return set()
    tokens = _encode(pages, vocabulary)
    # Sizes are rounded up so that a site's page types share one compiled network.
    weights = _train(tokens, size=_rounded(len(vocabulary) + _RARE + 1))
    best = np.max([_highest(weights, batch) for batch in np.split(tokens, len(tokens) // _BATCH)], axis=0)
    return {word for word, token in vocabulary.items() if word[0] and best[token] > threshold}


def _vocabulary(pages: Sequence[Sequence[Word]]) -> dict[Word, int]:
    frequency = Counter(word for page in pages for word in dict.fromkeys(page))
    common = [
        word
        for word, count in frequency.most_common(_MOST_WORDS)
        if count >= max(2, _FEWEST_PAGES * len(pages))
    ]
    return {word: token for token, word in enumerate(common, _RARE + 1)}


def _encode(pages: Sequence[Sequence[Word]], vocabulary: dict[Word, int]) -> NDArray[np.int32]:
    rows = []
    for page in pages:
        backwards = [vocabulary.get(word, _RARE) for word in reversed(page)]
        starts = range(0, len(backwards), _LONGEST_PAGE - 1)
        rows += [[_START, *backwards[start : start + _LONGEST_PAGE - 1]] for start in starts]
    tokens = np.zeros((-len(rows) // _BATCH * -_BATCH, _rounded(max(map(len, rows)))), np.int32)
    for number, line in enumerate(tokens):
        row = rows[number % len(rows)]
        line[: len(row)] = row
    return tokens


def _rounded(size: int) -> int:
    return max(32, 1 << (size - 1).bit_length())


def _train(tokens: NDArray[np.int32], size: int) -> Weights:
    random = np.random.default_rng(_SEED)
    shapes = {
        "embedding": (size, _WIDTH),
        "recurrent": (_WIDTH, _WIDTH),
        "output": (_WIDTH, size),
        "bias": (size,),
    }
    weights = {name: jnp.asarray(random.normal(0, 0.1, shape), jnp.float32) for name, shape in shapes.items()}
    state = _optimiser.init(weights)
    for _ in range(_STEPS):
        weights, state = _step(weights, state, tokens[random.integers(len(tokens), size=_BATCH)])
    return weights


def _logits(weights: Weights, tokens: jax.Array) -> jax.Array:
    """For each position of each row, the scores of the next token."""

    def advance(hidden: jax.Array, word: jax.Array) -> tuple[jax.Array, jax.Array]:
        hidden = jnp.tanh(word + hidden @ weights["recurrent"])
        return hidden, hidden

    _, states = jax.lax.scan(
        advance, jnp.zeros((len(tokens), _WIDTH)), weights["embedding"][tokens[:, :-1].T]
    )
    return states.swapaxes(0, 1) @ weights["output"] + weights["bias"]


def _loss(weights: Weights, tokens: jax.Array) -> jax.Array:
    targets = tokens[:, 1:]
    losses = optax.softmax_cross_entropy_with_integer_labels(_logits(weights, tokens), targets)
    return jnp.mean(losses, where=targets != _PADDING)


@jax.jit
def _step(weights: Weights, state: optax.OptState, tokens: jax.Array) -> tuple[Weights, optax.OptState]:
    updates, state = _optimiser.update(jax.grad(_loss)(weights, tokens), state)
    return optax.apply_updates(weights, updates), state


@jax.jit
def _highest(weights: Weights, tokens: jax.Array) -> jax.Array:
    """Each token's highest predicted probability."""
    probabilities = jax.nn.softmax(_logits(weights, tokens))
    return jnp.where((tokens[:, 1:] != _PADDING)[..., None], probabilities, 0).max(axis=(0, 1))
