"""Facts that a page prints with no label."""

import json

import pytest

import sitecrawler
from tests.template.made_up import Item, frame, learned, rows, unseen


def test_facts_are_named_by_their_markup_or_their_kind():
    def content(item):
        return (
            f"<p class=breadcrumb><a href=/>Home</a> › <a href=/c>{item.colour}</a></p>"
            f"<div class=x1><span>$</span><span>{item.amount}</span></div>"
            f"<span itemprop=sku>K{item.number}</span><div class=x2>{item.number % 5}.5 out of 5</div>"
            f"<address><span>{item.number} Mill Lane</span>, <span>{item.place}</span></address>"
            f"<div class=product-maker>{item.maker}</div>"
            f"<div class=copy><p>{item.prose}</p><p>{item.more_prose}</p></div>"
        )

    for item, record in unseen(content):
        assert list(record.fields.items()) == [
            ("breadcrumb", ["Home", item.colour]),
            ("price", f"${item.amount}"),
            ("sku", f"K{item.number}"),
            ("rating", f"{item.number % 5}.5 out of 5"),
            ("address", f"{item.number} Mill Lane, {item.place}"),
            ("maker", item.maker),
            ("description", f"{item.prose}\n{item.more_prose}"),
        ]
        assert (record.authors, record.published, record.text) == ([], None, None)


def test_a_fact_is_named_by_the_json_ld_value_that_it_equals():
    def content(item):
        data = json.dumps({"@type": "Product", "brand": {"name": item.maker}})
        return f"<p>{item.maker}</p><script type=application/ld+json>{data}</script>"

    for item, record in unseen(content):
        assert record.fields == {"brand": item.maker}


def test_like_elements_are_facts_by_turn_and_never_shift():
    def content(item):
        values = [item.maker, item.weight, item.place][item.number == 1003 :]
        return "<div class=line>" + "".join(f"<span>{value}</span> " for value in values) + "</div>"

    for item, record in unseen(content):
        expected = {"detail": item.maker, "detail 2": item.weight, "detail 3": item.place}
        assert record.fields == dict(list(expected.items())[item.number == 1003 :])


def test_the_parts_of_a_line_are_told_by_their_forms():
    def parts(item):
        degree = ["Bachelor", "Master", ""][item.number % 3]
        return {"summary": item.place, "summary 2": degree, "summary 3": f"{item.number % 9 + 1} years"}

    for item, record in unseen(
        lambda item: f"<p class=summary>{' | '.join(filter(None, parts(item).values()))}</p>"
    ):
        assert record.fields == {name: value for name, value in parts(item).items() if value}


def test_a_tab_names_its_panel_and_a_struck_price_stands_apart():
    def content(item):
        old = f"<del>${item.number}</del>" * (item.number % 2)
        return (
            f"<p class=price>{old} ${item.amount}</p><ul><li><a href=#one>Overview</a></ul>"
            f"<div id=one><p>{item.prose}</p></div>"
        )

    for item, record in unseen(content):
        old = {"old price": f"${item.number}"} if item.number % 2 else {}
        assert record.fields == {"price": f"${item.amount}", "Overview": item.prose, **old}


def test_a_fact_does_not_take_a_labels_name():
    def content(item):
        return f"<p class=now>${item.amount}</p>" + rows(
            [("Price", f"${item.number}"), ("Maker", item.maker)]
        )

    for item, record in unseen(content):
        assert record.fields == {
            "price 2": f"${item.amount}",
            "Price": f"${item.number}",
            "Maker": item.maker,
        }


def test_neighbours_and_rotating_adverts_are_no_facts():
    def content(item):
        other = Item(item.number + 1)
        return (
            f"<p class=price>${item.amount}</p><div class=copy>{item.prose}</div>"
            f"<a class=next href=/n>{other.name}</a><div class=z><a href=/ad>{other.prose}</a></div>"
        )

    for item, record in unseen(content):
        assert record.fields == {"price": f"${item.amount}", "description": item.prose}


def test_embedded_data_has_a_key_of_its_own():
    head = '<meta property=og:type content=book><script type=application/ld+json>{"isbn": "12"}</script>'
    page = frame(
        "Atlas", "<p itemscope itemtype=https://schema.org/Offer><b itemprop=price>5</b></p>", head=head
    )
    assert learned(lambda item: rows([("Maker", item.maker)])).extract(page).metadata == {
        "json-ld": [{"isbn": "12"}],
        "microdata": [{"@type": "https://schema.org/Offer", "price": "5"}],
        "opengraph": {"type": "book"},
    }


