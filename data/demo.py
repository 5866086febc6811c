"""Crawls the two made-up sites over loopback HTTP and shows their tables: `python -m data.demo [FOLDER]`."""

import csv
import subprocess
import sys
from pathlib import Path

from data.demo_sites import school, serving, shop
from sitecrawler.extensions.terminal import fit, width
from sitecrawler.feeds.cells import TRAILING

ROWS_SHOWN = 8
COLUMN_WIDTH = 22


def crawl(pages: dict[str, bytes], feed: Path) -> None:
    with serving(pages) as url:
        command = ["scrapy", "crawl", "site", "-a", f"url={url}", "-O", str(feed)]
        print(f"\n$ {' '.join(command)}", flush=True)
        subprocess.run(
            [
                sys.executable,
                "-m",
                *command,
                "-s",
                f"SITECRAWLER_DATA_DIR={feed.parent}",
                "-s",
                "HTTPPROXY_ENABLED=False",
            ],
            check=True,
        )


def show(feed: Path) -> None:
    with feed.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    names = [name for name in rows[0] if name not in ("url", *TRAILING)]
    table = [names, *([row[name] for name in names] for row in rows[:ROWS_SHOWN])]
    widths = [min(max(map(width, column)), COLUMN_WIDTH) for column in zip(*table, strict=True)]
    print()
    for line in table:
        print("  ".join(map(fit, line, widths)).rstrip())
    print(f"... {len(rows)} rows in {feed}", flush=True)


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "build/demo")
    for name, pages in {"shop": shop(), "courses": school()}.items():
        crawl(pages, folder / f"{name}.csv")
        show(folder / f"{name}.csv")
