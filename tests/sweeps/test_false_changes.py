"""What differs from sweep to sweep although the site says the same: session tokens and ages."""

import json
import re

import pytest

from tests.e2e.harness import Reply, facts, item
from tests.e2e.test_stories import part_of
from tests.sweeps.kit import path_of, shelf, shelves

FIRST, SECOND = "4f9c2a7be1d04c55", "b83e60d1f7a2419c"


def in_session(pages, parameter, others=None):
    """Every link and picture carries the parameter. Another session's gets the reply `others`, if any."""

    def reply(hit):
        path, _, query = hit.path.partition("?")
        if others and query not in ("", parameter):
            return others
        if path not in pages:
            return Reply(status=404)
        return re.sub(r'((?:href|src)="/[^"]+)', rf"\1?{parameter}", pages[path])

    return {"*": reply}


def shop(weight):
    picture = '<img src="/picture/{}.jpg" width=400 height=400>'
    items = {
        f"/item/{n}": item(n, picture.format(n), {"Weight": weight} if n == 3 else {}) for n in range(20)
    }
    return shelves(20) | items


def cards(weight):
    card = '<li class=card><h3><a href="/item/{0}">Thing {0}</a></h3><span class=weight>{1}</span>'
    listed = "".join(card.format(n, weight if n == 3 else facts(n)["Weight"]) for n in range(20))
    return {"/": f"<html><title>Things</title><h1>Things</h1><ul>{listed}</ul>"}


def short(changes):
    return sorted((path.partition("?")[0], *rest) for path, *rest in changes)


@pytest.mark.parametrize("name", ["PHPSESSID", "visit"])
def test_a_new_session_changes_nothing(project, serve, name):
    def open_session(token, weight):
        parameter = f"{name}={token}"
        servers["rows"].pages = servers["hubs"].pages = in_session(shop(weight), parameter)
        servers["strict"].pages = in_session(shop(weight), parameter, others=Reply(status=403))
        servers["cards"].pages = in_session(cards(weight), parameter)

    servers = {site: serve({}) for site in ("rows", "hubs", "strict", "cards")}
    emit = {"hubs": {"emit": "all"}, "cards": {"emit": "cards"}}
    project.name_sites(**{site: {"url": server} | emit.get(site, {}) for site, server in servers.items()})
    open_session(FIRST, "1 kg")
    project.sweep()
    open_session(SECOND, "2 kg")
    project.sweep()
    found = {site: [(path, *rest[-2:]) for path, *rest in short(project.changes(site))] for site in servers}
    assert found == {site: [("/item/3", "1 kg", "2 kg")] for site in servers}
    for site in servers:
        first, second = project.sweeps(site)
        assert (second.status, second.rows, second.filled) == ("complete", first.rows, first.filled)
        assert not any(FIRST in path for path in project.records(site))
    assert len(project.run("export", "rows", "--sweep", 1).stdout.splitlines()) == 20


def test_a_token_that_names_an_item_is_no_session(project, serve):
    def offers(*ids):
        pages = {f"/offer/{n}?ref={ref}": item(n) for n, ref in enumerate(ids)}
        return pages | {"/": shelf(*pages)}

    ids = [f"{n:08}ab" for n in range(15)]
    project.name_sites(shop=(site := serve(offers(*ids[:12]))))
    project.sweep()
    site.pages = offers(*ids[12:], *ids[3:12])
    project.sweep()
    expected = [(f"/offer/{n}", change) for n in range(3) for change in ("new", "removed")]
    assert short(project.changes("shop")) == expected


def test_ages_that_only_grow_change_nothing(project, serve):
    ages = [
        ("2 days ago", "9 days ago"),
        ("3 hours ago by Ann", "a week ago by Ann"),
        ("yesterday", "8 days ago"),
        ("just now", "1 week ago"),
        ("4 weeks ago", "a month ago"),
        ("11 months ago", "1 year ago"),
        ("3小时前", "7天前"),
        ("昨天 10:05", "8天前"),
        ("vor 2 Tagen", "vor 9 Tagen"),
        ("5 weeks ago", "1 month ago"),
        ("5分钟前", "2个月前"),
        ("3d ago", "2mo ago"),
        # These are news.
        ("until today 17:00", "until today 16:00"),
        ("il y a 2 douches", "il y a 3 douches"),
        ("9 days ago", "1 hour ago"),
        ("2 days ago by Ann", "9 days ago by Bob"),
        ("5月1日前", "5月8日前"),
        ("2 days", "9 days"),
    ]

    def listings(week):
        return {f"/item/{n}": item(n, fields={"Listed": age[week]}) for n, age in enumerate(ages)}

    project.name_sites(shop=(site := serve(shelves(len(ages)) | listings(0))))
    project.sweep()
    site.pages |= listings(1)
    project.sweep()
    assert sorted(change[-2:] for change in project.changes("shop")) == sorted(ages[-6:])
    assert project.records("shop")["/item/0"].fields["Listed"] == "9 days ago"


def test_an_article_keeps_its_date_as_its_age_grows(project, serve):
    def stated(day):
        data = json.dumps({"@type": "NewsArticle", "datePublished": day})
        return f'{day}<script type="application/ld+json">{data}</script>'

    def news(week):
        pages = {}
        for number, (path, page) in enumerate(part_of(number, 1, 1) for number in range(12)):
            pages[path] = re.sub("<time>.*</time>", f"<time>{dates[number % 6][week]}</time>", page)
        return pages | {"/": shelf(*pages)}

    # The sweeps are moments apart, so each pair is what a site might print either side of its rounding.
    dates = [
        ("3 hours ago", "4 hours ago"),
        ("1 day ago", "2 days ago"),
        ("1 week ago", "2 weeks ago"),
        ("4 weeks ago", "1 month ago"),
        # These are news.
        ("2024-03-01", "2024-03-03"),
        (stated("2024-03-01"), stated("2024-03-02")),
    ]
    project.name_sites(news=(site := serve(news(0))))
    project.sweep()
    assert all(record.published for record in project.records("news").values())
    site.pages = news(1)
    project.sweep()
    rows = [json.loads(line) for line in project.run("changes", "news").stdout.splitlines()]
    assert {(path_of(row["url"]), row["field"]) for row in rows} == {
        (f"/news/s{number}.html", "published") for number in (4, 5, 10, 11)
    }
