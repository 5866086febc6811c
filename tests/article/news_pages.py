"""Invented news pages, with the furniture that real ones have."""

URL = "https://news.test/town/bridge.html"
HEADLINE = "Old bridge reopens after two years of repairs"
STORY = [
    "The old stone bridge reopened on Monday, two years after a flood swept away its middle arch.",
    "By noon, more than a thousand people had crossed it, and the baker on the east bank had sold out.",
    "Masons rebuilt the arch from stones that divers had numbered and lifted from the river bed, one by one.",
    "The council says that buses will return next month, once the new surface has had time to settle.",
]
NOTICE = (
    "Everything on this site is offered for general information only, and nobody should rely on it. "
    "The publisher accepts no liability for any loss, however caused, and may change any page at any time. "
    "No part may be copied, stored or passed on without written leave from the publisher."
)


def paragraphs(lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def layout(main, title=HEADLINE):
    menu = "".join(
        f'<li><a href="/{name}/">{name}</a>' for name in "Town Sport Trade Arts Weather Jobs".split()
    )
    popular = "".join(
        f'<li><a href="/town/{n}.html">Market traders object to plan number {n}</a>' for n in range(6)
    )
    return f"""<!DOCTYPE html><html lang="en"><title>{title} | River Post</title>
<header><a href="/"><img src="/img/logo.png"></a><nav><ul>{menu}</ul></nav></header>
<main>{main}</main>
<aside class="sidebar"><h3>Most read</h3><ul>{popular}</ul></aside>
<footer><p>{NOTICE}</p></footer>"""


def article(content=None, above="", below="", headline=HEADLINE):
    content = paragraphs(STORY) if content is None else content
    return layout(
        f"""<article>{above}<h1>{headline}</h1><div
class="byline">By Mara Quill, <time>4 May 2021</time></div>
<div class="article-body">{content}</div></article>{below}""",
        headline,
    )
