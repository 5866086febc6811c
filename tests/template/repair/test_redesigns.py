"""A site is crawled, changes, and is crawled again: which column does each value end up in?"""

import pytest

from sitecrawler.page import parse
from sitecrawler.pipelines import repair_notes
from sitecrawler.template import Options, Sampler, SiteModel
from sitecrawler.template.repair.watch import Watch
from tests.template.made_up import Item, frame, rows

OPTIONS = Options(sample_size=30)
LIST = {"row": "<dt>{}</dt><dd>{}</dd>", "around": "<section class=facts><dl>{}</dl></section>"}


class Site:
    """Crawls as the pipelines do, keeping the model as JSON and the rows from one crawl to the next."""

    def __init__(self, content, numbers=range(50), cards=False):
        self.json, self.rows, self.cards = None, {}, cards
        self.first = self.crawl(content, numbers)
        self.first_columns = self.model.columns

    def crawl(self, content, numbers=range(50), known=True):
        self.model = model = SiteModel.from_json(self.json, OPTIONS) if self.json else SiteModel(OPTIONS)
        watch = Watch(model, dict(self.rows).get if known else None, cards=self.cards)
        sampler, found, self.held = Sampler(model, watch), {}, 0

        def send(page):
            if sampler.hold(page):
                self.held += 1
            elif sampler.admit(page):
                for row in model.cards(page) if self.cards else [model.record(page)]:
                    self.rows[row.url] = found[int(row.url.rpartition("/")[2])] = row

        for number in numbers:
            html = content(item := Item(number))
            html = html if html.startswith("<html") else frame(item.name, html)
            send(parse(html, f"http://shop.test/{'list' if self.cards else 'item'}/{number}"))
            list(map(send, sampler.release()))
        list(map(send, sampler.release(everything=True)))
        sampler.relearner.retire()
        self.json = model.to_json()
        self.notes = " ".join(repair_notes.repaired(sampler.relearner.repairs))
        self.losses = set(watch.losses("Redesign" in self.notes))
        return {number: row.fields for number, row in found.items()}


def specs(item, maker="Maker", colour="Colour", weight="Weight"):
    pairs = [(maker, item.maker), (colour, item.colour), (weight, item.weight)]
    return [pair for pair in pairs if pair[0] and (pair[0] != colour or item.number % 3)]


def price(item, tag="p", mark="price"):
    return f"<{tag} class={mark}>${item.amount}</{tag}>"


def table(item):
    return price(item) + rows(specs(item))


def expected(numbers):
    return {n: {"price": f"${Item(n).amount}", **dict(specs(Item(n)))} for n in numbers}


def reworded(item):
    return specs(item, "Brand", "Shade", "Mass")


REDESIGNS = {
    "definition list": lambda i: rows(specs(i), **LIST) + price(i, "span", "amount"),
    "list and labels": lambda i: rows(reversed(reworded(i)), **LIST) + price(i, "span", "zq"),
    "labels alone": lambda i: price(i) + rows(reworded(i)),
    "an optional label alone": lambda i: price(i) + rows(specs(i, colour="Shade")),
    "the price moves": lambda i: rows(specs(i)) + f"<div class=buy>{price(i, 'b', 'x')}</div>",
    "the price gets a label": lambda i: rows([*specs(i), ("Cost", f"${i.amount}")]),
    "the price goes among the noise": lambda i: (
        rows(specs(i)) + f"</div><aside class=sidebar><nav><a href=/basket>${i.amount}</a></nav></aside><div>"
    ),
    "a label goes": lambda i: price(i) + f"<p class=by>{i.maker}</p>" + rows(specs(i, maker=None)),
    "half the site": lambda i: REDESIGNS["the price moves"](i) if i.number % 2 else table(i),
    "in mid-crawl": lambda i: REDESIGNS["list and labels"](i) if i.number > 20 else table(i),
}


@pytest.mark.parametrize("design", REDESIGNS)
def test_every_value_keeps_its_column(design):
    site = Site(table)
    assert site.first == expected(range(50))
    assert site.crawl(REDESIGNS[design], range(60)) == expected(range(60))
    assert "Redesign" in site.notes
    assert (site.model.columns, site.losses) == (site.first_columns, set())

    assert site.crawl(REDESIGNS[design], range(40, 90)) == expected(range(40, 90))
    assert "Redesign" not in site.notes


@pytest.mark.parametrize("count", [2, 5, 12])
def test_a_small_site_is_repaired_too(count):
    def marked(item):
        return rows((f"{label}:", value) for label, value in specs(item))

    site = Site(marked, range(1, count + 1))
    listed = site.crawl(lambda i: rows(((f"{k}:", v) for k, v in reworded(i)), **LIST), range(1, count + 1))
    assert listed == site.first == {n: dict(specs(Item(n))) for n in range(1, count + 1)}
    assert 'Maker (now labelled "Brand")' in site.notes


def test_a_second_redesign_and_a_return_keep_the_first_columns():
    site = Site(table)
    site.crawl(REDESIGNS["list and labels"])
    lines = {"row": "<li><b>{}:</b> {}</li>", "around": "<ul class=about>{}</ul>"}
    for design in (lambda i: rows(specs(i, "Made by", "Shade"), **lines) + price(i, "em", "q"), table):
        assert site.crawl(design) == site.first
    assert len(site.model.types) <= 3


