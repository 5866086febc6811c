"""Kills and full disks."""

import random
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from functools import partial

import pytest

from tests.e2e.harness import finish, item, read_rows, redirect, wait_until
from tests.e2e.test_stories import part_of
from tests.sweeps.kit import Sweeper, shelf, shelves

KILLS = 20


def varied_site():
    """Its model depends on which pages are in the sample; it also has a split article and copies."""
    pages = shelves(400, per_shelf=20)
    for number in range(0, 400, 37):
        pages[f"/item/{number}"] = item(number, f"<p class=offer>Only {number % 9} left</p>")
    news = dict(part_of(number, 1, 1) for number in range(1, 12)) | dict(part_of(0, n, 3) for n in (1, 2, 3))
    pages |= news | {"/old": redirect("/item/900"), "/item/900": item(900)}
    echo = shelf("more/", "/item/1", "/item/2")  # Its relative link leads to copies of itself.
    pages |= {f"/all/{'more/' * n}": echo for n in range(9)}
    pages["/"] = shelf("/old", "/all/", "/nowhere", *(f"/shelf/{n}" for n in range(20)), *news)
    return pages


def second_project(project):
    (folder := project.folder / "second").mkdir()
    return Sweeper(folder)


def is_whole(project):
    with closing(sqlite3.connect(project.data / "store.sqlite")) as connection:
        return connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_twenty_kills_at_random_moments_lose_and_double_nothing(project, serve):
    site, calm, dice = serve(varied_site()), second_project(project), random.Random(5)
    for each in (calm, project):
        each.name_sites(shop={"url": site, "feeds": "shop.csv"})
    calm.sweep()
    total = len(site.paths)
    site.hits.clear()

    def has_come(moment, process, asked):
        if not moment:
            return (project.data / "store.sqlite").exists()
        is_under_way = len(site.hits) > asked and len(set(site.paths)) >= moment
        return is_under_way or process.poll() is not None

    # The first kill falls as the store is made, and two extra ones as the sweep is stored and exported.
    moments = [0, *sorted(dice.sample(range(1, total - 60), KILLS - 1)), total, total]
    killed = 0
    for moment in moments:
        if moment == total and project.last("shop").delivery == "done":
            break
        asked = len(site.hits)
        process = project.start_sweep(stdout=subprocess.DEVNULL)
        wait_until(partial(has_come, moment, process, asked))
        time.sleep(dice.uniform(0, 0.3 if moment == total else 0.02))
        process.kill()  # The command alone: its child must go with it, and close the pipe.
        result = finish(process)
        assert "Traceback" not in result.stderr
        killed += result.returncode == -signal.SIGKILL
    if project.last("shop").delivery != "done":
        project.sweep()
    [sweep] = project.sweeps("shop")
    assert killed >= KILLS
    assert sweep.status == "complete"
    assert project.records("shop") == calm.records("shop")
    assert project.changes("shop") == calm.changes("shop")
    assert (project.data / "shop.csv").read_bytes() == (calm.data / "shop.csv").read_bytes()
    assert len(site.paths) < total + KILLS * 45  # Only what was under way is asked for again.
    assert is_whole(project)


def test_an_interrupted_resweep_changes_nothing_until_it_is_resumed(project, serve):
    site = serve(shelves(60))
    project.name_sites(shop={"url": site, "feeds": "shop.csv"})
    project.sweep()
    feed = (project.data / "shop.csv").read_bytes()
    site.pages |= {f"/item/{n}": item(n, fields={"Weight": f"{n} kg"}) for n in range(60)}
    del site.pages["/item/5"]
    site.hits.clear()
    process = project.start_sweep("-s", "DOWNLOAD_DELAY=0.02")
    wait_until(lambda: len(site.paths) > 30)
    process.send_signal(signal.SIGINT)
    assert finish(process).returncode == 130
    assert (project.last("shop").status, project.changes("shop")) == ("unfinished", [])
    assert (project.data / "shop.csv").read_bytes() == feed

    assert "Resumed" in project.sweep("--due")
    sweep = project.last("shop")
    assert (sweep.number, sweep.new, sweep.changed, sweep.removed) == (2, 0, 59, 1)
    assert all(row["Weight"].endswith("kg") for row in read_rows(project.data / "shop.csv"))


@pytest.mark.parametrize("room", [20_000, 400_000])
def test_a_full_disk_is_a_clear_error_and_leaves_the_store_whole(project, serve, room):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    project.name_sites(shop=serve(shelves(300)))
    [line] = project.sweep(code=1, preexec_fn=fill_disk).splitlines()
    assert line.startswith("Error: ")
    assert "store.sqlite" in line
    assert "full" in line
    assert is_whole(project)
    project.sweep()
    assert len(project.records("shop")) == len(project.changes("shop")) == 300
