"""Learns a page type from its sample, stage by stage."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from itertools import chain, count, islice

from sitecrawler.article.title import shared_parts
from sitecrawler.denoise.pattern_tree import Place, words_of
from sitecrawler.denoise.sample import Sample
from sitecrawler.denoise.site_noise import inherit_noise, main_text_place, mark_noise, periphery
from sitecrawler.page import Page, join
from sitecrawler.record import Value
from sitecrawler.template import cards
from sitecrawler.template.facts.learning import learn_facts, margin_of, strays
from sitecrawler.template.facts.naming import UNNAMED, name_fact
from sitecrawler.template.facts.reading import TRAIL, Fact, claims_of
from sitecrawler.template.headline import find_headline
from sitecrawler.template.held import HEAVIEST_SAMPLE, weight_of
from sitecrawler.template.kinds import Contents, is_article, is_list
from sitecrawler.template.labels.candidates import find_candidates
from sitecrawler.template.labels.delimiters import Delimiters, Role, is_wordy
from sitecrawler.template.labels.label import Shape
from sitecrawler.template.labels.slots import learn_delimiters
from sitecrawler.template.margins import Margin
from sitecrawler.template.options import Options
from sitecrawler.template.page_type import PageType
from sitecrawler.template.signature import Signature
from sitecrawler.template.template import Template
from sitecrawler.template.values.fields import Found, ambiguous_labels, labelled_fields
from sitecrawler.template.values.pair import Pair
from sitecrawler.template.values.trial import Trial
from sitecrawler.template.view import View

_SAME = 0.9
_NAME_AMONG = 4  # First fields.
_LONGEST_NAME = 200
_RUNNING_BYTES = 200  # A longer value in an article's text is the text.
_TYPICAL = 25  # Pages that show what kind a type is.
_SMALL_SAMPLE = 10
_MOST_FACTS = 15
_OPENINGS = (Shape.LEAD, Shape.TURN, Shape.SPLIT)
# Who offers an item is part of it, although the box that names them stands in a side column.
_SELLER = re.compile(
    r"seller|vendor|dealer|advertiser|employer|landlord|broker|(?<![a-z])(agent|contact|owner)(?![a-z])"
)
_BUILT_IN = re.compile("date|published|authors?( name)?$")
_SURE_FACTS = ("price", "description", TRAIL, "address", "rating", "phone", "email")
"""With no other page to compare, a fact is told from the template only by being one of these."""


def learn_type(
    pages: Sequence[Page], signature: Signature, options: Options, others: Sequence[Template]
) -> PageType:
    """`others` are the templates of the site's other types, which know what a small sample cannot show."""
    sample = Sample(pages)
    known = {name for other in others for name in other.columns}
    if len(sample) < _SMALL_SAMPLE:
        for other in others:
            inherit_noise(sample.root, other.tree)
    template, contents = _learn_template(sample, options, known)
    site_names = shared_parts([page.title_tag for page in pages])
    is_short = len(pages) < options.sample_size and sum(map(weight_of, pages)) <= HEAVIEST_SAMPLE
    page_type = PageType("detail", len(pages), is_short, signature, site_names, template)
    entries = cards.find_list(sample, template.headline)
    if entries and is_list(sample, contents, entries):
        page_type.kind = "hub" if cards.are_links(sample, entries) else "detail"
        page_type.cards = cards.Cards(
            entries, _learn_template(cards.sample_of(sample, entries), options, known)[0]
        )
        cards.expose(entries)
        template.forget(set(entries.walk()))
        template.columns, template.usual = [], frozenset()
    elif is_article(contents):
        page_type.kind = "article"
    if page_type.kind != "article":
        template.body = None
    if page_type.is_skimmed:
        typical = pages[:_TYPICAL]
        page_type.signature = signature.narrowed(typical, list(map(page_type.skim, typical)))
    return page_type


def _learn_template(sample: Sample, options: Options, known: Set[str]) -> tuple[Template, Contents]:
    headline = find_headline(sample)
    region = mark_noise(sample, headline)
    outskirts = periphery(sample, headline, region)
    template = Template(sample.root, region, headline)
    views = [template.view(page) for page in sample.pages]
    candidates = [find_candidates(view) for view in views]

    def read_sample() -> list[list[Pair]]:
        return [template.pairs(view, labels) for view, labels in zip(views, candidates, strict=True)]

    template.delimiters = learn_delimiters(sample, candidates, options, known)
    template.delimiters = Trial(sample, views, outskirts, read_sample()).settle(template.delimiters)
    pairs = read_sample()
    template.qualified = ambiguous_labels(pairs)
    fields = [labelled_fields(page, template.qualified) for page in pairs]
    taken = [claims_of(page) for page in pairs]
    facts = dict(learn_facts(sample, views, taken))
    labels = {name.casefold() for found in fields for name in found}
    names = {fact: name_fact(sample, fact.place, values) for fact, values in facts.items()}
    stray = strays(sample, facts, views, taken, outskirts)
    inside = set(region.walk())
    names = {
        fact: name
        for fact, name in names.items()
        if fact not in stray or name == TRAIL or _is_sure(fact, name, views, inside)
    }
    names = dict(list(names.items())[:_MOST_FACTS])
    template.body = main_text_place(sample, region)
    usual = (fact for fact in names.keys() - stray if 2 * facts[fact].count(None) <= len(sample))
    prices = [fact.place for fact in usual if names[fact] == "price"]
    stated = [
        [pair for pair in page if not _leads_into_text(pair, template.body)] for page in pairs[:_TYPICAL]
    ]
    contents = Contents(views[:_TYPICAL], stated, list(map(claims_of, stated)), prices)
    if is_article(contents):
        names = {fact: name for fact, name in names.items() if not _is_built_in(fact, name, template.body)}
    if not sample.comparable:
        names = {fact: name for fact, name in names.items() if name in _SURE_FACTS}
    template.facts = _named(names, facts, labels)
    if is_article(contents):
        _keep_to_the_story(template, pairs)
        pairs = read_sample()
    if not headline and len({page.title_tag for page in sample.pages}) == 1 < len(sample):
        template.name_field = _name_field(fields)
    template.columns = _in_page_order(
        [list(template.assemble(*page)[1]) for page in zip(views, pairs, strict=True)]
    )
    filled = Counter(name for found in fields for name in found)
    template.usual = {name for name in template.columns if 2 * filled[name] > len(sample)}
    return template, contents


