"""From the texts that a learner chose to a rule for each slot: which are labels, and where any text is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from itertools import islice, zip_longest

from sitecrawler.article.language import declared_language
from sitecrawler.denoise.pattern_tree import Place, words_of
from sitecrawler.denoise.repetition import repeats
from sitecrawler.denoise.sample import FEWEST_PAGES, Sample
from sitecrawler.page import Page
from sitecrawler.template.labels import counts
from sitecrawler.template.labels.counts import Word
from sitecrawler.template.labels.delimiters import Delimiters, Role, Rule, follows, is_wordy
from sitecrawler.template.labels.label import CELLS, Label, Shape, Slot
from sitecrawler.template.options import Options

_PUNCTUATED = (Shape.COLON, Shape.SPLIT, Shape.INNER)
_TABULAR = (Shape.TERM, Shape.HEADER, Shape.CELL)
_UNMARKED = (Shape.CELL, Shape.LEAD, Shape.TURN, Shape.CAPTION)
_LABEL_CLASS = re.compile(r"label|lbl|(?<![a-z])(key|term|th|dt|attr\w*|prop\w*)(?![a-z])")
_TITLE_CLASS = re.compile(r"tit|head|name|(?<![a-z])(hd|ht|h\d|tab|bt)(?![a-z])")
_BADGE_CLASS = re.compile(r"badge|(?<![a-z])(chip|pill)(?![a-z])")
_STATE_CLASS = re.compile(r"stock|availab|status|badge|btn|button|value|alert|notice")

_PURE = 0.5  # In a label slot, this share of the texts are chosen ones...
_ANCHORED = 0.6  # ...one of them is on this share of its pages...
_ONE_OFFS = 0.2  # ...and no more than this share occur once. Authors' own subheadings fail these.
_MANY_ONE_OFFS = 12  # For each text that a slot has on two or three pages.
_WRITTEN = 0.03
_LABELLED = 0.1  # Of the elements at its place.
_FREQUENT = 0.15  # Outside a label slot, a label is on this share of the sample.
_TEMPLATED = 0.75  # Of the pages that have a long text; authors agree on no subheading this well.
_TEXT_BYTES = 120  # For each label in a long text.
_FEW_FOR_HABITS = 20  # Pages. In fewer, a template's optional headings occur once too.
_EXAMINED = 30
_ALWAYS = 0.9
_ODD = 0.3  # Of the rows.
_LONE = 1.3  # A slot with fewer texts on a mean page holds one text: a label, or a value with few forms.
_MOST_WORDS = 6  # In a label that nothing but its position marks.


def learn_delimiters(
    sample: Sample, pages: list[list[Label]], options: Options, known: Set[str]
) -> Delimiters:
    """`pages` holds each page's candidates, and `known` the columns of the site's other page types."""
    if sample.comparable:
        chosen = _choose(sample, pages, options)
    else:
        chosen = {(label.name, label.slot) for page in pages for label in page if _looks_certain(label)}
    marked = (label for page in pages for label in page if label.shape not in (Shape.LEAD, Shape.TURN))
    chosen |= {(label.name, label.slot) for label in marked if label.name in known}
    slots: dict[Slot, list[tuple[int, Label]]] = defaultdict(list)
    for number, label in _in_label_position(pages, chosen):
        slots[label.slot].append((number, label))
    rules = {slot: _rule(sample, slot, labels, chosen) for slot, labels in slots.items() if slot[0]}
    return Delimiters({slot: rule for slot, rule in rules.items() if rule.labels})


def _choose(sample: Sample, pages: list[list[Label]], options: Options) -> set[Word]:
    words = [
        list(_words(page, places, labels))
        for page, places, labels in zip(sample.pages, sample.places, pages, strict=True)
    ]
    if options.learner == "rnn":
        from sitecrawler.template.labels import rnn  # JAX takes a second to import.

        return rnn.choose(words, options.rnn_threshold)
    return counts.choose(words)


def _words(page: Page, places: list[Place | None], labels: list[Label]) -> Iterator[Word]:
    """A page as its candidates, and a word with no text for what stands after each."""
    for label, following in zip_longest(labels, labels[1:]):
        yield label.name, label.slot
        position = label.last + (label.end is None)
        if position < len(page.texts) and not (following and follows(following, label)):
            yield "", (places[page.texts[position].box.index], label.shape)


def _looks_certain(label: Label) -> bool:
    """With no other page to compare, only the markup can tell."""
    if label.shape is Shape.CELL:
        row = label.box.parent
        return bool(row and len(row.element.select(":scope > td")) == 2 and len(label.name) < 40)
    is_brief = label.name.count(" ") < 3 and len(label.name.encode()) < 25
    return label.shape in (Shape.COLON, Shape.TERM, Shape.HEADER) or (label.shape in _PUNCTUATED and is_brief)


def _in_label_position(pages: list[list[Label]], chosen: set[Word]) -> list[tuple[int, Label]]:
    """Leaves out the candidates that mostly stand as values. "In stock" recurs too, but after a label."""
    votes: Counter[Word] = Counter()
    # A blank value makes the next label look like a value, so a second round trusts the first one's labels.
    for _ in range(2):
        sure, votes = {word for word in chosen if votes[word] > _FREQUENT * len(pages)}, Counter()
        for page in pages:
            before = None
            for label in page:
                word = (label.name, label.slot)
                is_value = before is not None and follows(label, before) and _could_be_value(label, before)
                votes[word] += -1 if is_value and word not in sure else 1
                before = label if word in sure or (word in chosen and not is_value) else None
    return [
        (number, label)
        for number, page in enumerate(pages)
        for label in page
        if votes[label.name, label.slot] > 0
    ]


def _could_be_value(label: Label, before: Label) -> bool:
    if label.shape in (Shape.COLON, Shape.TERM, Shape.HEADER, Shape.CELL, Shape.HEADING):
        return False
    if label.shape is Shape.SPLIT:  # <b>Title:</b> Dune: Part Two
        if before.place is label.place or before.end is not None:
            return False
        is_firm = before.box.tag in CELLS or _has_label_class(before)
        return before.shape is not Shape.HEADING and (
            is_firm or (before.shape is Shape.COLON and label.box.holds(before.box))
        )
    if label.slot == before.slot and label.shape is Shape.LEAD:
        return False
    if before.shape is Shape.TURN and before.box.parent and not before.box.parent.holds(label.box):
        return False  # It closes its block, as a button does.
    is_section = before.shape is Shape.HEADING or bool(before.place and _is_heading(before))
    return not (is_section and (label.shape is not Shape.TURN or _says_label(label)))


def _is_heading(label: Label) -> bool:
    return label.shape in (Shape.LEAD, Shape.TURN, Shape.CELL) and bool(
        _TITLE_CLASS.search(label.box.classes.lower())
    )


def _says_label(label: Label) -> bool:
    styles = islice(label.place.lineage(), 2) if label.place and not label.is_bare else ()
    return any(place.tag in ("b", "strong") for place in styles) or _has_label_class(label)


def _has_label_class(label: Label) -> bool:
    place = label.place
    return bool(
        place and not label.is_bare and _LABEL_CLASS.search(f"{words_of(place)} {label.box.classes.lower()}")
    )


def _rule(sample: Sample, slot: Slot, labels: list[tuple[int, Label]], chosen: set[Word]) -> Rule:
    shape = slot[1]
    if shape in (Shape.LEAD, Shape.TURN) and slot[0] and _BADGE_CLASS.search(words_of(slot[0])):
        return Rule()  # Badges in a row recur as labels do, and announce nothing.
    if shape in (Shape.LEAD, Shape.TURN) and slot[0] and _are_tags(sample, slot[0]):
        return Rule()
    pages_with = Counter(name for _, name in {(number, label.name) for number, label in labels})
    seeds = {name for name in pages_with if (name, slot) in chosen}
    if shape in _UNMARKED:
        seeds = {name for name in seeds if name.count(" ") < _MOST_WORDS + 2 * (shape is Shape.CELL)}
        seeds = {
            name
            for name in seeds
            if not name.endswith("?") or shape is Shape.CELL or _has_label_class(labels[0][1])
        }
    if not sample.comparable:
        if (
            shape in (Shape.SPLIT, Shape.INNER)
            and len(seeds) == 1
            and not sample[slot[0] or sample.root].boxes[0][1].classes
        ):
            return Rule()  # One bare line with a colon may be anything.
        return Rule(dict.fromkeys(sorted(seeds), Role.COLUMN))
    pages, total = len({number for number, _ in labels}), pages_with.total()
    if shape not in _PUNCTUATED and total < _LONE * pages and not _is_lone_label(sample, labels, seeds):
        return Rule()
    if _is_authored(sample, labels, pages_with):
        usual = (
            name for name in sorted(seeds) if pages_with[name] >= max(FEWEST_PAGES, _FREQUENT * len(sample))
        )
        return Rule(dict.fromkeys(usual, Role.PROSE))
    share = sum(pages_with[name] for name in seeds) / total
    one_offs = sum(count == 1 for count in pages_with.values()) / total
    anchored = max((pages_with[name] for name in seeds), default=0) >= _ANCHORED * pages
    if shape in _TABULAR or (shape is Shape.COLON and labels[0][1].box.tag in CELLS):
        is_open = (share >= _PURE or one_offs < 1 - _PURE) and bool(seeds)
    else:
        is_open = (
            share >= _PURE
            and (anchored or one_offs < _ONE_OFFS / 2)
            and one_offs <= max(_ONE_OFFS, 2 / len(sample))
        )
        # Paragraphs that open with "Note:" are few among the paragraphs of their place.
        elements = len(sample[slot[0]].boxes) if slot[0] else 0
        is_open = is_open and total >= _LABELLED * elements
        is_open = is_open and (
            pages >= _PURE * len(sample)
            or ((shape is Shape.INNER or total >= _PURE * elements) and _looks_made_for_labels(labels[0][1]))
        )
    if (
        is_open
        and shape is not Shape.INNER
        and (shape not in (Shape.LEAD, Shape.TURN) or total >= _LONE * pages)
    ):
        names = sorted(
            name for name in pages_with if name in seeds or (pages_with[name] > 1 and is_wordy(name))
        )
        # Where headings that occur once are common, the next one is more likely a writer's than a field.
        is_written = shape is Shape.HEADING and one_offs > max(_WRITTEN, 2 / len(sample))
        new = None if is_written else Role.STOP if _never_recur(pages_with) else Role.COLUMN
        return Rule(dict.fromkeys(names, Role.COLUMN), new)
    if not is_open and shape in _UNMARKED and not _says_label(labels[0][1]):
        seeds = {name for name in seeds if pages_with[name] >= _ANCHORED * len(sample)}
    rule = Rule()
    for name in sorted(seeds):
        if is_open or pages_with[name] >= _ALWAYS * len(sample):
            rule.labels[name] = Role.COLUMN
        elif pages_with[name] >= _FREQUENT * len(sample):
            rule.labels[name] = Role.COLUMN if shape is Shape.HEADING else Role.PROSE
    return rule


def _are_tags(sample: Sample, place: Place) -> bool:
    """Whether a place's elements fill their parent, and come in odd numbers too, as pairs do not."""
    rows = Counter(box.parent for _, box in sample[place].boxes)
    full = [count for row, count in rows.items() if row and row.end - row.start == count]
    is_entry = place.tag in ("span", "a", "em", "i", "li")
    is_entry = is_entry and not (place.parent and repeats(sample, place.parent))  # Those are rows of pairs.
    return is_entry and len(full) >= _ALWAYS * len(rows) and sum(n % 2 for n in full) > _ODD * len(rows)


