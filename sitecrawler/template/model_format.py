"""A page type as the JSON of a model file, and back. docs/learning.md describes the format."""

from typing import Any

from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.template.cards import Cards
from sitecrawler.template.facts.reading import Fact
from sitecrawler.template.labels.delimiters import Delimiters, Role, Rule
from sitecrawler.template.labels.label import Shape
from sitecrawler.template.page_type import PageType
from sitecrawler.template.signature import Signature
from sitecrawler.template.template import Template

VERSION = 1
Json = dict[str, Any]


def dump_type(page_type: PageType) -> Json:
    cards = page_type.cards
    return {
        "kind": page_type.kind,
        "sample_size": page_type.sample_size,
        "short": page_type.short,
        "site_names": list(page_type.site_names),
        **_dump_template(page_type.template),
        "cards": cards and {"place": cards.place.path, **_dump_template(cards.template)},
        "signature": {
            "core": page_type.signature.core,
            "other": sorted(page_type.signature.seen - page_type.signature.core.keys()),
        },
    }


def load_type(data: Json) -> PageType:
    """Raises LookupError, TypeError, ValueError or AttributeError if the data is damaged."""
    if data["kind"] not in ("detail", "article", "hub"):
        raise ValueError(f"unknown kind {data['kind']!r}")
    core = {feature: float(weight) for feature, weight in data["signature"]["core"].items()}
    signature = Signature(core, frozenset([*core, *data["signature"]["other"]]))
    template = _load_template(data)
    cards = data["cards"] and Cards(
        _by_path(template.tree)[data["cards"]["place"]], _load_template(data["cards"])
    )
    size, site_names = int(data["sample_size"]), tuple(data["site_names"])
    return PageType(data["kind"], size, data["short"], signature, site_names, template, cards)


def _dump_template(template: Template) -> Json:
    return {
        "columns": template.columns,
        "usual": sorted(template.usual),
        "delimiters": [
            {
                "place": place.path,
                "shape": shape,
                "labels": rule.labels,
                "new": rule.new,
                "reach": rule.reach,
                "inline": rule.inline,
                "far": sorted(rule.far),
                "marginal": None if rule.marginal is None else sorted(rule.marginal),
                "trailers": sorted(rule.trailers),
            }
            for (place, shape), rule in template.delimiters.rules.items()
            if place
        ],
        "qualified": sorted(template.qualified),
        "facts": [
            {
                "name": fact.name,
                "place": fact.place.path,
                "turn": fact.turn,
                "marginal": fact.marginal,
                "turns": list(map(sorted, fact.turns)),
            }
            for fact in template.facts
        ],
        "headline": template.headline and template.headline.path,
        "name_field": template.name_field,
        "region": template.region.path,
        "body": template.body and template.body.path,
        "tree": template.tree.to_json(),
    }


def _load_template(data: Json) -> Template:
    tree = Place.from_json(data["tree"])
    places = _by_path(tree)
    delimiters = Delimiters()
    for slot in data["delimiters"]:
        labels = {name: Role(role) for name, role in slot["labels"].items()}
        rule = Rule(labels, slot["new"] and Role(slot["new"]), int(slot["reach"]), slot["inline"])
        rule.far, rule.trailers = set(slot["far"]), set(slot["trailers"])
        rule.marginal = None if slot["marginal"] is None else set(slot["marginal"])
        delimiters.rules[places[slot["place"]], Shape(slot["shape"])] = rule
    return Template(
        tree,
        places[data["region"]],
        data["headline"] and places[data["headline"]],
        data["body"] and places[data["body"]],
        data["name_field"],
        delimiters,
        frozenset(data["qualified"]),
        [
            Fact(
                fact["name"],
                places[fact["place"]],
                fact["turn"],
                tuple(map(frozenset, fact["turns"])),
                fact["marginal"],
            )
            for fact in data["facts"]
        ],
        list(data["columns"]),
        frozenset(data["usual"]),
    )


def _by_path(tree: Place) -> dict[str, Place]:
    return {place.path: place for place in tree.walk()}
