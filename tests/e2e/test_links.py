"""Which pages a crawl fetches."""

import gzip

import pytest

from data.demo_sites import shop
from tests.e2e.harness import Reply, catalogue, hub, item, item_paths, redirect


def test_one_page_under_many_spellings_is_fetched_once(project, serve):
    spellings = ["/a", "/a#top", "a?utm_source=x&gclid=1", "/a;jsessionid=F00", "/a?PHPSESSID=abc", "/x/../a"]
    site = serve(
        {"/": hub(*spellings, "/b?id=1", "/b?id=2"), "/a": item(0), "/b?id=1": item(1), "/b?id=2": item(1)}
    )
    project.crawl(site.url, emit="all")
    assert sorted(site.paths) == project.row_paths() == ["/", "/a", "/b?id=1", "/b?id=2"]


def test_no_page_leads_to_another_host_or_a_file(project, serve, tmp_path):
    secret = tmp_path / "secret.html"
    secret.write_text(item(99))
    other = serve(catalogue(1))
    site = serve(catalogue(3))
    outside = [
        other.url,
        other.url.removeprefix("http:"),
        secret.as_uri(),
        "mailto:a@b",
        "http://[",
        "data:,x",
    ]
    site.pages |= {
        "/": hub(*item_paths(3), *outside, "/moved", "/to-file", "/refresh", "/base"),
        "/moved": redirect(other.url),
        "/to-file": redirect(secret.as_uri()),
        "/refresh": f'<meta http-equiv="refresh" content="0; url={other.url}">',
        "/base": f'<base href="{other.url}">' + hub("/item/0", "/new", "new"),
        "/robots.txt": "".join(f"Sitemap: {url}\n" for url in (*outside, f"{site.url}map.xml")),
        "/map.xml": f"<urlset>{''.join(f'<url><loc>{url}</loc></url>' for url in outside)}</urlset>",
    }
    summary = project.crawl(site.url, emit="all")
    assert other.hits == []
    assert "/map.xml" in site.paths
    assert project.row_paths() == ["/", "/base", *item_paths(3)]
    assert "redirects to another site" in summary


def test_a_start_address_without_a_scheme_may_redirect_to_the_real_site(project, serve):
    site = serve(catalogue(5))
    old = serve({"/": redirect(site.url, 301)})
    project.crawl(old.origin.removeprefix("http://"))
    assert project.row_paths() == item_paths(5)
    assert site.hits[0].path == "/robots.txt"


def test_redirects_give_one_row_for_each_page(project, serve):
    def with_cookie(hit):
        return (
            item(3) if hit.headers.get("Cookie") == "seen=1" else redirect("/d", **{"Set-Cookie": "seen=1"})
        )

    pages = {"/a": item(0), "/old": redirect("/a"), "/b": redirect("/b/"), "/b/": item(1), "/d": with_cookie}
    pages |= {"/c": "<meta http-equiv=refresh content=\"0;URL='/new'\">", "/loop": redirect("/loop")}
    site = serve(pages | {"/": hub(*pages), "/new": item(2)})
    project.crawl(site.url, emit="all")
    assert project.row_paths() == ["/", "/a", "/b/", "/d", "/new"]


@pytest.mark.parametrize("named", [True, False])
def test_sitemaps_lead_to_pages_that_nothing_links_to(project, serve, named):
    site = serve(catalogue(6))
    entries = "".join(f"<url><loc>{site.origin}{path}</loc></url>" for path in item_paths(6))
    maps = "".join(f"<sitemap><loc>{site.url}{name}</loc></sitemap>" for name in ("gone", "junk", "1.xml.gz"))
    site.pages |= {
        "/": "<p>Welcome",
        "/robots.txt": f"Sitemap: {site.url}index.xml" if named else "",
        "/index.xml" if named else "/sitemap.xml": f"<sitemapindex>{maps}</sitemapindex>",
        "/junk": b"\x1f\x8b\0\1",
        "/1.xml.gz": gzip.compress(f'<urlset xmlns="urn:sitemap">{entries}</urlset>'.encode()),
    }
    project.crawl(site.url, emit="all")
    assert project.row_paths() == ["/", *item_paths(6)]


