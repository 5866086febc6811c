import pytest

from sitecrawler.feeds import cells


@pytest.mark.parametrize(
    "text", ["=1+1", "+44 20 7946 0000", "-2+3", "@SUM(A1)", "\t1", " =A1", "＝1", "'=1"]
)
def test_formulas_stay_text(text):
    assert cells.as_text(text) == f"'{text}"
    assert cells.as_printed(cells.as_text(text)) == text


@pytest.mark.parametrize("text", ["-5", "+3.25", "-1,200.50", "-7%", "1e-3", "-", "a=b", "'tis"])
def test_numbers_and_words_are_not_altered(text):
    assert cells.as_text(text) == cells.as_printed(text) == text


def test_lists_are_unambiguous():
    lists = [["x,y", "z"], ["x", "y", "z"], ["x | y", "z"], ["x \\", "y", "z"]]
    assert list(map(cells.cell, lists)) == ["x,y | z", "x | y | z", r"x \| y | z", r"x \\ | y | z"]


def test_a_label_that_collides_loses_nothing():
    assert list(cells.headers(["url", "url (field)", "Url"]).values()) == [
        "url (field) (field)",
        "url (field)",
        "Url",
    ]
