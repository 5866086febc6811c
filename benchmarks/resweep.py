"""Sweeps a made-up shop of 1,000 pages twice, unchanged, and compares the CPU time of the two commands.

    python -m benchmarks.resweep [--pages 1000] [--rounds 3]

Start-up is included. The server runs in this process, so its time is not.
"""

import argparse
import random
import resource
import tempfile
from pathlib import Path
from statistics import median

from data.demo_sites import shop
from tests.e2e.harness import Server, finish
from tests.sweeps.kit import Sweeper, with_etag

WORDS = "grain handle finish kiln brass oak warm light shelf daily cloth edge sturdy plain hand made".split()


def site(pages, full_size):
    """The demo's pages are 1.5 KB. At full size they have the menus, reviews and scripts of real ones."""
    dice = random.Random(1)
    made = {path: body.decode() for path, body in shop(round(pages * 12 / 13)).items()}
    if not full_size:
        return made

    def words(count):
        return " ".join(dice.choices(WORDS, k=count))

    lists = [path for path in made if path.startswith("/category/")]
    entry = '<li class="nav-item"><a class="nav-link" href="{}"><span>{}</span></a></li>'
    menu = "".join(entry.format(lists[n % len(lists)], words(2)) for n in range(140))
    review = '<li class="review"><div class="by"><b>{}</b><i>{}</i></div><div><p>{}</p></div></li>'
    script = f"<script>var catalogue = {[words(6) for _ in range(700)]};</script>"
    for path, html in made.items():
        reviews = "".join(
            review.format(words(2), words(3), words(40)) for _ in range(12 * ("/item/" in path))
        )
        html = html.replace("</nav>", f'<ul class="all">{menu}</ul></nav>{script}')
        made[path] = html.replace("</main>", f'<ul class="reviews">{reviews}</ul></main>')
    return made


def cpu_seconds(work):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def one_round(server):
    with tempfile.TemporaryDirectory() as folder:
        project = Sweeper(Path(folder))
        project.name_sites(shop=server)
        crawl = cpu_seconds(lambda: finish(project.start_crawl(server.url, feed=None)))
        first = cpu_seconds(project.sweep)
        size = (project.data / "store.sqlite").stat().st_size
        again = cpu_seconds(project.sweep)
        sweep, growth = project.last("shop"), (project.data / "store.sqlite").stat().st_size - size
        assert (sweep.status, sweep.unchanged, project.changes("shop")) == ("complete", sweep.pages, [])
        return sweep.pages, crawl, first, again, again / first, size / 1000, growth / 1000


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print("Page size   Pages   Crawl   Sweep   Again   Ratio   Store   Growth")
    for full_size in (False, True):
        pages = site(options.pages, full_size)
        server = Server({path: with_etag(html) for path, html in pages.items()})
        rounds = [one_round(server) for _ in range(options.rounds)]
        figures = "{:6.0f} {:5.2f} s {:5.2f} s {:5.2f} s {:7.2f} {:4.0f} KB {:5.0f} KB"
        size = median(map(len, pages.values())) / 1000
        print(f"{size:6.1f} KB ", figures.format(*map(median, zip(*rounds, strict=True))))
        server.shutdown()


if __name__ == "__main__":
    main()
