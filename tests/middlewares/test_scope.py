from unittest.mock import Mock

import pytest
from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.settings import Settings

from sitecrawler.middlewares.scope import ScopeMiddleware


def ask(url):
    request = Request(url, meta={"resource_of": "https://shop.example/"})
    return ScopeMiddleware(Mock(settings=Settings())).process_request(request)


@pytest.mark.parametrize(
    "host", ["localhost:8080", "127.0.0.1", "[::1]", "10.0.0.7", "0x7f000001", "nas.local"]
)
def test_a_public_pages_script_cannot_ask_the_users_own_network(host):
    assert ask("https://cdn.example/app.js") is None
    with pytest.raises(IgnoreRequest, match="private network"):
        ask(f"http://{host}/")
