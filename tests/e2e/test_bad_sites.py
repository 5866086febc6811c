"""The crawl goes on, each lost page is counted with its reason, and a site that blocks is a failure."""

import gzip
import html
import threading
import time

import pytest

from tests.e2e.harness import (
    ONE_AT_A_TIME,
    RESET,
    Reply,
    capped,
    catalogue,
    finish,
    gzip_bomb,
    hub,
    item,
    item_paths,
    redirect,
)

CAPTCHA = "<title>Security check</title><h1>Are you a robot?</h1><div class=g-recaptcha></div>"
LOGIN = "<title>Sign in</title><form><label>E-mail:</label><input><label>Password:</label><input></form>"


def with_pages(site, pages):
    site.pages |= pages | {"/": site.pages["/"] + hub(*pages)}
    return site


def test_broken_answers(project, serve):
    zipped = {"Content-Encoding": "gzip"}
    pages = {
        "/reset": RESET,
        "/cut": Reply(item(91), headers={"Content-Length": 9999, "Connection": "close"}),
        "/cut-gzip": Reply(gzip.compress(item(92, padding=99).encode())[:-40], headers=zipped),
        "/not-gzip": Reply(b"\x1f\x8b\x08" + bytes(range(99)), headers=zipped),
        "/ping": redirect("/pong"),
        "/nowhere": redirect("http://[/"),
        "/picture": b"\x89PNG\r\n\x1a\n\0\0" + bytes(range(256)),
        "/again": lambda hit: f'<meta http-equiv=refresh content="0;url=/again?{len(site.hits)}">',
        "/blank": " \r\n",
    }
    site = with_pages(serve(catalogue(5) | {"/pong": redirect("/ping")}), pages)
    site.pages["*"] = lambda hit: pages["/again"](hit) if "?" in hit.path else Reply(status=404)
    summary = project.crawl(site.url, "-s", "RETRY_TIMES=0")
    assert project.row_paths() == item_paths(5)
    for line in (
        "1  connection failed",
        "1  cut off by the server",
        "2  damaged compression",
        "2  redirects without end",
        "1  HTTP 302",
        "1  not an HTML page",
        "1  no text on the page",
    ):
        assert line in summary


def test_a_page_that_never_answers(project, serve):
    over = threading.Event()
    site = with_pages(serve(catalogue(5)), {"/slow": lambda hit: over.wait() and RESET})
    try:  # The other pages must make the same deadline, on a busy machine too.
        assert "1  timed out" in project.crawl(site.url, "-sDOWNLOAD_TIMEOUT=5", "-sRETRY_TIMES=0")
    finally:
        over.set()
    assert project.row_paths() == item_paths(5)


def test_oversized_pages_are_refused_under_a_cap_on_memory(project, serve):
    pages = {
        "/bomb": Reply(gzip_bomb(b"<html>"), headers={"Content-Encoding": "gzip"}),
        "/huge": Reply(headers={"Content-Length": 2**40}),
        "/tags": "<i>" * 1_100_000,
    }
    site = with_pages(serve(catalogue(5) | {"/sitemap.xml": gzip_bomb(b"<urlset>")}), pages)
    summary = project.crawl(site.url, streams=capped())
    assert project.row_paths() == item_paths(5)
    assert "2  larger than DOWNLOAD_MAXSIZE" in summary
    assert "1  more than 1,000,000 tags" in summary


@pytest.mark.parametrize("status", [429, 503])
def test_a_burst_of_refusals_loses_no_page(project, serve, status):
    def page(hit):
        busy = 5 < len(site.paths) <= 25
        return Reply(status=status, headers={"Retry-After": "0"}) if busy else item(int(hit.path[6:]))

    site = serve(catalogue(12) | dict.fromkeys(item_paths(12), page))
    assert f"HTTP {status}" not in project.crawl(site.url)
    assert project.row_paths() == sorted(item_paths(12))


def test_a_crawl_waits_out_an_outage(project, serve):
    served = []

    def page(hit):
        """Down from the seventh item until the crawl has asked three times whether the site is back."""
        if len(served) >= 6 and sum(site.paths.count(path) - 1 for path in served[:6]) < 3:
            return RESET
        served.append(hit.path)
        return item(int(hit.path[6:]))

    site = serve(catalogue(60) | dict.fromkeys(item_paths(60), page))
    project.crawl(site.url, ONE_AT_A_TIME)
    assert project.row_paths() == sorted(item_paths(60))


def test_walls_served_as_pages_reach_neither_the_model_nor_the_rows(project, serve):
    walls = ["<h1>Page not found</h1>", "<h1>系统繁忙，请稍后再试</h1>", LOGIN, CAPTCHA]
    pages = {f"/item/{n}": walls[n % 4] for n in range(30, 50)}
    site = with_pages(serve(catalogue(30)), pages)
    site.pages["/item/0"] = item(0).replace("Thing 0", "Access Denied")
    summary = project.crawl(site.url)
    assert project.row_paths() == sorted(item_paths(30))
    assert {name for row in project.rows() for name in row["fields"]} == {"Maker", "Material", "Weight"}
    assert "Password" not in project.models[0].read_text()
    for reason in ("a 'not found' page", "an error page", "a login page", "a captcha"):
        assert f"5  {reason}" in summary


