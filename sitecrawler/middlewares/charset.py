"""Gives each HTML response the charset that its bytes are really in."""

from scrapy import Request
from scrapy.http import HtmlResponse, Response, XmlResponse

from sitecrawler.crawling.saved import is_binary, is_html
from sitecrawler.page.charset import charset_of


class CharsetMiddleware:
    def process_response(self, request: Request, response: Response) -> Response:
        body = response.body
        if (
            not body
            or is_binary(body)
            or not (isinstance(response, HtmlResponse) or _is_mislabelled(response))
        ):
            return response
        content_type = (response.headers.get(b"Content-Type") or b"").decode("latin-1")
        kind = type(response) if isinstance(response, HtmlResponse) else HtmlResponse
        # Not `replace`, which first has Scrapy detect a charset of its own.
        same = {name: getattr(response, name) for name in Response.attributes}
        return kind(**same, encoding=charset_of(body, content_type, response.url))


def _is_mislabelled(response: Response) -> bool:
    """A feed or an API's XML may have a `<p>` or a `<table>` too."""
    if isinstance(response, XmlResponse) and b"<html" not in response.body[:1024].lower():
        return False
    return is_html(response.body)
