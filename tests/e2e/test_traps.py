"""Sites with no end. Each crawl must finish by itself, with a row for each real item."""

import calendar
import random
from datetime import date, timedelta
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from tests.e2e.harness import Reply, facts, hub, item, item_paths

IMPATIENT = ("-s", "SITECRAWLER_TRAP_PATIENCE=30")
GIVEN_UP = "endless links that show nothing new"


def token(dice):
    return "7" + dice.randbytes(12).hex()


def things(project):
    """The numbers of the items that have rows with the right values, once for each row."""
    rows = [row for row in project.rows() if row["title"].startswith("Thing ")]
    assert all(row["fields"].items() >= facts(int(row["title"][6:])).items() for row in rows)
    return sorted(int(row["title"][6:]) for row in rows)


def endless(serve, page, count, **pages):
    def answer(hit):
        url = urlsplit(hit.path)
        if url.path.endswith((".txt", ".xml")):
            return Reply(status=404)
        return page(url.path, dict(parse_qsl(url.query)))

    return serve({path: item(n) for n, path in enumerate(item_paths(count))} | {"*": answer} | pages)


def link(href, text):
    return f'<li><a href="{href}">{text}</a>'


def test_a_calendar_under_the_default_settings(project, serve):
    events = {(2024, 3): 0, (2024, 4): 1, (2023, 11): 2, (2031, 7): 3, (2015, 1): 4}

    def month(path, query):
        if "day" in query:
            day = date.fromisoformat(query["day"])
            steps = [link(f"/day?day={day + timedelta(step)}", "Another day") for step in (-1, 1)]
            return f"<h1>{day:%A %d %B %Y}</h1><p>No events.{''.join(steps)}"
        year, number = map(int, query.get("month", "2024-03").split("-"))
        steps = [divmod(year * 12 + number - 1 + step, 12) for step in (-1, 1)]
        links = [
            link(f"/calendar?month={y}-{m + 1:02}", f"{calendar.month_name[m + 1]} {y}") for y, m in steps
        ]
        links.append(link(f"/day?day={year}-{number:02}-01", "1"))
        if (year, number) in events:
            links.append(link(f"/item/{events[year, number]}", f"Thing {events[year, number]}"))
        return calendar.HTMLCalendar().formatmonth(year, number) + "".join(links)

    site = endless(serve, month, 5)
    assert GIVEN_UP in project.crawl(site.url)
    assert things(project) == list(range(5))
    assert len(site.paths) < 2000


@pytest.mark.parametrize(
    "words", ["red oak large sale new round tall matt soft", "红色 橡木 大号 特价 新品 圆形 高款 哑光 柔软"]
)
def test_filters_that_combine(project, serve, words):
    def listing(path, query):
        chosen = [words.split()[int(name[1:])] + value for name, value in query.items()]
        shown = [
            n
            for n in range(40)
            if all(n // (int(name[1:]) + 1) % 3 == "abc".index(v) for name, v in query.items())
        ]
        cards = [link(f"/item/{n}", f"Thing {n}") + f"<span>£{n + 3}.50</span>" for n in shown[:8]]
        filters = [
            link("/shop?" + urlencode(query | {f"f{number}": value}), f"{word} {value} ({len(shown) // 3})")
            for number, word in enumerate(words.split())
            for value in "abc"
        ]
        return f"<h1>{' '.join(chosen)}</h1><p>{len(shown)} found<ul>{''.join(filters + cards)}</ul>"

    site = endless(serve, listing, 40)  # 262,144 views.
    assert GIVEN_UP in project.crawl(site.url, *IMPATIENT)
    assert project.row_paths() == sorted(item_paths(40))
    assert things(project) == list(range(40))
    assert len(site.paths) < 1500


@pytest.mark.parametrize("form", ["{path}?visit={token}", "/{token}{path}"])
def test_session_ids_by_any_name_that_change_on_every_page(project, serve, form):
    dice = random.Random(1)

    def page(path, query):
        def to(path):
            return form.format(path=path, token=token(dice))

        if "/item/" not in path:
            return hub(*map(to, item_paths(30)))
        number = int(path.rpartition("/")[2])
        return item(number, link(to("/"), "Home") + link(to(f"/item/{(number + 1) % 30}"), "Next"))

    site = endless(serve, page, 0)
    project.crawl(site.url)
    assert things(project) == list(range(30))
    assert len(site.paths) < 90


def test_tokens_that_name_items_are_all_fetched(project, serve):
    paths = [f"/view?id={token(random.Random(number))}" for number in range(40)]
    site = serve({"/": hub(*paths)} | {path: item(max(n, 20)) for n, path in enumerate(paths)})
    project.crawl(site.url)
    assert set(things(project)) == set(range(20, 40))
    assert set(site.paths) == set(site.pages)  # A run of equal pages has an earlier one asked for again.


def test_paths_that_grow(project, serve):
    def page(path, query):
        if "item/" in path and not path.endswith("/"):
            return item(int(path.rpartition("/")[2]))
        return hub("shop/", "help/", "news/", *(f"item/{n}" for n in range(12)))

    site = endless(serve, page, 0)
    project.crawl(site.url)
    assert things(project) == list(range(12))
    assert project.row_paths() == sorted(item_paths(12))
    assert len(site.paths) < 100


def test_long_chains_of_real_pages_are_followed_to_their_ends(project, serve):
    def page(path, query):
        if path == "/":
            return hub("/list?page=0", "/thing/0")
        if path == "/list":  # Its links say nothing, and it goes on for ever when the items run out.
            number = int(query["page"])
            card = f'<a href="/item/{number}"><img src="/{number}.png"></a>' if number < 80 else ""
            return f"<h1>Page {number}</h1>{card}" + link(f"/list?page={number + 1}", "Next")
        number = int(path.rpartition("/")[2])
        return item(100 + number, link(f"/thing/{min(number + 1, 149)}", "Next"))

    site = endless(serve, page, 80)
    assert GIVEN_UP in project.crawl(site.url, *IMPATIENT)
    assert things(project) == [*range(80), *range(100, 250)]


def test_numbered_items_are_never_doubted_however_alike_they_look(project, serve):
    def page(path, query):
        number = int(path.rpartition("/")[2] or 0)
        return f"<!-- {number} -->" + item(
            number % 5, "".join(link(f"/part/{n}", n) for n in (3 * number + k for k in (1, 2, 3)) if n < 300)
        )

    site = endless(serve, page, 0)
    assert GIVEN_UP not in project.crawl(site.url, "-s", "SITECRAWLER_TRAP_PATIENCE=100", emit="all")
    assert len(project.rows()) == 300
