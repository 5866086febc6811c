"""Page types, their samples, and the cards of list pages."""

import random

import pytest

import sitecrawler
from sitecrawler.page import parse
from sitecrawler.template import Options, Sampler, SiteModel, learning, sampling
from tests.template.made_up import Item, frame, rows


def card(item, price=None):
    price = f"${item.amount}" if price is None else price
    return (
        f"<li class=card><a href=/item/{item.number}><img src=t.png></a>"
        f"<h3><a href=/item/{item.number}>{item.name}</a></h3>"
        f"{price and f'<p class=price>{price}</p>'}<p>Maker: {item.maker}</p></li>"
    )


def product(number):
    item = Item(number)
    related = "".join(card(Item(number + step)) for step in (11, 22, 33))
    return frame(
        item.name, rows([("Maker", item.maker), ("Weight", item.weight)]) + f"<ul class=more>{related}</ul>"
    )


def category(number, cards=None):
    cards = cards or [card(Item(6 * number + step)) for step in range(6)]
    pager = "".join(f"<a href=?page={page}>{page}</a> " for page in range(1, 4))
    return frame(f"Shelf {number}", f"<ul class=grid>{''.join(cards)}</ul><div class=pager>{pager}</div>")


def story(number):
    item = Item(number)
    byline = (
        f"<div class=meta>By <a rel=author>Mara Lindqvist</a> <time>2024-03-{number % 28 + 1:02}</time></div>"
    )
    notice = (
        "<p class=legal>" + "All opinions are the writers' own and not those of the Emporium. " * 9 + "</p>"
    )
    return frame(
        item.name, f"{byline}<div class=story><p>{item.prose}</p><p>{item.more_prose}</p>{notice}</div>"
    )


def stream(sampler, pages):
    """The pages in the order in which a crawl would give their rows."""
    for number, html in enumerate(pages):
        if not sampler.hold(page := parse(html, f"http://a.test/{number}")):
            yield page
        yield from sampler.release()
    yield from sampler.release(everything=True)


def test_products_stories_and_categories_are_told_apart():
    model = sitecrawler.learn([*map(product, range(30)), *map(story, range(20)), *map(category, range(10))])
    assert [(t.kind, t.sample_size) for t in model.types] == [("detail", 30), ("article", 20), ("hub", 10)]
    assert model.columns == ["Maker", "Weight", "By"]
    item, record = Item(500), model.extract(story(500))
    assert (record.title, record.authors, record.published) == (item.name, ["Mara Lindqvist"], "2024-03-25")
    assert record.text.split() == f"{item.prose} {item.more_prose}".split()
    hub = model.extract(category(50), "http://a.test/")
    assert (hub.page_type, hub.links[0]["url"]) == ("hub", "http://a.test/item/300")


def test_each_type_gets_a_full_sample_however_late_it_comes():
    pages = [*map(category, range(90)), *map(product, range(400)), *map(story, range(110))]
    model = SiteModel()
    released = list(stream(Sampler(model), pages))
    assert sorted(page.html for page in released) == sorted(pages)
    assert [(t.kind, t.short) for t in model.types] == [("detail", False), ("article", False), ("hub", True)]
    assert all(100 <= page_type.sample_size <= 110 for page_type in model.types[:2])


@pytest.mark.parametrize(
    "bounds", [{"_MOST_PARSED": 0, "_MOST_PACKED": 10_000}, {"HEAVIEST_SAMPLE": 400_000}], ids=str
)
def test_held_pages_stay_within_their_bounds(monkeypatch, bounds):
    for name, size in bounds.items():
        monkeypatch.setattr(sampling, name, size)
    sampler = Sampler(SiteModel())
    most = max(sampler.held for _ in stream(sampler, map(product, range(60))))
    assert most < 25 and sampler.held == 0


def test_a_sample_that_is_full_by_its_weight_is_not_short(monkeypatch):
    for module in (sampling, learning):
        monkeypatch.setattr(module, "HEAVIEST_SAMPLE", 400_000)
    list(stream(Sampler(model := SiteModel()), map(product, range(60))))
    assert [(each.sample_size < 60, each.short) for each in model.types] == [(True, False)]


