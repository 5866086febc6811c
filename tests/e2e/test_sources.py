"""Zip archives, WARC files and lists of addresses as `url`."""

import gzip
import struct
import zipfile
import zlib
from email.message import EmailMessage
from io import BytesIO
from uuid import NAMESPACE_URL, uuid5

import brotli
import pytest
from warcio.warcwriter import WARCWriter

from tests.e2e.harness import Reply, capped, catalogue, facts, gzip_bomb, hub, item, item_paths, redirect

SHOP = "https://shop.example"


def fields(project):
    return {row["title"]: row["fields"] for row in project.rows()}


def expected(count):
    return {f"Thing {number}": facts(number) for number in range(count)}


def write_zip(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)  # With a fixed date.
    return path


def record(path, body, *headers, status="200 OK", kind="text/html", zipped=True):
    head = "\r\n".join([f"HTTP/1.1 {status}", f"Content-Type: {kind}", *headers, "", ""])
    payload = head.encode() + (body.encode() if isinstance(body, str) else body)
    writer = WARCWriter(file := BytesIO(), gzip=zipped)
    fixed = {"WARC-Date": "2021-03-10T12:00:00Z", "WARC-Record-ID": f"<{uuid5(NAMESPACE_URL, path).urn}>"}
    writer.write_record(
        writer.create_warc_record(
            SHOP + path, "response", BytesIO(payload), len(payload), warc_headers_dict=fixed
        )
    )
    return file.getvalue()


def records(numbers, zipped=True):
    return b"".join(record(f"/item/{number}", item(number), zipped=zipped) for number in numbers)


def saved_by_people():
    single_file = EmailMessage()
    single_file["Snapshot-Content-Location"] = f"{SHOP}/item/4"
    single_file.add_related(item(4), subtype="html", cte="quoted-printable")
    single_file.add_related(item(98), subtype="html")
    single_file.set_boundary("----part")  # Random otherwise, and the tests of damage need the same bytes.
    return {
        "店 a/Thing 0.HTM": item(0).encode("utf-16"),
        "店 a/Thing 0_files/frame.html": item(99).encode(),
        "bare": item(1).replace("><", ">\r\n<").encode("utf-8-sig"),
        "2.html": item(2).encode("utf-16-le"),
        "3.html.gz": gzip.compress(item(3).encode(), mtime=0),
        "4.mhtml": single_file.as_bytes(),
        "5.html": item(5).encode("utf-16-be"),
        "__MACOSX/._2.html": b"\0\5\x16",
        "Thumbs.db": b"\xd0\xcf\x11\xe0\0\0",
        "expired.html": b"<title>Please log in</title><input type=password>",
    }


def test_a_zip_gives_the_rows_of_the_folder_that_it_holds(project):
    for name, content in saved_by_people().items():
        (path := project.folder / "pages" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    archive = write_zip(project.folder / "pages.ZIP", saved_by_people())
    addresses = []
    for source in (project.folder / "pages", archive):
        assert "1  a login page" in project.crawl(source)
        assert fields(project) == expected(6)
        addresses.append([row["url"].removeprefix(source.as_uri()) for row in project.rows()])
    assert addresses[0] == addresses[1]


def test_a_zip_from_chinese_windows_keeps_its_names(project):
    name = "秋季商品页面\\陶瓷茶壶".encode("gbk")
    archive = write_zip(project.folder / "a.zip", {f"{'x' * len(name)}{n}.html": item(n) for n in range(5)})
    archive.write_bytes(archive.read_bytes().replace(b"x" * len(name), name))
    project.crawl(archive, allow="商品页面/陶瓷茶壶[0-3]")
    assert fields(project) == expected(4)


def test_a_zips_bad_members_are_counted_under_a_cap_on_memory(project):
    files = {f"{n}.html": item(n) for n in range(5)}
    files |= {"big.html": b" " * 40 * 2**20, "bomb.html.gz": gzip_bomb(), "liar.html": b" " * 41 * 2**20}
    archive = write_zip(
        project.folder / "pages.zip", files | {"../../out.html": "", "rotten.html": "<p>" * 9}
    )
    crc = struct.pack("<I", zlib.crc32(b"<p>" * 9))
    content = archive.read_bytes().replace(struct.pack("<I", 41 * 2**20), struct.pack("<I", 100))
    archive.write_bytes(content.replace(crc, b"1234"))
    summary = project.crawl(archive, streams=capped())
    assert fields(project) == expected(5)
    assert "2  larger than DOWNLOAD_MAXSIZE" in summary
    assert "2  damaged in the archive" in summary


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (
            lambda path: path.write_bytes(write_zip(path, {"a.html": item(0)}).read_bytes()[:-30]),
            "incomplete",
        ),
        (lambda path: write_zip(path, {"a.html": item(0)}, zipfile.ZIP_BZIP2), "another method"),
        (lambda path: write_zip(path, {"[Content_Types].xml": ""}), "save it as CSV"),
        (lambda path: path.write_bytes(b"Rar!\x1a\x07\0"), "is a RAR archive"),
    ],
)
def test_an_archive_that_cannot_be_used_says_why(project, make, message):
    make(project.folder / "pages.zip")
    assert message in project.refusal(project.folder / "pages.zip")


