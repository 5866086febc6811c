from urllib.parse import urlsplit

import pytest

from sitecrawler.crawling import urls
from sitecrawler.crawling.arguments import Arguments
from sitecrawler.crawling.links import LinkFilter
from sitecrawler.crawling.start import find_start
from sitecrawler.outcome import InputError


def identity(url):
    return urls.identity(urls.clean(url))


@pytest.mark.parametrize(
    "url",
    [
        "http://WWW.Shop.example:80/p?a=1&b=%e4%b9%a6#reviews",
        "https://shop.example/p?b=书&a=1&utm_medium=mail&fbclid=x",
        "https://shop.example/p;jsessionid=A1?a=1&b=书&sid=0123456789abcdef0123456789abcdef",
    ],
)
def test_spellings_of_one_page(url):
    assert identity(url) == identity("https://shop.example/p?a=1&b=书")


@pytest.mark.parametrize("rest", ["?sid=12", "?session_id=7", "?ref=A1", "?page=2", "/", "?q=%BF%CE"])
def test_other_pages(rest):
    assert identity(f"https://shop.example/p{rest}") != identity("https://shop.example/p")


def test_the_site_includes_www_and_nothing_else():
    links = LinkFilter("https://shop.example/", Arguments(), print)
    assert links.admit("http://www.shop.example/a") == "http://www.shop.example/a"
    for host in (
        "blog.shop.example",
        "shop.example:8080",
        "shop.example.evil.example",
        "shop.example@evil.example",
    ):
        assert links.admit(f"https://{host}/b") is None


def test_local_hosts():
    hosts = ["localhost", "127.0.0.1", "10.0.0.1", "[::1]", "127.1", "printer", "shop.example"]
    assert [urls.is_local(urlsplit(f"http://{host}/")) for host in hosts] == [True] * 6 + [False]


def test_an_address_without_a_scheme_tries_https_first():
    assert find_start(" shop.example/a ").candidates == ("https://shop.example/a", "http://shop.example/a")


@pytest.mark.parametrize(
    "given", ["ftp://a.example", "http://", "http://a b/", "http://a:x/", "gone.html", "a b"]
)
def test_bad_addresses(given):
    with pytest.raises(InputError, match="address"):
        find_start(given)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("limit", "0"),
        ("limit", "1.5"),
        ("depth", "-1"),
        ("allow", "*.html"),
        ("emit", "x"),
        ("relearn", "maybe"),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(InputError, match=f"^{name} must be"):
        Arguments.read({name: value})
