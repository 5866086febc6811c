import pytest

from sitecrawler.page import decode

TEXTS = {
    "gb18030": "王堃主讲的线性代数课程，面向全校本科生开设，共四十八学时，期末采用闭卷考试的方式进行考核。",
    "big5": "這是一門為全校學生開設的課程，內容包括線性代數與機率，期末採用閉卷考試的方式進行評量。",
    "shift_jis": "この講義では線形代数の基礎を学びます。期末試験は持ち込み不可で、出席も成績に含まれます。",
    "euc-kr": "이 강의에서는 선형대수의 기초를 배웁니다. 기말고사는 필기로 치르며 출석도 성적에 반영됩니다.",
    "windows-1251": "В этом курсе изучаются основы линейной алгебры, а в конце семестра проводится экзамен.",
    "windows-1250": "Wykład obejmuje podstawy algebry liniowej, a zajęcia kończą się egzaminem.",
    "windows-1252": "Ce cours présente l’algèbre linéaire à des étudiants de première année, coût : 20 €.",
    "utf-8": "王堃 teaches algèbre.",
}


def page(text, declared=None):
    return f"<html><head>{f'<meta charset={declared}>' if declared else ''}</head><body><p>{text}</p></body>"


@pytest.mark.parametrize("charset", TEXTS)
@pytest.mark.parametrize("header", [None, "true", "utf-8", "ISO-8859-1", "nonsense"])
@pytest.mark.parametrize("meta", [None, "true", "utf-8"])
def test_true_false_and_missing_declarations(charset, header, meta):
    html = page(TEXTS[charset], charset if meta == "true" else meta)
    content_type = header and f"text/html; charset={charset if header == 'true' else header}"
    assert decode(html.encode(charset), content_type) == html


@pytest.mark.parametrize("charset", ["gbk", "utf-8", "utf-8-sig", "utf-16", "windows-1251"])
def test_pages_under_a_gb2312_tag(charset):
    html = page(TEXTS.get(charset) or TEXTS["gb18030"], "gb2312")
    assert decode(html.encode(charset)) == html


@pytest.mark.parametrize(("charset", "declared"), [("gbk", "gb2312"), ("utf-8", "utf-8"), ("utf-8", None)])
def test_one_broken_byte_spoils_only_itself(charset, declared):
    html = page(TEXTS["gb18030"], declared)
    assert decode(html.encode(charset).replace(b"</p>", b"\xff</p>")) == html.replace("</p>", "\ufffd</p>")


@pytest.mark.parametrize(
    ("text", "charset"), [("学分", "gbk"), ("Ещё", "koi8-r"), ("œuf à 5 €", "iso-8859-15")]
)
def test_a_declaration_decides_where_the_bytes_say_little(text, charset):
    assert decode(page(text, charset).encode(charset)) == page(text, charset)


@pytest.mark.parametrize(("charset", "stranger"), [("gbk", "utf-8"), ("utf-8", "gbk")])
def test_a_long_page_is_not_judged_by_a_banner_in_another_charset(charset, stranger):
    banner = f"<meta charset=gbk><div>{TEXTS['gb18030']}</div>".encode(stranger)
    story = f"<p>{TEXTS['gb18030']}</p>" * 1000
    assert decode(banner + story.encode(charset)).endswith(story)


def test_a_false_byte_order_mark_does_not_bind_the_detector():
    assert decode(b"\xef\xbb\xbfR\xe8gles g\xe9n\xe9r\xe9es \xe0 c\xf4t\xe9").endswith(
        "Règles générées à côté"
    )
