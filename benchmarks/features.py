"""Times every feature through every interface, on a small and a large input. Prints CPU seconds.

    python -m benchmarks.features CATALOGUE NEWS [--pages 100 1000] [--only crawls python ...]

CATALOGUE and NEWS are folders of one site's saved .html pages, which are repeated to make up the number.
Every link is pointed at another of these pages first, so nothing is asked of any other host.
"""

import argparse
import re
import tempfile
import time
import zlib
from io import BytesIO
from pathlib import Path

from scrapy.utils.misc import load_object
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import sitecrawler
from benchmarks.scale import cost_of, count_rows, crawl, links, scrapy
from sitecrawler.addon import EXTRACTION
from sitecrawler.settings import FEED_EXPORTERS
from tests.e2e.harness import Server

COMMANDS = "crawl list extract clean evaluate sweep changes export report worker".split()
FORMATS = "jsonl json csv xml xlsx".split()
ROWS_PER_PAGE = 10  # Exporters are too quick to be timed on fewer.
_HREF = re.compile(rb"""\bhref\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)
_LEADS_AWAY = re.compile(rb"<(base|link)\b[^>]*>|<meta\b[^>]*(refresh|og:url|robots)[^>]*>", re.IGNORECASE)


def site_of(folder, count):
    """The pages by path."""

    def repoint(href):
        return b'href="/item/%d.html"' % (zlib.crc32(href[1]) % count)

    paths = sorted(folder.rglob("*.htm*"))[:count]
    if not paths:
        raise SystemExit(f"{folder} has no .html pages.")
    saved = [_HREF.sub(repoint, _LEADS_AWAY.sub(b"", path.read_bytes())) for path in paths]
    return {f"/item/{n}.html": saved[n % len(saved)] + links(n, count).encode() for n in range(count)}


def with_urls(pages):
    return [(f"http://site.example{path}", html) for path, html in pages.items()]


def timed(work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def save(pages, folder):
    """As a folder, and as a WARC file beside it."""
    folder.mkdir()
    with (warc := folder.with_suffix(".warc.gz")).open("wb") as file:
        writer, headers = WARCWriter(file), StatusAndHeaders("200 OK", [], "HTTP/1.1")
        headers.add_header("Content-Type", "text/html")
        for url, html in with_urls(pages):
            (folder / url.rpartition("/")[2]).write_bytes(html)
            writer.write_record(
                writer.create_warc_record(url, "response", BytesIO(html), http_headers=headers)
            )
    return {"a folder": folder, "a WARC file": warc}


def crawls(sites, scratch):
    for name, pages in sites.items():
        with Server(pages) as server:
            starts = save(pages, scratch / name) | {"HTTP": f"{server.origin}/item/0.html"}
            for way, start in starts.items():
                cost = crawl(scratch, start)
                rows = count_rows(scratch / "rows.jsonl")
                yield (
                    f"Crawl of {way}, {name}",
                    f"{cost.seconds:.2f} ({rows:,} rows, {cost.megabytes:.0f} MB)",
                )
            server.shutdown()


def python(sites, scratch):
    for name, pages in sites.items():
        given = with_urls(pages)
        seconds, model = timed(sitecrawler.learn, given)
        yield f"`learn`, {name}", seconds
        for call, extract in {"model.extract": model.extract, "extract": sitecrawler.extract}.items():
            yield f"`{call}`, {name}", sum(timed(extract, html, url)[0] for url, html in given)


def exporters(sites, scratch):
    def export(exporter, records):
        exporter.start_exporting()
        for record in records:
            exporter.export_item(record)
        exporter.finish_exporting()

    classes = EXTRACTION["FEED_EXPORTERS"] | FEED_EXPORTERS
    for name, pages in sites.items():
        sample = with_urls(pages)[:100]
        model = sitecrawler.learn(sample)
        records = [model.extract(html, url) for url, html in sample]
        records = [records[n % len(records)] for n in range(ROWS_PER_PAGE * len(pages))]
        for kind in FORMATS:
            with (scratch / f"rows.{kind}").open("wb") as file:
                exporter = load_object(classes[kind])(file, encoding="utf-8")
                yield (
                    f"{kind} exporter, {name}, {ROWS_PER_PAGE} rows a page",
                    timed(export, exporter, records)[0],
                )


def sweeps(sites, scratch):
    with Server(sites["catalogue"]) as server:
        (scratch / "sites.toml").write_text(f'[sites.shop]\nurl = "{server.origin}/item/0.html"\n', "utf-8")
        yield "`sweep`, first", scrapy(scratch, "sweep", "shop").seconds
        yield "`changes`, all rows new", scrapy(scratch, "changes", "shop", "-O", scratch / "new.csv").seconds
        yield "`sweep`, same bytes", scrapy(scratch, "sweep", "shop").seconds
        server.pages = {path: html + b"<!-- later -->" for path, html in server.pages.items()}
        yield "`sweep`, other bytes", scrapy(scratch, "sweep", "shop").seconds
        server.shutdown()
    yield "`export` as CSV", scrapy(scratch, "export", "shop", "-O", table := scratch / "rows.csv").seconds
    yield "`report`", scrapy(scratch, "report", "shop", "-O", scratch / "report.html").seconds
    yield "`evaluate`", scrapy(scratch, "evaluate", table, table).seconds


def one_page(sites, scratch):
    pages = sorted(sites["news"].values(), key=len)
    for size, html in {"smallest": pages[0], "largest": pages[-1]}.items():
        (path := scratch / "page.html").write_bytes(html)
        for command in ("extract", "clean"):
            seconds = scrapy(scratch, command, path).seconds
            yield f"`scrapy {command}`, the {size} news page", f"{seconds:.2f} ({len(html) / 1000:.0f} KB)"


def start_up():
    runs = {f"`import {module}`": ["-c", f"import {module}"] for module in ("scrapy.cmdline", "sitecrawler")}
    runs |= {f"`scrapy {command} -h`": ["-m", "scrapy", command, "-h"] for command in COMMANDS}
    for name, arguments in runs.items():
        yield name, min(cost_of(*arguments).seconds for _ in range(2))


GROUPS = {group.__name__: group for group in (crawls, python, exporters, sweeps, one_page)}


def print_table(heads, columns):
    print(f"\n| | {' | '.join(heads)} |\n|---|{'--:|' * len(heads)}")
    for name in columns[0]:
        cells = (column[name] for column in columns)
        print(
            f"| {name} | {' | '.join(c if isinstance(c, str) else f'{c:.2f}' for c in cells)} |", flush=True
        )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("news", type=Path)
    parser.add_argument("--pages", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--only", nargs="+", choices=[*GROUPS, "start_up"], default=[*GROUPS, "start_up"])
    options = parser.parse_args()
    folders = {"catalogue": options.catalogue, "news": options.news}
    for group in filter(None, map(GROUPS.get, options.only)):
        columns = []
        for count in options.pages:
            sites = {name: site_of(folder, count) for name, folder in folders.items()}
            with tempfile.TemporaryDirectory() as scratch:
                columns.append(dict(group(sites, Path(scratch))))
        print_table([f"{count:,} pages" for count in options.pages], columns)
    if "start_up" in options.only:
        print_table(["Start-up"], [dict(start_up())])


if __name__ == "__main__":
    main()