def _never_recur(pages_with: Counter[str]) -> bool:
    """Of a site's rare labels some come twice or thrice. Adverts' and other items' titles do not."""
    counts = Counter(pages_with.values())
    return counts[1] >= _MANY_ONE_OFFS * (1 + counts[2] + counts[3])


def _is_authored(sample: Sample, labels: list[tuple[int, Label]], pages_with: Counter[str]) -> bool:
    """Whether the labels are subheadings that authors type into a long text, each author their own."""
    label = labels[0][1]
    if not (place := label.place) or _has_label_class(label) or label.shape in (Shape.CELL, Shape.HEADER):
        return False
    holder = next(p for p in place.lineage() if not p.parent or (p.marks and not repeats(sample, p)))
    size = sum(
        len(sample.pages[number].text_of(box).encode()) for number, box in sample[holder].boxes[:_EXAMINED]
    )
    if size / len(sample[holder].boxes[:_EXAMINED]) < _TEXT_BYTES * max(
        1, len(labels) / sample[holder].pages
    ):
        return False
    if label.shape is Shape.HEADING and len(sample) < _FEW_FOR_HABITS:
        return False
    pages, top = len({number for number, _ in labels}), max(pages_with.values())
    one_offs = sum(count == 1 for count in pages_with.values()) / pages_with.total()
    if label.shape is Shape.TERM:
        return label.box.tag == "dt" and one_offs > _ONE_OFFS
    is_usual = (
        pages >= _TEMPLATED * sample[holder].pages or top >= _TEMPLATED * pages <= pages_with.total() / 2
    )
    if label.shape is Shape.HEADING and one_offs < _ONE_OFFS / 2 and is_usual:
        return False
    is_everywhere = pages >= _ALWAYS * sample[holder].pages and pages_with.total() >= 2 * pages
    return top < (_PURE if is_everywhere else _TEMPLATED) * sample[holder].pages and not _has_own_class(label)


