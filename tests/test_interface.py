"""The Python interface on pages of any kind."""

import gc
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sitecrawler
from tests.e2e.harness import item
from tests.template.made_up import Item, frame, rows

SCRAPS = [
    *(f"<{tag}>" for tag in "table tr td th dl dt dd ul li p div h1 h2 b span pre br label del sup".split()),
    *(f"</{tag}>" for tag in "table tr td dl ul p div h1 h2 b span a pre".split()),
    *["<td rowspan=2>", "<th colspan=3>", "<a href=/x>", "<a href=#>", "<div class=title>", "<img alt=Yes>"],
    *[
        "<span class=label>",
        "<p class=price>",
        "Maker",
        "Size:",
        ":",
        "：",
        "作 者",
        "$",
        "12",
        " | ",
        "(",
        ")",
    ],
    *["{}", "{}", "{} {}", "A: {}  B: {}", " ", "\n", "\u200b", "/", "2020-01-02"],
]


def test_one_page_gives_its_marked_labels():
    item = Item(1)
    record = sitecrawler.extract(frame(item.name, rows([("Maker", item.maker), ("Weight", item.weight)])))
    assert (record.title, record.fields) == (item.name, {"Maker": item.maker, "Weight": item.weight})


def test_bold_words_in_a_long_text_are_no_labels():
    tips = "<ul><li><b>Water:</b> Twice a week</li><li><b>Light:</b> A north window</li></ul>"
    prose = [
        f"<p>Fern number {n} likes shade, and it grows slowly in a cool, damp room.</p>" for n in range(150)
    ]
    assert sitecrawler.extract(f"<h1>Ferns</h1>{prose[0]}{tips}").fields["Water"] == "Twice a week"
    assert sitecrawler.extract(f"<h1>Ferns</h1>{''.join(prose)}{tips}").fields == {}


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_the_collector_is_left_as_it_was_found(switch):
    switch()
    try:
        with pytest.raises(ValueError, match="text method"):
            sitecrawler.extract("<p>A page", text_method="none")
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()


def test_the_interface_imports_neither_scrapy_nor_jax():
    code = (
        "import sys, sitecrawler; sitecrawler.learn(['<p>A: b']); print({'scrapy', 'jax'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@settings(max_examples=60)
@given(st.binary(max_size=200))
def test_any_bytes_give_a_record(body):
    assert sitecrawler.extract(body, "http://a.test/").url == "http://a.test/"


@pytest.mark.parametrize("seed", range(40))
def test_any_markup_is_learned_saved_and_read_alike(seed, tmp_path):
    chance = random.Random(seed)
    skeleton = chance.choices(SCRAPS, k=chance.randint(5, 90))

    def page(number):
        item = Item(number)
        return "".join(
            scrap.format(item.words(2), item.amount) for scrap in skeleton if chance.random() > 0.03
        )

    pages = [page(number) for number in range(chance.choice([1, 2, 6, 14]))]
    model = sitecrawler.learn(pages)
    model.save(tmp_path / "model.json")
    loaded = sitecrawler.SiteModel.load(tmp_path / "model.json")
    for html in [*pages, page(99)]:
        assert loaded.extract(html) == model.extract(html)


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda html: html.replace("><tr", ">\r\n\t<tr").replace("<td>", "<td>\n "),
        lambda html: html.replace("class=a id=b", "id='b' class='a'"),
        lambda html: html.encode("gb18030"),
        lambda html: html.encode("utf-16"),
    ],
    ids=["white space", "attributes", "gb18030", "utf-16"],
)
def test_how_a_page_is_written_changes_no_record(rewrite):
    def page(item):
        pairs = rows(
            [("作者", item.person), ("出版社", item.place), ("内容简介", "这本书讲的是" + item.hanzi(40))]
        )
        return frame(item.name, f"<div class=a id=b>{pairs}</div>", lang="zh")

    pages = [page(Item(number)) for number in range(12)]
    clean, rewritten = sitecrawler.learn(pages), sitecrawler.learn(map(rewrite, pages))
    assert rewritten.extract(rewrite(pages[0])) == clean.extract(pages[0])
    assert len(clean.extract(pages[0]).fields) == 3


def test_learn_stops_at_a_sample_of_each_type_whatever_the_order():
    pages = [(f"http://a.test/{number}", item(number)) for number in range(90)]
    options = sitecrawler.Options(sample_size=10)
    model = sitecrawler.learn(iter(pages), options)
    assert [page_type.sample_size for page_type in model.types] == [20]
    assert model.to_json() == sitecrawler.learn(pages[::-1], options).to_json()
