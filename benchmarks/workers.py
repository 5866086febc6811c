"""Times the first sweeps of made-up sites on one worker and on two, each with one process.

    python -m benchmarks.workers [--sites 8] [--pages 400] [--rounds 1]

Nothing is throttled, so the sweeps are bound by CPU. Redis, PostgreSQL and the sites run on this machine
too: keep it otherwise idle. The time runs from the first sweep's start to the last one's end.
"""

import argparse
import os
import tempfile
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks.resweep import cpu_seconds, site
from tests.e2e.harness import Server, finish
from tests.sweeps import servers
from tests.sweeps.kit import Cluster, Sweeper, with_etag


def busy_seconds():
    """Of the whole machine."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def one_round(sites, workers, broker, store_url):
    with tempfile.TemporaryDirectory() as folder:
        project = Sweeper(Path(folder))
        project.name_sites(**sites)
        cluster = Cluster(project, broker, store_url)
        try:
            for _ in range(workers):
                cluster.add_worker(jobs=1, timeout=60)
            busy = busy_seconds()
            project.start_sweep("--broker", broker, "--wait").communicate()
            busy = busy_seconds() - busy
        finally:
            for worker in cluster.workers:
                worker.terminate()
            cpu = cpu_seconds(lambda: list(map(finish, cluster.workers)))
        sweeps = [project.last(name) for name in sites]
    assert all(sweep.status == "complete" for sweep in sweeps)
    seconds = max(sweep.ended for sweep in sweeps) - min(sweep.started for sweep in sweeps)
    return seconds.total_seconds(), cpu, busy


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sites", type=int, default=8)
    parser.add_argument("--pages", type=int, default=400)
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    pages = {path: with_etag(html) for path, html in site(options.pages, full_size=True).items()}
    sites = {f"site{number}": Server(pages) for number in range(options.sites)}
    times, numbers = {1: [], 2: []}, count()
    with ExitStack() as services:
        redis, new_database = map(services.enter_context, (servers.redis_server(), servers.postgres_server()))
        print("Workers   Wall time   Workers' CPU   Machine's CPU")
        for workers in [1, 2] * options.rounds:
            number = next(numbers)
            figures = one_round(sites, workers, f"{redis}/{number}", new_database(f"store{number}"))
            times[workers].append(figures[0])
            print("{:7} {:9.1f} s {:12.1f} s {:13.1f} s".format(workers, *figures), flush=True)
        swept = 2 * options.rounds * options.sites * options.pages
        print(f"Redis and PostgreSQL took {1000 * cpu_seconds(services.close) / swept:.2f} ms of CPU a page.")
    print(f"Two workers are {median(times[1]) / median(times[2]):.2f} times as fast as one.")


if __name__ == "__main__":
    main()
