"""A re-sweep does, and stores, only what the changes need."""

import sqlite3
import time
from contextlib import closing
from email.utils import formatdate

from tests.e2e.harness import Reply, item, redirect
from tests.sweeps.kit import shelf, shelves, with_etag

LONG_AGO = "Mon, 01 Jan 2024 00:00:00 GMT"


def with_date(body):
    return lambda hit: (
        Reply(status=304)
        if "If-Modified-Since" in hit.headers
        else Reply(body, headers={"Last-Modified": LONG_AGO})
    )


def packed_size(project):
    """Of the store. The file's own depends on the order in which the sites' processes wrote and closed it."""
    with closing(sqlite3.connect(project.data / "store.sqlite")) as connection:
        assert connection.execute("PRAGMA freelist_count").fetchall() == [(0,)]
        connection.execute("VACUUM")
        return len(connection.serialize())


def test_unchanged_pages_are_not_read_and_their_links_still_count(project, serve):
    pages = shelves(120)
    tagged = serve({path: with_etag(body) for path, body in pages.items()})
    dated = serve({path: with_date(body) for path, body in shelves(20).items()})
    silent = serve(shelves(20))
    # Its date cannot tell two edits within one second apart.
    tomorrow = formatdate(time.time() + 86400, usegmt=True)
    hasty = serve(shelves(20) | {"/item/1": Reply(item(1), headers={"Last-Modified": tomorrow})})
    dated.pages |= {"/shelf/0": shelf("/offer", "/item/0"), "/offer": redirect("/item/1")}
    hasty.pages |= {"/shelf/1": shelf("/staff", "/item/10"), "/staff": Reply(status=403)}
    project.name_sites(tagged=tagged, dated=dated, silent=silent, hasty=hasty)
    project.sweep()
    size = packed_size(project)

    tagged.pages["/item/7"] = with_etag(item(7, '<a href="/item/500">More</a>', {"Weight": "1 t"}))
    tagged.pages["/item/500"] = item(500)
    dated.pages["/offer"] = redirect("/item/2")  # Which would answer 304 to the date of /item/1.
    silent.pages["/item/4"] = redirect("/item/5")
    for server in (tagged, hasty):
        server.hits.clear()
    project.sweep()
    assert sorted(tagged.paths) == sorted(tagged.pages)
    assert sum("If-None-Match" in hit.headers for hit in tagged.hits) == len(pages)
    assert not any("If-Modified-Since" in hit.headers for hit in hasty.hits)
    assert project.changes("tagged") == [
        ("/item/500", "new"),
        ("/item/7", "changed", "Weight", "191 g", "1 t"),
    ]
    assert project.changes("dated") == [("/item/1", "removed"), ("/item/2", "new")]
    assert project.changes("silent") == [("/item/4", "removed")]
    assert [sweep.status for sweep in project.sweeps("hasty")] == ["partial", "complete"]
    read = {
        name: project.last(name).pages - project.last(name).unchanged
        for name in ("tagged", "dated", "silent")
    }
    assert read == {"tagged": 2, "dated": 1, "silent": 0}

    project.sweep()
    assert project.last("tagged").unchanged == len(tagged.pages)
    assert packed_size(project) < 1.1 * size
    with project.store() as store:
        assert len(store.model_versions("silent")) == 1


def test_pages_that_only_a_short_sample_has_read_are_read_again_once(project, serve):
    project.name_sites(shop=serve({path: with_etag(body) for path, body in shelves(110).items()}))
    project.sweep("-a", "limit=25")
    early = project.last("shop")
    assert (early.status, early.pages) == ("partial", 25)
    project.sweep()
    assert (project.last("shop").unchanged, project.last("shop").model) == (25, 2)
    project.sweep()
    assert project.last("shop").pages - project.last("shop").unchanged == 25
    assert project.changes("shop") == []