def test_only_types_from_a_short_sample_are_learned_again():
    pages = [*map(product, range(12)), *map(story, range(5))]
    sampler = Sampler(sitecrawler.learn(pages, Options(sample_size=10)))
    assert [sampler.hold(parse(page)) for page in (product(50), story(50))] == [False, True]


@pytest.mark.parametrize("list_pages", [1, 8])
def test_each_card_is_a_row_with_its_own_values(list_pages):
    items = [Item(number) for number in range(900, 906)]
    prices = ["$5.00", "", "$5.00", "$7.50", "$5.00", "$9.99"]
    page = category(0, list(map(card, items, prices)))
    model = sitecrawler.learn([page, *map(category, range(1, list_pages)), *map(product, range(12))])
    records = model.cards(parse(page, "http://a.test/shelf"))
    assert [(record.url, record.title, record.fields) for record in records] == [
        (
            f"http://a.test/item/{item.number}",
            item.name,
            ({"price": price} if price else {}) | {"Maker": item.maker},
        )
        for item, price in zip(items, prices, strict=True)
    ]
    assert model.cards(parse(product(3))) == []


@pytest.mark.parametrize("cell", ["th", "td"])
def test_each_row_of_a_table_is_a_row_under_its_headers(cell):
    def listing(number):
        items = [Item(10 * number + step) for step in range(10)]
        lines = rows(
            [(item.name, item.colour * (item.number % 3 > 0), item.weight) for item in items],
            "<tr><td>{}<td>{}<td>{}",
            "{}",
        )
        return frame("Register", f"<table><tr><{cell}>Name<{cell}>Colour<{cell}>Weight{lines}</table>")

    records = sitecrawler.learn(map(listing, range(4))).cards(parse(listing(30)))
    assert len(records) == 10
    assert records[0].fields == {"Name": Item(300).name, "Weight": Item(300).weight}
    assert records[1].fields == {
        "Name": Item(301).name,
        "Colour": Item(301).colour,
        "Weight": Item(301).weight,
    }


def test_the_same_pages_give_the_same_model_in_any_order(tmp_path):
    pages = [*map(product, range(120)), *map(story, range(12)), *map(category, range(7))]
    for seed in (1, 2):
        random.Random(seed).shuffle(pages)
        sitecrawler.learn(pages).save(tmp_path / f"{seed}.json")
    assert (tmp_path / "1.json").read_text("utf-8") == (tmp_path / "2.json").read_text("utf-8")


def test_a_saved_model_reads_pages_as_it_did(tmp_path):
    model = sitecrawler.learn([*map(product, range(20)), *map(story, range(12)), *map(category, range(7))])
    model.save(tmp_path / "model.json")
    loaded = SiteModel.load(tmp_path / "model.json")
    for page in (product(77), story(77), category(77), "<p>Unlike <b>any</b> other", ""):
        assert loaded.extract(page) == model.extract(page)
        assert loaded.cards(parse(page)) == model.cards(parse(page))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1, "types": [{}]}', "damaged"),
        ('{"version": 99}', "newer"),
    ],
)
def test_a_bad_model_file_is_named(tmp_path, content, message):
    (path := tmp_path / "model.json").write_text(content)
    with pytest.raises(sitecrawler.ModelError, match=f"model.json.*{message}"):
        SiteModel.load(path)


@pytest.mark.parametrize(("pages", "error"), [([], ValueError), ("<p>one page</p>", TypeError)])
def test_learn_refuses_what_is_not_pages(pages, error):
    with pytest.raises(error, match="learn"):
        sitecrawler.learn(pages)


def test_a_list_page_in_the_items_own_bare_tables_is_a_hub():
    def page(title, cells):
        lines = "".join(f"<tr><td>{first}<td>{second}" for first, second in cells)
        return f"<title>{title}</title><b>{title}</b><table>{lines}</table>"

    def detail(item):
        pairs = [("Maker", f"<a href=/m>{item.maker}</a>"), ("Weight", item.weight), ("Town", item.place)]
        return page(item.name, pairs)

    others = map(Item, range(500, 515))
    index = page("Index", [(f"<a href=/{item.number}>{item.name}</a>", item.place) for item in others])
    model = sitecrawler.learn([*(detail(Item(number)) for number in range(30)), index])
    assert len(model.types) == 1
    assert [model.extract(html).page_type for html in (index, detail(Item(99)))] == ["hub", "detail"]


