import json
import random

import pytest

from sitecrawler import extract
from sitecrawler.article.authors.bylines import after_cue, east_asian_names, names_in

STORY = (
    "The new library in Riverbend opened today with thirty thousand books, a reading room for children and a "
    "study area. Its director, Paul Okafor, said that residents may borrow for free, six days a week."
)


def authors(under="", head="", after="", above="", story=STORY, headline="Riverbend opens its new library"):
    return extract(
        f"<title>{headline} | Riverbend Courier</title>{head}"
        "<meta property=og:site_name content='Riverbend Courier'><nav><a href=/>Home</a></nav>"
        f"<article>{above}<h1>{headline}</h1><div>{under}</div>"
        f"<div class=content>{f'<p>{story}</p>' * 4}</div></article>{after}"
    ).authors


def linked(data):
    return f"<script type=application/ld+json>{json.dumps(data)}</script>"


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("By Mara Lindqvist", ["Mara Lindqvist"]),
        ("BY MARA LINDQVIST AND TOM O'DEA", ["MARA LINDQVIST", "TOM O'DEA"]),
        (
            "By Mara Lindqvist, Tom O'Dea and Ana de la Cruz",
            ["Mara Lindqvist", "Tom O'Dea", "Ana de la Cruz"],
        ),
        ("By <a href=/1>Mara Lindqvist</a> &amp; <a href=/2>Dan Roe</a>", ["Mara Lindqvist", "Dan Roe"]),
        ("By Mara Lindqvist in Paris and Dan Roe in Rome", ["Mara Lindqvist", "Dan Roe"]),
        ("By Mara Lindqvist, Senior Political Correspondent", ["Mara Lindqvist"]),
        ("By Mara Lindqvist, Associated Press", ["Mara Lindqvist"]),
        ("By Mara Lindqvist Staff Writer", ["Mara Lindqvist"]),
        ("By Mara Lindqvist, MD, PhD | May 5, 2024", ["Mara Lindqvist"]),
        ("By April J. Roe Jr. May 5, 2024", ["April J. Roe Jr."]),
        ("By Mara Lindqvist (mara@example.test)", ["Mara Lindqvist"]),
        ("Posted on May 5, 2024 by <a href=/u>mlindqvist</a>", ["mlindqvist"]),
        ("Posted in News by Mara Lindqvist", ["Mara Lindqvist"]),
        ("<p>Written by</p><p>Mara Lindqvist</p><p>Reviewed by</p><p>Dan Roe</p>", ["Mara Lindqvist"]),
        ("Photographs by Dan Roe. Words by Mara Lindqvist", ["Mara Lindqvist"]),
        ("Author: Mara Lindqvist", ["Mara Lindqvist"]),
        ("Von Jörg von Arnim und Eva Groß, Berlin", ["Jörg von Arnim", "Eva Groß"]),
        ("Par Jean-Luc Émery, le 5 mai 2024", ["Jean-Luc Émery"]),
        ("Por José Ortega y Ana Ruiz", ["José Ortega", "Ana Ruiz"]),
        ("Автор: Анна Петрова", ["Анна Петрова"]),
        ("<a rel=author href=/u>Mara Lindqvist</a>", ["Mara Lindqvist"]),
        ("<span itemprop=author><span itemprop=name>Mara Lindqvist</span></span>", ["Mara Lindqvist"]),
        (
            "<span itemprop=author itemscope><meta itemprop=name content='Mara Lindqvist'></span>",
            ["Mara Lindqvist"],
        ),
        ("<span class=byline>Mara Lindqvist</span> <span>Share</span>", ["Mara Lindqvist"]),
        ("<span>Mara Lindqvist</span> · <span>May 5, 2024</span>", ["Mara Lindqvist"]),
        ("<a href=/category/x>Civic Life</a> · <span>May 5, 2024</span>", []),
        ("<span>Paul Okafor</span> · <span>May 5, 2024</span>", []),
        ("Photo by Dan Roe", []),
        ("Edited by Dan Roe", []),
        ("By Riverbend Courier", []),
        ("By Monday, the shelves were full.", []),
        ("By Christmas the shelves will be full", []),
        ("The town heard a speech written by Dan Roe", []),
    ],
)
def test_a_printed_byline(byline, names):
    assert authors(byline) == names