def _has_own_class(label: Label) -> bool:
    """Whether the label has a classed element of its own, which editors of free text do not give."""
    place = label.place
    return bool(place and place.marks and not label.is_bare and label.shape not in (Shape.SPLIT, Shape.INNER))


def _looks_made_for_labels(label: Label) -> bool:
    """Whether a slot that few pages have is the template's, and not some author's habit."""
    place = label.place
    is_designed = bool(
        place and (place.marks or (place.parent and (place.parent.marks or place.parent.tag == "li")))
    )
    is_designed = is_designed and not (place and place.step == "p" and label.shape is not Shape.COLON)
    return _has_label_class(label) or (is_designed and label.shape in (*_PUNCTUATED, Shape.HEADING))


def _is_lone_label(sample: Sample, labels: list[tuple[int, Label]], seeds: set[str]) -> bool:
    """Whether a slot that holds one text a page holds a label, which only the page's language changes."""
    label = labels[0][1]
    place = label.place
    if not place or not seeds:
        return False
    if label.shape in (Shape.TERM, Shape.HEADER) or _has_label_class(label):
        return True
    if label.shape is Shape.HEADING and sum(other.name in seeds for _, other in labels) >= _ALWAYS * len(
        labels
    ):
        labels = [entry for entry in labels if entry[1].name in seeds]
    by_language: dict[str | None, set[str]] = defaultdict(set)
    for number, other in labels:
        by_language[declared_language(sample.pages[number])].add(other.name)
    if any(len(names) > 1 for names in by_language.values()):
        return (
            label.shape in (Shape.HEADING, Shape.CELL)
            and len(sample[place].boxes) > 1.1 * sample[place].pages
        )
    if label.shape is Shape.TURN:
        return _says_label(label) or _is_heading(label)
    return label.shape is not Shape.LEAD or label.is_bare or not _STATE_CLASS.search(words_of(place))
