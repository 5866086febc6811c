"""Values that look like the tags, tools, reviews and notices that are kept out of the fields."""

import pytest

from tests.template.made_up import rows, unseen

SPANS = "<li><span>{}</span><span>{}</span>{}</li>"
SCORE = "<div class=review-item><h5>{}</h5><span class=score>{}</span><small>/10</small></div>"


def pairs_with_units(item):
    pairs = [
        ("Maker", item.maker, ""),
        *((side, item.number, "<span>cm</span>") for side in ("Width", "Depth")),
    ]
    return rows(pairs, SPANS, "<ul>{}</ul>"), {"Maker": item.maker, "Width": f"{item.number}cm"}


def one_currency_on_every_row(item):
    sums = [(name, f"<b>{item.number}万</b>元") for name in ("注册资本", "实缴资本", "营业额")]
    return rows(sums), {"营业额": f"{item.number}万元"}


def a_reviewers_own_scores(item):
    scores = [(name, item.number % 9) for name in ("Design", "Battery", "Camera")]
    return rows(scores, SCORE, "<div>{}</div>"), {"Design": f"{item.number % 9}/10"}


def a_recommended_price(item):
    return f"<div class=recommended-price><h4>RRP</h4><p>${item.amount}</p></div>", {"RRP": f"${item.amount}"}


def a_constant_row_with_a_full_stop(item):
    firm = "Acme Household Appliances Trading Co., Ltd."
    return rows([("Maker", item.maker), ("Distributor", firm)]), {"Distributor": firm}


def a_tick_for_a_value(item):
    tick = ["check", "close"][item.number % 2]
    return rows([("Maker", item.maker), ("Wifi", f"<i class=material-icons>{tick}</i>")]), {"Wifi": tick}


def a_trail_with_no_wrapper(item):
    trail = f"<a href=/>Home</a> &gt; <a href=/c>{item.colour}</a> &gt; Item"
    return f"<div>{trail}<p class=x>${item.amount}</p><p>{item.prose}</p></div>", {"price": f"${item.amount}"}


def a_country_after_a_town(item):
    land = ["Spain", "France", "Italy"]
    places = [
        (label, item.place, land[(item.number + n) % 3]) for n, label in enumerate(["Born", "Wed", "Died"])
    ]
    row = "<div><div class=k>{}</div><div class=v><span class=n>{}</span> <span class=c>{}</span></div></div>"
    return rows(places, row, "{}"), {"Born": f"{item.place} {land[item.number % 3]}"}


@pytest.mark.parametrize(
    "case",
    [
        pairs_with_units,
        one_currency_on_every_row,
        a_reviewers_own_scores,
        a_recommended_price,
        a_constant_row_with_a_full_stop,
        a_tick_for_a_value,
        a_trail_with_no_wrapper,
        a_country_after_a_town,
    ],
)
def test_the_value_is_kept(case):
    for item, record in unseen(lambda item: case(item)[0]):
        assert record.fields.items() >= case(item)[1].items()
