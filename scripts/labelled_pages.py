"""Reads a corpus of articles, and tells which blocks of a page its true text consists of.

A corpus is a folder of sets. A set has `pages/ID.html` and `truth.jsonl`, whose lines give `id`, `url` and
either the whole `text` or passages that it must (`with`) and must not (`without`) hold.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from sitecrawler.article.clues import NO_CLUES
from sitecrawler.article.title import find_title
from sitecrawler.denoise.blocks import BlockTree, Floats
from sitecrawler.page import Page, join, parse

_CJK = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uac00-\ud7af"
tokens = re.compile(f"[{_CJK}]|[^\\W{_CJK}]+").findall
# A block is content when runs of four tokens from the true text cover this much of it.
_COVERED = 0.6


@dataclass
class LabelledPage:
    set: str
    truth: dict[str, Any]
    page: Page

    @property
    def site(self) -> str:
        """The host's name without subdomain or suffix, so that a publisher's editions are one site."""
        labels = (urlsplit(self.truth.get("url") or "").hostname or "").split(".")[:-1]
        return next(
            (label for label in reversed(labels) if label not in ("co", "com", "org", "gov", "ac")), ""
        )

    @property
    def headline_end(self) -> int | None:
        title = find_title(self.page, NO_CLUES)
        return title.end if title else None


def read_corpus(corpus: Path) -> Iterator[LabelledPage]:
    for truths in sorted(corpus.glob("*/truth.jsonl")):
        with truths.open(encoding="utf-8") as lines:
            for truth in map(json.loads, lines):
                if "text" in truth or "with" in truth:
                    html = (truths.parent / "pages" / f"{truth['id']}.html").read_bytes()
                    yield LabelledPage(truths.parent.name, truth, parse(html, truth.get("url")))


def shingles(words: list[str]) -> list[tuple[str, ...]]:
    return list(zip(words, words[1:], words[2:], words[3:], strict=False))


def label_blocks(tree: BlockTree, truth: dict[str, Any]) -> Floats:
    """For each block: 1 for content, 0 for noise, NaN where the truth does not say."""
    lines = [join(tree.page.texts[start:end]) for start, end in zip(tree.start, tree.end, strict=True)]
    return _by_text(lines, truth["text"]) if "text" in truth else _by_passages(lines, truth)


def _by_passages(lines: list[str], truth: dict[str, Any]) -> Floats:
    labels = np.full(len(lines), np.nan)
    for label, key in enumerate(("without", "with")):
        for passage in truth.get(key, []):
            found = [block for block, line in enumerate(lines) if " ".join(passage.split()) in line]
            if key == "without" or len(found) == 1:
                labels[found] = label
    return labels


def _by_text(lines: list[str], text: str) -> Floats:
    true_shingles = set(shingles(tokens(text)))
    true_lines = {" ".join(tokens(line)) for line in text.splitlines()}
    words = [tokens(line) for line in lines]
    hits = [shingle in true_shingles for shingle in shingles([word for line in words for word in line])]
    sizes = np.array([len(line) for line in words])
    covers = np.split(np.convolve([*hits, 0], np.ones(4)), sizes.cumsum())

    labels = np.full(len(lines), np.nan)
    copies = defaultdict(list)
    for block in np.flatnonzero(sizes):
        line = " ".join(words[block])
        labels[block] = (covers[block] > 0).mean() > _COVERED or line in true_lines
        if labels[block]:
            copies[line].append(block)

    # Of a line that the page has more often than the truth, the copies amid true text are content.
    company = np.convolve(np.minimum(sizes * (labels == 1), 30), np.ones(7))[3:-3]
    flat = f" {'  '.join(tokens(text))} "
    for line, same in copies.items():
        if len(same) > 1:
            same.sort(key=lambda block: (-covers[block][0] - covers[block][-1], -company[block]))
            labels[same[max(1, flat.count(f" {line.replace(' ', '  ')} ")) :]] = 0
    return labels