def _is_sure(fact: Fact, name: str, views: list[View], region: set[Place]) -> bool:
    """Whether a fact of this kind is the subject's although it stands apart."""
    is_known_kind = name in _SURE_FACTS or not name.islower()  # Or named by its tab.
    is_of_seller = any(_SELLER.search(words_of(place)) for place in islice(fact.place.lineage(), 3))
    belongs = is_of_seller or (is_known_kind and fact.place in region)
    return belongs and margin_of(fact, views) is not Margin.RIM


def _leads_into_text(pair: Pair, body: Place | None) -> bool:
    """A story's dateline, or the bold opening of a paragraph, only looks like a label."""
    if not (body and body.holds(pair.label.place) and pair.inline and pair.label.shape in _OPENINGS):
        return False
    return len(join(pair.texts).encode()) > _RUNNING_BYTES


def _keep_to_the_story(template: Template, pages: list[list[Pair]]) -> None:
    """A ticker or a weather box has labels too. An article's own stand with its headline and text."""
    for pair in chain.from_iterable(pages):
        if _leads_into_text(pair, template.body) and (rule := template.delimiters.rules.get(pair.label.slot)):
            rule.labels[pair.label.name], rule.new = Role.STOP, None
    lineage = template.body.lineage() if template.body and template.headline else ()
    if story := next((place for place in lineage if place.holds(template.headline)), None):
        inside = set(story.walk())
        template.facts = [fact for fact in template.facts if fact.place in inside or fact.name == TRAIL]
        for (place, _), rule in template.delimiters.rules.items():
            if place not in inside:
                rule.labels, rule.new = dict.fromkeys(rule.labels, Role.STOP), None
        template.delimiters = Delimiters(template.delimiters.rules)


def _name_field(pages: list[Found]) -> str | None:
    """The first field whose values are words, and different on nearly every page."""
    for name in list(pages[0])[:_NAME_AMONG]:
        values = {value for found in pages if isinstance(value := found.get(name, (0, None))[1], str)}
        if sum(is_wordy(value) and len(value) < _LONGEST_NAME for value in values) >= _SAME * len(pages):
            return name
    return None


def _is_built_in(fact: Fact, name: str, body: Place) -> bool:
    """Whether an article's record has the fact already, as its text, date or authors."""
    return body.holds(fact.place) or fact.place.holds(body) or bool(_BUILT_IN.match(name))


def _named(names: dict[Fact, str], values: dict[Fact, list[Value | None]], labels: set[str]) -> list[Fact]:
    """Gives each column a name of its own. Facts that say the same, or stand in for each other, share one."""
    used, named = set(labels), list[Fact]()
    # A printed name, such as a tab's, has the first choice. Reading keeps the given order.
    for fact, name in sorted(names.items(), key=lambda entry: entry[1].islower()):
        for other in named:
            both = [(a, b) for a, b in zip(values[fact], values[other], strict=True) if a and b]
            is_sibling = fact.place.parent is other.place.parent and fact.place.tag == other.place.tag
            is_sibling = is_sibling and fact.place is not other.place
            is_stand_in = not both and (is_sibling or names[other] == name != UNNAMED)
            if is_stand_in or (both and sum(a == b for a, b in both) >= _SAME * len(both)):
                fact.name = other.name
                break
        else:
            numbered = (name if number == 1 else f"{name} {number}" for number in count(1))
            fact.name = next(choice for choice in numbered if choice.casefold() not in used)
        used.add(fact.name.casefold())
        named.append(fact)
    return list(names)


def _in_page_order(rows: list[list[str]]) -> list[str]:
    """The fullest page sets the order, and each other column goes after the one that it follows."""
    columns: list[str] = []
    placed: set[str] = set()
    for names in sorted(rows, key=lambda names: (-len(names), names)):
        for before, name in zip([None, *names], names, strict=False):
            if name not in placed:
                columns.insert(columns.index(before) + 1 if before else 0, name)
                placed.add(name)
    return columns
