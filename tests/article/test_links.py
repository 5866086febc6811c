import pytest

import sitecrawler
from tests.article.news_pages import STORY, article, layout, paragraphs

URL = "https://news.test/town/"
TITLES = [
    f"Council approves {thing} for the east bank" for thing in "lamps benches trees steps railings".split()
]
SUMMARY = "Work is to start in the spring, and should be over before the summer fair."


def hub(card, titles=TITLES, intro=""):
    cards = "".join(card.format(href=f"s{n}.html", title=title, n=n) for n, title in enumerate(titles))
    pager = '<div><a href="?page=2">2</a> <a href="?page=3">3</a> <a href="?page=4">4</a></div>'
    return sitecrawler.extract(layout(f"<h1>Town</h1>{intro}<div>{cards}</div>{pager}", "Town"), URL)


def bare(titles=TITLES):
    return [{"url": f"{URL}s{n}.html", "title": title} for n, title in enumerate(titles)]


@pytest.mark.parametrize(
    "card",
    [
        '<div class="card"><a href="{href}"><img src="t{n}.jpg"></a>'
        '<h2><a href="{href}">{title}</a></h2>'
        f'<p>{SUMMARY}</p><a href="{{href}}">Read more</a></div>',
        '<a href="{href}"><img data-src="t{n}.jpg"><span>Town</span><h3>{title}</h3>'
        f"<p>{SUMMARY}</p></a>",
    ],
)
def test_cards_give_title_summary_and_thumbnail(card):
    record = hub(card, intro="<p>News from the town and the villages around it.</p>")
    assert (record.page_type, record.text, record.published) == ("hub", None, None)
    assert record.links == [
        link | {"summary": SUMMARY, "thumbnail": f"{URL}t{n}.jpg"} for n, link in enumerate(bare())
    ]


def test_dated_rows_leave_out_section_links_and_bullets():
    titles = [f"关于东岸第{n}号工程公开征求意见的通知" for n in range(8)]
    row = '<li><img src="/b.gif"><a href="/c{n}/">[通知]</a> <a href="{href}">{title}</a>2021-05-04</li>'
    assert hub(row, titles).links == bare(titles)


def test_cut_title_is_completed_from_the_tooltip():
    assert hub('<p><a href="{href}" title="{title}">{title:.20}...</a></p>').links == bare()


def test_short_story_above_a_long_list_is_an_article():
    more = "".join(f'<li><a href="s{n}.html">{TITLES[n % 5]} {n}</a>' for n in range(30))
    record = sitecrawler.extract(article(paragraphs(STORY[:1]), below=f"<ul>{more}</ul>"), URL)
    assert (record.page_type, record.text, record.links) == ("article", STORY[0], [])
