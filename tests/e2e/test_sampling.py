"""Every sampled page becomes a row, and the model outlives the crawl."""

import json
import signal
import subprocess
import sys
import threading

import pytest

from data.demo_sites import courses, products, shop
from tests.e2e.harness import (
    ROOT,
    Reply,
    catalogue,
    facts,
    finish,
    item,
    item_paths,
    read_rows,
    save_pages,
    wait_until,
)

LARGE = 80_000  # Sixty-three such responses are all that Scrapy lets a process keep.


@pytest.mark.parametrize("count", [5, 30, 130])
def test_each_page_is_fetched_once_and_is_a_row(project, serve, count):
    site = serve(catalogue(count, padding=LARGE))
    summary = project.crawl(site.url, "-s", "CONCURRENT_ITEMS=1")
    assert sorted(site.paths) == sorted(site.pages)
    assert {row["title"]: row["fields"] for row in project.rows()} == {
        f"Thing {n}": facts(n) for n in range(count)
    }
    assert f"{count + 1} pages fetched, {count} rows" in summary
    assert ("short sample" in summary) == (count < 100)


@pytest.mark.parametrize("signals", [[signal.SIGINT], [signal.SIGINT] * 2, [signal.SIGTERM], []])
def test_a_stopped_crawl_writes_the_pages_it_has(project, serve, signals):
    site, served, over = serve(catalogue(200, padding=LARGE)), [], threading.Event()

    def seventy_then_silence(hit):
        if site.paths.index(hit.path) > 70:
            over.wait()
        served.append(hit.path)
        return item(int(hit.path.rpartition("/")[2]), padding=LARGE)

    site.pages |= dict.fromkeys(item_paths(200), seventy_then_silence)
    log, options = project.folder / "log", [] if signals else ["-sCLOSESPIDER_PAGECOUNT=60"]
    with log.open("w") as file:  # Reading lines from a pipe would keep what follows them from `finish`.
        process = project.start_crawl(site.url, "-L", "INFO", *options, streams={"stderr": file})
    try:
        for number in signals:
            wait_until(lambda: len(site.paths) == 75)  # Each of the four connections has been answered.
            process.send_signal(number)
            wait_until(lambda: b"Received SIG" in log.read_bytes())
        result = finish(process)
        fetched = sorted(served)
    finally:
        over.set()
    said = log.read_text(encoding="utf-8")
    assert result.returncode == 0, said
    assert project.row_paths() == fetched
    assert "Stopped early" in said
    assert said.count("Received SIG") == len(signals)


def test_the_model_is_reused_and_relearned_on_request(project, serve):
    site = serve(catalogue(110))
    project.crawl(site.url, feed="first.csv")
    [model] = project.models
    assert isinstance(json.loads(model.read_text(encoding="utf-8")), dict)
    assert "short sample" not in project.crawl(site.url, feed="second.csv", limit=6)
    assert list(project.rows("second.csv")[0]) == list(project.rows("first.csv")[0])

    saved = model.read_bytes()
    assert "Model: kept" in project.crawl(site.url, limit=6, relearn="true")
    assert model.read_bytes() == saved
    site.pages |= {path: item(n, fields={"Height": f"{n} cm"}) for n, path in enumerate(item_paths(110))}
    project.crawl(site.url, relearn="true")
    assert project.models == [model]
    assert "Height" in model.read_text(encoding="utf-8")


def test_a_short_sample_is_relearned_but_not_from_less(project, serve):
    site = serve(catalogue(40))
    project.crawl(site.url, limit=11)
    [model] = project.models
    from_ten = model.read_bytes()
    assert "Model: saved" in project.crawl(site.url)
    from_forty = model.read_bytes()
    assert from_forty != from_ten
    assert "Model: reused" in project.crawl(site.url, limit=11)
    site.pages |= dict.fromkeys(item_paths(30), Reply(status=500))
    assert "Model: reused" in project.crawl(site.url)
    assert model.read_bytes() == from_forty


def test_each_folder_and_port_has_its_own_model(project, serve, tmp_path):
    starts = [save_pages(tmp_path / name / "pages", 5) for name in "ab"] + [
        serve(catalogue(5)).url for _ in "ab"
    ]
    for start in starts:
        project.crawl(start)
    assert len(project.models) == 4


def test_a_damaged_model_is_named_and_left_alone(project, tmp_path):
    folder = save_pages(tmp_path / "pages", 5)
    project.crawl(folder)
    [model] = project.models
    model.write_text('{"version": 1, "ty')
    assert model.name in project.refusal(folder, relearn="true")
    assert model.read_text() == '{"version": 1, "ty'


def test_emit_all_adds_the_hubs(project, serve):
    project.crawl(serve(catalogue(20)).url, emit="all")
    assert [row["url"][-1] for row in project.rows() if row["page_type"] == "hub"] == ["/"]
    assert len(project.rows()) == 21


def test_emit_cards_gives_each_card_once_across_pagers_and_views(project, serve):
    site = serve(shop(120))
    site.pages["/category/lamps/?sort=new"] = site.pages["/category/lamps/?page=2"]
    site.pages["/category/lamps/"] += b'<a href="?sort=new">Newest</a>'
    project.crawl(site.url, emit="cards", deny="/item/", feed="out.csv")
    assert project.row_paths("out.csv") == sorted(product.path for product in products(120))


def test_the_columns_of_cards_stay_put_in_the_next_crawl(project, serve):
    site = serve(shop(120))
    project.crawl(site.url, emit="cards", deny="/item/", feed="first.csv")
    project.crawl(site.url, emit="cards", deny="/item/", feed="second.csv")
    first, second = (list(project.rows(feed)[0]) for feed in ("first.csv", "second.csv"))
    assert len(first) > 2
    assert first == second


def test_charsets_over_http(project, serve):
    text = "王堃主讲的线性代数课程，面向全校本科生开设，共四十八学时"
    page = item(0, fields={"简介": text})
    wrong = {"Content-Type": "text/html; charset=ISO-8859-1"}
    site = serve(catalogue(4))
    site.pages |= {
        "/item/0": page,
        "/item/1": Reply(page.encode("gbk"), headers=wrong),
        "/item/2": "<meta charset=gb2312>" + page,
        "/item/3": ('<meta charset=gb2312><a href="/s?q=课程"></a>' + page).encode("gbk"),
    }
    project.crawl(site.url)
    assert [row["fields"]["简介"] for row in project.rows()] == [text] * 4
    assert "/s?q=%BF%CE%B3%CC" in site.paths


def test_the_demo_shows_both_tables(tmp_path):
    command = [sys.executable, "-m", "data.demo", str(tmp_path)]
    shown = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout
    assert "Maker" in shown
    assert "主讲教师" in shown
    for feed, items in {"shop.csv": products(), "courses.csv": courses()}.items():
        rows = {"/" + row["url"].split("/", 3)[3]: row for row in read_rows(tmp_path / feed)}
        assert len(rows) == len(items)
        for each in items:
            assert rows[each.path].items() >= ({"title": each.title} | each.fields).items()