@pytest.mark.parametrize("count", [1, 3])
def test_the_prices_in_a_rare_list_page_do_not_make_it_an_item(count):
    def listing(number):
        filters = [f"<li><a href=?f={step}>Filter {step} ({number})</a>" for step in range(20)]
        items = (Item(8 * number + step) for step in range(8))
        cards = [f"<li><a href=/{item.number}>{item.name}</a><span>£{item.amount}</span>" for item in items]
        return f"<p>{number + 8} found<ul>{''.join(filters + cards)}</ul>"

    lists = list(map(listing, range(count)))
    model = sitecrawler.learn([*map(product, range(20)), *lists])
    assert {model.extract(html).page_type for html in lists} == {"hub"}


def test_an_items_images_leave_out_those_of_related_items():
    def page(number):
        html = product(number).replace("<table>", f"<img src=/big/{number}.jpg width=600><table>")
        return html.replace("<a href=/item/", "<img src=/big/other.jpg width=600><a href=/item/")

    images = sitecrawler.learn(map(page, range(20))).extract(page(99), "http://a.test/").images
    assert [image["url"] for image in images] == ["http://a.test/big/99.jpg"]


def test_cards_with_classes_of_their_own_are_all_rows():
    def shelf(number):
        items = [Item(12 * number + step) for step in range(12)]
        marked = (card(i).replace("class=card", f"class='card post-{i.number} in-{i.colour}'") for i in items)
        return category(number, list(marked))

    records = sitecrawler.learn(map(shelf, range(8))).cards(parse(shelf(50)))
    assert [record.title for record in records] == [Item(number).name for number in range(600, 612)]


def test_a_table_of_figures_gives_its_rows():
    def listing(number):
        lines = [(10 * number + n, Item(10 * number + n).amount, f"2020-01-{n + 1:02}") for n in range(10)]
        table = rows(lines, "<tr><td>{}<td>{}<td>{}", "<table><tr><th>No<th>Amount<th>Date{}</table>")
        return f"<title>L</title><h1>Register</h1>{table}<a href=?page={number + 1}>Next</a>"

    records = sitecrawler.learn(map(listing, range(100))).cards(parse(listing(200)))
    assert len(records) == 10
    assert records[0].fields == {"No": "2000", "Amount": Item(2000).amount, "Date": "2020-01-01"}


def test_long_sections_with_links_are_no_cards():
    def manual(number):
        item = Item(number)
        sections = (
            f"<div class=section><h2>{item.words(3)} <a href=#{part}>¶</a></h2>"
            f"<p>{item.words(150)} <a href=/{part}>{item.words(2)}</a></p></div>"
            for part in range(5)
        )
        return frame(item.name, "".join(sections))

    record = sitecrawler.learn(map(manual, range(20))).extract(manual(50))
    assert record.page_type != "hub"
    assert len(f"{record.text} {record.fields}") > 3000


@pytest.mark.parametrize("dateline", ["<b>ROME</b> - ", "【本报报道】"])
def test_a_dateline_is_no_field_and_a_teasers_byline_no_author(dateline):
    def page(item):
        story = f"{dateline}{item.prose}<br><br>{item.more_prose}<br><br>{item.words(60)}."
        end = f"<p>({item.number % 28 + 1} March 2008) <a href=/all>All of the stories in Home News</a></p>"
        teaser = f"<h5><a href=/other>{item.words(7)}</a></h5><i>by Julia Conti</i>"
        return frame(item.name, f"<div id=story>{story}{end}</div>").replace(
            "<div id=bottom>", f"<div class=box>{teaser}</div><div id=bottom>"
        )

    record = sitecrawler.learn(page(Item(n)) for n in range(40)).extract(page(Item(1008)))
    assert (record.page_type, record.published, record.authors, record.fields) == (
        "article",
        "2008-03-01",
        [],
        {},
    )
