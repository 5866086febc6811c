"""A two-sentence story among a longer disclaimer, the site's name as author, an editor and dated comments."""

import random

import pytest

from sitecrawler import extract

PAGE = """<title>{headline}{separator}{site}</title><meta name=author content="{site}">
<div class=top><h1><a href=/>{site}</a></h1><span>{clock}</span></div>
<div class=main><h2>{headline}</h2><div class=info>{byline}</div>
<div class=story><p>{story}</p></div><p class=credit>{editor}</p>
<div class=comments><div><b>{commenter}</b> <span>2024-06-02 10:15</span><p>{comment}</p></div></div></div>
<div class=footer><p>{disclaimer}</p></div>"""

ENGLISH = {
    "site": "Riverbend Courier",
    "separator": " - ",
    "clock": "Monday, June 3, 2024",
    "headline": "Bridge number {n} reopens after repairs",
    "byline": "By {author} | May {n}, 2024",
    "story": "Bridge number {n} reopened this morning after a month of repairs. Paul Okafor cut the ribbon.",
    "editor": "Edited by Dan Roe",
    "commenter": "Eva Marsh",
    "comment": "Good news at last.",
    "disclaimer": "The views on this site are those of their writers, and we accept no liability for them. "
    * 4,
}
CHINESE = {
    "site": "河湾新闻网",
    "separator": "_",
    "clock": "2024年6月3日 星期一",
    "headline": "{n}号桥维修完毕恢复通行",
    "byline": "2024年5月{n}日 来源：河湾新闻网 作者：{author}",
    "story": "经过一个月的维修，{n}号桥今天上午恢复通行。镇长孙国栋出席了通车仪式。",
    "editor": "责任编辑：周雅琴",
    "commenter": "高建华",
    "comment": "终于修好了。",
    "disclaimer": "本网站所刊载的内容仅代表作者本人观点，未经书面授权不得转载，本网不承担任何责任。" * 4,
}


def pages(parts, authors):
    for author, n in zip(authors, random.Random(1).sample(range(2, 29), len(authors)), strict=True):
        filled = {key: part.format(n=n, author=author) for key, part in parts.items()}
        yield extract(PAGE.format(**filled)), filled | {"author": author, "date": f"2024-05-{n:02}"}


in_each_language = pytest.mark.parametrize(
    ("parts", "authors"),
    [(ENGLISH, ["Mara Lindqvist", "Tom O'Dea", "Ana Ruiz"]), (CHINESE, ["林晓峰", "何静", "欧阳文博"])],
    ids=["en", "zh"],
)


@in_each_language
def test_a_short_story_keeps_its_own_headline_byline_and_date(parts, authors):
    for record, true in pages(parts, authors):
        assert (record.title, record.authors, record.published) == (
            true["headline"],
            [true["author"]],
            true["date"],
        )


@in_each_language
def test_the_text_is_the_two_sentences(parts, authors):
    for record, true in pages(parts, authors):
        assert record.text == true["story"]