@pytest.mark.parametrize(
    ("answer", "reason", "served"),
    [
        (Reply(status=403), "HTTP 403", 20),
        (Reply(status=403), "HTTP 403", 192),
        (CAPTCHA, "a captcha", 20),
        ("<h1>Vänta lite</h1><p>Bevisa att du inte är en robot.", "one and the same page", 20),
        (redirect("/login"), "login", 20),
        (RESET, "connection failed", 20),
    ],
)
def test_a_site_that_starts_blocking_fails_the_crawl(project, serve, answer, reason, served):
    tickets = iter(range(10_000))
    site = serve(catalogue(200) | {"/login": LOGIN})

    def page(hit):
        ticket = next(tickets)
        time.sleep(0.3 * (ticket == served - 1))  # The refusals overtake the last page.
        return item(int(hit.path[6:])) if ticket < served else answer

    site.pages |= dict.fromkeys(item_paths(200), page)
    (project.folder / "out.jsonl").write_text("earlier")
    result = finish(project.start_crawl(site.url, "-s", "SITECRAWLER_OUTAGE_SECONDS=1"))
    assert result.returncode == 1
    assert "has started to refuse" in (error := result.stderr.splitlines()[-1])
    assert reason in error
    assert (project.folder / "out.jsonl").read_text() == "earlier"
    assert sum(row["title"].startswith("Thing") for row in project.rows("out.partial.jsonl")) == served
    assert len(set(site.paths)) < served + 40


def test_a_members_area_is_not_a_block(project, serve):
    site = with_pages(serve(catalogue(5)), {f"/members/{n}": Reply(status=403) for n in range(60)})
    assert "60  HTTP 403" in project.crawl(site.url)
    assert project.row_paths() == item_paths(5)


def test_a_flaw_in_a_sitemap_costs_no_other_entry(project, serve):
    pages = {f"/view?kind=jug&id={number}": item(number) for number in range(8)}
    site = serve(pages | {"/": "<p>Welcome"})
    flaws = ["a\vb", "&#11;", "a<br>b", "under < 5", "a</p>", "", "", ""]
    entries = "".join(
        f"<url><title>{flaw}</title><loc>{site.origin}{html.escape(path)}</loc></url>"
        for path, flaw in zip(pages, flaws, strict=True)
    )
    text = f"<urlset>{entries}</urlset>".encode()
    # Written in two goes, and with a wrong checksum.
    site.pages["/sitemap.xml"] = gzip.compress(text[:-99]) + gzip.compress(text[-99:])[:-8] + bytes(8)
    project.crawl(site.url, deny="/$")
    assert project.row_paths() == sorted(site.paths[1:]) == list(pages)


def test_broken_sitemaps_give_what_they_can(project, serve):
    site = serve(catalogue(7) | {"/": "<p>Welcome"})

    def entries(*numbers):
        return "".join(f"<url><loc>\n {site.origin}/item/{number} </loc></url>" for number in numbers)

    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    maps = {
        "/cut.xml": f"<urlset>{entries(0)}<url><loc>{site.origin}/it",
        "/cut.xml.gz": gzip.compress(f"<urlset>{entries(1)}{entries(1) * 5000}</urlset>".encode())[:-20],
        "/notice.xml": f"<b>Warning</b>: line 3<br>\n<?xml version='1.0'?><urlset>{entries(2)}</urlset>",
        "/wide.xml": f"<?xml version='1.0' encoding='UTF-16'?><urlset>{entries(3)}</urlset>".encode("utf-16"),
        "/bare.xml": f"<urlset><url><loc>{site.origin}/view?a=1&b=2</loc></url>{entries(4)}</urlset>",
        "/list.txt": f"# Ours\r\n{site.origin}/item/5\r\n",
        "/laughs.xml": f'<!DOCTYPE a [<!ENTITY e0 "ha">{laughs}]><urlset><url><loc>&e12;</loc></url>',
        "/gone.xml": Reply(status=500),
        "/index.xml": "",
    }
    listed = "".join(f"<sitemap><loc>{site.origin}{path}</loc></sitemap>" for path in maps)
    site.pages |= maps | {"/index.xml": f"<sitemapindex>{listed}</sitemapindex>", "/view?a=1&b=2": item(6)}
    site.pages["/robots.txt"] = f"Sitemap: {site.origin}/index.xml"
    summary = project.crawl(site.url, streams=capped(), deny="/$")
    assert project.row_paths() == [*item_paths(6), "/view?a=1&b=2"]
    assert "1  sitemap: HTTP 500" in summary
    assert site.paths.count("/index.xml") == 1