def test_binary_files_are_skipped_by_name_type_or_content(project, serve):
    site = serve(catalogue(5))
    site.pages |= {
        "/": hub(*item_paths(5), "/a.PDF", "/photo", "/disguised"),
        "/photo": Reply(b"\x89PNG" * 9000, headers={"Content-Type": "image/png"}),
        "/disguised": b"PK\x03\x04\0\0" + bytes(range(256)),
        "/item/4": Reply(item(4), headers={"Content-Type": "application/octet-stream"}),
    }
    summary = project.crawl(site.url)
    assert project.row_paths() == item_paths(5)
    assert "/a.PDF" not in site.paths
    assert "3  not an HTML page" in summary


def test_pages_that_only_look_like_other_files_are_rows(project, serve):
    pages = {"/wiki/Node.js": item(5), "/plain": Reply(item(6), headers={"Content-Encoding": "identity"})}
    site = serve(catalogue(5) | pages | {"/": hub(*item_paths(5), *pages)})
    assert "WARNING" not in project.crawl(site.url)
    assert project.row_paths() == sorted([*item_paths(5), *pages])


def test_links_are_read_from_the_whole_page(project, serve):
    home = '<link rel=next href="/a"><link rel=icon href="/i"></html><noscript><a href="/b">b</a></noscript>'
    pages = {
        "/": home + '<a href="/dir/">d</a><a href="c">c</a>',
        "/dir/": '<a href="c">c</a><a href="?p=2">2</a>',
    }
    site = serve(pages | {path: item(n) for n, path in enumerate(["/a", "/b", "/c", "/dir/c", "/dir/?p=2"])})
    project.crawl(site.url, emit="all")
    assert sorted(site.paths) == sorted(site.pages)


def test_the_page_limit_is_exact_and_failures_do_not_use_it_up(project, serve):
    site = serve(catalogue(60))
    for path in item_paths(60)[::3]:
        del site.pages[path]
    summary = project.crawl(site.url, limit=21)
    assert sum(path in site.pages for path in site.paths) == 21
    assert len(project.rows()) == 20
    assert "Stopped early (page limit)" in summary


def test_depth_counts_the_shortest_way(project, serve):
    links = {
        "/": ["/a", "/b"],
        "/a": ["/a2"],
        "/a2": ["/c"],
        "/b": ["/c"],
        "/c": ["/d"],
        "/d": ["/e"],
        "/e": [],
    }
    site = serve({path: hub(*hrefs) for path, hrefs in links.items()})
    project.crawl(site.url, depth=3, emit="all")
    assert sorted(site.paths) == ["/", "/a", "/a2", "/b", "/c", "/d"]


def test_allow_and_deny(project, serve):
    site = serve(catalogue(30))
    project.crawl(site.url, allow=r"/item/1\d", deny="5$", emit="all")
    assert project.row_paths() == sorted(site.paths[1:]) == [f"/item/1{n}" for n in range(10) if n != 5]


