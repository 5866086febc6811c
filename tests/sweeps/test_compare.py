import pytest

from sitecrawler.record import Record
from sitecrawler.sweeps.compare import Rotation, differences

SLOGANS = ["Free delivery this week", "Gift cards are here", "全场满一百减二十", "Join our newsletter"]


def test_a_label_named_like_a_key_and_an_emptied_field_are_told_apart():
    old = Record("u", "Lamp", {"title": "Dr", "Size": "2"}, metadata={"served": 1})
    new = Record("u", "Lamp", {"title": "Prof"}, images=[{"url": "a.png?v=2", "caption": None}])
    assert [change[2:] for change in differences(old, new)] == [
        ("title (field)", "Dr", "Prof"),
        ("Size", "2", None),
    ]


@pytest.mark.parametrize(
    ("value", "rotates"),
    [
        (lambda page, week: SLOGANS[(page + week) % 4], True),
        (lambda page, week: [f"Thing {(page + week + n) % 20}" for n in (1, 2)], True),
        (lambda page, week: f"£{page + week}.00", False),
        (lambda page, week: f"In stock ({(page + week) % 20} available)", False),
        (lambda page, week: ["Ready for dispatch", "Sold out for now"][(page + week) % 2], False),
        (lambda page, week: SLOGANS[(page + week * (page < 9)) % 4], False),  # Most pages keep theirs.
        (lambda page, week: f"{SLOGANS[page % 4]}{', rewritten' * week}", False),
    ],
)
def test_only_texts_that_move_between_pages_rotate(value, rotates):
    rotation = Rotation()
    for page in range(20):
        rotation.see(*(Record("u", f"Thing {page}", {"Box": value(page, week)}) for week in (0, 1)))
    assert rotation.columns({"Box": 20}) == ["Box"] * rotates
