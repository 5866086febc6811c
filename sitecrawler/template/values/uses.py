"""What a label's pairs across a sample say about it."""

import re
from collections import Counter, defaultdict
from itertools import accumulate, pairwise

from sitecrawler.page import CELL, LINE, join
from sitecrawler.template.labels.label import CELLS, Shape
from sitecrawler.template.money import PRICE, SYMBOLS
from sitecrawler.template.values.pair import Pair

Uses = list[tuple[int, Pair]]
"""A label's pairs that have a value, each with the number of its page."""

BRIEF_BYTES = 80
"""A constant value is a fact while it is brief, and a notice beyond."""
TITLE_BYTES = 24
"""Links with longer texts lead to other items; shorter ones are tags and names."""
MOST_LINKS = 12
"""So many links in one value are a menu."""
_REWORDED = 0.85  # A long text that has one of two wordings on this share of pages is a notice.
_FEW_PAGES = 10
_REPEATED = 1.3  # A label with more values than this on a mean page belongs to reviews or offers.
_ENTRIES = 2.5  # Linked lines in a mean value.
_LINKED = 0.6  # Of a value's bytes.
# A count, a clock or a date, with a word or two.
_FIGURE = re.compile(
    rf"(\d{{1,3}}([ ,.]\d{{3}})*|\d{{1,7}})\s?[^\d{SYMBOLS}万元]{{0,8}}"
    r"|.{0,14}\d:\d\d.{0,10}"
    r"|\d{1,4}[/.-]\d\d?[/.-]\d{1,4}.{0,4}"
)


def varies(uses: Uses) -> bool:
    """Whether values differ between pages. A long text must differ often, for sites reword their notices."""
    values: dict[int, str] = defaultdict(str)
    for number, pair in uses:
        values[number] += "".join([text.text for text in pair.texts])
    counts = Counter(values.values()).most_common(2)
    if len(counts) < 2 or len(counts[0][0].encode()) < BRIEF_BYTES or len(values) <= _FEW_PAGES:
        return len(counts) > 1
    return counts[0][1] + counts[1][1] < _REWORDED * len(values)


def are_figures(uses: Uses) -> bool:
    return all(_FIGURE.fullmatch(join(pair.texts)) for _, pair in uses)


def is_repeated(uses: Uses) -> bool:
    """One label said again at once makes a list. Said in turn with others, it is a sub-record's."""
    values = {(number, pair.section, pair.name, join(pair.texts)) for number, pair in uses}
    if len(values) <= _REPEATED * len({value[:3] for value in values}):
        return False
    adjacent = sum(
        before.label.first < pair.label.first <= max([before.label.last + 1, *(s.stop for s in before.spans)])
        for (_, before), (_, pair) in pairwise(uses)
    )
    return adjacent < (len(values) - len({number for number, _ in uses})) / 2


def lists_other_pages(uses: Uses) -> bool:
    texts = [text for _, pair in uses for text in pair.texts]
    captioned = sum(
        bool(a.link and a.gap >= CELL and not b.link and len(b.text) > 2) for a, b in pairwise(texts)
    )
    if captioned >= _ENTRIES * len(uses):
        return True
    links = [len(text.text.encode()) for text in texts if text.link and not is_address(text.text)]
    if sum(links) <= _LINKED * sum(len(text.text.encode()) for text in texts):
        return False
    return sum(links) > TITLE_BYTES * len(links) or len(links) >= MOST_LINKS * len(uses)


def has_links_on_their_own_lines(uses: Uses) -> bool:
    apart = (pair for _, pair in uses if not pair.inline)
    below = (pair for pair in apart if pair.label.box.tag not in CELLS or pair.label.shape is Shape.HEADING)
    alone = sum(
        bool(pair.texts[0].link and (len(pair.texts) < 3 or PRICE.fullmatch(pair.texts[-1].text)))
        for pair in below
    )
    return 2 * alone > len(uses) or sum(_linked_lines(pair) for _, pair in uses) >= _ENTRIES * len(uses)


def is_address(text: str) -> bool:
    """A link that shows where it leads is a value."""
    return bool(re.match(r"www\.|https?:|[^\s@]{1,64}@", text))


def _linked_lines(pair: Pair) -> int:
    lines = accumulate(text.gap >= LINE for text in pair.texts)
    return len({line for line, text in zip(lines, pair.texts, strict=True) if text.link})