def test_an_unchanged_site_holds_no_page_and_keeps_its_model():
    site = Site(table)
    before = site.json
    assert site.crawl(table) == site.first
    assert (site.held, site.notes, site.json) == (0, "", before)


def test_pages_never_seen_before_are_matched_by_name_and_by_the_look_of_their_values():
    site = Site(table)
    design = lambda i: rows(specs(i, "MAKER", "Shade", "Item weight"), **LIST) + price(i, "span", "zq")  # noqa: E731
    assert site.crawl(design, range(100, 150)) == expected(range(100, 150))
    assert "Redesign" in site.notes


def test_a_collapse_is_noticed_with_no_known_values():
    site = Site(table)
    assert site.crawl(REDESIGNS["the price moves"], known=False) == site.first


def test_prices_that_all_change_in_the_week_of_the_redesign_stay_prices():
    site = Site(table)
    after = site.crawl(lambda i: rows(reworded(i), **LIST) + f"<span class=zq>$1{i.amount}</span>")
    assert {n: fields["price"] for n, fields in after.items()} == {
        n: f"$1{Item(n).amount}" for n in range(50)
    }


@pytest.mark.parametrize("layout", [{}, LIST])
def test_last_weeks_price_struck_out_is_not_the_price(layout):
    site = Site(table)
    sale = "<p class=price>$0{0}</p><p><del>${0}</del></p>"
    after = site.crawl(lambda i: sale.format(i.amount) + rows(specs(i), **layout))
    assert [after[n]["price"] for n in range(50)] == [f"$0{Item(n).amount}" for n in range(50)]
    assert not site.losses


def test_unlabelled_facts_that_change_places_keep_their_columns():
    site = Site(lambda i: f"<p class=a>{i.maker}</p><p class=b>{i.words(3)}</p>" + rows(specs(i, None)))
    after = site.crawl(
        lambda i: f"<p class=b>{i.maker}</p><p class=a>{i.words(3)}</p>" + rows(specs(i, None))
    )
    assert after == site.first
    assert all(len(fields) >= 3 for fields in after.values())


@pytest.mark.parametrize("layout", [{}, LIST])
def test_a_dropped_field_is_reported_and_its_column_takes_no_other(layout):
    site = Site(table)

    def design(item):
        return price(item) + rows(
            [*specs(item, weight=None), ("Packaging", f"{item.number + 7} g")], **layout
        )

    for _ in range(2):
        after = site.crawl(design)
        assert not any("Weight" in fields for fields in after.values())
        assert after[1]["Packaging"] == "8 g"
        assert site.losses == {"Weight"}
        assert site.model.columns[:4] == site.first_columns


def test_a_new_fact_does_not_inherit_the_name_of_a_lost_one():
    site = Site(lambda i: f"<p>{i.words(3)}</p>" + rows(specs(i)))
    [name] = site.first[1].keys() - dict(specs(Item(1)))
    after = site.crawl(lambda i: f"<p>{i.person}{i.place}</p>" + rows(specs(i), **LIST))
    assert not any(name in fields for fields in after.values())
    assert site.losses == {name}


def test_sold_out_items_are_changes_though_related_items_are_in_stock():
    def shop(sold_out):
        cards = "".join(
            f"<li class=card><a href=/item/{n}>Another fine thing {n}</a><i class=stock>In stock</i>"
            for n in range(4)
        )
        state = "<p class=stock>{}</p>{}<ul class=related>" + cards + "</ul>"
        return lambda i: state.format("Sold out" if sold_out(i.number) else "In stock", table(i))

    site = Site(shop(lambda n: n % 5 == 0))
    after = site.crawl(shop(lambda n: n % 5 < 4))
    assert [n for n in range(50) if "Sold out" in after[n].values()] == [n for n in range(50) if n % 5 < 4]
    assert (site.notes, site.losses) == ("", set())


@pytest.mark.parametrize("layout", [{}, LIST])
def test_values_that_change_or_grow_are_not_put_back(layout):
    def shop(layout, changed):
        card = "<li class=card><a href=/item/{0}>Another fine thing {0}</a><p><b>Status:</b> In stock</p>"
        related = f"<ul class=related>{''.join(map(card.format, range(4)))}</ul>"

        def content(item):
            status = "Sold out" if changed and item.number % 2 else "In stock"
            more = " <span>and Yellowish</span>" * (changed and item.number < 3)
            pairs = [("Maker", item.maker), ("Status", status), ("Colour", item.colour + more)]
            return rows(pairs, **layout) + related

        return content

    after = Site(shop({}, changed=False)).crawl(shop(layout, changed=True))
    assert [after[n]["Status"] for n in range(50)] == ["In stock", "Sold out"] * 25
    assert after[1]["Colour"].endswith("Yellowish")


