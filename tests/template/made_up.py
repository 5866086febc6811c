"""Small made-up sites: one frame of navigation around whatever a test prints."""

import random

import sitecrawler

WORDS = (
    "amber birch cedar delta ember fjord grove harbor island juniper kelp lagoon meadow nectar opal pebble "
    "quartz ridge summit tundra umber valley willow yarrow zephyr anvil beacon copper dune estuary"
).split()
HANZI = "山水云风林海星月花石江河松竹梅雪春秋金玉天明清远长安新华"


class Item:
    """Invented values that differ from page to page, and are the same on every run."""

    def __init__(self, number):
        self.number = number
        self.random = random.Random(number)
        self.name = f"{self.words(2).title()} {number}"
        self.maker = f"{self.words(1).title()} Works"
        self.colour = self.random.choice(["Red", "Green", "Blue", "Black"])
        self.weight = f"{self.random.randint(100, 9999)} g"
        self.amount = f"{self.random.randint(5, 500)}.{self.random.randint(10, 99)}"
        self.prose = f"{self.words(30).capitalize()}."
        self.more_prose = f"{self.words(25).capitalize()}."
        self.person = self.hanzi(3)
        self.place = self.hanzi(4)

    def words(self, count):
        return " ".join(self.random.choices(WORDS, k=count))

    def hanzi(self, count):
        return "".join(self.random.choices(HANZI, k=count))


def frame(title, content, *, head="", lang="en"):
    menu = "".join(f"<li><a href='/{word}'>{word}</a></li>" for word in ("Home", "Maker", "Sale", "About"))
    return (
        f"<html lang={lang}><head><title>{title} | Emporium</title>{head}</head><body>"
        f"<div id=top><ul class=bar>{menu}</ul></div><div id=main><h1>{title}</h1>{content}</div>"
        "<div id=bottom><p>Phone: 555 0100</p><p>© Emporium. <a href=/terms>Terms</a></p></div></body></html>"
    )


def rows(pairs, row="<tr><th>{}</th><td>{}</td></tr>", around="<table>{}</table>"):
    return around.format("".join(row.format(*pair) for pair in pairs))


def pages_of(content, numbers):
    return [frame(Item(number).name, content(Item(number))) for number in numbers]


def learned(content, count=40, **options):
    return sitecrawler.learn(pages_of(content, range(count)), sitecrawler.Options(**options))


def unseen(content, count=40, **options):
    """Each item with its record, for pages that the model was not learned from."""
    model = learned(content, count, **options)
    numbers = range(1000, 1030)
    return [
        (Item(n), model.extract(page)) for n, page in zip(numbers, pages_of(content, numbers), strict=True)
    ]
