"""News sites in a crawl."""

from tests.e2e.harness import hub
from tests.template.made_up import Item, frame


def part_of(number, part, count):
    paths = [f"/news/s{number}.html", *(f"/news/s{number}_{n}.html" for n in range(2, count + 1))]
    pager = "".join(f"<a href={path}>{n}</a> " for n, path in enumerate(paths, 1) if n != part)
    item = Item(10 * number + part)
    content = (
        f"<div class=meta><time>2024-03-{number % 28 + 1:02}</time></div>"
        f"<div class=story><p>{item.prose}</p><p>{item.more_prose}</p></div><div class=pages>{pager}</div>"
    )
    return paths[part - 1], frame(Item(number).name, content)


def test_a_story_split_over_three_pages_is_one_row(project, serve):
    pages = dict(part_of(number, 1, 1) for number in range(1, 12))
    pages |= dict(part_of(0, part, 3) for part in (1, 2, 3))
    site = serve(pages | {"/": hub(*(f"/news/s{number}.html" for number in range(12)))})
    project.crawl(site.url)
    rows = {row["title"]: row for row in project.rows()}
    assert len(project.rows()) == len(rows) == 12
    whole = rows[Item(0).name]
    assert whole["url"].endswith("/news/s0.html")
    assert (
        whole["text"].split() == " ".join(f"{Item(n).prose} {Item(n).more_prose}" for n in (1, 2, 3)).split()
    )


def test_a_thousand_stories_may_wait_for_their_second_parts(project, serve):
    """A depth limit makes the crawl go level by level."""
    firsts, seconds = (dict(part_of(number, part, 2) for number in range(1100)) for part in (1, 2))
    project.crawl(serve(firsts | seconds | {"/": hub(*firsts)}).url, depth=2)
    assert project.row_paths() == sorted(firsts)
