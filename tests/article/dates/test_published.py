import random
from datetime import UTC, date, datetime, timedelta, timezone

import pytest

from sitecrawler.article.dates.forms import fold, full_dates, machine_date
from sitecrawler.article.dates.relative import partial_dates
from sitecrawler.article.reader import read_article
from sitecrawler.page import parse

NOW = datetime(2024, 5, 20, 12, 0, tzinfo=timezone(timedelta(hours=8)))
STORY = (
    "<p>The new library in Riverbend opened with thirty thousand books, a reading room for children and a "
    "study area. Work on it began on 3 March 2021, and residents may now borrow for free all week.</p>"
)


def published(under="", head="", top="", after="", url=None, lang="en", fetched=NOW):
    html = (
        f"<html lang={lang}><title>Riverbend opens its new library</title>{head}{top}"
        f"<div><h1>Riverbend opens its new library</h1><div>{under}</div><div>{STORY * 3}</div></div>{after}"
    )
    return read_article(parse(html, url, fetched=fetched)).published


@pytest.mark.parametrize(
    ("printed", "iso"),
    [
        ("2024-05-13", "2024-05-13"),
        ("2024/5/13 9:05", "2024-05-13T09:05:00"),
        ("2024年05月13日09:30 来源：河湾日报", "2024-05-13T09:30:00"),
        ("发布时间：2024-05-1309:30:15", "2024-05-13T09:30:15"),
        ("２０２４年５月１３日 下午3:20", "2024-05-13T15:20:00"),
        ("2024年5月13日 星期一 15时20分", "2024-05-13T15:20:00"),
        ("二〇二三年十二月二十日", "2023-12-20"),
        ("民國113年5月13日", "2024-05-13"),
        ("發布日期：113-05-13", "2024-05-13"),
        ("令和6年5月13日", "2024-05-13"),
        ("2024年5月13日（月） 午後3時20分", "2024-05-13T15:20:00"),
        ("2024/5/13(月) 15:20 配信", "2024-05-13T15:20:00"),
        ("입력 2024.05.13. 오후 3:20 수정 2024.05.14. 오전 9:00", "2024-05-13T15:20:00"),
        ("2024년 5월 13일", "2024-05-13"),
        ("Monday, May 13th, 2024 at 3:20 p.m. EDT", "2024-05-13T15:20:00-04:00"),
        ("Sept. 3, 2023, 12:05 AM", "2023-09-03T00:05:00"),
        ("3:20 PM EST, Mon January 15, 2024", "2024-01-15T15:20:00-05:00"),
        ("13 May 2024 15:20 GMT+5:30", "2024-05-13T15:20:00+05:30"),
        ("Mon, 13 May 2024 15:20:00 -0700", "2024-05-13T15:20:00-07:00"),
        ("13 May 2024, 10:00-11:30", "2024-05-13T10:00:00"),
        ("13. März 2024, 15.20 Uhr", "2024-03-13T15:20:00"),
        ("03.04.24", "2024-04-03"),
        ("Publié le 1er février 2024 à 15h20", "2024-02-01T15:20:00"),
        ("13 de mayo de 2024", "2024-05-13"),
        ("13 мая 2024 г., 15:20", "2024-05-13T15:20:00"),
        ("2024. május 13.", "2024-05-13"),
        ("13 अगस्त 2023", "2023-08-13"),
        ("Updated May 14, 2024 | Published May 13, 2024", "2024-05-13"),
        ("Updated May 14, 2024", "2024-05-14"),
        ("<time datetime=2024-05-13T15:20:00+02:00>May 13, 2024</time>", "2024-05-13T15:20:00+02:00"),
        ("<time datetime=2024-05-13T15:20:00Z>last week</time>", "2024-05-13T15:20:00+00:00"),
        ("3 hours ago", "2024-05-20T09:00:00+08:00"),
        ("an hour ago", "2024-05-20T11:00:00+08:00"),
        ("vor 2 Tagen", "2024-05-18"),
        ("河湾日报 30分钟前", "2024-05-20T11:30:00+08:00"),
        ("2時間前", "2024-05-20T10:00:00+08:00"),
        ("3일 전", "2024-05-17"),
        ("昨天 18:05", "2024-05-19T18:05:00"),
        ("05-13 09:30", "2024-05-13T09:30:00"),
        ("12月30日 09:30", "2023-12-30T09:30:00"),
        ("Dec 30", "2023-12-30"),
        ("5月1日起免费借阅", None),
        ("February 30, 2024", None),
        ("June 1, 2024", None),
        ("Version 1.2.10", None),
        ("5 min read", None),
        ("", None),
    ],
)
def test_a_date_under_the_headline(printed, iso):
    assert published(printed) == iso


