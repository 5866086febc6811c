"""A page of a known type is walked without most of its noise, and gives the record that it would whole."""

import sitecrawler
from sitecrawler.page import parse
from tests.template.made_up import Item, frame, rows
from tests.template.test_page_types import card, category

MENU = "<nav>" + "".join(f"<a href=/{number}>Shelf {number}</a> " for number in range(200)) + "</nav>"


def product(number):
    item = Item(number)
    related = "".join(card(Item(number + step)) for step in range(1, 13))
    return frame(
        item.name,
        f"{MENU}<p><b>Maker:</b> {item.maker}</p><ul class=more>{related}</ul>"
        + rows([("Weight", item.weight), ("Town", item.place)]),
    )


def test_a_known_page_is_never_walked_whole():
    model, item = sitecrawler.learn(map(product, range(30))), Item(77)
    record = model.record(page := parse(product(77)))
    assert record.fields == {"Maker": item.maker, "Weight": item.weight, "Town": item.place}
    assert "texts" not in vars(page)
    assert len(page.brief.texts) < len(page.texts) / 4


def test_noise_that_is_cut_short_still_ends_a_value():
    def page(number):
        return frame(Item(number).name, f"<h2>Maker</h2>{Item(number).maker}{MENU}{Item(number).prose}")

    assert sitecrawler.learn(map(page, range(30))).extract(page(77)).fields["Maker"] == Item(77).maker


def test_a_list_keeps_the_cards_that_are_noise_beside_an_item():
    model = sitecrawler.learn([*map(product, range(30)), *map(category, range(10))])
    shelf = parse(category(50, [card(Item(number)) for number in range(40)]), "http://a.test/")
    assert [record.title for record in model.cards(shelf)] == [Item(number).name for number in range(40)]