def test_a_warc_gives_its_pages_under_their_own_addresses_and_dates(project):
    zipped, chinese = gzip.compress(item(5).encode()), {"Maker": "景德镇陶瓷有限公司"}
    chunked = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (zipped[:50], zipped[50:], b""))
    story = "<p>The harbour reopened on Monday, after the storm had closed it for nine days in all.</p>" * 9
    parts = [
        records(range(5)),
        record("/item/5", chunked, "Transfer-Encoding: chunked", "Content-Encoding: gzip"),
        record("/item/6", brotli.compress(item(6).encode()), "Content-Encoding: br"),
        record("/item/7", item(7), "Content-Encoding: gzip"),
        record("/item/8", item(8, fields=chinese).encode("gbk"), kind="text/html; charset=gb2312"),
        record("/news", f"<article><h1>Harbour reopens</h1><p class=date>2 days ago</p>{story}</article>"),
        record("/item/0?utm_source=x", item(0)),
        record("/gone", item(90), status="404 Not Found"),
        record("/logo", b"\x89PNG", kind="image/png"),
        record("/bomb", gzip_bomb(), "Content-Encoding: gzip"),
    ]
    (warc := project.folder / "crawl.warc.gz").write_bytes(b"".join(parts))
    summary = project.crawl(warc, streams=capped())
    rows = {row["url"].removeprefix(SHOP): row for row in project.rows()}
    assert rows.pop("/news")["published"].startswith("2021-03-08")
    assert {path: row["fields"] for path, row in rows.items()} == {
        path: facts(n) | (chinese if n == 8 else {}) for n, path in enumerate(item_paths(9))
    }
    for reason in ("another capture", "HTTP 404", "not an HTML page", "larger than DOWNLOAD_MAXSIZE"):
        assert f"1  {reason}" in summary


def test_warcs_in_a_folder_however_they_are_compressed_or_cut(project):
    (folder := project.folder / "crawls").mkdir()
    plain = records(range(9, 12), zipped=False)
    files = {
        "plain.WARC": records(range(3), zipped=False),
        "whole.warc.gz": gzip.compress(records(range(3, 6), zipped=False)),
        "killed.warc.gz": records(range(6, 9)) + records([90])[:-200],
        "killed.warc": plain + records([91], zipped=False)[:-60],
        "endless-header.warc.gz": gzip_bomb(b"WARC/1.0\r\nWARC-Type: "),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    summary = project.crawl(folder, streams=capped())
    assert fields(project) == expected(12)
    assert "3  the rest of a damaged or incomplete WARC file" in summary
    project.crawl(write_zip(project.folder / "a.wacz", {"archive/data.warc.gz": records(range(5))}))
    assert fields(project) == expected(5)


def test_a_list_starts_a_crawl_at_each_address(project, serve):
    one = serve(catalogue(4) | {"/hidden": hub("/item/4"), "/item/4": item(4)})
    other = serve({"/": hub("/5"), "/5": item(5), "/gone": Reply(status=404)})
    lines = [
        other.url + "gone",
        one.url,
        one.url + "hidden",
        one.url + "#again",
        other.origin[len("http://") :],
    ]
    (path := project.folder / "urls.txt").write_text("\r\n".join(lines), encoding="utf-16")
    assert "1  HTTP 404" in project.crawl(path)
    assert fields(project).items() >= expected(6).items()
    assert sorted(one.paths) == sorted(one.pages)


def test_depth_0_fetches_just_the_list_and_the_limit_is_exact(project, serve):
    site = serve({path: item(n, hub("/more")) for n, path in enumerate(item_paths(30))})
    site.pages["/old"] = redirect("/item/0")
    (path := project.folder / "urls.csv").write_text("url\n" + "\n".join(site.origin + p for p in site.pages))
    project.crawl(path, depth=0)
    assert project.row_paths() == sorted(item_paths(30))
    assert "/more" not in site.paths
    site.hits.clear()
    project.crawl(path, limit=7)
    assert sorted(site.paths) == item_paths(7)
