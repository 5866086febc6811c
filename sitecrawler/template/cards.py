"""The repeated cards or rows of a list page. Each is read as a small page, with a template of its own."""

from dataclasses import dataclass

from sitecrawler.denoise.pattern_tree import Place, marks_of
from sitecrawler.denoise.repetition import is_cards, repeats
from sitecrawler.denoise.sample import Sample
from sitecrawler.denoise.trail import is_breadcrumb
from sitecrawler.page import HEADINGS, Box, Page, parse
from sitecrawler.record import Record
from sitecrawler.template.tables import table_of
from sitecrawler.template.template import Template
from sitecrawler.template.view import View

_SAMPLE = 200  # Cards.
_FEWEST = 2.5  # Entries on a mean page.


@dataclass(eq=False)
class Cards:
    place: Place
    template: Template

    def read(self, view: View) -> list[Record]:
        records, facts = [], {fact.name for fact in self.template.facts}
        for card in _as_pages(view.page, _with_kin(view.page, list(view.at(self.place)))):
            title, fields = self.template.read(card_view := self.template.view(card))
            href, text = _main_link(card, card_view.headline)
            title = title or text
            fields = {name: value for name, value in fields.items() if value != title or name not in facts}
            if title or fields:
                url = view.page.resolve(href) if href else None
                records.append(Record(url or view.page.url, title, fields))
        return records


def find_list(sample: Sample, headline: Place | None) -> Place | None:
    """The place whose repeated entries hold the most text that differs between pages."""
    spine = set(headline.lineage()) if headline else set()
    lists, stack = [], [sample.root]
    while stack:
        place = stack.pop()
        if (
            place.noise in ("navigation", "aside", "constant")
            or is_breadcrumb(sample, place)
            or place.tag == "aside"
        ):
            continue
        is_plural = len(sample[place].boxes) >= _FEWEST * sample[place].pages and repeats(sample, place)
        is_entry = is_plural and (
            is_cards(sample, place) or sample[place].link_length > sample[place].length / 2
        )
        if is_entry and place not in spine and sample[place].pages > len(sample) / 2:
            lists.append(place)
        else:
            stack += place.children
    best = max(lists, key=lambda place: sample[place].length, default=None)
    # A grid's rows hold its cards.
    while best and (inner := [p for p in best.children if p.tag != "td" and is_cards(sample, p)]):
        if sample[inner[0]].length < 0.9 * sample[best].length:
            break
        best = inner[0]
    return best


def are_links(sample: Sample, place: Place) -> bool:
    boxes = sample[place].boxes
    return 2 * sum(box.tag == "a" or bool(box.element.select_one("a[href]")) for _, box in boxes) > len(boxes)


def sample_of(sample: Sample, place: Place) -> Sample:
    cards: list[Page] = []
    for number, page in enumerate(sample.pages):
        if len(cards) < _SAMPLE:
            boxes = [box for owner, box in sample[place].boxes if owner == number]
            cards += _as_pages(page, _with_kin(page, boxes)[:_SAMPLE])
    return Sample(cards or [parse("")])


def expose(place: Place) -> None:
    """Lets pages be searched down to their cards, which stay out of the page's own fields."""
    for outer in place.lineage():
        outer.noise = None
    place.noise = "cards"


def _with_kin(page: Page, boxes: list[Box]) -> list[Box]:
    """Adds the siblings that share a card's classes in part: a shop marks each with its category too."""
    found = set(boxes)
    for parent, card in {box.parent: box for box in boxes if box.parent}.items():
        marks = set(marks_of(card.classes))
        like = (box for box in page.children(parent) if box.tag == card.tag)
        found.update(
            box for box in like if marks and 2 * len(marks.intersection(marks_of(box.classes))) >= len(marks)
        )
    return sorted(found, key=lambda box: box.index)


def _as_pages(page: Page, boxes: list[Box]) -> list[Page]:
    pages = []
    headers: dict[Box | None, Box | None] = {}
    for box in boxes:
        html = box.element.html
        if box.tag == "tr":
            if (table := table_of(box)) not in headers:
                headers[table] = _header(page, table)
            if (header := headers[table]) is box:
                continue
            html = f"<table><thead>{header.element.html if header else ''}</thead>{html}</table>"
        elif box.tag == "td":
            html = f"<div>{box.element.inner_html}</div>"
        pages.append(parse(html, page.url))
    return pages


def _header(page: Page, table: Box | None) -> Box | None:
    """A table's first row, if it is marked as a header or has neither the links nor the digits of data."""
    row = (
        next((box for box in page.boxes[table.index : table.after] if box.tag == "tr"), None)
        if table
        else None
    )
    if not row or not row.parent:
        return None
    if row.parent.tag == "thead" or all(cell.tag == "th" for cell in page.children(row)):
        return row
    texts = page.texts[row.start : row.end]
    return None if any(text.link or any(map(str.isdigit, text.text)) for text in texts) else row


def _main_link(card: Page, headline: Box | None) -> tuple[str | None, str | None]:
    """The address and text of the link that a card stands for."""
    linked = [
        text for text in card.texts if text.link and not any(box.tag == "thead" for box in text.box.lineage())
    ]
    named = [text for text in linked if (headline and headline.holds(text.box)) or _in_heading(text.box)]
    for text in named + linked:
        href = text.link and text.link.element.attr("href")
        if text.link and href and not href.startswith(("#", "javascript:", "mailto:", "tel:")):
            return href, text.text
    picture = card.document.select_one("a[href]:has(img)")
    return picture.attr("href") if picture else None, None


def _in_heading(box: Box) -> bool:
    return any(outer.tag in HEADINGS for outer in box.lineage())
