"""Two made-up sites, the same on every run, and a loopback server for them.

`python data/demo_sites.py` serves them on the ports that data/sites.toml names.
"""

import random
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SHOP_PORT, SCHOOL_PORT = 8801, 8802
PER_PAGE = 12

CATEGORIES = {
    "lamps": ["Desk Lamp", "Floor Lamp", "Lantern", "Wall Light"],
    "kitchen": ["Kettle", "Teapot", "Pepper Mill", "Bread Bin"],
    "garden": ["Watering Can", "Trowel", "Bird Feeder", "Planter"],
    "office": ["Letter Tray", "Pen Pot", "Bookend", "Desk Clock"],
}
RANGES = "Alder Birch Cove Dune Ember Fjord Glen Harbour Isle Juniper Kestrel Larch".split()
MAKERS = ["Northfold", "Pell & Daughter", "Quarry Lane", "Tinmouth Works", "Wrenfield", "Oddvar"]
MATERIALS = ["Brass", "Oak", "Steel", "Enamel", "Glass", "Copper", "Cork"]
COLOURS = ["Moss green", "Slate", "Cream", "Brick red", "Navy", "Mustard"]
ADVERTS = ["Free delivery this week", "Gift cards are here", "Join our newsletter", "Winter sale starts soon"]

SUBJECTS = (
    "数据结构 线性代数 宏观经济学 古代汉语 有机化学 机器学习 中国近代史 概率论 操作系统 艺术概论".split()
)
LEVELS = "导论 基础 进阶 专题 实践 研讨 前沿 精读 方法 案例 综合 提高".split()
SCHOOLS = "计算机学院 数学学院 经济学院 文学院 化学学院 历史学院".split()


@dataclass
class Item:
    path: str
    title: str
    fields: dict[str, str]
    category: str = ""


def products(count: int = 160) -> list[Item]:
    dice, items = random.Random(1), []
    for number in range(count):
        category = list(CATEGORIES)[number % 4]
        title = f"{RANGES[number // 16 % 12]} {CATEGORIES[category][number // 4 % 4]}"
        fields = {
            "Maker": dice.choice(MAKERS),
            "Material": dice.choice(MATERIALS),
            "Colour": dice.choice(COLOURS),
            "Weight": f"{dice.randrange(150, 4000, 10)} g",
            "Price": f"£{dice.randrange(6, 140)}.{dice.choice(['00', '50', '95'])}",
            "Article number": f"HW-{1000 + 7 * number}",
        }
        if number % 5 == 4:
            del fields["Colour"]
        items.append(Item(f"/item/{number + 1}.html", title, fields, category))
    return items


