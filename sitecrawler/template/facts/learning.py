"""Finds the unlabelled facts of a page type: stable places in the subject's region whose text varies."""

import re
from collections import Counter, defaultdict
from collections.abc import Set
from itertools import groupby, islice

from sitecrawler.denoise.pattern_tree import Place, words_of
from sitecrawler.denoise.sample import Sample
from sitecrawler.denoise.site_noise import visible
from sitecrawler.denoise.trail import find_trail, is_in_breadcrumb
from sitecrawler.page import Text, join
from sitecrawler.record import Value
from sitecrawler.template.facts.reading import TRAIL, Claim, Claims, Fact, Run, is_subtitle, runs_at
from sitecrawler.template.facts.turns import divided, learn_turns
from sitecrawler.template.facts.units import Units
from sitecrawler.template.margins import Margin
from sitecrawler.template.money import PRICE
from sitecrawler.template.values.uses import MOST_LINKS, TITLE_BYTES, is_address
from sitecrawler.template.view import View

_FILLED = 0.1  # Of the pages. A rarer place is more likely an author's whim than a fact.
_SIBLINGS = 1.2  # With fewer parents on a mean page, the elements at a place stand side by side.
_BOX = 12  # Texts.
_FEW_FORMS = 4
_GAP_BEFORE, _GAP_AFTER = 6, 24  # Texts. Little of the subject comes before its name.
_EXAMINED = 20  # Pages.
_STATE = re.compile(r"stock|avail|status|state|condition|type|categor")
_CALL = re.compile(r"^h\d|btn|button|title|heading")


def learn_facts(
    sample: Sample, views: list[View], taken: list[Claims]
) -> list[tuple[Fact, list[Value | None]]]:
    """The facts, still unnamed, each with its value on each page."""
    free: dict[Place, list[tuple[int, Text]]] = defaultdict(list)
    for number, view in enumerate(views):
        for position in view.shown:
            text = view.texts[position]
            if position not in taken[number] and (place := view.places[text.box.index]):
                free[place].append((number, text))
    units = Units(sample, free, views)
    places = units.under(sample.root)
    trail = find_trail(sample, visible(sample.root))
    places = [place for place in places if not is_in_breadcrumb(sample, place)]
    places[:0] = [trail] if trail else []
    places.sort(key=lambda place: not is_subtitle(place, units.headline))
    titles = {view.title for view in views}
    left = [dict(positions) for positions in taken]
    learned = []
    for place in places:
        for view, positions in zip(views, left, strict=True):
            if view.headline and not is_subtitle(place, units.headline):
                positions.update(dict.fromkeys(range(view.headline.start, view.headline.end), Claim.FACT))
        sides = [{box.start in view.margins for box in view.at(place)} for view in views]
        marginal = sides.count({True, False}) < _FILLED * len(views)
        reader = Fact(TRAIL if place is trail else "", place, marginal=marginal)
        pages = [runs_at(view, reader, positions) for view, positions in zip(views, left, strict=True)]
        for fact in _facts_at(sample, place, pages):
            fact.marginal = marginal
            cells = [[texts for _, texts in fact.pick(runs)] for runs in pages]
            values: list[Value | None] = [" ".join(map(join, runs)) or None for runs in cells]
            is_own = place is trail or is_declared(sample, values) or not _leads_elsewhere(cells, titles)
            is_fact = _is_fact(sample, values, views) or (place is trail and _ways_differ(cells, titles))
            if is_own and is_fact and not _is_slogan(place, values):
                learned.append((fact, values))
    return learned


def strays(
    sample: Sample,
    facts: dict[Fact, list[Value | None]],
    views: list[View],
    taken: list[Claims],
    periphery: Set[Place],
) -> set[Fact]:
    """The facts that stand away from the subject, unless in a box with one that the page declares."""
    declared = [fact.place for fact, values in facts.items() if is_declared(sample, values)]
    boxes = {
        outer for place in declared for outer in place.lineage() if _own_texts(sample, outer, views) <= _BOX
    }
    unvouched = (fact for fact in facts if boxes.isdisjoint(fact.place.lineage()))
    return {
        fact
        for fact in unvouched
        if margin_of(fact, views) or _is_far(views, taken, fact.place, fact.place in periphery)
    }


def margin_of(fact: Fact, views: list[View]) -> Margin | None:
    found = Counter(view.margins.get(box.start) for view in views for box in islice(view.at(fact.place), 1))
    return found.most_common(1)[0][0] if found and fact.marginal else None


def _own_texts(sample: Sample, place: Place, views: list[View]) -> int:
    number, box = sample[place].boxes[0]
    return sum(not views[number].is_noise(text) for text in views[number].texts[box.start : box.end])