@pytest.mark.parametrize(
    ("head", "names"),
    [
        (
            linked({"@type": "NewsArticle", "author": [{"name": "Mara Roe"}, "Dan Roe"]}),
            ["Mara Roe", "Dan Roe"],
        ),
        (
            linked(
                {"@graph": [{"@type": "Article", "author": {"@id": "#a"}}, {"@id": "#a", "name": "Mara Roe"}]}
            ),
            ["Mara Roe"],
        ),
        (linked({"@type": "NewsArticle", "author": {"name": "Riverbend Courier"}}), []),
        (linked({"@type": "Book", "author": {"name": "Dan Roe"}}), []),
        (
            linked(
                [None, 3, {"@type": {}, "author": 1}, {"@type": "Article", "author": [None, {"name": 3}]}]
            ),
            [],
        ),
        ("<meta name=author content='Mara Roe, Dan Roe'>", ["Mara Roe", "Dan Roe"]),
        (
            "<meta name=citation_author content='Roe, Mara'><meta name=citation_author content='Li, Bo'>",
            ["Mara Roe", "Bo Li"],
        ),
        ("<meta property=article:author content=https://social.example/courier>", []),
        ("<meta name=author content=admin>", []),
    ],
)
def test_metadata(head, names):
    assert authors(head=head) == names


def test_the_printed_byline_beats_whoever_uploaded_the_article():
    assert authors("By Mara Lindqvist", linked({"@type": "Article", "author": "Dan Roe"})) == [
        "Mara Lindqvist"
    ]


def test_a_byline_above_the_headline_or_in_a_box_after_the_text():
    assert authors(above="<p>By Mara Lindqvist</p>") == ["Mara Lindqvist"]
    assert authors(after="<div class=author-box><h4>Mara Lindqvist</h4></div>") == ["Mara Lindqvist"]


@pytest.mark.parametrize(
    "after",
    [
        "<ol class=comments><li><a rel=author href=/u>Dan Roe</a> Good news!</ol>",
        "<h3>2 Comments</h3><p>Posted by Dan Roe</p><p>Good news!</p>",
        "<div class=related><a href=/2>The bridge is shut</a> By Dan Roe</div>",
    ],
)
def test_commenters_and_the_authors_of_teasers_are_left_out(after):
    assert authors(after=after) == []


def test_japanese_and_korean_bylines():
    japanese = (
        "川辺町の新しい図書館が今日開館し、初日から多くの人が訪れた。館内には三万冊の本が並んでいる。" * 2
    )
    korean = "강변 마을의 새 도서관이 오늘 문을 열었고 첫날부터 많은 주민이 찾아와 책을 빌려 갔다. " * 2
    assert authors("文：山川 花子", story=japanese, headline="新しい図書館が開館") == ["山川 花子"]
    assert authors(story=f"{japanese}（山川花子）", headline="新しい図書館が開館") == ["山川花子"]
    assert authors("김하늘 기자 sky@example.test", story=korean, headline="새 도서관 개관") == ["김하늘"]


def test_any_line_gives_only_names_that_it_prints():
    rng = random.Random(1)
    pieces = [
        *",;:|/&()@.-\t",
        *"By by von and Author Mara Roe de Jr. MD Editor May 5 İ ß 김하늘 기자 文".split(),
    ]
    found = 0
    for _ in range(4000):
        line = "".join(
            rng.choice([" ", " ", ""]) + piece for piece in rng.choices(pieces, k=rng.randint(0, 9))
        )
        for name in names_in(after_cue(line) or line, is_declared=rng.random() < 0.5) + east_asian_names(
            line
        ):
            assert name == name.strip() != ""
            assert set(name) <= set(f"{line} ")
            found += 1
    assert found > 100
