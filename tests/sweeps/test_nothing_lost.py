"""Kills and full disks."""

import random
import resource
import signal
import sqlite3
import time
from contextlib import closing
from functools import partial

import pytest

from tests.e2e.harness import TIMEOUT, finish, item, read_rows, redirect, wait_until
from tests.e2e.test_stories import part_of
from tests.sweeps.kit import Sweeper, shelf, shelves, stalling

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
    total = len(set(site.paths))
    site.hits.clear()

    def is_past(count, hit=None):
        return len(set(site.paths)) >= count

    def has_asked_for_all(process, asked):
        return (len(site.hits) > asked and is_past(total)) or process.poll() is not None

    def kill(process, within):
        time.sleep(dice.uniform(0, within))
        process.kill()  # The command alone: its child must go with it, and close the pipe.
        result = finish(process)
        assert "Traceback" not in result.stderr
        return result.returncode

    # The site stalls at each moment, so the sweep cannot outrun its kill. The first meets a new store.
    for moment in [0, *sorted(dice.sample(range(1, total - 60), KILLS - 1))]:
        with stalling(site, partial(is_past, moment)) as reached:
            process = project.start_sweep()
            if moment:
                assert reached.wait(TIMEOUT)
            else:
                wait_until((project.data / "store.sqlite").exists)
            assert kill(process, within=0.005) == -signal.SIGKILL
    # Two more are aimed at the storing and the export. Wherever they fall, the result must be the same.
    for _ in range(2):
        if project.last("shop").status == "unfinished":
            asked, process = len(site.hits), project.start_sweep()
            wait_until(partial(has_asked_for_all, process, asked))
            kill(process, within=0.3)
    if project.last("shop").delivery != "done":
        project.sweep()
    [sweep] = project.sweeps("shop")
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
    heed_ctrl_c = partial(
        signal.signal, signal.SIGINT, signal.SIG_DFL
    )  # A shell's background job ignores it.
    with stalling(site, lambda hit: len(site.paths) > 50) as reached:  # Some pages are committed by then.
        process = project.start_sweep(preexec_fn=heed_ctrl_c)
        assert reached.wait(TIMEOUT)
        process.send_signal(signal.SIGINT)
        assert finish(process).returncode == 130
    assert (project.last("shop").status, project.changes("shop")) == ("unfinished", [])
    assert (project.data / "shop.csv").read_bytes() == feed

    assert "Resumed" in project.sweep("--due")
    sweep = project.last("shop")
    assert (sweep.number, sweep.new, sweep.changed, sweep.removed) == (2, 0, 59, 1)
    assert all(row["Weight"].endswith("kg") for row in read_rows(project.data / "shop.csv"))


@pytest.mark.parametrize("room", [20_000, 400_000])
def test_a_full_disk_is_a_clear_error_and_leaves_the_store_whole(project, serve, monkeypatch, room):
    # Python 3.11 would keep a .pyc that the limit cut short, and every later import of it would fail.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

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