def _is_far(views: list[View], taken: list[Claims], place: Place, is_peripheral: bool) -> bool:
    """Whether, on most pages, a stretch of links and template parts a place from the headline."""
    votes = []
    for view, positions in islice(zip(views, taken, strict=True), _EXAMINED):
        if view.headline and (box := next(view.at(place), None)):
            is_before = box.start < view.headline.start
            between = (
                range(box.end, view.headline.start) if is_before else range(view.headline.end, box.start)
            )
            texts = ((at, view.texts[at]) for at in between)
            foreign = (
                view.is_noise(t) or (at not in positions and (bool(t.link) or view.is_fixed(t)))
                for at, t in texts
            )
            longest = max((len(list(run)) for is_foreign, run in groupby(foreign) if is_foreign), default=0)
            is_apart = longest > (_GAP_BEFORE if is_before else _GAP_AFTER)
            votes.append(is_apart or (is_peripheral and (is_before or len(between) > _GAP_BEFORE)))
    return 2 * sum(votes) > len(votes) if votes else is_peripheral


def _facts_at(sample: Sample, place: Place, pages: list[list[Run]]) -> list[Fact]:
    parts = [divided(runs[0][1]) if len(runs) == 1 else [texts for _, texts in runs] for runs in pages]
    if place.tag != "a" and (turns := tuple(learn_turns([list(map(join, row)) for row in parts]))):
        return [Fact("", place, turn, turns) for turn in range(len(turns))]
    parents = {box.parent for _, box in sample[place].boxes}
    if len(parents) < _SIBLINGS * sample[place].pages or (place.parent and place.parent.tag == "li"):
        return [Fact("", place)]
    counts = Counter(len(runs) for runs in pages if runs)
    return [Fact("", place, 0, (frozenset(),))] if 2 * counts[1] > counts.total() else []


def is_declared(sample: Sample, values: list[Value | None]) -> bool:
    """Whether the page's head repeats the values, which makes them the subject's wherever they stand."""
    filled = [(page, str(value)) for page, value in zip(sample.pages, values, strict=True) if value][
        :_EXAMINED
    ]
    said = sum(
        len(value) > 3 and value in f"{page.title_tag} {page.meta.get('description')}"
        for page, value in filled
    )
    return 2 * said > len(filled) > 1


def _is_fact(sample: Sample, values: list[Value | None], views: list[View]) -> bool:
    filled = [(str(value), view.title) for value, view in zip(values, views, strict=True) if value]
    if len(filled) < _FILLED * len(values) or (sample.comparable and len({value for value, _ in filled}) < 2):
        return False
    echoes = sum(
        title != "" and title in value and len(value) < 2 * len(title) + 12 for value, title in filled
    )
    return echoes <= len(filled) / 2 or is_trail(filled[0][0])


def _ways_differ(trails: list[list[list[Text]]], titles: set[str]) -> bool:
    """Whether breadcrumbs say more than "Home" and the title."""
    ways = ([text.text for text in texts if text.link] for runs in trails for texts in runs)
    return len({tuple(step for step in way if step not in titles) for way in ways}) > 1


def _is_slogan(place: Place, values: list[Value | None]) -> bool:
    """A button, heading or sentence in two or three wordings is the template's, in its variants."""
    forms = set(map(str, filter(None, values)))
    if len(forms) > _FEW_FORMS or len(values) < 3 * _FEW_FORMS or _STATE.search(words_of(place)):
        return False
    return (
        bool(_CALL.search(f"{place.tag} {words_of(place)}"))
        or min(len(form.encode()) for form in forms) > TITLE_BYTES
    )


def is_trail(value: str) -> bool:
    return len(value) < 200 and "\n" not in value and len(re.findall("(?<!-)[>›»→]", value)) > 1


def _leads_elsewhere(cells: list[list[list[Text]]], titles: set[str]) -> bool:
    """Whether the texts are links to other items, by their length or by being other pages' titles."""
    texts = [text for runs in cells for run in runs for text in run]
    links = [text.text for text in texts if text.link and not is_address(text.text)]
    size = sum(len(link.encode()) for link in links)
    if size <= 0.6 * sum(len(text.text.encode()) for text in texts):
        return False
    is_titles = sum(link in titles for link in links) > 0.3 * len(links) or size > 1.25 * TITLE_BYTES * len(
        links
    )
    is_button = len(set(links)) < 3 < len(links) and " " in links[0]
    is_offer = 2 * sum(bool(PRICE.search(link)) for link in links) > len(links)
    return is_titles or is_button or is_offer or len(links) > MOST_LINKS * sum(map(bool, cells))