def test_an_ambiguous_date_is_settled_by_the_page():
    assert published("03/04/2024") == "2024-03-04"
    assert published("03/04/2024", lang="en-GB") == "2024-04-03"
    assert published("03/04/2024", url="https://a.test/2024/04/03/library") == "2024-04-03"
    assert published("11/04/2024") == "2024-04-11"  # November is yet to come.


@pytest.mark.parametrize(
    ("head", "iso"),
    [
        (
            "<meta property=article:published_time content=2024-05-13T07:20:00.123Z>",
            "2024-05-13T07:20:00+00:00",
        ),
        ("<meta name=PubDate content='2024-05-13 15:20'>", "2024-05-13T15:20:00"),
        ("<meta name=publishdate content=20240513>", "2024-05-13"),
        ("<meta name=publish_time content=1715584800000>", "2024-05-13T07:20:00+00:00"),
        ("<meta name=date content='Mon May 13 07:20:00 GMT 2024'>", "2024-05-13T07:20:00+00:00"),
        (
            '<script type=application/ld+json>{"@type":"Article","datePublished":"2024-05-13"}</script>',
            "2024-05-13",
        ),
        ("<meta name=pubdate content=0001-01-01T00:00:00Z><meta name=date content=1970-01-01>", None),
        ("<meta name=pubdate content=2031-01-01>", None),
    ],
)
def test_a_date_in_metadata(head, iso):
    assert published(head=head) == iso


def test_print_and_metadata_complete_each_other():
    assert published("2024-05-13 15:20", "<meta name=pubdate content=2024-05-13>") == "2024-05-13T15:20:00"
    assert published("May 18, 2024", "<meta name=pubdate content=2024-05-13>") == "2024-05-13"


@pytest.mark.parametrize(
    "elsewhere",
    [
        {"top": "<div>Monday, May 20, 2024</div>"},
        {"top": "<a href=#main>Skip</a><div><header><span class=date>May 20, 2024</span></header>"},
        {"top": "<a href=#main>Skip</a><div><p>今天是2024年5月20日 星期一</p>"},
        {"after": "<div id=comments><p>Dan Roe</p><time datetime=2024-05-14>May 14, 2024</time></div>"},
        {"after": "<h3>Comments</h3><p>Dan Roe, May 14, 2024</p>"},
        {"after": "<div><p>Dan, May 14, 2024</p><p>Good!</p><p>Eva, May 15, 2024</p><p>At last</p></div>"},
    ],
)
def test_the_headers_clock_and_comments_dates_are_not_the_articles(elsewhere):
    assert published(**elsewhere) is None
    assert published("May 13, 2024", **elsewhere) == "2024-05-13"


def test_a_relative_date_needs_the_time_of_fetching():
    assert published("3 hours ago", fetched=None) is None
    assert published("3 hours ago", fetched=datetime(2024, 5, 20, 1)) == "2024-05-19T22:00:00"


def test_yesterday_in_chinese_is_reckoned_in_china():
    assert published("昨天 18:05", fetched=datetime(2024, 5, 19, 20, tzinfo=UTC)) == "2024-05-19T18:05:00"


def test_any_day_is_read_back_from_each_form():
    rng = random.Random(1)
    forms = ["%Y-%m-%d", "%Y年%m月%d日", "%Y. %m. %d.", "%d.%m.%Y", "%B %d, %Y", "%d %b %Y", "%d-%b-%Y"]
    for _ in range(1000):
        day = date(1995, 1, 1) + timedelta(rng.randrange(15000))
        before, after = rng.choice(["", "By Mara | ", "时间："]), rng.choice(["", " 来源", " | 5 min"])
        text = f"{before}{day:{rng.choice(forms)}}{after}"
        assert [printed.stamp.day for printed in full_dates(fold(text))] == [day], text


def test_any_text_gives_valid_dates_or_none():
    rng = random.Random(1)
    pieces = [
        *"-/.:, 年月日时分十〇元T+Z²٣İ",
        *"2024 0000 9999 13 5 02 99 May pm GMT ago 天前 令和 ſep 2024-05-13".split(),
    ]
    found = 0
    for _ in range(4000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 12)))
        stamps = [printed.stamp for printed in (*full_dates(fold(text)), *partial_dates(fold(text), NOW))]
        for stamp in filter(None, [*stamps, machine_date(text)]):
            assert 1900 <= datetime.fromisoformat(stamp.isoformat()).year < 2100
            found += 1
    assert found > 100
