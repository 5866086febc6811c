"""Trains the network that tells content blocks from noise, and writes its weights into the package.

    python -m scripts.train_text_network CORPUS

scripts/labelled_pages.py describes the corpus, and docs/main-text.md credits the one that was used.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import asdict, dataclass, replace
from itertools import accumulate, compress
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from scripts.labelled_pages import LabelledPage, label_blocks, read_corpus
from sitecrawler.denoise.blocks import BlockTree, Flags, Floats
from sitecrawler.denoise.features import describe
from sitecrawler.denoise.network import WEIGHTS, Network
from sitecrawler.denoise.outline import Outline
from sitecrawler.page import Box, Page

# Small networks trained apart and set side by side are one hidden layer, and steadier than one large one.
MEMBERS = 4
HIDDEN_NEURONS = 16
EPOCHS = 25
AVERAGED_EPOCHS = 10
# Inputs are blanked at random, so that no single class name decides.
DROPOUT = 0.25
# Rare flags are not blown up to the scale of common features.
MIN_SCALE = 0.4
# A block's weight is about what a mistake on it costs its page's F1.
MAX_WEIGHT = 0.15
PASSAGE_WEIGHT = 0.03
SMALL_SET, SMALL_SET_WEIGHT = 200, 2
SHORTENED_WEIGHT = 0.1
PARAGRAPH_SIZE = 80


@dataclass
class Example:
    """One page's selected blocks."""

    set: str
    site: str
    features: Floats
    labels: Floats
    weights: Floats


def examples(pages: Iterable[LabelledPage]) -> Iterator[Example]:
    """Each page, and again with its article cut short: corpora lack brief stories amid much noise."""
    random = np.random.default_rng(0)
    for labelled in pages:
        if not labelled.page.texts:
            continue
        tree, headline_end = BlockTree(labelled.page), labelled.headline_end
        labels = label_blocks(tree, labelled.truth)
        if "text" not in labelled.truth:
            yield _example(labelled, Outline(tree, headline_end), labels, np.full(tree.count, PASSAGE_WEIGHT))
            continue
        if tree.size[labels == 1].sum() < len(labelled.truth["text"]) / 2:
            continue  # The true text is not this page's.
        yield _example(labelled, Outline(tree, headline_end), labels, _weights(tree, labels))

        paragraphs = np.flatnonzero((labels == 1) & (tree.size > PARAGRAPH_SIZE))
        if len(paragraphs) > 2:
            order = np.arange(tree.count)
            cut = random.choice(paragraphs[:-1][:5])
            kept = (order <= cut) | ((order > paragraphs[-1]) & (labels != 1))
            kept_texts = kept.repeat(tree.end - tree.start)
            short = BlockTree(_keeping(labelled.page, kept_texts))
            outline = Outline(short, headline_end and int(kept_texts[:headline_end].sum()))
            yield _example(labelled, outline, labels[kept], SHORTENED_WEIGHT * _weights(short, labels[kept]))


def _example(labelled: LabelledPage, outline: Outline, labels: Floats, weights: Floats) -> Example:
    known = outline.selected & ~np.isnan(labels)
    features = describe(outline).T[known[outline.selected]]
    return Example(labelled.set, labelled.site, features, labels[known], weights[known])


def _weights(tree: BlockTree, labels: Floats) -> Floats:
    content = tree.size[labels == 1].sum() + 500
    weights = np.minimum((tree.size + 20) / content, MAX_WEIGHT)
    # Each further noise block taken costs less than the one before.
    return weights * np.where(labels == 1, 1, content / (content + tree.prose[labels == 0].sum() / 2))


def _keeping(page: Page, kept: Flags) -> Page:
    """The page as it would be with only these texts."""
    position = [0, *accumulate(kept.tolist())]
    has_text = [position[box.end] > position[box.start] for box in page.boxes]
    index = [0, *accumulate(has_text)]
    boxes: list[Box] = []
    for box in map(copy, compress(page.boxes, has_text)):
        box.parent = box.parent and boxes[index[box.parent.index]]
        box.index, box.after = len(boxes), index[box.after]
        box.start, box.end = position[box.start], position[box.end]
        boxes.append(box)
    texts = [replace(text, box=boxes[index[text.box.index]]) for text in compress(page.texts, kept)]
    shorter = copy(page)
    shorter.texts, shorter.boxes = texts, boxes
    return shorter


def train(pages: list[Example]) -> Network:
    sites = Counter(name for name, _ in {(page.set, page.site) for page in pages})
    features = np.concatenate([page.features for page in pages])
    labels = np.concatenate([page.labels for page in pages])
    weights = np.concatenate(
        [p.weights * (SMALL_SET_WEIGHT if sites[p.set] < SMALL_SET else 1) for p in pages]
    )
    mean, scale = features.mean(axis=0), np.maximum(features.std(axis=0), MIN_SCALE)
    members = [_back_propagate((features - mean) / scale, labels, weights, seed) for seed in range(MEMBERS)]
    hidden_weights, output_weights, hidden_bias, output_bias = zip(*members, strict=True)
    first_layer = np.hstack(hidden_weights) / scale[:, None]
    return Network(
        hidden_weights=first_layer,
        hidden_bias=np.hstack(hidden_bias) - mean @ first_layer,
        output_weights=np.vstack(output_weights)[:, 0] / MEMBERS,
        output_bias=np.mean(output_bias, axis=0),
    )


def _back_propagate(features: Floats, labels: Floats, weights: Floats, seed: int) -> list[Floats]:
    """One network's weights and biases, averaged over its last epochs."""
    random = np.random.default_rng(seed)
    network = MLPClassifier(
        (HIDDEN_NEURONS,),
        "logistic",
        alpha=0.003,
        batch_size=512,
        learning_rate_init=0.004,
        random_state=seed,
    )
    # Most blocks weigh next to nothing, so each epoch draws a few of those and weighs them up.
    light = np.quantile(weights, 0.85)
    history = []
    for _ in range(EPOCHS):
        drawn = random.random(len(weights)) < weights / light
        inputs, weight = features[drawn], np.maximum(weights[drawn], light).astype(np.float32)
        inputs *= (random.random(inputs.shape, np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
        network.partial_fit(inputs, labels[drawn], sample_weight=weight / weight.mean(), classes=[0, 1])
        history.append([layer.copy() for layer in network.coefs_ + network.intercepts_])
    return [np.mean(layers, axis=0) for layers in zip(*history[-AVERAGED_EPOCHS:], strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder of labelled sets")
    pages = list(examples(read_corpus(parser.parse_args().corpus)))
    if not pages:
        parser.error("no set in that folder has a truth.jsonl with texts or passages")
    np.savez(str(WEIGHTS), **asdict(train(pages)))
    print(f"Trained on {len({page.site for page in pages})} sites; wrote {WEIGHTS}")


if __name__ == "__main__":
    main()