def courses(count: int = 120) -> list[Item]:
    dice, items = random.Random(2), []
    for number in range(count):
        fields = {
            "课程编号": f"K{2100 + 3 * number}",
            # 堃 and 喆 are in GBK but not in the GB2312 that the pages declare.
            "主讲教师": dice.choice("王李张刘陈杨赵周")
            + dice.choice(["明远", "静", "堃", "晓雯", "喆", "立群"]),
            "开课学院": dice.choice(SCHOOLS),
            "学分": str(dice.randint(1, 5)),
            "上课地点": f"第{dice.choice('一二三四')}教学楼{dice.randint(101, 520)}",
        }
        title = SUBJECTS[number % 10] + LEVELS[number // 10 % 12]
        items.append(Item(f"/course.asp?id={number + 1}", title, fields))
    return items


def shop(count: int = 160) -> dict[str, bytes]:
    """A catalogue with categories, pagers, adverts and related items, by path."""
    dice, items = random.Random(3), products(count)
    menu = "".join(f'<li><a href="/category/{name}/">{name.title()}</a></li>' for name in CATEGORIES)

    def page(title: str, main: str) -> bytes:
        return f"""<!doctype html><html lang="en"><head><meta charset="utf-8">
<title>{title} | Hearth &amp; Wick</title><script>var basket = [];</script></head><body>
<header><a href="/">Hearth &amp; Wick</a><nav><ul>{menu}</ul></nav>
<form><input name="q"><button>Search</button></form></header>
<div class="advert"><a href="/?utm_source=banner">{dice.choice(ADVERTS)}</a></div>
<main>{main}</main><!-- served by the demo -->
<footer><p>Opening hours: 9 to 5</p><p>A made-up shop. <a href="/catalogue.pdf">Catalogue</a></p></footer>
</body></html>""".encode()

    def cards(some: list[Item]) -> str:
        card = '<li class="card"><h3><a href="{}">{}</a></h3><span class="price">{}</span></li>'
        return (
            f'<ul class="cards">{"".join(card.format(i.path, i.title, i.fields["Price"]) for i in some)}</ul>'
        )

    pages = {"/": page("Home", f"<h1>New this season</h1>{cards(items[:8])}")}
    for name in CATEGORIES:
        for path, some, pager in _paged(f"/category/{name}/", [i for i in items if i.category == name]):
            pages[path] = page(name.title(), f"<h1>{name.title()}</h1>{cards(some)}{pager}")
    for item in items:
        rows = "".join(
            f"<tr><th>{k}</th><td>{v.replace('&', '&amp;')}</td></tr>" for k, v in item.fields.items()
        )
        related = f'<aside class="related"><h2>You may also like</h2>{cards(dice.sample(items, 3))}</aside>'
        details = f'<h1>{item.title}</h1><table class="specs">{rows}</table><button>Add to basket</button>'
        pages[item.path] = page(item.title, f'<div class="product">{details}</div>{related}')
    pages["/robots.txt"] = b"User-agent: *\nDisallow: /basket\n"
    return pages


def school(count: int = 120) -> dict[str, bytes]:
    """A course list in GBK, with the padded labels and loose markup of an older site, by path."""

    def page(title: str, main: str) -> bytes:
        return f"""<html><head><meta http-equiv="Content-Type" content="text/html; charset=gb2312">
<title>{title} - 青岚大学选课网</title></head><body>
<div class="nav"><a href="/">首页</a> | <a href="/?page=2">更多课程</a></div>
<div class="main">{main}</div><div class="foot">版权所有：青岚大学（虚构）</div></body></html>""".encode(
            "gbk"
        )

    items, pages = courses(count), {}
    for path, some, pager in _paged("/", items):
        links = "".join(f'<li><a href="{item.path}">{item.title}</a>' for item in some)
        pages[path] = page("课程列表", f'<h2>课程列表</h2><ul class="list">{links}</ul>{pager}')
    for item in items:
        lines = "".join(f"<b>{k.replace('学分', '学　　分')}：</b>{v}<br>" for k, v in item.fields.items())
        pages[item.path] = page(item.title, f'<h1>{item.title}</h1><div class="info">{lines}</div>')
    return pages


def _paged(first: str, items: list[Item]) -> Iterator[tuple[str, list[Item], str]]:
    paths = [first, *(f"{first}?page={n + 1}" for n in range(1, -(-len(items) // PER_PAGE)))]
    links = " ".join(f'<a href="{path}">{number}</a>' for number, path in enumerate(paths, 1))
    for number, path in enumerate(paths):
        yield path, items[number * PER_PAGE : (number + 1) * PER_PAGE], f'<div class="pager">{links}</div>'


@contextmanager
def serving(pages: Mapping[str, bytes], port: int = 0) -> Iterator[str]:
    """Yields the site's address."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            body = pages.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/plain" if self.path.endswith(".txt") else "text/html")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


if __name__ == "__main__":
    with serving(shop(), SHOP_PORT) as shop_url, serving(school(), SCHOOL_PORT) as school_url:
        print(f"Serving {shop_url} and {school_url} until Ctrl-C", flush=True)
        threading.Event().wait()
