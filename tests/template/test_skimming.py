"""An item's page is walked without most of its known noise, and gives the record that it would whole."""

import sitecrawler
from sitecrawler.page import parse
from tests.template.made_up import Item, frame, rows
from tests.template.test_page_types import card, category

LINKS = "".join(f"<a href=/{number}>Shelf {number}</a> " for number in range(200))


def product(number, added=""):
    item = Item(number)
    related = "".join(card(Item(number + step)) for step in range(1, 13))
    pairs = rows([("Weight", item.weight), ("Town", item.place)])
    return frame(
        item.name,
        f"<h2>Maker</h2>{item.maker}<nav>{LINKS}</nav>{pairs}<ul class=more>{related}</ul>"
        f"<div class=box>{LINKS}{added}</div>",
    )


def test_a_known_page_is_never_walked_whole_and_loses_nothing():
    model, item = sitecrawler.learn(map(product, range(30))), Item(77)
    record, template = model.record(page := parse(product(77))), model.types[0].template
    assert "texts" not in vars(page)
    assert len(page.brief.texts) < len(page.texts) / 4
    assert record.fields == {"Maker": item.maker, "Weight": item.weight, "Town": item.place}
    assert (record.title, record.fields) == template.read(template.view(page))


def test_constant_noise_that_has_grown_is_walked_to_its_end():
    model = sitecrawler.SiteModel.from_json(sitecrawler.learn(map(product, range(30))).to_json())
    model.type_of(page := parse(product(77, rows([("Binding", "Cloth"), ("Pages", "320")]))))
    assert "Cloth" in [text.text for text in page.brief.texts]


def test_an_article_keeps_a_byline_that_stands_deep_in_its_noise():
    def story(number):
        item = Item(number)
        paragraphs = "".join(f"<p>{item.words(40).capitalize()}.</p>" for _ in range(4))
        tags = "".join(f"<a href=/tag/{tag}>tag {tag}</a> " for tag in range(12))
        byline = f"<div class=post-footer>{tags} By <a rel=author href=/ann>Ann Lee</a></div>"
        return frame(item.name, f"<time>2024-03-{number % 28 + 1:02}</time><div>{paragraphs}</div>{byline}")

    assert sitecrawler.learn(map(story, range(30))).extract(story(77)).authors == ["Ann Lee"]


def test_a_list_keeps_the_cards_that_are_noise_beside_an_item():
    model = sitecrawler.learn([*map(product, range(30)), *map(category, range(10))])
    shelf = parse(category(50, [card(Item(number)) for number in range(40)]), "http://a.test/")
    assert [record.title for record in model.cards(shelf)] == [Item(number).name for number in range(40)]
