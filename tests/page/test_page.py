import pytest

from sitecrawler.page import PageRefused, join, parse


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<title>T</title><style>p{}</style><p>a<script>x()</script><!-- b --></p>", "a"),
        (
            "<form><p>kept</p><select><option>no</select><button>Buy</button><textarea>x</textarea></form>",
            "kept",
        ),
        ("<h2><button>Details</button></h2><p>a</p>", "Details\na"),
        ("<p>H<sub>2</sub>O is <b>wet</b>, <i>very</i> <u>wet</u></p>", "H2O is wet, very wet"),
        ("<div>one<br>two<p>three</p>four</div>", "one\ntwo\nthree\nfour"),
        ("<p>fish&nbsp;&amp;\n\t chips</p><p> &#8203; </p>", "fish & chips"),
        ("<table><tr><td>a<td>b<tr><td>c</table>", "a b\nc"),
        ("<pre><b>if</b> x:\n<b>go</b>\n<i>1\n  2</i></pre>", "if x:\ngo\n1\n  2"),
        ("<p>a</p></body></html><p>after the end</p>", "a\nafter the end"),
        ("<p>a</p><noscript><p>Enable scripts</p></noscript>", "a"),
        ("<div>" * 5000 + "deep", "deep"),
        ("<frameset><frame src=a></frameset>", ""),
        ("", ""),
    ],
    ids=lambda value: value[:30],
)
def test_a_page_reads_as_in_a_browser_without_its_noise(html, text):
    assert join(parse(html).texts) == text


def test_boxes_span_their_texts_and_descendants():
    page = parse("<div><p>a <a href=/x><b>b</b></a></p><p><img></p><p>c</p></div>")
    first, second = page.children(page.boxes[1])
    assert [page.text_of(first), page.text_of(second)] == ["a b", "c"]
    assert [text.link and text.link.tag for text in page.texts] == [None, "a", None]
    assert page.texts[1].box.around(second) is page.boxes[1]


def test_links_and_metadata_survive_the_stripping():
    page = parse(
        "<title> A\nB </title><base href=/shop/><meta property=og:Type content=book>", "http://a.test/x"
    )
    assert (page.title_tag, page.meta) == ("A B", {"og:type": "book"})
    assert page.resolve(" 1.html") == "http://a.test/shop/1.html"
    assert page.resolve("http://[broken") is None


def test_a_page_past_the_limits_is_refused():
    with pytest.raises(PageRefused, match="1,000,000 tags"):
        parse("<i>" * 1_000_001)
