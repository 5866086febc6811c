"""F1 against the size of the sample, on pages outside it, and the time that learning takes.

SITES holds a folder for each site, with `pages/` and `truth.jsonl`. SCORER is the Python file that
judges them: its `score(truth, records)` returns an object with an `f1`.
"""

import argparse
import json
import random
import runpy
import sys
import time
from dataclasses import asdict
from pathlib import Path
from statistics import mean

import sitecrawler
from sitecrawler.page import parse

SIZES = (5, 10, 30, 100)


def measure(site: Path, score, options: sitecrawler.Options, sizes: list[int]) -> list[tuple[float, float]]:
    """For each size, the F1 and the CPU seconds beyond parsing. Every size is scored on the same pages."""
    files = sorted((site / "pages").iterdir())
    random.Random(0).shuffle(files)
    pool, unseen = files[: max(SIZES)], {file.name: file for file in files[max(SIZES) :]}
    lines = (site / "truth.jsonl").read_text("utf-8").splitlines()
    truth = [row for row in map(json.loads, lines) if row["page"] in unseen]
    results = []
    for size in sizes:
        sample = [file.read_bytes() for file in pool[:size]]
        started = time.process_time()
        for html in sample:
            parse(html).texts  # noqa: B018 (parses and strips)
        parsed = time.process_time()
        model = sitecrawler.learn(sample, options)
        seconds = time.process_time() - parsed - (parsed - started)
        records = {name: asdict(model.extract(file.read_bytes())) for name, file in unseen.items()}
        results.append((score(truth, records).f1, seconds))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--learner", default="counts")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    args = parser.parse_args()
    sys.path.append(str(args.scorer.parent))
    score = runpy.run_path(str(args.scorer))["score"]
    options, rows = sitecrawler.Options(learner=args.learner), []
    print(f"{'pages':24}", *(f"{size:6}" for size in args.sizes), " seconds")
    for truth in sorted(args.sites.glob("*/truth.jsonl")):
        rows.append(row := measure(truth.parent, score, options, args.sizes))
        print(f"{truth.parent.name:24}", *(f"{f1:6.3f}" for f1, _ in row), f"{row[-1][1]:8.2f}", flush=True)
    print(f"{'mean':24}", *(f"{mean(f1 for f1, _ in column):6.3f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
