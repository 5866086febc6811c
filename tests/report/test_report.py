"""`scrapy report` on real crawls, as a browser shows it."""

import html
import os
import shutil
import subprocess

import pytest
import turbohtml

from data.demo_sites import school, shop
from tests.e2e.harness import TIMEOUT, catalogue, item, item_paths
from tests.report.reading import fields, parsed, report, texts

QUIET = (
    "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
)


def in_browser(path):
    """The document once Chromium has loaded it and run whatever would run."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    command = [
        chromium,
        "--headless",
        "--disable-gpu",
        *QUIET.split(),
        f"--user-data-dir={path.parent / 'profile'}",
    ]
    command += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--dump-dom", path.as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=TIMEOUT, check=True)
    return turbohtml.parse(shown.stdout)


def values(sample):
    """Each highlighted value by the column that it is tagged with."""
    return {tag.attr("data-column"): tag.parent.text for tag in sample.select(".value .tag")}


def test_a_crawled_site_shows_its_fields_and_why(project, serve):
    site = serve(shop(40))
    (project.data / "sites.toml").write_text(
        f'[sites.shop]\nurl = "{site.url}"\nrename = {{ "Article number" = "SKU" }}\ndrop = ["Weight"]\n'
    )
    assert project.run("crawl", "shop", "-sAUTOTHROTTLE_ENABLED=0").returncode == 0
    page = parsed(report(project, "shop"))

    shown = fields(page)
    assert list(shown) == ["title", "Maker", "Material", "Colour", "Price", "SKU"]
    assert shown["Colour"][:2] == ["80%", "its label"]
    assert shown["SKU"][1] == "the label “Article number”"
    assert shown["SKU"][2].count("HW-") == 3
    assert texts(page, ".figures dd") == ["40", "6"]

    sample = page.select_one(".type[open]")
    row = dict(zip(texts(sample, ".row dt"), texts(sample, ".row dd"), strict=True))
    assert values(sample) == row
    assert list(row) == list(shown)
    assert {"Maker", "Article number"} <= set(texts(sample, ".delimiter"))
    assert "You may also like" in " ".join(texts(sample, "details.noise"))
    assert "Hub pages" in texts(page, ".type > summary > b")


def test_a_site_is_found_by_its_address_and_padded_labels_are_marked(project, serve):
    site = serve(school(24))
    project.crawl(site.url)
    sample = parsed(report(project, site.origin)).select_one(".type[open]")
    assert "学 分：" in texts(sample, ".delimiter")
    assert values(sample)["学分"] in "12345"


def test_crawled_text_is_inert_and_nothing_is_loaded(project, serve):
    wire = serve({})
    live = f"<script>document.title='ran'</script><img src={wire.url}a><iframe src={wire.url}b></iframe>"
    printed = f"\"'></style></title><img src={wire.url}c onerror=alert(1)>{{{{7*7}}}}"
    label = '"><b id=in>Size'
    site = serve(catalogue(12))
    for number, path in enumerate(item_paths(12)):
        site.pages[path] = item(number, live, {html.escape(label): html.escape(f"{number} {printed}\u202e")})
    project.crawl(site.url)
    site.pages |= {path: item(number, live) for number, path in enumerate(item_paths(9))}
    project.crawl(site.url)

    page = in_browser(report(project, site.url))
    assert wire.hits == []
    assert page.select_one("title").text.endswith("sitecrawler report")
    assert not page.select("script, img, iframe, a, #in, [src], [onerror], link:not([href='data:,'])")
    assert any(printed in text for text in texts(page, ".examples"))
    assert "\u202e" not in page.select_one("body").text
    assert "Size (found on 3 of 12 pages)" in texts(page, ".warning")[0]
    assert [cells[0] for name, cells in fields(page).items() if "Size" in name] == ["25% was 100%"]
    assert len(page.select("svg .bar")) == 2


def test_mistakes_get_one_line(project, tmp_path):
    (feed := tmp_path / "rows.csv").write_text("kept")
    unknown = project.run("report", "nowhere", "-O", tmp_path / "report.html")
    misnamed = project.run("report", "nowhere", "-O", feed)
    assert (unknown.returncode, misnamed.returncode) == (2, 2)
    assert "has not been crawled or swept" in unknown.stderr
    assert "must end in .html" in misnamed.stderr
    assert feed.read_text() == "kept"
    assert not list(project.data.iterdir())
