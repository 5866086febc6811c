"""Pages and sites that would make a model or a table grow without end."""

import json
from itertools import islice, product

import pytest

import sitecrawler
from benchmarks.scale import unlike_page
from sitecrawler.template.learning import learn_type
from tests.e2e.harness import capped, facts, item, save_pages

REFUSAL = "more than 2,000 columns"


def names(count):
    return ["Size " + "".join(letters) for letters in islice(product("bcdfghklmnprst", repeat=4), count)]


def wide(count, pair="<tr><th>{}</th><td>{} g</td></tr>", around="table"):
    pairs = "".join(pair.format(name, number) for number, name in enumerate(names(count)))
    return f"<title>Wide</title><h1>Wide</h1><{around}>{pairs}</{around}>"


@pytest.mark.parametrize("name", ["0-first", "z-last"])
def test_a_page_with_too_many_columns_is_skipped(project, name):
    folder = save_pages(project.folder / "pages", 120)
    (folder / f"{name}.html").write_text(wide(20_000), "utf-8")
    summary = project.crawl(folder, feed="out.csv", streams=capped())
    assert f"1  {REFUSAL}, such as" in summary
    rows = project.rows("out.csv")
    assert len(rows) == 120
    assert not any(column.startswith("Size") for column in rows[0])


@pytest.mark.parametrize(
    "markup",
    [
        ("<tr><td>{}</td><td>{} g</td></tr>", "table"),
        ("<dt>{}</dt><dd>{} g</dd>", "dl"),
        ("<b>{}:</b> {} g<br>", "div"),
        ("{}: {} g; ", "div"),
        ("<p>【{}】{} g</p>", "div"),
        ("<p>{} item # {}</p>", "div"),
    ],
)
def test_the_limit_holds_in_any_markup(markup):
    model = sitecrawler.learn([item(number) for number in range(5)])
    with pytest.raises(sitecrawler.PageRefused, match=REFUSAL):
        model.extract(wide(2001, *markup))
    with pytest.raises(sitecrawler.PageRefused, match=REFUSAL):
        sitecrawler.learn([wide(2001, *markup)])


def test_a_page_at_the_limit_has_all_its_columns():
    assert sitecrawler.learn([wide(2000)]).columns == names(2000)


def test_a_long_table_of_data_is_no_columns():
    model = sitecrawler.learn([item(number) for number in range(5)])
    data = "".join(f"<tr><td>{name}</td><td>{len(name)}</td><td>mm</td></tr>" for name in names(2500))
    assert model.extract(item(7, f"<table>{data}</table>")).title == "Thing 7"


def test_pages_like_no_other_give_rows_and_leave_no_types(project):
    folder = save_pages(project.folder / "pages", 30)
    for number in range(110):
        (folder / f"odd-{number}.html").write_text(unlike_page(number, 110), "utf-8")
    tables = []
    for _ in range(2):
        assert "Redesign" not in project.crawl(folder)
        tables.append({row["url"]: row for row in project.rows()})
    assert tables[0] == tables[1]
    assert len(tables[0]) == 140
    assert tables[0][(folder / "3.html").as_uri()]["fields"] == facts(3)
    assert len(tables[0][(folder / "odd-3.html").as_uri()]["fields"]) == 12
    assert len(json.loads(project.models[0].read_bytes())["types"]) == 1


def test_a_fault_in_learning_an_odd_page_costs_no_other(monkeypatch, caplog):
    def learn_all_but_one(pages, *others):
        if len(pages) == 1:
            raise IndexError
        return learn_type(pages, *others)

    monkeypatch.setattr("sitecrawler.template.model.learn_type", learn_all_but_one)
    odd = ("https://shop.example/odd", unlike_page(1, 2))
    assert sitecrawler.learn([odd, *map(item, range(20))]).columns == list(facts(0))
    assert "Cannot learn from https://shop.example/odd" in caplog.text
