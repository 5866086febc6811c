import pytest

from sitecrawler.page import parse
from sitecrawler.record import Record
from sitecrawler.template.overrides import Overrides, Pin

PAGE = parse("<table><tr><td>Oak<td><b>£</b>5<script>x</script></table><li>red</li><li> dark\nblue </li>")


@pytest.mark.parametrize(
    ("language", "query", "value"),
    [
        ("css", "td + td", "£5"),
        ("css", "table > tr", "Oak £5"),
        ("xpath", "/html/body/table/tbody/tr/td[1]", "Oak"),
        ("css", "li::text", ["red", "dark blue"]),
        ("css", "h1", None),
    ],
)
def test_a_pin_replaces_the_learned_value(language, query, value):
    overrides = Overrides(pins={"Price": Pin.compile(language, query)})
    assert overrides.apply(Record(fields={"Price": "wrong"}), PAGE).fields.get("Price") == value


def test_two_labels_with_one_name_keep_both_values():
    overrides = Overrides(rename={"Color": "Colour"})
    assert overrides.apply(Record(fields={"Color": "a", "Colour": "b"}), PAGE).fields == {
        "Colour": ["a", "b"]
    }


def test_order_takes_old_or_new_names():
    overrides = Overrides(rename={"作　者：": "author", "c": "C2"}, drop=("B",), order=("c", "author"))
    assert overrides.columns(["a", "b", "作者", "c"]) == ["C2", "author", "a"]


def test_a_label_and_a_key_of_one_name_are_dropped_apart():
    for name, expected in {"Title": ("Lamp", {}), "title": (None, {"Title": "Dr"})}.items():
        record = Overrides(drop=(name,)).apply(Record(title="Lamp", fields={"Title": "Dr"}), PAGE)
        assert (record.title, record.fields) == expected


def test_a_pin_with_an_unknown_function_is_refused():
    assert Pin.compile("xpath", "//h1[contains(., 'a(b') and (re:test(., 'x') or has-class('y'))]/text()")
    with pytest.raises(ValueError, match=r"no function foo\(\)"):
        Pin.compile("xpath", "//h1[foo()]")
