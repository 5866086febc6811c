"""Compares the methods that find an article's main text, on sites that the network was not trained on.

    python -m benchmarks.text_methods CORPUS [--site FOLDER]

A site's folder has `pages/` and a `truth.jsonl` whose lines give `page` and `unlabelled.body`; a model is
learned from every other page, and all four methods read the rest. The corpus's sites are dealt into
folds, and each fold is read by a network trained on the others.
scripts/labelled_pages.py describes the corpus, and docs/main-text.md the figures.
"""

import argparse
import json
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

import sitecrawler
from scripts.labelled_pages import label_blocks, read_corpus, shingles, tokens
from scripts.train_text_network import examples, train
from sitecrawler.article import TEXT_METHODS
from sitecrawler.denoise.blocks import BlockTree, Flags, Floats
from sitecrawler.denoise.combined import choose_combined
from sitecrawler.denoise.containers import choose_by_containers
from sitecrawler.denoise.network import choose_by_network
from sitecrawler.denoise.outline import Outline
from sitecrawler.page import join

FOLDS = 5


def f1(right: int, found: int, real: int) -> float:
    return 2 * right / (found + real) if right else 0.0


@dataclass
class Score:
    texts: list[float] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def add_text(self, truth: dict[str, Any], text: str) -> None:
        if "text" in truth:
            real, found = Counter(shingles(tokens(truth["text"]))), Counter(shingles(tokens(text)))
            self.texts.append(f1((real & found).total(), found.total(), real.total()))
        else:
            flat = " ".join(text.split())
            right, wrong = (
                sum(" ".join(p.split()) in flat for p in truth[key]) for key in ("with", "without")
            )
            self.counts.update(right=right, found=right + wrong, real=len(truth["with"]))

    def add_blocks(self, labels: Floats, chosen: Flags) -> None:
        content, noise = labels == 1, labels == 0
        self.counts.update(
            blocks=content.sum(),
            correct=(content & chosen).sum(),
            wrong=(noise & chosen).sum(),
            missed=(content & ~chosen).sum(),
        )

    def __str__(self) -> str:
        counts = self.counts
        if not self.texts:
            return f"{f1(counts['right'], counts['found'], counts['real']):.3f} (passages) | | |"
        rates = (counts[kind] / counts["blocks"] for kind in ("correct", "wrong", "missed"))
        return " | ".join(f"{figure:.3f}" for figure in (mean(self.texts), *rates))


def fold_of(site: str) -> int:
    return zlib.crc32(site.encode()) % FOLDS


def compare(corpus: Path) -> dict[tuple[str, str], Score]:
    pages = list(examples(read_corpus(corpus)))
    networks = [train([page for page in pages if fold_of(page.site) != fold]) for fold in range(FOLDS)]
    scores: dict[tuple[str, str], Score] = defaultdict(Score)
    for labelled in read_corpus(corpus):
        if not labelled.page.texts:
            for method in ("containers", "network", "auto"):
                scores[labelled.set, method].add_text(labelled.truth, "")
            continue
        tree, network = BlockTree(labelled.page), networks[fold_of(labelled.site)]
        outline, labels = Outline(tree, labelled.headline_end), label_blocks(tree, labelled.truth)
        for method, chosen in (
            ("containers", choose_by_containers(tree)),
            ("network", choose_by_network(outline, network)),
            ("auto", choose_combined(outline, network)),
        ):
            scores[labelled.set, method].add_text(labelled.truth, join(tree.texts(chosen)))
            scores[labelled.set, method].add_blocks(labels, chosen)
    return scores


def compare_on_site(folder: Path) -> dict[str, float]:
    with (folder / "truth.jsonl").open(encoding="utf-8") as lines:
        pages = [((folder / "pages" / truth["page"]).read_bytes(), truth) for truth in map(json.loads, lines)]
    model = sitecrawler.learn(html for html, _ in pages[::2])
    scores: dict[str, Score] = defaultdict(Score)
    for html, truth in pages[1::2]:
        for body in truth["unlabelled"].get("body", [])[:1]:
            scores["auto, no model"].add_text({"text": body}, sitecrawler.extract(html).text or "")
            for method in TEXT_METHODS:
                model.options = sitecrawler.Options(text_method=method)
                scores[method].add_text({"text": body}, model.extract(html).text or "")
    return {method: mean(score.texts) for method, score in scores.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder of labelled sets")
    parser.add_argument("--site", type=Path, help="one site's labelled pages, for the pattern tree")
    arguments = parser.parse_args()
    scores = compare(arguments.corpus)
    print("| Set | Method | Text F1 | Correct | Wrongly taken | Missed |\n|---|---|---|---|---|---|")
    for (name, method), score in scores.items():
        print(f"| {name} | `{method}` | {score} |")
    if arguments.site:
        for method, figure in compare_on_site(arguments.site).items():
            print(f"| {arguments.site.name} | `{method}` | {figure:.3f} | | | |")


if __name__ == "__main__":
    main()
