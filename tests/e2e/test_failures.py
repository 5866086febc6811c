"""A crawl that cannot work says why in one line, exits with an error and spoils no earlier output."""

import resource
import socket

import pytest

from tests.e2e.harness import Reply, catalogue, finish, hub, item_paths, save_pages


@pytest.fixture
def earlier(project):
    path = project.folder / "out.jsonl"
    path.write_text('{"url": "last week"}\n')
    yield path
    assert path.read_text() == '{"url": "last week"}\n'
    assert not list(project.folder.glob(".*"))


@pytest.mark.parametrize(
    ("url", "options", "message"),
    [
        ("", [], "-a url="),
        ("saved/nowhere", [], "no file or folder"),
        (".", ["-alimit=ten"], "limit must be a whole number"),
        (".", ["-sSITECRAWLER_LEARNER=magic"], "learner must be one of"),
        ("urls.txt", [], "no file or folder"),
        (".", ["-sSITECRAWLER_TRAP_PATIENCE=lots"], "SITECRAWLER_TRAP_PATIENCE must be"),
        (".", ["-sCONCURRENT_REQUESTS_PER_DOMAIN=0"], "1 or more"),
        (".", ["-sFEED_EXPORT_ENCODING=excel"], "unknown encoding: excel"),
        (".", ["-sSITECRAWLER_SAMPLE_SIZE=many"], "SITECRAWLER_SAMPLE_SIZE must be"),
    ],
)
def test_bad_input(project, earlier, url, options, message):
    assert message in project.refusal(url, *options)


def test_an_unreachable_site(project, earlier):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "connection refused" in project.refusal(f"http://127.0.0.1:{closed.getsockname()[1]}/")


@pytest.mark.parametrize(
    ("pages", "message"),
    [
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "forbidden by robots.txt"),
        ({"/robots.txt": Reply(status=500)}, "robots.txt answers HTTP 500"),
        ({"/robots.txt": Reply("#", headers={"Content-Encoding": "gzip"})}, "robots.txt cannot be read"),
        ({"/": Reply(status=403)}, "HTTP 403"),
        ({"/": hub(*(f"/gone/{n}" for n in range(20)))}, "No rows from 1 page"),
    ],
)
def test_a_site_that_gives_nothing(project, serve, earlier, pages, message):
    site = serve(catalogue(5) | pages)
    assert message in project.refusal(site.url)
    assert not set(site.paths) & set(item_paths(5))


def test_an_empty_folder(project, earlier):
    assert "No rows from 0 pages" in project.refusal(project.data)


@pytest.mark.parametrize("feed", ["out.jsonl/under-a-file.csv", "folder.csv"])
def test_an_unwritable_feed_is_refused_before_the_crawl(project, serve, earlier, feed):
    (project.folder / "folder.csv").mkdir()
    site = serve(catalogue(5))
    assert "Cannot write" in project.refusal(site.url, feed=feed)
    assert site.hits == []


def test_a_feed_that_runs_out_of_space(project, earlier, monkeypatch):
    # Python would cache bytecode that the limit has cut short, and break every later import of it.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    pages = save_pages(project.folder / "pages", 60)
    result = finish(project.start_crawl(pages, "-L", "ERROR", streams={"preexec_fn": small_disk}))
    assert result.returncode == 1
    assert result.stderr == f"Error: Cannot write {earlier}: File too large.\n"


def test_pages_that_fail_are_counted_and_the_crawl_goes_on(project, serve):
    site = serve(catalogue(9))
    site.pages |= {
        "/item/5": Reply(status=404),
        "/item/6": Reply("<p>half", headers={"Content-Length": 999, "Connection": "close"}),
        "/item/7": "x" * 20_000,
        "/item/8": "",
    }
    summary = project.crawl(site.url, "-s", "DOWNLOAD_MAXSIZE=10000")
    assert project.row_paths() == item_paths(5)
    for reason in (
        "HTTP 404",
        "cut off by the server",
        "larger than DOWNLOAD_MAXSIZE",
        "no text on the page",
    ):
        assert f"1  {reason}" in summary
