import pytest

import sitecrawler
from sitecrawler.article.images import find_images
from sitecrawler.page import parse
from tests.article.news_pages import STORY, URL, article, paragraphs

ARCH = "https://news.test/town/arch.jpg"


def images(markup="", **around):
    content = paragraphs(STORY[:2]) + markup + paragraphs(STORY[2:])
    return sitecrawler.extract(article(content, **around), URL).images


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="arch.jpg">',
        '<img src="//news.test/town/arch.jpg" width="640" height="360">',
        '<img src="data:image/gif;base64,R0lG" data-src="arch.jpg" width="1" height="1">',
        '<img src="/blank.gif" data-original="/town/arch.jpg">',
        '<img src="small.jpg" srcset="w_300,h_200/a.jpg 300w,arch.jpg 1200w, medium.jpg 600w">',
        '<img srcset="small.jpg, arch.jpg 2x">',
        '<picture><source srcset="arch.jpg 900w"><img></picture>',
        '<img src="/spacer.gif"><noscript><img src="arch.jpg"></noscript>',
        '<img src="arch.jpg"><img src="arch-300x200.jpg">',
        '<a href="arch-full.jpg"><img src="arch.jpg"></a>',
    ],
)
def test_finds_the_largest_real_address(markup):
    assert images(markup) == [{"url": ARCH, "caption": None}]


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="https://count.test/p.gif?id=4" width="1" height="1">',
        '<img src="a.png" style="width: 24px; height: 24px">',
        '<img src="/icons/print.png">',
        '<img src="a.jpg" width="728" height="40">',
        '<img src="javascript:alert(1)">',
        '<div class="author-box"><img src="mara.jpg"></div>',
        '<a href="https://shop.test/"><img src="sale.jpg"></a>',
        '<div><a href="/ferry"><img src="ferry.jpg"></a><a href="/ferry">Ferry owner retires</a></div>',
    ],
)
def test_leaves_out_icons_trackers_and_teasers(markup):
    assert images(markup) == []


def test_takes_the_cover_and_nothing_after_the_story():
    below = '<div><h3>Elsewhere</h3><a href="/a">One</a> <a href="/b">Two</a><img src="other.jpg"></div>'
    assert [image["url"] for image in images(above='<img src="arch.jpg">', below=below)] == [ARCH]


@pytest.mark.parametrize(
    ("markup", "caption"),
    [
        (
            '<figure><img src="arch.jpg" alt="An arch"><figcaption>The <b>new</b> arch</figcaption></figure>',
            "The new arch",
        ),
        (
            '<div class="wp-caption"><img src="arch.jpg"><p class="wp-caption-text">The arch</p></div>',
            "The arch",
        ),
        ('<p><img src="arch.jpg"></p><p style="text-align: center">修好的桥拱</p>', "修好的桥拱"),
        ('<p><img src="arch.jpg"><br>图为修好的桥拱。</p>', "图为修好的桥拱。"),
        ('<img src="arch.jpg" alt="The new arch">', "The new arch"),
        ('<img src="arch.jpg" alt="IMG_0042.JPG">', None),
        ('<img src="arch.jpg"><p>Nobody was hurt.</p>', None),
    ],
)
def test_caption(markup, caption):
    assert images(markup) == [{"url": ARCH, "caption": caption}]


def test_a_picture_does_not_take_its_neighbours_caption():
    markup = '<div><img src="a.jpg"><img src="b.jpg"><p class="caption">The second</p></div>'
    assert [image["caption"] for image in images(markup)] == [None, "The second"]


def test_region_of_a_product_page():
    page = parse('<img src="top.jpg"><div><img src="arch.jpg"><h1>Model arch</h1><p>£12</p></div>', URL)
    assert find_images(page, page.boxes[1]) == [{"url": ARCH, "caption": None}]
