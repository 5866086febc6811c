"""What a second sweep reports, and what it exports."""

import json
import random

from data.demo_sites import ADVERTS
from tests.e2e.harness import Reply, facts, item, read_rows, redirect, save_pages
from tests.e2e.test_stories import part_of
from tests.sweeps.kit import path_of, shelf, shelves, with_etag


def test_new_changed_and_removed_pages_and_the_export_of_each_sweep(project, serve):
    site = serve(shelves(30))
    project.name_sites(shop={"url": site, "feeds": "out/shop.csv", "order": ["Weight"], "drop": ["metadata"]})
    assert "sweep 1 is complete, with 30 rows: 30 new" in project.sweep()
    feed = project.data / "out" / "shop.csv"
    first = feed.read_bytes()
    assert first.decode("utf-8-sig").startswith("url,title,Weight,Maker,Material,authors,")
    assert b"metadata" not in first

    site.pages["/item/1"] = item(1, fields={"Weight": "=1+1 千克"})
    site.pages["/item/2"] = Reply(status=410)
    site.pages["/item/30"] = item(30)
    del site.pages["/item/3"]
    site.pages["/shelf/0"] = shelf(*(f"/item/{n}" for n in (0, 1, 2, 5, 6, 7, 8, 9, 30)))
    assert "28 rows: 1 new, 1 changed, 3 removed" in project.sweep()

    folder = project.folder
    assert project.run("changes", "shop", "-O", folder / "c.jsonl", "-O", folder / "c.csv").returncode == 0
    rows = [row | {"url": path_of(row["url"])} for row in project.rows("c.jsonl")]
    assert rows == [
        {"url": "/item/1", "change": "changed", "field": "Weight", "old": "113 g", "new": "=1+1 千克"},
        {"url": "/item/30", "change": "new"},
        *({"url": f"/item/{n}", "change": "removed"} for n in (2, 3, 4)),
    ]
    assert list(project.rows("c.csv")[0].values())[1:] == ["changed", "Weight", "113 g", "'=1+1 千克"]

    assert project.run("export", "shop", "--sweep", 1, "-O", folder / "first.csv").returncode == 0
    assert (folder / "first.csv").read_bytes() == first
    latest = [json.loads(line) for line in project.run("export", "shop").stdout.splitlines()]
    assert [row["url"] for row in latest] == [row["url"] for row in read_rows(feed)]
    assert len(latest) == 28
    assert latest[0]["fields"] == facts(0)
    assert project.last("shop").filled == dict.fromkeys(["title", "Weight", "Maker", "Material"], 28)
    assert not project.models


def test_what_does_not_count_as_a_change(project, serve):
    def rotating(number):
        dice = random.Random(number)  # Its own, since requests come in any order.

        def page(hit):
            others = "".join(f'<li><a href="/item/{n}">Thing {n}</a>' for n in dice.sample(range(40), 4))
            stamp = json.dumps({"@type": "Product", "served": dice.random()})
            extra = f"<div class=box>{dice.choice(ADVERTS)}</div><h2>Related</h2><ul>{others}</ul>"
            return item(number, f'{extra}<script type="application/ld+json">{stamp}</script>')

        return page

    adverts, renamed = (
        serve(shelves(40) | {f"/item/{number}": rotating(number) for number in range(40)}) for _ in range(2)
    )
    plain = serve({path: with_etag(body) for path, body in shelves(20).items()})
    plain.pages |= {
        f"/item/{n}": plain.pages["/item/0"] for n in range(10, 20)
    }  # Some are rows, and stay so.
    folder = save_pages(project.folder / "saved", 12)
    sites = {"adverts": adverts, "renamed": renamed, "plain": plain, "saved": {"url": str(folder)}}
    project.name_sites(**sites)
    project.sweep()

    (folder / "3.html").unlink()
    renaming = {"rename.Weight": "Mass"}
    project.name_sites(**sites | {"renamed": {"url": renamed} | renaming, "plain": {"url": plain} | renaming})
    project.sweep()
    assert project.changes("adverts") == project.changes("renamed") == project.changes("plain") == []
    assert project.last("adverts").unchanged == 5  # The lists; every item was read again.
    for name in ("renamed", "plain"):
        assert all(record.fields["Mass"] for record in project.records(name).values())
    assert project.changes("saved") == [(f"{folder}/3.html", "removed")]
    assert project.last("saved").unchanged == 11

    assert project.run("changes", "adverts", "-O", project.folder / "none.csv").returncode == 0
    assert (project.folder / "none.csv").read_text("utf-8-sig") == "url,change,field,old,new\n"


