"""Times a crawl of saved pages with one core and with all. Prints wall-clock seconds.

    python -m benchmarks.cores FOLDER [FOLDER ...] [--pages 1000 10000]

Each FOLDER has one site's saved .html pages, which are repeated to make up the number.
"""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.features import save, site_of
from benchmarks.scale import crawl


def timed_rows(scratch, start, cores):
    (data := scratch / f"{start.name}-{cores}").mkdir()  # So that each crawl learns.
    began = time.perf_counter()
    crawl(data, start, "-s", f"SITECRAWLER_CORES={cores}")
    return time.perf_counter() - began, (data / "rows.jsonl").read_bytes()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--pages", type=int, nargs="+", default=[1000, 10_000])
    options = parser.parse_args()
    print("| Site | Source | Pages | One core | All | Speed-up | Same rows |\n|---|---|--:|--:|--:|--:|---|")
    for folder in options.folders:
        for count in options.pages:
            with tempfile.TemporaryDirectory() as name:
                scratch = Path(name)
                for way, start in save(site_of(folder, count), scratch / "site").items():
                    (one, rows), (all_, same) = (timed_rows(scratch, start, cores) for cores in (1, 0))
                    cells = f"{count:,} | {one:.1f} | {all_:.1f} | {one / all_:.2f} | {rows == same}"
                    print(f"| {folder} | {way} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
