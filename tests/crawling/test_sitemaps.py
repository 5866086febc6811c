import pytest

from sitecrawler.crawling.sitemaps import read_sitemap

PAGE = "https://shop.example/jug?size=2&colour=red"
WRITTEN = PAGE.replace("&", "&amp;")


@pytest.mark.parametrize(
    "text",
    [
        f"{PAGE}\r\n",
        f"<urlset><url><image:image><image:loc>x</image:loc></image:image><loc>{WRITTEN}</loc></url></urlset>",
        f"<s:urlset xmlns:s='urn:s'><s:url><s:loc>\n<![CDATA[{PAGE}]]>\n</s:loc></s:url></s:urlset>",
        f"<rss><channel><link>x</link><image><url>x</url></image><item><link>{WRITTEN}</link></item></channel></rss>",
        f"<feed xmlns='urn:a'><entry><link rel='edit' href='x'/><link href='{WRITTEN}'/></entry></feed>",
        f"<feed><entry><link type='image/png' href='x'/><link href = \"{WRITTEN}\"></link></entry></feed>",
        f"<rss><item><text><![CDATA[<link>x</link><!--]]></text><link>{WRITTEN}</link></item></rss>",
        f"<urlset><!-- <url><loc>x</loc></url> --><url><i:loc>x</i:loc><loc>{WRITTEN}</loc></url></urlset>",
        f"<s:urlset><url><loc>{PAGE.replace('&', '&#x26;')}</loc></url><url><loc>https://shop.example/ju",
    ],
)
def test_every_format_of_the_standard(text):
    assert read_sitemap(text.encode("utf-8-sig")) == ([PAGE], [])


def test_a_parameter_named_like_an_html_entity_is_kept():
    page = "https://shop.example/?a=1&copy=2&reg;"
    assert read_sitemap(f"<urlset><url><loc>{page}</loc></url></urlset>".encode()) == ([page], [])