def test_a_sweep_that_did_not_see_everything_removes_nothing_falsely(project, serve):
    check = "<html><title>Just a moment</title><h1>Checking your browser</h1><p>Please wait."
    some = [f"/item/{n}" for n in range(10, 16)]
    troubles = {
        "list_fails": {"/shelf/1": Reply(status=500)},
        "list_is_a_check": {"/shelf/1": check},
        "list_is_empty": {"/shelf/1": ""},
        "new_list_fails": {"/shelf/1": shelf("/shelf/9", "/item/10"), "/shelf/9": Reply(status=503)},
        "items_forbidden": dict.fromkeys(some, Reply(status=403)),
        "items_are_checks": dict.fromkeys(some, check),
        "unknown_notice": dict.fromkeys(
            [*some, "/item/16", "/item/17"], "<title>Zaraz wracamy</title><h1>Przerwa"
        ),
        "login_wall": {path: redirect(f"/login?next={path}") for path in some}
        | {
            f"/login?next={path}": "<html><title>Sign in</title><h1>Sign in</h1><form></form>"
            for path in some
        },
        "robots": {"/robots.txt": "User-agent: *\nDisallow: /shelf/1\nDisallow: /item/2"},
        "sitemap_fails": {"/sitemap.xml": Reply(status=500)},
        "limited": {},
    }
    failures = {
        "down": {"/": Reply(status=503)},
        "home_is_a_check": dict.fromkeys(shelves(30), check),
        "blocked": {path: Reply(status=403) for path in shelves(30) if path != "/"},
        "lists_break": {"/": shelf("/shelf/0"), "/shelf/0": shelf("/item/0", "/item/1")},
    }
    servers = {name: serve(shelves(30)) for name in troubles | failures}
    mapped = servers["sitemap_fails"]
    mapped.pages |= {
        "/item/77": item(77),
        "/sitemap.xml": Reply(f"{mapped.origin}/item/77", 200, {"Content-Type": "text/plain"}),
    }
    sites = {name: {"url": server} for name, server in servers.items()}
    sites["blocked"]["feeds"] = sites["list_fails"]["feeds"] = "%(name)s.csv"
    project.name_sites(**sites)
    project.sweep()
    before = {name: project.records(name) for name in servers}
    feeds = {path: path.read_bytes() for path in project.data.glob("*.csv")}
    assert len(feeds) == 2

    for name, pages in (troubles | failures).items():
        servers[name].pages |= pages
    sites["limited"]["limit"] = 8
    project.name_sites(**sites)
    printed = project.sweep(code=1)
    statuses = {name: project.last(name).status for name in servers}
    assert statuses == dict.fromkeys(troubles, "partial") | dict.fromkeys(failures, "failed")
    for name in servers:
        assert (name, project.changes(name)) == (name, [])
        assert project.records(name) == before[name]
        assert name == "limited" or f"{'Error' if name in failures else 'Warning'}: {name}: " in printed
    assert {path: path.read_bytes() for path in feeds} == feeds

    # A page's own answer is proof even then, and the user can accept what looked like a fault.
    del servers["list_fails"].pages["/item/0"]
    servers["list_fails"].pages["/shelf/0"] = shelf(*(f"/item/{n}" for n in range(2, 10)))
    servers["down"].pages = shelves(30)
    project.sweep("list_fails", "down")
    assert project.changes("list_fails") == [("/item/0", "removed")]
    assert (project.last("down").status, project.changes("down")) == ("complete", [])
    project.sweep("lists_break", "--accept-losses")
    assert list(project.records("lists_break")) == ["/item/0", "/item/1"]


def test_split_articles_cards_and_redesigns(project, serve):
    pages = dict(part_of(number, 1, 1) for number in range(1, 12)) | dict(part_of(0, n, 3) for n in (1, 2, 3))
    pages["/"] = shelf(*(f"/news/s{number}.html" for number in range(12)))
    edited, torn = (serve({path: with_etag(body) for path, body in pages.items()}) for _ in range(2))

    def table(price):
        rows = "".join(
            f"<tr><td>Part {n}<td>{facts(n)['Maker']}<td>£{price if n == 3 else n}.50" for n in range(9)
        )
        return f"<html><title>Parts</title><h1>Parts</h1><table><tr><th>Name<th>Maker<th>Price{rows}</table>"

    cards, redesigned = serve({"/": table(3)}), serve(shelves(30))
    project.name_sites(edited=edited, torn=torn, cards={"url": cards, "emit": "cards"}, redesigned=redesigned)
    project.sweep()
    whole = project.records("torn")
    assert len(whole) == 12

    last_part = "/news/s0_3.html"
    edited.pages[last_part] = pages[last_part].replace("</p></div>", " A correction.</p></div>", 1)
    torn.pages["/news/s0_2.html"] = Reply(status=500)
    cards.pages["/"] = table(77)
    for number in range(30):
        pairs = "".join(f"<dt>{k.replace('Maker', 'Brand')}<dd>{v}" for k, v in facts(number).items())
        heading = f"<title>Thing {number}</title><main><h1>Thing {number}</h1>"
        redesigned.pages[f"/item/{number}"] = f"<html>{heading}<section class=facts><dl>{pairs}</dl>"
    project.sweep()
    [(path, _, field, old, new)] = project.changes("edited")
    assert (path, field, new) == ("/news/s0.html", "text", f"{old} A correction.")
    assert (project.changes("torn"), project.records("torn")) == ([], whole)
    assert project.changes("cards") == [("/", "changed", "Price", "£3.50", "£77.50")]
    assert project.changes("redesigned") == []
    assert any(note.startswith("Redesign") for note in project.last("redesigned").notes)
    with project.store() as store:
        assert [each.reason for each in store.model_versions("redesigned")] == ["learned", "repaired"]
