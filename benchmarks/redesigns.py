"""Redesigns saved sites mechanically, and counts the cells that keep their column and their value.

    python benchmarks/redesigns.py CORPUS [SITE ...] [--designs together] [--sweep] [--errors 5]

CORPUS holds a folder for each site, with its saved pages in `pages/`. Each site is crawled, redesigned in
place and crawled again with the same data folder. Values are compared without their white space, and a
value that holds a reworded label must now hold the new words or the old.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from zlib import crc32

import turbohtml
from turbohtml import Document, Element, Text

from sitecrawler.page import decode

Table = dict[str, dict[str, str]]
"""The cells of each URL, by column."""

OWN_KEYS = ("title", "authors", "published", "text")
VOWELS = str.maketrans("aeiouAEIOU", "eiouaEIOUA")


def rename_classes(document: Document, labels: list[str]) -> None:
    """Every class and id becomes a meaningless word, as a CSS compiler would make it."""

    def scrambled(name: str) -> str:
        stem = "".join(random.Random(re.sub(r"\d+", "", name)).choices("bcdfghjklmnpqrstvwxz", k=6))
        return stem + "".join(re.findall(r"\d+", name))

    for element in document.select("[class], [id]"):
        for attribute in ("class", "id"):
            if value := element.attr(attribute):
                element.attrs[attribute] = " ".join(map(scrambled, value.split()))


def tables_to_lists(document: Document, labels: list[str]) -> None:
    """A table with two cells to the row becomes a definition list. Rows of one cell become headings."""
    for table in reversed(document.select("table")):
        rows = [_elements(row) for row in table.select("tr") if row.closest("table") == table]
        if table.select_one("table") or any(len(row) > 2 for row in rows):
            continue
        if sum(len(row) == 2 for row in rows) < 2:
            continue
        definitions = Element("dl")
        for row in rows:
            for cell, tag in zip(row, ("dt", "dd") if len(row) == 2 else ("h4",), strict=False):
                definitions.append(part := Element(tag))
                part.extend(list(cell.children))
        table.replace_with(definitions)


def add_wrappers(document: Document, labels: list[str]) -> None:
    """The body's content, and every heading, table and list, moves into new elements."""
    for element in document.select("body h1, body h2, body table, body ul, body dl"):
        element.wrap(Element("div", {"class": "shell"}))
    for body in document.select("body"):
        body.wrap_children(Element("div", {"class": "frame"}))
        body.wrap_children(Element("div", {"id": "app"}))


def reorder_rows(document: Document, labels: list[str]) -> None:
    """Each run of sibling rows that start with a label is reversed."""
    starts = tuple(labels)
    for parent in document.select("tbody, ul, div"):
        runs: list[list[Element]] = [[]]
        for row in _elements(parent):
            is_row = row.tag in ("tr", "li", "div", "p") and not row.select_one(
                "tr, li, h1, h2, h3, [rowspan]"
            )
            parts = _elements(row)
            text = row.text.strip(" \n\t\r\xa0:：") if is_row and (row.tag != "tr" or len(parts) == 2) else ""
            if text.startswith(starts) and text not in labels:
                runs[-1].append(row)
            else:
                runs.append([])
        for run in runs:
            for row in reversed(run[1:]):
                run[0].insert_before(row)


def reword_labels(document: Document, labels: list[str]) -> None:
    """Half the labels get other words, which share too little with the old ones to be matched by name."""
    if not (chosen := _chosen(labels)) or not (body := document.find("body")):
        return
    printed = re.compile(rf"^(\s*)({'|'.join(map(re.escape, chosen))})(?=\s*([:：]|$))")
    for node in list(body.descendants):
        if isinstance(node, Text) and not node.parent.closest("a, script, style, h1"):
            node.data = printed.sub(lambda match: match[1] + _reworded(match[2]), node.data)


def _chosen(labels: list[str]) -> list[str]:
    return sorted((label for label in labels if crc32(label.encode()) % 2), key=len, reverse=True)


def _reworded(label: str) -> str:
    return (
        label.translate(VOWELS)
        if re.search("[aeiou]", label)
        else label[::-1] + ("s" if label.isascii() else "项")
    )


def _elements(parent: Element) -> list[Element]:
    return [child for child in parent.children if isinstance(child, Element)]


Change = Callable[[Document, list[str]], None]
CHANGES: dict[str, Change] = {
    "rows": reorder_rows,
    "labels": reword_labels,
    "lists": tables_to_lists,
    "classes": rename_classes,
    "wrappers": add_wrappers,
}
DESIGNS: dict[str, list[Change]] = {
    "none": [],
    **{name: [change] for name, change in CHANGES.items()},
    "together": list(CHANGES.values()),
}


def redesigned(html: bytes, design: str, labels: list[str]) -> bytes:
    document = turbohtml.parse(decode(html))
    for change in DESIGNS[design]:
        change(document, labels)
    return b"\xef\xbb\xbf" + document.serialize().encode(
        errors="replace"
    )  # The BOM overrules an old charset.


def scrapy(*words: str | Path, data: Path) -> str:
    command = [sys.executable, "-m", "scrapy", *map(str, words), "-s", f"SITECRAWLER_DATA_DIR={data}"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False).stderr


