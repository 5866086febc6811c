"""Main text by a three-layer sigmoid network over the content-block tree (Li, 2012)."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from sitecrawler.denoise.blocks import Flags, Floats
from sitecrawler.denoise.features import describe
from sitecrawler.denoise.outline import Outline

WEIGHTS = files("sitecrawler.denoise") / "data" / "text_network.npz"
# Log-odds are kept within this, so that no single block outvotes its peers.
CERTAIN = 7.0


def sigmoid(values: Floats) -> Floats:
    squashed: Floats = np.tanh(0.5 * values)  # Unlike exp, tanh cannot overflow.
    return 0.5 + 0.5 * squashed


@dataclass(frozen=True)
class Network:
    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats
    output_bias: Floats

    def log_odds(self, outline: Outline) -> Floats:
        """For each block, the output neuron's input: above zero, the block is more likely content."""
        # Row by row: for one matrix product BLAS wakes a thread on every core, and they spin for longer.
        blocks = np.ascontiguousarray(describe(outline).T)
        hidden = sigmoid(np.vecmat(blocks, self.hidden_weights) + self.hidden_bias)
        odds = np.full(outline.tree.count, -CERTAIN)
        output = np.vecdot(hidden, self.output_weights) + self.output_bias
        odds[outline.selected] = output.clip(-CERTAIN, CERTAIN)
        return odds


@cache
def shipped_network() -> Network:
    with WEIGHTS.open("rb") as file, np.load(file) as weights:
        return Network(**weights)


def choose_by_network(outline: Outline, network: Network) -> Flags:
    return network.log_odds(outline) > 0