def test_a_description_before_the_name_and_a_hidden_prefix_in_it():
    def page(item):
        tab = f"<ul><li><a href=#d>Overview</a></ul><div id=d><p>{item.prose}</p></div>"
        tab += "<form><input name=q></form>"
        name = f"<h1><span hidden>Sold</span> {item.name}</h1>"
        name += rows([("Maker", item.maker), ("Weight", item.weight)])
        return f"<title>{item.name}</title><div class=left>{tab}</div><div class=right>{name}</div>"

    item = Item(1000)
    record = sitecrawler.learn(page(Item(number)) for number in range(30)).extract(page(item))
    assert record.title == item.name
    assert record.fields == {"Overview": item.prose, "Maker": item.maker, "Weight": item.weight}


def test_the_seller_in_a_side_column_is_a_fact():
    def content(item):
        menu = "".join(f"<a href=/{word}>{word}</a> " for word in ("Report", "Share", "Print", "Save"))
        seller = f"<div class=seller-box><span class=seller>{item.maker}</span></div>"
        pairs = rows([("Weight", item.weight), ("Town", item.place), ("Notes", item.prose)])
        return f"{pairs}</div><aside>{menu}{seller}</aside><div>"

    assert all(record.fields["seller"] == item.maker for item, record in unseen(content))


def test_an_amount_keeps_its_unit():
    def content(item):
        return f"<div class=pay><b>{item.amount}</b> <span class=unit>元/月</span></div>" + rows(
            [("楼层", item.place)]
        )

    assert all(record.fields["price"] == f"{item.amount} 元/月" for item, record in unseen(content))


@pytest.mark.parametrize(
    ("markup", "printed"),
    [
        ("<div class=x1><span class=x2>{}<span class=x3> PLN</span></span></div>", "{} PLN"),
        (
            "<div><b class=sum>{}</b><i class=u>万</i><div class=tax>首付请咨询</div></div>",
            "{}万",
        ),
        ("<div><h2 class=sr-only>Product information</h2><p class=big>${}</p></div>", "${}"),
    ],
)
def test_a_price_has_its_currency_and_no_borrowed_name(markup, printed):
    for item, record in unseen(lambda item: markup.format(item.amount) + rows([("Maker", item.maker)])):
        assert record.fields == {"price": printed.format(item.amount), "Maker": item.maker}


def test_a_price_in_the_headlines_own_style_is_a_fact():
    def page(item):
        top = (
            f"<table><tr><td class=heading>{item.name}</td><td class=heading>£{item.amount}</td></tr></table>"
        )
        return f"<title>{item.name}</title>{top}{rows([('Maker', item.maker), ('Weight', item.weight)])}"

    record = sitecrawler.learn(page(Item(n)) for n in range(40)).extract(page(item := Item(1000)))
    assert (record.title, record.fields["price"]) == (item.name, f"£{item.amount}")


@pytest.mark.parametrize(
    "markup",
    [
        "<nav aria-label=Breadcrumb><ol><li>{}<li>{}<li>{}</ol></nav>",
        "<nav class=crumbs><a href=/last>Back</a><ul><li>{}<li>{}<li>{}</ul></nav>",
        "<div id=here>当前位置：{} &gt; {} &gt; {}</div>",
    ],
)
def test_a_breadcrumb_is_told_by_its_markup_or_its_arrows(markup):
    def page(item):
        trail = markup.format(*(f"<a href=/c>{step}</a>" for step in ("Home", item.colour, item.name)))
        return frame(item.name, rows([("Maker", item.maker)])).replace(
            "<div id=main>", f"{trail}<div id=main>"
        )

    record = sitecrawler.learn(page(Item(n)) for n in range(40)).extract(page(item := Item(1000)))
    assert record.fields == {"breadcrumb": ["Home", item.colour, item.name], "Maker": item.maker}


def test_a_figures_unit_is_not_joined_to_the_text_before_the_figure():
    def content(item):
        return f"<p class=update>2019-03-{item.number % 28 + 1:02} <em id=views>{item.number}</em>人浏览</p>"

    for item, record in unseen(content):
        assert record.fields == {"date": f"2019-03-{item.number % 28 + 1:02}", "views": str(item.number)}


def test_a_description_may_open_with_its_authors_subheading():
    def lines(item):
        return [*["Duties:"] * (item.number % 4 == 0), item.prose, item.more_prose]

    def content(item):
        text = "".join(f"<p><b>{line}</b></p>" if ":" in line else f"<p>{line}</p>" for line in lines(item))
        return f"{rows([('Maker', item.maker)])}<div id=copy>{text}</div>"

    for item, record in unseen(content, count=100):
        assert record.fields["description"].endswith(f"{item.prose}\n{item.more_prose}")


def test_a_struck_price_and_a_button_are_no_part_of_the_title():
    def page(item):
        name = f"<span id=name>{item.name}</span> <s>${item.amount}</s> <span class=sr-only>hide</span>"
        return f"<title>{item.name}</title><h1>{name}</h1>{rows([('Maker', item.maker)])}"

    record = sitecrawler.learn(page(Item(n)) for n in range(40)).extract(page(item := Item(1000)))
    assert (record.title, record.fields["old price"]) == (item.name, f"${item.amount}")
