import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sitecrawler
from sitecrawler.article import TEXT_METHODS
from sitecrawler.article.clean import as_html
from sitecrawler.page import parse
from tests.article.news_pages import HEADLINE, NOTICE, STORY, URL, article, paragraphs

CHINESE = [
    "老石桥在洪水冲毁两年之后，于周一重新通车，当天上午就有一千多人步行过桥。",
    "他分享了修桥的经过。",
    "石匠们用潜水员从河底逐块编号、打捞上来的石料，重新砌好了中间的桥拱。公交车将在下月恢复通行。",
]


def lines(html, **options):
    return sitecrawler.extract(html, URL, **options).text.splitlines()


@pytest.mark.parametrize("method", TEXT_METHODS)
def test_each_method_keeps_the_paragraphs_and_nothing_else(method):
    assert lines(article(paragraphs(STORY * 2)), text_method=method) == STORY * 2


def test_unknown_method_is_refused():
    with pytest.raises(ValueError, match="containers"):
        sitecrawler.extract(article(), text_method="best")


def test_short_story_beats_longer_comments_and_notice():
    comment = (
        '<li class="comment"><b>Reader {0}</b><p>I have crossed it {0} times, and I must say this. {1}</p>'
    )
    comments = "".join(comment.format(n, "It was never as steady as it is now. " * 4) for n in range(8))
    assert lines(article(paragraphs(STORY[:2]), below=f'<ol id="comments">{comments}</ol>')) == STORY[:2]


@pytest.mark.parametrize("name", ["footer", "disclaimer", "x7"])
def test_short_story_beats_a_longer_notice_whatever_its_class(name):
    story = " ".join(STORY[:2])
    html = f'<title>{HEADLINE}</title><h1>{HEADLINE}</h1><div class="a"><p>{story}</p></div>'
    assert lines(f'{html}<div class="{name}"><p>{NOTICE}</p></div>') == [story]


def test_story_about_a_notice_keeps_its_last_paragraph():
    story = [
        *STORY,
        "The council denies all liability, and says that the copyright in the design has lapsed.",
    ]
    assert lines(article(paragraphs(story))) == story


def test_subheadings_lists_and_inline_links_stay():
    content = (
        f"{paragraphs(STORY[:2])}<h2>What it cost</h2><ul><li>Stone, four million<li>Labour, two million</ul>"
        '<p>The <a href="/report">full report</a> gives the <b>rest</b> of the figures.</p>'
        f"{paragraphs(STORY[2:])}"
    )
    middle = ["What it cost", "Stone, four million", "Labour, two million"]
    sentence = "The full report gives the rest of the figures."
    assert lines(article(content)) == [*STORY[:2], *middle, sentence, *STORY[2:]]


@pytest.mark.parametrize(
    "furniture",
    [
        '<figure><img src="a.jpg"><figcaption>The arch, seen from the east bank.</figcaption></figure>',
        '<div class="ad-slot">Advertisement</div>',
        '<p>Read more: <a href="/x">Ferry owner retires after forty years</a></p>',
        '<div class="shareBar"><a href="/f">Facebook</a> <a href="/m">Mail</a></div>',
        f'<blockquote class="pull">{STORY[2]}</blockquote>',
    ],
)
def test_furniture_between_paragraphs_goes(furniture):
    assert lines(article(paragraphs(STORY[:2]) + furniture + paragraphs(STORY[2:]))) == STORY


def test_chinese_story_in_a_table_with_line_breaks():
    html = f"""<title>老石桥重新通车_河畔新闻网</title>
<table><tr><td><a href="/">首页</a> <a href="/a">新闻</a>
<tr><td><h1>老石桥重新通车</h1><tr><td>2021年5月4日 来源：河畔日报
<tr><td>{"<br><br>".join(CHINESE)}<p>责任编辑：王小明</p><tr><td>版权所有 河畔新闻网</table>"""
    assert lines(html) == CHINESE


def test_model_drops_a_notice_that_every_story_ends_with():
    def page(number):
        story = [f"In ward {number}: {line}" for line in STORY[: 2 + number % 3]]
        return story, article(paragraphs([*story, NOTICE[:200]]), headline=f"{HEADLINE} in ward {number}")

    pages = [page(number)[1] for number in range(30)]
    story, html = page(99)
    for method in ("auto", "pattern"):
        model = sitecrawler.learn(pages, sitecrawler.Options(text_method=method))
        assert model.extract(html, url=URL).text.splitlines() == story


def test_page_drawn_by_script_gives_its_declared_text():
    data = json.dumps({"@type": "NewsArticle", "articleBody": "\n".join(STORY)})
    assert lines(f'<script type="application/ld+json">{data}</script><div id="app"></div>') == STORY


def test_declared_text_is_cleaned_to_paragraphs():
    data = json.dumps({"@type": "NewsArticle", "articleBody": "\n".join(STORY)})
    cleaned = as_html(parse(f'<script type="application/ld+json">{data}</script><div id="app"></div>'))
    assert [text.text for text in parse(cleaned).texts] == STORY


def test_deep_nesting_loses_nothing():
    assert len(lines("".join(f"<div>{number}. {STORY[0]}" for number in range(2000)))) > 1900


PIECES = [
    *"<p> </p> <div> </div> <h1> </h1> <br> <li> <td> <table> <pre> <figure>".split(),
    *"<figcaption> </a> <b> 2 字".split(),
    *('<a href="/a_2.html">', '<a href="http://[">', '<img src="a.jpg" srcset=", 2x,">', "\ud800", STORY[0]),
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(TEXT_METHODS))
def test_any_markup_gives_a_record(pieces, method):
    record = sitecrawler.extract("".join(pieces), URL, text_method=method)
    assert (record.page_type == "hub") == bool(record.links)
    assert record.text is None or record.text.strip()
