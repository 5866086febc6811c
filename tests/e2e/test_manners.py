"""What a site and its user can count on under the default settings."""

import codecs
import os
import pty
import ssl
import sys
import threading
from base64 import b64encode
from contextlib import suppress
from datetime import datetime
from ipaddress import ip_address
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from sitecrawler.middlewares.robots import MAX_RULES_LENGTH
from tests.e2e.harness import (
    ONE_AT_A_TIME,
    TIMEOUT,
    Reply,
    catalogue,
    finish,
    hub,
    item,
    item_paths,
    save_pages,
    wait_until,
)


def keeps_pace(hits, delay):
    """Counted from robots.txt: a busy server notes a request late, which shortens the gap to the next."""
    return all(hit.time - hits[0].time >= number * delay for number, hit in enumerate(hits))


def test_robots_txt_and_its_crawl_delay_are_obeyed(project, serve):
    rules = "User-agent: scrapy\nDisallow: /\n\nUser-agent: *\nDisallow: /item/3\nCrawl-delay: 1\n"
    site = serve(catalogue(4) | {"/robots.txt": rules})
    summary = project.crawl(site.url, throttle=True, emit="all")
    assert sorted(site.paths) == ["/", *item_paths(3)]
    assert keeps_pace(site.hits, 1)
    assert "1  forbidden by robots.txt" in summary
    assert all(hit.headers["User-Agent"].startswith("sitecrawler/") for hit in site.hits)
    assert {hit.headers["Referer"] for hit in site.hits if "/item/" in hit.path} == {site.url}


@pytest.mark.parametrize("charset", ["utf-8-sig", "utf-16", "cp1251"])
def test_robots_txt_in_any_charset_forbids_what_it_names(project, serve, charset):
    rules = "User-agent: *\nDisallow: /управление\nDisallow: /item/4\n"
    site = serve(catalogue(5) | {"/robots.txt": rules.encode(charset)})
    project.crawl(site.url)
    assert sorted(site.paths) == ["/", *item_paths(4)]


@pytest.mark.parametrize(
    ("agent", "ours", "theirs"),
    [
        ("sitecrawler/0.1", "*", "Site"),
        ("sitecrawler/0.1", "SiteCrawler/0.1 (a crawler)", "*"),
        ("Mozilla/5.0 (compatible; acmebot/1.0)", "acmebot", "Mozilla"),
        ("acmebot (built on Scrapy)", "*", "Scrapy"),
    ],
)
def test_a_group_is_ours_by_the_whole_product_token(project, serve, agent, ours, theirs):
    rules = f"User-agent: {theirs}\rDisallow: /item/0\r\rUser-agent: {ours}\rDisallow: /item/4\r"
    site = serve(catalogue(5) | {"/robots.txt": rules})
    project.crawl(site.url, f"-sUSER_AGENT={agent}")
    assert sorted(site.paths) == ["/", *item_paths(4)]


def test_a_byte_order_mark_before_another_charset_hides_no_group(project, serve):
    rules = "User-agent: *\nDisallow: /item/4\n# Règles générées à côté\n"
    site = serve(catalogue(5) | {"/robots.txt": codecs.BOM_UTF8 + rules.encode("cp1252")})
    project.crawl(site.url)
    assert sorted(site.paths) == ["/", *item_paths(4)]


def test_robots_txt_has_a_size_limit_of_its_own(project, serve):
    rules = "#" * 500 * 1024 + "\nUser-agent: *\nDisallow: /item/4\n"
    cut = rules.ljust(MAX_RULES_LENGTH - len("\nDisallow: /")) + "\nDisallow: /basket\n"
    for text, limit in [(rules, 10_000), (cut + "Disallow: /item/0\n", 0)]:
        site = serve(catalogue(5) | {"/robots.txt": text})
        project.crawl(site.url, f"-sDOWNLOAD_MAXSIZE={limit}")
        assert sorted(site.paths) == ["/", *item_paths(4)]


def shop_on_two_hosts(serve, rules):
    """A proxy that answers for shop.test and www.shop.test, with half of the items on each."""
    hosts = ["http://shop.test", "http://www.shop.test"]
    pages = {hosts[number % 2] + path: item(number) for number, path in enumerate(item_paths(4))}
    return serve(pages | {f"{hosts[0]}/": hub(*pages)} | {f"{host}/robots.txt": rules for host in hosts})


def test_a_site_has_one_pace_with_and_without_www(project, serve):
    proxy = shop_on_two_hosts(serve, "User-agent: *\nCrawl-delay: 0.6")
    project.crawl("http://shop.test/", proxy=proxy.origin, throttle=True)
    assert project.row_paths() == item_paths(4)
    assert keeps_pace(proxy.hits, 0.6)


