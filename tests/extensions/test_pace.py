import pytest
from scrapy.http import Response

from sitecrawler.extensions.pace import retry_after


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("7", 7), ("Fri, 01 Jan 2027 10:00:30 GMT", 30), ("-1", 0), ("soon", None), ("nan", None)],
)
def test_retry_after(value, seconds):
    headers = {"Retry-After": value, "Date": "Fri, 01 Jan 2027 10:00:00 GMT"}
    assert retry_after(Response("http://shop.example/", headers=headers)) == seconds
