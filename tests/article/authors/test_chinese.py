import random

import pytest

from sitecrawler import extract
from sitecrawler.article.authors.chinese_bylines import credits_in
from sitecrawler.article.authors.chinese_names import mutual_information

STORY = (
    "河湾镇的新图书馆今天正式开放，馆内藏书超过三万册，还设有儿童阅览室和自习区，首日便迎来了上千名读者。"
    "馆长孙国栋介绍，图书馆每周开放六天，居民凭身份证即可免费借阅，年底前还将开通送书上门的服务。"
)


def authors(under="", opening="", closing="", after="", head=""):
    return extract(
        f"<title>河湾镇新图书馆今天正式开放_河湾新闻网</title>{head}<div><a href=/>首页</a></div>"
        f"<div><h1>河湾镇新图书馆今天正式开放</h1><div>{under}</div>"
        f"<div class=content><p>{opening}{STORY}</p><p>{STORY}</p><p>{STORY}{closing}</p></div>{after}</div>"
    ).authors


@pytest.mark.parametrize("cue", ["作者：", ""])
@pytest.mark.parametrize("order", ["toa", "tao", "ato", "aot", "oat", "ota"])
def test_the_six_orders_of_time_author_and_other_text(order, cue):
    parts = {"t": "2024-05-13 09:30", "a": f"{cue}林晓峰", "o": "来源：河湾日报"}
    assert authors(" ".join(parts[key] for key in order)) == ["林晓峰"]


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("作者：林晓峰 责任编辑：周雅琴", "林晓峰"),
        ("作者:林晓峰编辑:周雅琴", "林晓峰"),
        ("作　者：林晓峰", "林晓峰"),
        ("<span>作者：</span><a href=/u>林晓峰</a><span>浏览：35</span>", "林晓峰"),
        ("<dl><dt>作者</dt><dd>林晓峰</dd></dl>", "林晓峰"),
        ("【作者：林晓峰】【字号：大 中 小】", "林晓峰"),
        ("作者：林晓峰、何静，欧阳文博", "林晓峰 何静 欧阳文博"),
        ("作者 | 林晓峰 编辑 | 周雅琴", "林晓峰"),
        ("作者：河湾大学教授 林晓峰", "林晓峰"),
        ("作者：阿依古丽·买买提", "阿依古丽·买买提"),
        ("本报记者 林晓峰 通讯员 何静", "林晓峰 何静"),
        ("本报记者　林晓峰　何　静", "林晓峰 何静"),
        ("□记者林晓峰通讯员何静", "林晓峰 何静"),
        ("河湾日报全媒体记者 林晓峰 实习生 何静", "林晓峰 何静"),
        ("本报驻法国记者 林晓峰", "林晓峰"),
        ("记者 林晓峰 发自北京", "林晓峰"),
        ("本报记者 林晓峰 深圳报道", "林晓峰"),
        ("文/林晓峰 图/何静", "林晓峰"),
        ("文丨林晓峰", "林晓峰"),
        ("文、图/河湾日报记者 林晓峰", "林晓峰"),
        ("记者 林晓峰 文 何静 摄", "林晓峰"),
        ("记者 林晓峰 文/图", "林晓峰"),
        ("林晓峰/文 何静/摄", "林晓峰"),
        ("记者 林晓峰 摄影记者 何静", "林晓峰"),
        ("采写：河湾日报记者 林晓峰 摄影：何静", "林晓峰"),
        ("林晓峰 报道", "林晓峰"),
        ("記者陳怡君／台北報導", "陳怡君"),
        ("〔記者歐陽志豪、張簡淑芬／高雄報導〕", "歐陽志豪 張簡淑芬"),
        ("撰文：陳林美玲 出版：2024-05-13", "陳林美玲"),
        ("生活中心／陳怡君報導", "陳怡君"),
        ("2024-05-13 来源：河湾日报 作者： 编辑：周雅琴", ""),
        ("2024-05-13 来源：新华社 作者：佚名", ""),
        ("2024-05-13 作者：本报评论员", ""),
        ("2024-05-13 作者：河湾日报", ""),
        ("2024-05-13 作者：办公室 点击：35", ""),
        ("2024-05-13 09:30 来源：方圆 责编：周雅琴 何静", ""),
        ("2024-05-13 09:30 黄河新闻网 江苏 金融 收藏 打印 关闭 夜间模式 高清", ""),
        ("河湾日报记者 何静 摄", ""),
    ],
)
def test_a_byline_under_the_headline(byline, names):
    assert authors(byline) == names.split()