def test_a_robots_txt_that_fails_for_a_moment_loses_no_pages(project, serve):
    proxy, answers = shop_on_two_hosts(serve, ""), [Reply(status=500)] * 3
    proxy.pages["http://www.shop.test/robots.txt"] = lambda hit: answers.pop() if answers else ""
    project.crawl("http://shop.test/", proxy=proxy.origin)
    assert project.row_paths() == item_paths(4)


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_pauses_the_whole_crawl(project, serve, status):
    site, answers = serve(catalogue(5)), [item(0), Reply(status=status, headers={"Retry-After": "2"})]
    site.pages["/item/0"] = lambda hit: answers.pop()
    project.crawl(site.url, ONE_AT_A_TIME, throttle=status == 429)
    refused = [hit.path for hit in site.hits].index("/item/0")
    assert site.hits[refused + 1].time - site.hits[refused].time >= 2
    assert project.row_paths() == item_paths(5)


def test_a_site_that_sends_us_away_fails_the_crawl_and_loses_no_rows(project, serve):
    site = serve(catalogue(30))
    away = Reply(status=429, headers={"Retry-After": "86400"})
    site.pages |= dict.fromkeys(
        item_paths(30), lambda hit: away if len(site.paths) > 11 else item(len(site.paths))
    )
    (project.folder / "out.jsonl").write_text("earlier")
    result = finish(project.start_crawl(site.url, ONE_AT_A_TIME))
    assert result.returncode == 1
    assert "pause of 86400 s" in result.stderr
    assert len(site.paths) == 12
    assert (project.folder / "out.jsonl").read_text() == "earlier"
    assert len(project.rows("out.partial.jsonl")) == 10


def test_a_plain_crawl_imports_no_extra_and_needs_no_public_suffix_list(project, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = finish(project.start_crawl(save_pages(tmp_path / "pages", 5))).stderr
    assert "scrapy.http.cookies" in imported
    packages = {line.rpartition("|")[2].strip().partition(".")[0] for line in imported.splitlines()}
    assert not packages & {"tldextract", "playwright", "jax", "celery", "psycopg", "warcio", "xlsxwriter"}


def test_throttling_is_on_by_default(project):
    assert project.run("settings", "--getbool", "AUTOTHROTTLE_ENABLED").stdout.strip() == "True"


def test_certificates_are_verified(project, serve, tmp_path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=127.0.0.1")
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), 1, datetime(2020, 1, 1), datetime(2090, 1, 1)
    )
    builder = builder.add_extension(
        x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    (tmp_path / "own.pem").write_bytes(private + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "own.pem")
    site = serve(catalogue(5), tls=tls)
    assert "certificate not trusted" in project.refusal(site.url)
    assert site.hits == []
    project.crawl(site.origin.removeprefix("https://"), "-s", "DOWNLOAD_VERIFY_CERTIFICATES=False")
    assert project.row_paths() == item_paths(5)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_crawl_listens_on_no_port(project, serve):
    own, seen = {}, threading.Event()
    site = serve(catalogue(5) | {"/robots.txt": lambda hit: seen.wait(TIMEOUT) and ""})

    def look():
        """The tables repeat and skip lines while other programs open sockets."""
        with suppress(FileNotFoundError):  # A file was closed meanwhile.
            sockets = {path.readlink().name for path in Path(f"/proc/{process.pid}/fd").iterdir()}
            tables = "".join(path.read_text() for path in Path("/proc/net").glob("tcp*"))
            lines = [line.split() for line in tables.splitlines()]
            own.update({line[9]: line[3] for line in lines if f"socket:[{line[9]}]" in sockets})
        return own

    process = project.start_crawl(site.url)
    wait_until(lambda: site.hits and look())
    seen.set()
    assert finish(process).returncode == 0
    assert list(own.values()) == ["01"]  # One established connection; a listening socket would be 0A.


def test_a_password_in_the_address_is_sent_but_never_written(project, serve):
    site = serve(catalogue(5))
    said = project.crawl(site.url.replace("//", "//ann:hunter2@"), "-L", "INFO")
    assert {hit.headers["Authorization"] for hit in site.hits} == {
        f"Basic {b64encode(b'ann:hunter2').decode()}"
    }
    written = [path.name + path.read_text() for path in project.folder.rglob("*") if path.is_file()]
    assert "hunter2" not in said + "".join(written)


def test_a_terminal_shows_progress_and_then_a_summary(project, tmp_path):
    folder = save_pages(tmp_path / "pages", 120)
    (folder / "0.html").write_text(item(0, fields={"Maker": "\x1b]0;Oddvar"}))
    ours, theirs = pty.openpty()
    process = project.start_crawl(folder, streams={"stderr": theirs})
    os.close(theirs)
    shown = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as screen:
        while chunk := screen.read(4096):
            shown += chunk
    assert finish(process).returncode == 0
    text = " ".join(shown.decode().split())
    steps = ["sampling:", "learning:", "extracting:", "120 pages fetched, 120 rows", "Weight 100% 100 g"]
    assert [text.index(step) for step in steps] == sorted(text.index(step) for step in steps)
    assert "\x1b" not in text