def test_a_kind_of_item_with_other_labels_is_no_redesign():
    def dated(item):
        label = "Notified" if item.number < 50 else "Waived"
        return rows(
            [*specs(item), (label, f"{item.number % 28 + 1} {('May', 'June', 'July')[item.number % 3]}")]
        )

    site = Site(dated)
    after = site.crawl(dated, range(80))
    assert all("Waived" in after[n] and "Notified" not in after[n] for n in range(50, 80))
    assert (site.notes, site.losses) == ("", set())


def test_two_edited_pages_are_no_redesign():
    site = Site(table)
    after = site.crawl(lambda i: price(i) + rows(specs(i, colour="Finish" if i.number < 3 else "Colour")))
    assert after[1]["Finish"] == Item(1).colour
    assert (site.notes, site.losses) == ("", set())


@pytest.mark.parametrize("numbers", [range(100), range(50, 100)])
def test_a_new_type_of_page_is_no_redesign(numbers):
    site = Site(table)

    def with_events(item):
        pairs = [("Venue", item.maker), ("Seats", item.number), ("Host", item.person)]
        return table(item) if item.number < 50 else rows(pairs, **LIST)

    after = site.crawl(with_events, numbers)
    assert after[70] == {"Venue": Item(70).maker, "Seats": "70", "Host": Item(70).person}
    assert (site.notes, site.losses) == ("", set())
    assert site.model.columns == [*site.first_columns, "Venue", "Seats", "Host"]


@pytest.mark.parametrize(
    "shell",
    [
        lambda i: "<html><title>One moment</title><h1>Checking your browser</h1>",
        lambda i: "<div id=app></div>",
    ],
)
def test_pages_that_have_lost_everything_give_no_rows_and_teach_nothing(shell):
    site = Site(table)
    before = site.json
    assert site.crawl(shell) == {}
    assert site.json == before


def test_items_that_now_look_like_the_sites_lists_still_give_their_rows():
    def cards(item):
        others = map(Item, range(item.number + 100, item.number + 112))
        entry = (
            "<li class=card><h3><a href=/item/{0.number}>{0.name}</a></h3><p class=blurb>{0.prose}</p></li>"
        )
        return f"<ul class=cards>{''.join(map(entry.format, others))}</ul>"

    site = Site(lambda i: table(i) if i.number < 50 else cards(i), range(85))
    assert site.rows["http://shop.test/item/60"].page_type == "hub"
    after = site.crawl(
        lambda i: cards(i) + (rows(specs(i), **LIST) + price(i, "b", "q")) * (i.number < 50), range(85)
    )
    assert {n: after.get(n) for n in range(50)} == expected(range(50))
    assert [site.rows[f"http://shop.test/item/{n}"].page_type for n in (1, 45, 60)] == [
        "detail",
        "detail",
        "hub",
    ]


def test_an_article_keeps_its_text_and_its_fields():
    def story(wrapper, label):
        def content(item):
            text = "".join(f"<p>{item.words(40).capitalize()}.</p>" for _ in range(6))
            return wrapper.format(
                f"<p class=meta>{label}: {item.maker}</p><time>2020-03-{item.number % 28 + 1:02}</time>", text
            )

        return content

    site = Site(story("{}<div class=story>{}</div>", "Source"))
    texts = {url: row.text for url, row in site.rows.items()}
    assert all(texts.values())
    assert site.crawl(story("<main class=x><article>{1}</article>{0}</main>", "Via")) == site.first
    assert {url: row.text for url, row in site.rows.items()} == texts
    assert site.first[1] == {"Source": Item(1).maker}


def test_cards_keep_their_columns():
    def listing(card):
        def content(page):
            items = map(Item, range(6 * page.number, 6 * page.number + 6))
            return f"<ul class=all>{''.join(card.format(i=i) for i in items)}</ul>"

        return content

    link = "<a href=/item/{i.number}>{i.name}</a>"
    old = f"<li class=card><h3>{link}</h3><p class=price>${{i.amount}}</p><p>Maker: {{i.maker}}</p></li>"
    new = f"<li class=tile><p><b>Brand:</b> {{i.maker}}</p><h2>{link}</h2><i class=zq>${{i.amount}}</i></li>"
    site = Site(listing(old), range(10), cards=True)
    assert site.first[7] == {"price": f"${Item(7).amount}", "Maker": Item(7).maker}
    assert site.crawl(listing(new), range(10)) == site.first


def test_a_larger_sample_leaves_the_columns_where_they_were():
    def growing(item):
        line = f"<p class=a>{item.person}{item.place}</p>" if item.number >= 12 else ""
        return f"{line}<p class=b>{item.words(3)}</p>" + rows(
            [*[("Size", item.number)] * bool(line), *specs(item)]
        )

    site = Site(growing, range(12))
    after = site.crawl(growing)
    assert {n: after[n] for n in range(12)} == site.first
    assert site.model.columns[: len(site.first_columns)] == site.first_columns
    assert len(site.model.columns) == len(site.first_columns) + 2
    assert [(each.sample_size, each.short) for each in site.model.types] == [(30, False)]
    assert site.notes == ""


def test_a_smaller_sample_replaces_nothing():
    site = Site(table, range(20))
    before = site.json
    assert site.crawl(table, range(3)) == expected(range(3))
    assert site.json == before
