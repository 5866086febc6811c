"""`scrapy sweep`: several sites, schedules, locks and mistakes."""

import subprocess
import sys
import threading
import time
from dataclasses import replace
from datetime import timedelta

from tests.e2e.harness import ROOT, TIMEOUT, Reply, finish, read_rows, redirect, wait_until
from tests.sweeps.kit import YEARLY, at, shelves, stalling


def age(project, site, days):
    with project.store() as store:
        for sweep in store.sweeps(site):
            store.update(replace(sweep, ended=sweep.ended - timedelta(days=days)))


def test_sites_run_side_by_side_and_one_failure_stops_no_other(project, serve):
    together = threading.Barrier(2, timeout=TIMEOUT)

    def home(hit):
        together.wait()
        return shelves(12)["/"]

    one, two = (serve(shelves(12) | {"/": home}) for _ in range(2))
    (project.data / "locked.csv").mkdir()
    project.name_sites(
        down=serve({"/": Reply(status=500)}),
        one=one,
        two={"url": two, "feeds": ["locked.csv"]},
        gone={"url": "pages"},
    )
    printed = project.sweep(code=1)
    assert "Error: down: Cannot crawl" in printed
    assert "Error: gone: 'pages' is not a web address" in printed
    assert "Error: two: Cannot write" in printed
    assert len(project.records("one")) == len(project.records("two")) == 12

    (project.data / "locked.csv").rmdir()
    two.hits.clear()
    project.sweep("--due")
    assert len(read_rows(project.data / "locked.csv")) == 12
    assert not two.hits


def test_due_and_watch_catch_up_once(project, serve):
    late, fresh, unplanned, added = (serve(shelves(12)) for _ in range(4))
    sites = {
        "late": {"url": late, "schedule": YEARLY, "timezone": "Asia/Shanghai"},
        "fresh": {"url": fresh, "schedule": YEARLY},
        "unplanned": unplanned,
    }
    project.name_sites(**sites)
    assert project.sweep("--due", "-L", "ERROR") == ""
    assert not unplanned.hits
    assert project.sweep("--due") == ""

    age(project, "late", days=3 * 366)
    watcher = project.start_sweep("--watch")
    try:
        wait_until(lambda: len(project.sweeps("late")) == 2 and project.last("late").delivery == "done")
        project.name_sites(**sites, added={"url": added, "schedule": YEARLY})
        wait_until(lambda: project.sweeps("added") and project.last("added").delivery == "done")
    finally:
        watcher.terminate()
    assert finish(watcher).returncode == 0
    assert [len(project.sweeps(name)) for name in ("late", "fresh", "unplanned", "added")] == [2, 1, 0, 1]


def test_two_sweeps_of_a_site_never_overlap(project, serve):
    site = serve(shelves(12))
    project.name_sites(shop={"url": site, "schedule": YEARLY})
    with stalling(site, at("/")) as reached:
        first = project.start_sweep()
        assert reached.wait(TIMEOUT)
        by_hand, by_cron = project.start_sweep(), project.start_sweep("--due")
        by_hand, by_cron = finish(by_hand), finish(by_cron)
    assert (by_hand.returncode, by_hand.stderr) == (1, "Error: shop is already being swept.\n")
    assert (by_cron.returncode, by_cron.stderr) == (0, "")
    assert finish(first).returncode == 0
    assert sorted(site.paths) == sorted(site.pages)


def test_a_mistake_stops_everything_before_it_starts(project, serve):
    site = serve(shelves(12))
    project.name_sites(good=site, bad={"url": site, "schedule": "0 25 * * *"})
    assert "[sites.bad]: schedule '0 25 * * *'" in project.sweep(code=2)
    assert not site.hits
    result = project.run("export", "good")
    assert (result.returncode, result.stderr) == (
        2,
        "Error: Nothing has been swept yet: run `scrapy sweep` first.\n",
    )
    assert not list(project.data.glob("store*"))


def test_a_plain_crawl_imports_neither_the_store_nor_celery(project, serve):
    site = serve(shelves(12))
    command = [sys.executable, "-X", "importtime", "-m", "scrapy", "crawl", "site", "-a", f"url={site.url}"]
    command += ["-s", f"SITECRAWLER_DATA_DIR={project.data}", "-s", "AUTOTHROTTLE_ENABLED=False"]
    imports = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    assert "sitecrawler.crawling.plan" in imports
    assert not [name for name in ("sqlalchemy", "alembic", "celery", "sitecrawler.sweeps") if name in imports]


def test_a_sweep_keeps_to_the_number_of_requests_at_once(project, serve):
    alone = threading.Lock()

    def one_at_a_time(body):
        def reply(hit):
            if not alone.acquire(blocking=False):
                return Reply(status=500)
            time.sleep(0.01)
            alone.release()
            return body

        return reply

    project.name_sites(shop=serve({path: one_at_a_time(body) for path, body in shelves(20).items()}))
    printed = project.sweep("-s", "CONCURRENT_REQUESTS=1")
    assert "sweep 1 is complete, with 20 rows" in printed


def test_two_sites_that_redirect_to_each_others_hosts_do_not_wait_for_ever(project, serve):
    one, other, both_asked = serve(shelves(5)), serve(shelves(5)), threading.Barrier(2)

    def leading_to(site):
        def answer(hit):
            both_asked.wait(60)
            return redirect(site.url)

        return answer

    one.pages["/start"], other.pages["/start"] = leading_to(other), leading_to(one)
    project.name_sites(one={"url": f"{one.origin}/start"}, other={"url": f"{other.origin}/start"})
    assert project.sweep().count("is complete, with 5 rows") == 2
