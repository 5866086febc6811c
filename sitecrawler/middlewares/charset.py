"""Gives each HTML response the charset that its bytes are really in."""

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from sitecrawler.crawling.saved import is_binary, is_html
from sitecrawler.page.charset import charset_of


class CharsetMiddleware:
    def process_response(self, request: Request, response: Response) -> Response:
        body = response.body
        if is_binary(body) or not (isinstance(response, HtmlResponse) or is_html(body)):
            return response
        content_type = (response.headers.get(b"Content-Type") or b"").decode("latin-1")
        return response.replace(cls=HtmlResponse, encoding=charset_of(body, content_type, response.url))
