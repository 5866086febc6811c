"""How the cost of a page grows when it has ten times the nodes, labels or links. Prints ratios of CPU time.

python -m benchmarks.growth
"""

import gc
import time

import sitecrawler
from sitecrawler.crawling.arguments import Arguments
from sitecrawler.crawling.frontier import Link
from sitecrawler.crawling.plan import Plan
from sitecrawler.page import parse
from tests.e2e.test_scale import names
from tests.template.made_up import Item, frame, rows

PAGES = 12
# The usual number of each part, what is around them, and one of them.
PARTS = {
    "Table rows with labels": (100, "<table>{}</table>", "<tr><th>{name}</th><td>{value}</td></tr>"),
    "Terms of a list": (100, "<dl>{}</dl>", "<dt>{name}</dt><dd>{value}</dd>"),
    "Labels with colons": (100, "<div>{}</div>", "<b>{name}:</b> {value}<br>"),
    "Labels in one text": (100, "<p>{}</p>", "{name}: {value}; "),
    "Sections": (100, "<div>{}</div>", "<h2>{name}</h2><p>{words}.</p>"),
    "Rows of data": (200, "<table><tr><th>A<th>B<th>C{}</table>", "<tr><td>{value}<td>{words}<td>{number}"),
    "Paragraphs": (200, "<time>2024-03-01</time><div>{}</div>", "<p>{words}, <i>{words}</i>.</p>"),
    "Links": (300, "<ul>{}</ul>", "<li><a href='/{page}/{number}'>{words}</a>"),
    "Links in one value": (300, "<p>Tags: {}</p>", "<a href='/{page}/{number}'>{name}</a>, "),
    "Cards": (
        100,
        "<div>{}</div>",
        "<div class=c><h3><a href=/{number}>{words}</a></h3><p>${value}</div>",
    ),
    "Pictures": (100, "<div>{}</div>", "<img src='/{page}/{number}.jpg' width=600><p>{words}</p>"),
    "Blocks, each with its own class": (
        100,
        "<div>{}</div>",
        "<div class={key}><span>{words}</span></div>",
    ),
    "Unclosed tags": (40, "<div>{}</div>", "<div><font>{words} "),
    "Empty nodes": (2000, "<div>{}</div>", "<div><span></span> </div>"),
}


def page_of(number, count, around, part):
    item = Item(number)
    parts = (
        part.format(
            name=name, key=name[5:], value=f"{number}{at} g", words=item.words(8), number=at, page=number
        )
        for at, name in enumerate(names(count))
    )
    pairs = rows([("Maker", item.maker), ("Weight", item.weight)])
    return f"http://a.test/{number}", frame(item.name, pairs + around.format("".join(parts)))


def follow(pages):
    plan = Plan(pages[0][0], Arguments(), 1, lambda *_: None)
    for url, html in pages:
        plan.follow(parse(html, url), Link(url), "utf-8")


def costs(pages):
    model = sitecrawler.learn(pages)
    jobs = (
        lambda: sitecrawler.learn(pages),
        lambda: [model.extract(html, url) for url, html in pages],
        lambda: [sitecrawler.extract(html, url) for url, html in pages],
        lambda: follow(pages),
    )
    return [min(timed(job) for _ in range(2)) for job in jobs]


def timed(job):
    gc.collect()
    start = time.process_time()
    job()
    return time.process_time() - start


def main():
    gc.disable()
    print(
        "| Ten times the | `learn` | `model.extract` | `extract` | Following links |\n|---|--:|--:|--:|--:|"
    )
    for name, (count, *markup) in PARTS.items():
        usual, large = (
            costs([page_of(n, times * count, *markup) for n in range(PAGES)]) for times in (1, 10)
        )
        ratios = (f"{more / less:.0f}" for less, more in zip(usual, large, strict=True))
        print(f"| {name} | {' | '.join(ratios)} |", flush=True)


if __name__ == "__main__":
    main()
