"""Sites that are drawn by script, with and without a real Chromium."""

import json
import shutil
from importlib.util import find_spec

import pytest

from tests.e2e.harness import Reply, catalogue, facts, hub, item, item_paths, redirect

needs_extra = pytest.mark.skipif(not find_spec("scrapy_playwright"), reason="needs the render extra")
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")

SHELL = "<meta charset=gbk><title>商店</title><div id=app></div><script src=/app.js></script><img src=/a.png>"
APP = """
const app = document.getElementById("app");
fetch("/api", {method: "POST", body: location.pathname}).then(answer => answer.json()).then(data => {
  setTimeout(() => {
    if (data.forward) return location.replace(data.forward);
    app.innerHTML = data.html;
  }, 100);
});
"""
CHINESE = {"产地": "景德镇😀"}


def drawn_site(serve, count, **answers):
    pages = {
        path: item(n, fields=CHINESE).partition("</script>")[2] for n, path in enumerate(item_paths(count))
    }
    pages["/"] = hub(*pages, *(f"/{name}" for name in answers)).partition("</title>")[2]
    data = {path: json.dumps({"html": html}) for path, html in pages.items()}
    data |= {f"/{name}": answer for name, answer in answers.items()}
    script = Reply(APP, headers={"Content-Type": "text/javascript"})
    return serve(
        dict.fromkeys(data, SHELL.encode("gbk"))
        | {"/app.js": script, "/api": lambda hit: data[hit.body.decode()]}
    )


def test_a_crawl_that_meets_empty_shells_names_the_option(project, serve):
    assert "-a render=true" in project.refusal(drawn_site(serve, 3).url)
    site = serve(catalogue(50) | dict.fromkeys(item_paths(50), SHELL))
    assert "9 empty until its scripts run" in project.refusal(site.url, limit=10)
    site = serve(catalogue(5))
    site.pages |= {path: f"<h1>Thing {path}</h1>{SHELL}" for path in item_paths(5)}
    assert "-a render=true" in project.crawl(site.url)


@needs_extra
@needs_chromium
def test_fields_and_links_that_scripts_draw(project, serve, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "t0ken")
    other = serve({"/library.js": Reply("window.library = 1", headers={"Content-Type": "text/javascript"})})
    site = drawn_site(serve, 6, old=json.dumps({"forward": "/item/0"}), broken=Reply(status=500))
    site.pages["/library.js"] = redirect(other.url + "library.js")
    site.pages["/item/1"] += f"""<script src="/library.js"></script><iframe src="{other.url}frame"></iframe>
        <script>new WebSocket("ws{other.url[4:]}socket"); window.open("{other.url}popup")</script>""".encode()
    summary = project.crawl(site.url, render="true", headers="X-Key: ${SHOP_TOKEN}")
    assert {row["title"]: row["fields"] for row in project.rows()} == {
        f"Thing {n}": facts(n) | CHINESE for n in range(6)
    }
    assert "1  forwards to another page" in summary
    assert "1  its script or data: HTTP 500" in summary
    assert site.paths.count("/app.js") == site.paths.count("/item/0") == 1
    assert "/a.png" not in site.paths
    assert {(hit.headers["X-Key"], hit.headers["User-Agent"][:12]) for hit in site.hits} == {
        ("t0ken", "sitecrawler/")
    }
    assert other.paths == ["/library.js"]
    assert not any("X-Key" in hit.headers for hit in other.hits)


@needs_extra
@needs_chromium
def test_a_script_that_never_ends_costs_only_its_page(project, serve):
    site = serve(catalogue(4) | {"/robots.txt": "User-agent: *\nDisallow: /count"})
    site.pages["/"] = hub(*item_paths(3))
    # The endless page comes late, and the time allows for Chromium's start on a busy machine.
    site.pages["/item/2"] += '<script>fetch("/count")</script><a href="/item/3">Next</a>'
    site.pages["/item/3"] += "<script>for (;;);</script>"
    summary = project.crawl(site.url, "-s", "SITECRAWLER_RENDER_TIMEOUT=20", render="true")
    assert project.row_paths() == item_paths(3)
    assert "1  its scripts did not finish in time" in summary
    assert "/count in vain (forbidden by robots.txt)" in summary
    assert "/count" not in site.paths


@needs_extra
def test_rendering_that_cannot_work_says_why(project, serve):
    site = serve(catalogue(1))
    assert "is not a program" in project.refusal(site.url, "-sSITECRAWLER_CHROMIUM=/nowhere", render="true")
    assert "did not start" in project.refusal(site.url, "-sSITECRAWLER_CHROMIUM=false", render="true")
    assert "saved pages" in project.refusal(project.data, render="true")
