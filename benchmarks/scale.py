"""Crawls made-up sites of growing size, and prints the CPU time of a page and the peak memory.

    python -m benchmarks.scale [--pages 10000 100000] [--ways folder http] [--turns first repeat]

A repeat crawl has the model and the known rows of an earlier one. The time of a page leaves out that of
a crawl of 200 pages, which is start-up and learning. The server's time is not counted.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from typing import NamedTuple

from tests.e2e.harness import ROOT, Reply, Server, item

BASE_PAGES = 200
KNOWN_PAGES = 1000  # A crawl keeps no more rows for the next.
WORDS = "grain handle finish kiln brass oak warm light shelf daily cloth edge sturdy plain hand made".split()
# A process inherits its parent's peak memory, so a small one stands between.
_METER = """import os, sys
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(status > 0)"""


class Cost(NamedTuple):
    seconds: float
    """Of CPU, with the command's own child processes."""
    megabytes: float
    """The peak of its largest process."""


def cost_of(*arguments):
    """Runs Python with these arguments."""
    environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    command = [sys.executable, "-S", "-c", _METER, sys.executable, *map(str, arguments)]
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True)
    if result.returncode:
        sys.exit(f"{arguments} failed:\n{result.stderr.decode(errors='replace')}")
    return Cost(*map(float, result.stdout.split()[-2:]))


def scrapy(data, command, *words):
    settings = ["-s", f"SITECRAWLER_DATA_DIR={data}", "-s", "AUTOTHROTTLE_ENABLED=False"]
    return cost_of("-m", "scrapy", command, *settings, *words)


def crawl(data, start, *options):
    return scrapy(data, "crawl", "site", "-a", f"url={start}", "-O", data / "rows.jsonl", *options)


def count_rows(feed):
    with feed.open("rb") as lines:
        return sum(1 for _ in lines)


def links(number, count):
    """Every page can be reached from the first."""
    children = (child % count for child in (2 * number + 1, 2 * number + 2))
    return "<nav>" + " ".join(f'<a href="/item/{child}.html">{child}</a>' for child in children) + "</nav>"


def like_page(number, count):
    return item(number, links(number, count))


def unlike_page(number, count):
    """No two share their markup or a label."""
    dice = random.Random(number)

    def word():
        return "".join(dice.choices("bcdfghklmnprstvz", k=7))

    def part():
        outer, inner = dice.choices(["div", "section", "p", "ul", "span"], k=2)
        text = " ".join(dice.choices(WORDS, k=8))
        return f'<{outer} class="{word()}"><{inner} class="{word()}">{word()}: {text}</{inner}></{outer}>'

    body = "".join(part() for _ in range(12))
    return f'<title>{word()}</title><h1 class="{word()}">{word()}</h1>{body}{links(number, count)}'


def measure(way, turn, make_page, count):
    def answer(hit):
        number = hit.path.removeprefix("/item/").removesuffix(".html")
        return make_page(int(number), count) if number.isdigit() else Reply(status=404)

    with tempfile.TemporaryDirectory() as name, Server({"*": answer}) as server:
        data, start = Path(name), f"{server.origin}/item/0.html"
        if way == "folder":
            (start := data / "pages").mkdir()
            for number in range(count):
                (start / f"{number}.html").write_text(make_page(number, count), "utf-8")
        if turn == "repeat":
            crawl(data, start, "-a", f"limit={KNOWN_PAGES}")
        cost = crawl(data, start)
        if (rows := count_rows(data / "rows.jsonl")) != count:
            print(f"Only {rows:,} of {count:,} pages gave a row.")
        server.shutdown()
    return cost


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--pages", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--ways", nargs="+", choices=["folder", "http"], default=["folder", "http"])
    parser.add_argument("--turns", nargs="+", choices=["first", "repeat"], default=["first", "repeat"])
    parser.add_argument("--unlike", action="store_true", help="no two pages share their markup or a label")
    options = parser.parse_args()
    if min(options.pages) <= BASE_PAGES:
        parser.error(f"--pages must be over {BASE_PAGES}")
    make_page = unlike_page if options.unlike else like_page
    print("| Source | Crawl | Pages | CPU | A page | Peak memory |\n|---|---|--:|--:|--:|--:|")
    for way, turn in product(options.ways, options.turns):
        base = measure(way, turn, make_page, BASE_PAGES)
        for count in options.pages:
            cost = measure(way, turn, make_page, count)
            each = 1000 * (cost.seconds - base.seconds) / (count - BASE_PAGES)
            figures = f"{count:,} | {cost.seconds:.1f} s | {each:.2f} ms | {cost.megabytes:.0f} MB"
            print(f"| {way} | {turn} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
