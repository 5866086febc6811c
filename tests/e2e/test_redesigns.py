"""A plain crawl with a stale model repairs it, and says what it could not."""

import json

from tests.e2e.harness import catalogue, facts, finish, hub, item_paths
from tests.report.reading import fields, parsed, report, texts

SMALL = "-sSITECRAWLER_SAMPLE_SIZE=20"
COUNT = 30


def priced(number, raised=None):
    return facts(number) | {"Price": f"£{10 + number + (number == raised)}.00"}


def week(markup, row, values=priced):
    def page(number):
        rows = "".join(row.format(*pair) for pair in values(number).items())
        return f"<html><title>Thing {number}</title>" + markup.format(name=f"Thing {number}", rows=rows)

    return {path: page(number) for number, path in enumerate(item_paths(COUNT))} | {
        "/": hub(*item_paths(COUNT))
    }


def as_table(values=priced):
    return week("<h1>{name}</h1><table class=specs>{rows}</table>", "<tr><th>{}</th><td>{}</td></tr>", values)


def as_list(values=priced):
    markup = "<main class=k1><h2 class=name>{name}</h2><dl class=facts>{rows}</dl></main>"
    return week(markup, "<dt class=term>{}</dt><dd class=said>{}</dd>", values)


def test_a_table_becomes_a_definition_list(project, serve):
    site = serve(as_table())
    assert "Redesign" not in project.crawl(site.url, SMALL, feed="first.csv")
    [model] = project.models
    first_model = model.read_bytes()

    site.pages = as_list(lambda number: priced(number, raised=7))
    summary = project.crawl(site.url, SMALL, feed="second.csv")
    first, second = (
        sorted(project.rows(feed), key=lambda row: row["url"]) for feed in ("first.csv", "second.csv")
    )
    assert list(second[0]) == list(first[0])
    assert [(old["Price"], new) for old, new in zip(first, second, strict=True) if old != new] == [
        ("£17.00", next(row for row in first if row["title"] == "Thing 7") | {"Price": "£18.00"})
    ]
    assert "Redesign: pages no longer fitted" in summary
    assert "Not repaired" not in summary
    [earlier] = project.data.glob("crawls/*/model-*.json")
    assert earlier.read_bytes() == first_model != model.read_bytes()
    assert earlier.name in summary


def test_a_sweep_finds_one_change_in_a_redesign_and_no_removal(project, serve):
    site = serve(as_table())
    (project.data / "sites.toml").write_text(f'[sites.shop]\nurl = "{site.url}"\n')
    sweep = ("sweep", SMALL, "-sAUTOTHROTTLE_ENABLED=0")
    assert project.run(*sweep).returncode == 0
    site.pages = as_list(lambda number: priced(number, raised=7))
    result = project.run(*sweep)
    assert result.returncode == 0, result.stderr
    assert "Redesign: pages no longer fitted" in result.stdout + result.stderr

    project.run("changes", "shop", "-O", project.folder / "changes.jsonl")
    assert project.rows("changes.jsonl") == [
        {"url": f"{site.url}item/7", "change": "changed", "field": "Price", "old": "£17.00", "new": "£18.00"}
    ]

    page = parsed(report(project, "shop"))
    assert list(fields(page)) == ["title", *priced(0)]
    assert texts(page, "#changes tbody td") == [
        "#2",
        "changed",
        f"{site.url}item/7",
        "Price",
        "£17.00",
        "£18.00",
    ]
    assert texts(page, ".notice b") == ["Redesign:"]
    assert (len(page.select("svg .bar")), len(page.select("svg .mended"))) == (2, 1)
    assert texts(page, ".type[open] .delimiter") == list(priced(0))


def test_renamed_columns_survive_and_losses_are_told_even_in_a_quiet_crawl(project, serve):
    site = serve(as_table())
    (project.data / "sites.toml").write_text(
        f'[sites.shop]\nurl = "{site.url}"\nrename = {{ Maker = "Firm" }}\ndrop = ["Material"]\n'
        'pin = { Last = { css = "tr:last-child td" } }\n'
    )
    crawl = ("crawl", "shop", "-O", project.folder / "out.jsonl", "-L", "ERROR", "-sAUTOTHROTTLE_ENABLED=0")
    assert project.run(*crawl).stderr == ""

    site.pages = as_list(lambda n: {"Brand": facts(n)["Maker"], "Price": priced(n)["Price"]})
    result = project.run(*crawl)
    assert {row["title"]: row["fields"] for row in project.rows()} == {
        f"Thing {n}": {"Firm": facts(n)["Maker"], "Price": priced(n)["Price"]} for n in range(COUNT)
    }
    assert f"Not repaired: Weight (found on 0 of {COUNT} pages)." in result.stderr
    assert "select nothing: Last" in result.stderr


def test_pages_that_turn_into_empty_shells_leave_the_feed_and_the_model_alone(project, serve):
    site = serve(catalogue(COUNT))
    project.crawl(site.url)
    before = project.rows(), project.models[0].read_bytes()
    shell = "<html><title>Shop</title><div><p>Loading {}…</p></div>"
    site.pages |= {path: shell.format(path) for path in item_paths(COUNT)}
    result = finish(project.start_crawl(site.url))
    assert result.returncode == 1
    assert f"{COUNT} pages showed none of the former content" in result.stderr
    assert (project.rows(), project.models[0].read_bytes()) == before


def test_a_damaged_journal_is_started_afresh_and_labels_still_keep_their_columns(project, serve):
    site = serve(as_table())
    project.crawl(site.url)
    [journal] = project.data.glob("crawls/*/pages.json")
    journal.write_text('{"version": 1, "na')
    site.pages = as_list()
    summary = project.crawl(site.url)
    assert "started afresh" in summary
    assert "Redesign" in summary
    assert len(json.loads(journal.read_bytes())["rows"]) == COUNT
    assert all(row["fields"] == priced(int(row["title"][6:])) for row in project.rows())
