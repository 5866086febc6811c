"""Whatever has happened to a file, it gives pages, counted refusals or a message."""

import gzip
import random
from contextlib import suppress
from functools import partial

import pytest

from sitecrawler.crawling.sitemaps import read_sitemap
from sitecrawler.outcome import InputError
from sitecrawler.sources.entries import Reading, Unusable
from sitecrawler.sources.files import saved_entries
from sitecrawler.sources.url_lists import read_url_list
from tests.e2e.test_sources import record, records, saved_by_people, write_zip

ROUNDS = 150
CHUNKED = record("/a", b"5\r\n<p>Hi\r\n0\r\n\r\n", "Transfer-Encoding: chunked", zipped=False)
SAMPLES = {
    "a.zip": lambda path: write_zip(path, saved_by_people() | {"b.warc.gz": records([0])}).read_bytes(),
    "a.warc": lambda path: records(range(2), zipped=False) + CHUNKED,
    "a.warc.gz": lambda path: records(range(3)),
    "a.mhtml": lambda path: saved_by_people()["4.mhtml"],
    "a.csv": lambda path: b'name,url\n"Jug, old",https://ann:pw@shop.example:81/a?b\nMug,shop.example/b\n',
}


def damaged(content):
    chance = random.Random(0)
    for _ in range(ROUNDS):
        copy = bytearray(content)
        for _ in range(chance.choice([1, 1, 3, 20])):
            start = chance.randrange(len(copy) + 1)
            size = chance.choice([1, 1, 1, 4])
            copy[start : start + chance.choice([size, size, 0, 99])] = chance.randbytes(size)
        yield bytes(copy)


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files(tmp_path, name):
    path, found = tmp_path / name, 0
    for content in damaged(SAMPLES[name](path)):
        path.write_bytes(content)
        with suppress(InputError):
            if starts := read_url_list(path):
                found += len(starts)
                continue
            for entry in saved_entries(path, Reading(2**20)):
                with suppress(Unusable):
                    found += bool(entry.read().body)
    assert found > ROUNDS / 10


@pytest.mark.parametrize("pack", [bytes, partial(gzip.compress, mtime=0)])
def test_damaged_sitemaps(pack):
    entries = b"".join(b"<url><loc>https://shop.example/%d?a&amp;b</loc></url>" % n for n in range(9))
    found = [read_sitemap(body)[0] for body in damaged(pack(b"<urlset>" + entries + b"</urlset>"))]
    assert any("https://shop.example/0?a&b" in pages for pages in found)