def table_of(pages: Path, data: Path, sweep: bool) -> tuple[Table, str]:
    """One run over the pages, and what it printed."""
    (feed := data / "rows.jsonl").unlink(missing_ok=True)
    if sweep:
        (data / "sites.toml").write_text(f"[sites.saved]\nurl = {json.dumps(str(pages))}\n", "utf-8")
        printed = scrapy("sweep", data=data)
        scrapy("export", "saved", "-O", feed, data=data)
    else:
        printed = scrapy("crawl", "site", "-a", f"url={pages}", "-O", feed, data=data)
    table = {}
    for row in _json_lines(feed):
        cells = {f"@{key}": row[key] for key in OWN_KEYS} | row["fields"]
        table[row["url"]] = {name: "".join("".join(value).split()) for name, value in cells.items() if value}
    return table, printed


def removals(data: Path) -> int:
    scrapy("changes", "saved", "-O", feed := data / "changes.jsonl", data=data)
    return sum(change["change"] == "removed" for change in _json_lines(feed))


def _json_lines(path: Path) -> list[dict]:
    return list(map(json.loads, path.read_text("utf-8").split("\n")[:-1])) if path.exists() else []


def compare(before: Table, after: Table, labels: list[str]) -> tuple[Counter[str], dict[str, list[str]]]:
    counts, errors = Counter[str](), defaultdict(list)
    wordings = [("".join(_reworded(label).split()), "".join(label.split())) for label in _chosen(labels)]

    def in_old_words(text: str) -> str:
        for new, old in wordings:
            text = text.replace(new, old)
        return text

    counts["rows lost"] = len(before.keys() - after.keys())
    for url, cells in before.items():
        for column, value in cells.items():
            now = after.get(url, {}).get(column)
            is_kept = now and (now == value or in_old_words(now) == in_old_words(value))
            counts["cells"] += 1
            counts[fate := "kept" if is_kept else "other" if now else "empty"] += 1
            if fate != "kept":
                errors[f"{fate} {column}"].append(f"{url.rpartition('/')[2]}: {_difference(value, now)}")
    return counts, errors


def _difference(value: str, now: str | None) -> str:
    same = sum(1 for _ in takewhile(bool, map(str.__eq__, value, now or "")))
    start = max(0, same - 10)
    return f"{value[start : start + 40]!r} > {now and now[start : start + 40]!r}"


def measure(site: Path, arguments: argparse.Namespace, totals: dict[str, list[Counter[str]]]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pages, first, data = (Path(scratch, name) for name in ("pages", "first", "data"))
        shutil.copytree(site / "pages", pages)
        first.mkdir()
        before, printed = table_of(pages, first, arguments.sweep)
        if not before:
            sys.exit(f"{site.name} gave no rows:\n{printed}")
        columns = {column.rpartition(" > ")[2] for cells in before.values() for column in cells}
        labels = sorted(column for column in columns if not column.startswith("@"))
        for design in arguments.designs:
            for path in filter(Path.is_file, (site / "pages").rglob("*")):
                (pages / path.relative_to(site / "pages")).write_bytes(
                    redesigned(path.read_bytes(), design, labels)
                )
            shutil.rmtree(data, ignore_errors=True)
            data.mkdir() if arguments.afresh else shutil.copytree(first, data)
            after, printed = table_of(pages, data, arguments.sweep)
            counts, errors = compare(before, after, labels if reword_labels in DESIGNS[design] else [])
            counts["rows lost"] += removals(data) if arguments.sweep else 0
            totals[design].append(counts)
            print(f"{site.name:22} {design:9} {_figures(counts)}", flush=True)
            if arguments.errors:
                for line in re.findall(r"(?:Redesign|Not repaired|Error):.*", printed):
                    print(f"    {line[:300]}")
            for error, cases in sorted(errors.items(), key=lambda entry: -len(entry[1]))[: arguments.errors]:
                print(f"    {len(cases):4} {error[:36]}  {cases[0]}")


def _figures(counts: Counter[str]) -> str:
    shares = "  ".join(
        f"{fate} {counts[fate] / max(counts['cells'], 1):.3f}" for fate in ("kept", "empty", "other")
    )
    return f"{counts['cells']:6} cells  {shares}  {counts['rows lost']} rows lost"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("sites", nargs="*", help="default: all")
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=list(DESIGNS))
    parser.add_argument("--sweep", action="store_true", help="run sweeps, and count removals as rows lost")
    parser.add_argument(
        "--afresh", action="store_true", help="forget the first crawl, to show what repair adds"
    )
    parser.add_argument("--errors", type=int, default=0, metavar="N", help="show the N worst columns")
    parser.add_argument("--at-least", type=float, default=0.97, help="exit 1 if a design keeps fewer cells")
    arguments = parser.parse_args()
    totals: dict[str, list[Counter[str]]] = defaultdict(list)
    for pages in sorted(arguments.corpus.resolve().glob("*/pages")):
        if pages.parent.name in arguments.sites or not arguments.sites:
            measure(pages.parent, arguments, totals)
    if not totals:
        parser.error(f"{arguments.corpus} has no such site")
    failed = False
    for design, sites in totals.items():
        counts, shares = sum(sites, Counter()), [each["kept"] / max(each["cells"], 1) for each in sites]
        print(f"{'all sites':22} {design:9} {_figures(counts)}  worst site {min(shares):.3f}")
        failed |= counts["kept"] < arguments.at_least * counts["cells"] or counts["rows lost"] > 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