def test_detail_pages_come_early_and_from_all_over_the_site(project, serve):
    site = serve(shop(600))
    tags = [f"/tag/word-{n}" for n in range(150)]
    site.pages |= {tag: hub(*tags[:40]) for tag in tags}
    site.pages["/"] += hub(*tags).encode()
    project.crawl(site.url, limit=150)
    numbers = [int(path.split("/")[2].removesuffix(".html")) for path in site.paths if "/item/" in path]
    assert len(numbers) >= 100
    assert {number % 4 for number in numbers} == {0, 1, 2, 3}  # Every category.
    assert {number // 200 for number in numbers} >= {0, 1, 2}


def test_saved_pages_as_people_have_them(project, tmp_path):
    folder = tmp_path / "我的 pages"
    files = {
        "a.html": item(0).encode(),
        "B 页#1.HTM": item(1).encode("utf-16"),
        "sub/item.php?id=2": item(2).encode("utf-8-sig"),
        "sub/bare": item(3).replace("><", ">\r\n<").encode(),
        "a_files/frame.html": item(4).encode(),
        "._a.html": b"\0\5\x16",
        "notes.txt": b"Saved in May",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    project.crawl(folder, "-s", "DOWNLOAD_DELAY=1000", throttle=True, emit="all")
    rows = {row["title"]: row["url"] for row in project.rows()}
    assert rows == {f"Thing {n}": (folder / name).as_uri() for n, name in enumerate(list(files)[:4])}
    project.crawl(folder, limit=2, emit="all")
    assert len(project.rows()) == 2
    project.crawl(folder / "a.html")
    assert [row["title"] for row in project.rows()] == ["Thing 0"]


def test_listed_sites_with_the_same_paths_all_get_their_rows(project, serve, tmp_path):
    sites = [serve(catalogue(5) | {"/": hub(*item_paths(5)) + f"<p>{name}"}) for name in ("North", "South")]
    (tmp_path / "sites.txt").write_text("\n".join(site.url for site in sites))
    project.crawl(tmp_path / "sites.txt")
    assert project.row_paths() == sorted(item_paths(5) * 2)


def test_nothing_is_put_in_a_cart(project, serve):
    actions = '<a href="?add-to-cart=7">Buy</a><a href="?add_to_wishlist=7&amp;_wpnonce=1f">Keep</a>'
    site = serve(catalogue(5) | {"/item/0": item(0, extra=actions)})
    project.crawl(site.url)
    assert sorted(site.paths) == ["/", *item_paths(5)]


def test_a_sitemap_on_another_host_is_counted_and_the_usual_place_is_tried(project, serve):
    other, site = serve({}), serve(catalogue(5))
    listed = "".join(f"{site.origin}{path}\n" for path in item_paths(5))
    site.pages |= {"/": hub("/item/0"), "/robots.txt": f"Sitemap: {other.url}map.xml"}
    site.pages["/sitemap.xml"] = Reply(listed + "\n" * 5000, headers={"Content-Type": "text/plain"})
    # A sitemap has the standard's size limit, and not that of a page.
    assert "1  sitemap: on another site" in project.crawl(site.url, "-sDOWNLOAD_MAXSIZE=4000", emit="all")
    assert (project.row_paths(), other.hits) == (["/", *item_paths(5)], [])


def test_a_named_sitemap_that_is_a_page_is_counted(project, serve):
    site = serve(catalogue(5) | {"/robots.txt": "Sitemap: /map.xml", "/map.xml": "<h1>Welcome</h1>"})
    assert "1  sitemap: lists nothing" in project.crawl(site.url)


def test_relative_addresses_of_and_in_a_sitemap(project, serve):
    entries = "".join(f"<url><loc>{path}</loc></url>" for path in item_paths(5))
    pages = {
        "/a/b": hub("/item/0"),
        "/robots.txt": "Sitemap: map.xml",
        "/map.xml": f"<urlset>{entries}</urlset>",
    }
    site = serve(catalogue(5) | pages)
    project.crawl(f"{site.origin}/a/b", emit="all")
    assert project.row_paths() == ["/a/b", *item_paths(5)]


def test_a_start_page_that_forwards_to_another_site_says_where(project, serve):
    other = serve({})
    site = serve({"/": f'<meta http-equiv="refresh" content="0; url={other.url}">'})
    assert f"forwards to {other.url} (on another site)" in project.refusal(site.url)
    assert other.hits == []


def test_a_refresh_header_forwards(project, serve):
    site = serve(catalogue(5) | {"/old": Reply(headers={"Refresh": "0;url=/"})})
    project.crawl(f"{site.origin}/old")
    assert project.row_paths() == item_paths(5)


def test_items_that_a_long_sid_names_are_all_rows(project, serve):
    pages = {f"/show.php?sid={7**40 * (number + 1):032x}": item(number) for number in range(12)}
    project.crawl(serve(pages | {"/": hub(*pages)}).url)
    assert len(project.rows()) == 12


def test_no_referrer_is_named_when_that_is_turned_off(project, serve):
    site = serve(catalogue(5))
    project.crawl(site.url, "-sREFERER_ENABLED=False")
    assert not any("Referer" in hit.headers for hit in site.hits)
