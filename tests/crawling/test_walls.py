import pytest

from sitecrawler.crawling import shells, walls
from sitecrawler.page import parse
from tests.e2e.harness import item

FOOTER = "<div class=site-footer><p>" + "Tinmouth Works is a company registered in Leith. " * 30
MENU = "<nav>" + "".join(f"<a href=/c/{n}>Shelf {n}</a>" for n in range(40)) + "</nav>"
FORM = "<form><label>User name:</label><input><label>Password:</label><input type=password></form>"


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        (
            f"<title>Shop</title>{MENU}<h1>Oops! Page not found</h1><p>Try the search.{FOOTER}",
            walls.NOT_FOUND,
        ),
        ("<title>404 - Tinmouth Works</title><h2>We looked everywhere</h2>", walls.NOT_FOUND),
        (
            "<title>提示_某某商城</title><h1>很抱歉，您访问的页面不存在！</h1><p>5秒后返回首页",
            walls.NOT_FOUND,
        ),
        ("<title>Database Error</title><h1>Error establishing a database connection</h1>", walls.ERROR),
        (f"<title>Shop</title><h1>Shop</h1>{MENU}<h2>This page does not exist</h2>", walls.NOT_FOUND),
        ("<p>系统繁忙，请稍后再试", walls.ERROR),
        (f"<title>Sign in | Shop</title>{MENU}<h1>Welcome back</h1>{FORM}{FOOTER}", walls.LOGIN),
        (
            "<title>用户登录-某某网</title><table><tr><td>用户名：<td><input><tr><td>密码：<td><input></table>",
            walls.LOGIN,
        ),
        ("<title>Just a moment...</title><p>Ray ID: 8a1<p>Your IP: 192.0.2.1", walls.BLOCKED),
        ("<h1>Are you a robot?</h1><div class=g-recaptcha></div>", walls.BLOCKED),
        ("<title>安全验证</title><p>请拖动滑块完成拼图", walls.BLOCKED),
    ],
)
def test_walls(html, kind):
    assert walls.wall(parse(html)) == kind


@pytest.mark.parametrize(
    "html",
    [
        item(1).replace("Thing 1", "Access Denied"),
        item(1).replace("Thing 1", "404"),
        item(1, f"<div class=modal><h1>Sign in</h1>{FORM}</div>"),
        "<h1>Just a Moment</h1><p>The second single.<p class=price>£4.99",
        "<h1>禁止访问</h1><p>导演：王堃<p>片长：98分钟",
        "<title>404 Not Found - A guide</title><h1>404 Not Found</h1><p>" + "What this status means. " * 40,
        f"<h1>Films</h1><h2><a href=/1>Access Denied</a></h2>{MENU}",
        f"<h1>Films</h1><h2>Sign in</h2>{FORM}{MENU}",
        "<h1>How to fix a page not found error</h1><p>Check the address.",
        "",
    ],
)
def test_items_that_sound_like_walls(html):
    assert walls.wall(parse(html)) is None


@pytest.mark.parametrize(
    ("html", "verdict"),
    [
        ("<div id=root></div><script src=app.js></script>", "empty"),
        (f"{MENU}<div id=app>Loading…</div><script src=app.js></script>", "empty"),
        ("<h1>Jug</h1><div id=product-facts></div><script src=app.js></script>", "partly"),
        ("<h1>Jug</h1><p>{{ price }}</p><script src=vue.js></script>", "partly"),
        (item(1, "<div id=advert></div>"), "whole"),
        ("<div id=root></div>", "whole"),
    ],
)
def test_script_shells(html, verdict):
    page = parse(html)
    assert (
        "whole" if not shells.is_shell(page) else "empty" if shells.is_empty(page) else "partly"
    ) == verdict
