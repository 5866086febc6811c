import pytest

from sitecrawler import Record
from sitecrawler.article import find_part, merge_parts
from sitecrawler.page import parse

SITE = "https://news.test/"


def part(address, links):
    pager = " ".join(f'<a href="{SITE}{href}">{label}</a>' for label, href in links.items())
    return find_part(parse(f"<p>Text.</p><div>{pager}</div>", SITE + address))


@pytest.mark.parametrize(
    "addresses",
    [
        ("a/15.html", "a/15_2.html", "a/15_3.html"),
        ("t-15.html", "t-15_1.html", "t-15_2.html"),
        ("bridge/", "bridge/2/", "bridge/3/"),
        ("bridge-1.html", "bridge-2.html", "bridge-3.html"),
        ("bridge", "bridge?page=2", "bridge?page=3"),
        ("read?id=7", "read?id=7&page=2", "read?id=7&page=3"),
        ("articles/15", "articles/15/2", "articles/15/3"),
    ],
)
def test_each_part_knows_its_number_and_the_others(addresses):
    found = [part(address, dict(enumerate(addresses, 1))) for address in addresses]
    assert [each.number for each in found] == [1, 2, 3]
    assert len({each.story for each in found}) == 1
    for address, each in zip(addresses, found, strict=True):
        assert each.others == tuple(SITE + other for other in addresses if other != address)


def test_pager_of_words_alone():
    assert part("a.html", {"下一页": "a_2.html"}).others == (SITE + "a_2.html",)
    assert part("a?page=2", {"Next »": "a?page=3"}).number == 2


@pytest.mark.parametrize(
    ("address", "links"),
    [
        ("story-5.html", {"Next": "story-6.html"}),
        ("news/5.html", {"下一页": "news/6.html"}),
        ("a.html", {"2": "b_2.html"}),
        ("a.html", {"2": "a.html#note-2"}),
        ("a/", {"2": "a/comment-page-2/"}),
        ("2021/05/", {"4": "2021/05/04/"}),
        ("?p=7", {"Next": "?p=8"}),
    ],
)
def test_other_pages_are_no_parts(address, links):
    assert part(address, links) is None


def test_merges_in_page_order():
    lead, image = (
        "A lead that the site prints again above every part of the story.",
        {"url": "a.jpg", "caption": None},
    )
    first = Record(SITE + "a.html", "Bridge", text=f"{lead}\nOne.", published="2021-05-04", images=[image])
    second = Record(SITE + "a_2.html", "Bridge（2）", text=f"{lead}\nTwo.", images=[image])
    last = Record(SITE + "a_10.html", "Bridge - Page 10 of 10", text="Ten.", authors=["Mara Quill"])
    [merged] = merge_parts([last, first, second])
    assert (merged.url, merged.title, merged.text) == (first.url, "Bridge", f"{lead}\nOne.\nTwo.\nTen.")
    assert (merged.authors, merged.published, merged.images) == (["Mara Quill"], "2021-05-04", [image])


def test_parts_with_titles_of_their_own_stay_apart():
    records = [Record(f"{SITE}a_{n}.html", f"Apollo {n}", text="Text.") for n in (11, 12)]
    assert merge_parts(records) == records
