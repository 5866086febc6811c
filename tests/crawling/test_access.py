import pytest

from sitecrawler.crawling.access import Access, with_password
from sitecrawler.crawling.start import web_start
from sitecrawler.outcome import InputError

SHOP = [web_start("shop.example")]


@pytest.mark.parametrize(
    ("url", "trusted"),
    [
        ("https://www.shop.example/a", True),
        ("http://shop.example/a", False),
        ("https://shop.example:8443/", False),
        ("https://cdn.shop.example/", False),
        ("https://shop.example@other.example/", False),
    ],
)
def test_who_is_sent_secrets(url, trusted):
    assert Access.read(SHOP, headers={"X-Key": "k"}).is_for(url) == trusted


@pytest.mark.parametrize(
    "headers", ['{"x-key": "${KEY}", "Cookie": "a=b=c"}', "X-Key: ${KEY}\r\nCookie: a=b=c\r\n"]
)
def test_forms_of_headers(monkeypatch, headers):
    monkeypatch.setenv("KEY", "k1\n")
    access = Access.read(SHOP, headers)
    assert (access.headers, access.cookies) == ({"X-Key": "k1"}, {"a": "b=c"})


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"headers": {"X-Key": "${NO_SUCH_KEY}"}}, "NO_SUCH_KEY, which is not set"),
        ({"headers": {"X-Key": "Bearer $KEY"}}, r"write \$\{KEY\}"),
        ({"headers": {"X-Key": "${KEY}"}}, "X-Key has a line break"),
        ({"headers": "Bearer hunter2"}, "'Name: value' lines"),
        ({"cookies": ["hunter2"]}, "must be a table"),
        ({"proxy": "socks5://ann:hunter2@gate.example:1080"}, "proxy must be http://"),
        ({"proxy": "http://ann:hunter2@gate.example:port"}, "proxy must be http://"),
        ({"starts": [*SHOP, web_start("other.example")], "cookies": "a=hunter2"}, "for one site"),
    ],
)
def test_a_mistake_is_named_and_no_value_is_shown(monkeypatch, given, message):
    monkeypatch.setenv("KEY", "hunter2\r\nX-Admin: 1")
    with pytest.raises(InputError, match=message) as refusal:
        Access.read(**{"starts": SHOP} | given)
    assert "hunter2" not in str(refusal.value)


def test_only_the_password_of_an_address_comes_from_the_environment(monkeypatch):
    monkeypatch.setenv("KEY", "a@b/c")
    assert web_start(with_password("ann:${KEY}@shop.example/@ann")).credentials == ("ann", "a@b/c")
    with pytest.raises(InputError, match="only NAME:PASSWORD@"):
        with_password("https://shop.example/?key=${KEY}&to=a@b")
