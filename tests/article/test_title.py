import json

import pytest

from sitecrawler.article.clues import Clues
from sitecrawler.article.title import find_title, shared_parts
from sitecrawler.page import parse

HEADLINE = "Riverbend opens its new library"
STORY = f"<p>{'It holds thirty thousand books and a reading room for children. ' * 3}</p>"


@pytest.mark.parametrize(
    ("tag", "title"),
    [
        (f"{HEADLINE} | Local | Courier", HEADLINE),
        (f"{HEADLINE} - The Courier", HEADLINE),
        (f"Courier » {HEADLINE}", HEADLINE),
        (
            "Library opens - and at once runs out of chairs - Courier",
            "Library opens - and at once runs out of chairs",
        ),
        ("Review: a well-lit library", "Review: a well-lit library"),
        ("How to use read_file safely", "How to use read_file safely"),
        ("河湾镇新图书馆开放_新闻中心_河湾网", "河湾镇新图书馆开放"),
        ("河湾镇新图书馆开放--文化--河湾网", "河湾镇新图书馆开放"),
        ("歼-20亮相河湾航展-河湾网", "歼-20亮相河湾航展"),
    ],
)
def test_the_sites_name_is_cut_from_the_title_tag(tag, title):
    assert find_title(parse(f"<title>{tag}</title>{STORY}")) == (title, None)


@pytest.mark.parametrize(
    "markup",
    [
        f"<h1>{HEADLINE}</h1>",
        f"<h1><a href=/>Courier</a></h1><h2>{HEADLINE}</h2>",
        f"<h1>Local news</h1><div class=tit>{HEADLINE}</div>",
        f"<h1>Sign up today</h1><h1>{HEADLINE}</h1>",
        f"<div class=breadcrumb><span>{HEADLINE}</span></div><p>Local</p><b>{HEADLINE}</b>",
        f"<h1><span class=kicker>Culture</span> {HEADLINE}</h1>",
        "<h1>Riverbend opens its <em>new</em><br>lib&shy;rary</h1>",
    ],
)
def test_the_printed_headline_and_its_end(markup):
    page = parse(f"<title>{HEADLINE} | Courier</title>{markup}{STORY}")
    assert find_title(page) == (HEADLINE, len(page.texts) - 1)


def test_the_printed_headline_beats_a_title_tag_that_is_written_for_search_engines():
    page = parse(f"<title>Best library in Riverbend (2024) | Courier</title><h1>{HEADLINE}</h1>")
    assert find_title(page).text == HEADLINE


@pytest.mark.parametrize(
    ("stated", "title"),
    [("New library opens", "New library opens"), ("Riverbend opens its…", HEADLINE), ("Latest", HEADLINE)],
)
def test_a_news_articles_own_headline_counts_unless_it_is_cut_or_unrelated(stated, title):
    data = json.dumps({"@type": "NewsArticle", "headline": stated})
    page = parse(
        f"<title>{HEADLINE}</title><script type=application/ld+json>{data}</script><h1>{HEADLINE}</h1>"
    )
    assert find_title(page) == (title, 1)


def test_a_title_tag_that_names_only_the_site():
    markup = f"<title>Courier</title><div>Courier</div><h3>Sections</h3><h2>{HEADLINE}</h2>{STORY}"
    assert find_title(parse(markup)).text == HEADLINE
    assert (
        find_title(parse("<title>Shop</title><h1>Blue kettle</h1>"), Clues(("Shop",))).text == "Blue kettle"
    )


def test_the_link_that_led_here_points_out_the_headline():
    markup = f"<title>Courier</title><p>Weather</p><p>{HEADLINE}</p>{STORY}"
    assert find_title(parse(markup, anchor=HEADLINE)) == (HEADLINE, 2)
    assert find_title(parse(f"<title>{HEADLINE}</title>", anchor="Read more")).text == HEADLINE


def test_what_sibling_pages_share_is_cut():
    tags = [f"The Very Best Kitchen Supply Company: {item} - Shop" for item in ("Pan", "Pot", "Jug - blue")]
    names = shared_parts(tags)
    assert names == ("Shop", "The Very Best Kitchen Supply Company")
    assert find_title(parse(f"<title>{tags[2]}</title>"), Clues(names)).text == "Jug - blue"
    assert shared_parts(tags[:1]) == shared_parts([]) == ()


def test_the_models_headline_is_trusted():
    page = parse("<title>Kettles</title><h1>Kettles</h1><p>Blue kettle</p>")
    assert find_title(page, Clues(headline=page.texts[1].box)) == ("Blue kettle", 2)


def test_a_page_with_no_title():
    assert find_title(parse("")) is None
