from sitecrawler.crawling.arguments import Arguments
from sitecrawler.crawling.frontier import Link
from sitecrawler.crawling.links import Outlinks
from sitecrawler.crawling.plan import Plan

HOME = "https://shop.example/"


def test_a_doubted_link_that_a_sitemap_lists_is_not_given_up():
    given_up = []
    plan = Plan(HOME, Arguments(), 1, lambda reason, url: given_up.append(url))
    plan.doubts.patience = 1
    plan.follow_links(Outlinks(HOME, HOME, "utf-8", dict.fromkeys("abc", ""), worth="barren"), Link(HOME))
    plan.add_page(f"{HOME}c")
    fetched = []
    while due := list(plan.due_links()):
        fetched += [link.url for link in due]
        plan.in_flight = 0
    assert (fetched, given_up) == ([f"{HOME}a", f"{HOME}c"], [f"{HOME}b"])