@pytest.mark.parametrize(
    ("opening", "names"),
    [
        ("本报讯（记者 林晓峰）", "林晓峰"),
        ("本报讯 (记者林晓峰 通讯员何静)", "林晓峰 何静"),
        ("本报讯 记者林晓峰报道：", "林晓峰"),
        ("本报讯 记者林晓峰报道 ", "林晓峰"),
        ("本报北京5月13日电 记者林晓峰从文化部门获悉，", "林晓峰"),
        ("河湾社北京5月13日电（记者林晓峰、何静）", "林晓峰 何静"),
        ("河湾网5月13日电 (林晓峰 何静)", "林晓峰 何静"),
        ("【河湾时报综合报道 记者 林晓峰】", "林晓峰"),
        ("（中央社記者陳怡君台北13日電）", "陳怡君"),
        ("记者从文化部门获悉，", ""),
        ("记者 昨天 了解到，", ""),
        ("读者高建华（左）告诉记者，", ""),
        ("《河湾旧事》（作者：高建华）摆上了书架。", ""),
    ],
)
def test_a_byline_at_the_head_of_the_text(opening, names):
    assert authors(opening=opening) == names.split()


@pytest.mark.parametrize(
    ("closing", "names"),
    [
        ("（林晓峰）", "林晓峰"),
        ("（林晓峰 何静）", "林晓峰 何静"),
        ("（记者 林晓峰）（完）", "林晓峰"),
        ("（文/林晓峰）", "林晓峰"),
        ("（作者林晓峰系河湾大学教授）", "林晓峰"),
        ("（总台记者 林晓峰）", "林晓峰"),
        ("</p><p>（林晓峰）", "林晓峰"),
        ("</p><p>文/本报记者 林晓峰</p><p>编辑/周雅琴", "林晓峰"),
        ("（作者系河湾大学教授）", ""),
        ("（作者单位：河湾大学）", ""),
        ("（责任编辑：周雅琴）", ""),
        ("（孙国栋）", ""),
        ("（完）", ""),
        ("（新华社）", ""),
        ("（全文）", ""),
        ("（高清）", ""),
    ],
)
def test_a_byline_at_the_tail_of_the_text(closing, names):
    assert authors(closing=closing) == names.split()


def test_commenters_teasers_and_the_author_tag_are_no_authors():
    after = (
        "<p>责任编辑：周雅琴</p><ul class=related><li><a href=/2>老街改造完工</a> 作者：何静</ul>"
        "<h3>网友评论</h3><div>作者：高建华 2024-05-14</div>"
    )
    assert authors(after=after, head="<meta name=author content=周雅琴>") == []


def test_a_name_holds_together_better_than_a_word_that_starts_with_a_surname():
    names = map(mutual_information, ["张伟", "王秀英", "司马相如", "何静"])
    words = map(mutual_information, ["方面", "高兴", "金融", "时间", "江苏", "文章来"])
    assert min(names) > 0 > max(words)


def test_any_line_gives_only_names_that_it_prints():
    rng = random.Random(1)
    pieces = [
        *"（）()【】：/|、， 。·\t文图摄电@_a1",
        *"作者 记者 编辑 来源 报道 林晓峰 何静 歐陽 北京 5月 日报".split(),
    ]
    found = 0
    for _ in range(4000):
        line = "".join(rng.choices(pieces, k=rng.randint(0, 14)))
        for name, _role in credits_in(line, rng.choice(["", "dateline", "opening", "closing"])):
            assert len(name) >= 2
            assert "".join(name.split()) in "".join(line.split())
            found += 1
    assert found > 100
