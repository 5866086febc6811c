"""`scrapy clean` and `scrapy extract`."""

import json
from xml.etree import ElementTree

import pytest

from tests.article.news_pages import HEADLINE, STORY, URL, article, paragraphs
from tests.e2e.harness import Reply

EXTRAS = (
    '<figure><img data-src="arch.jpg" onerror="steal()"><figcaption>The new arch</figcaption></figure>'
    '<p>The <a href="/report">report</a> and a <a href="javascript:steal()">trap</a> say more\x1b[2J.</p>'
    '<script>steal()</script><div class="ad">Advertisement</div>'
)


@pytest.fixture
def printed(project, tmp_path):
    def run(html, *words):
        (saved := tmp_path / "一 page.html").write_text(html, encoding="utf-8")
        result = project.run(*words, saved, "--url", URL)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run


def test_text(printed):
    assert printed(article(), "clean", "-f", "text") == "\n".join([HEADLINE, "", *STORY, ""])


def test_markdown(printed):
    markdown = printed(article(paragraphs(STORY) + EXTRAS), "clean", "-f", "markdown")
    assert markdown.split("\n\n")[:6] == [
        f"# {HEADLINE}",
        *STORY,
        "![The new arch](https://news.test/town/arch.jpg)",
    ]
    assert "[report](https://news.test/report)" in markdown


def test_html_has_no_noise_and_nothing_active(printed):
    html = printed(article(paragraphs(STORY) + EXTRAS), "clean")
    assert paragraphs(STORY) in html
    assert not [word for word in ("steal", "Advertisement", "Most read", "\x1b") if word in html]


def test_xhtml_is_well_formed(printed):
    broken = (
        "<meta charset=gbk><?php x ?><P og:x=1 xmlns=z>桥 & <b>one<i>two</b><o:p>three<br><!-- a -- b -->"
    )
    root = ElementTree.fromstring(printed(broken, "clean", "-f", "xhtml"))
    assert "".join(root.find(".//{http://www.w3.org/1999/xhtml}p").itertext()) == "桥 & onetwothree"
    assert root.find(".//{*}meta").attrib == {"charset": "utf-8"}


def test_extract_asks_for_the_one_page(project, serve):
    html = article(headline="老桥重新通车").encode("gbk")
    server = serve({"/a": Reply(html, headers={"Content-Type": "text/html; charset=gbk"})})
    result = project.run("extract", server.url + "a")
    record = json.loads(result.stdout)
    assert (record["url"], record["title"], record["text"]) == (
        server.url + "a",
        "老桥重新通车",
        "\n".join(STORY),
    )
    assert ([hit.path for hit in server.hits], result.stderr, project.models) == (
        ["/robots.txt", "/a"],
        "",
        [],
    )


def test_mistakes_get_one_line(project, serve, tmp_path):
    (picture := tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    (vast := tmp_path / "vast.html").write_text("<p>" * 1_100_000)
    for words, cause in [
        ([vast], "tags"),
        ([serve({"/": vast.read_text()}).url], "tags"),
        ([tmp_path], "is a folder"),
        ([tmp_path / "none.html"], "no file"),
        ([picture], "not an HTML page"),
        ([serve({}).url], "404"),
        ([picture, "-s", "SITECRAWLER_TEXT_METHOD=best"], "containers"),
    ]:
        result = project.run("extract", *words)
        assert (result.returncode, result.stdout) == (2, "")
        [message] = result.stderr.splitlines()
        assert cause in message
