"""Turns an account into the page."""

import re
import zlib
from collections import defaultdict
from dataclasses import dataclass
from functools import partial

from jinja2 import Environment, PackageLoader, StrictUndefined

from sitecrawler.feeds.cells import cell, headers
from sitecrawler.pipelines.fill import percent
from sitecrawler.pipelines.journal import type_key
from sitecrawler.report import charts
from sitecrawler.report.account import Account
from sitecrawler.report.marking import MarkedPage
from sitecrawler.template.overrides import Overrides
from sitecrawler.template.page_type import PageType
from sitecrawler.template.repair.cells import is_own_key

# Controls, halves of surrogate pairs, and the marks by which a text could reverse its neighbours.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


@dataclass
class TypeSection:
    page_type: PageType
    pages: int | None
    """In the last crawl."""
    columns: list[str]
    url: str | None = None
    sample: MarkedPage | None = None


def render(account: Account, overrides: Overrides) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"cell": cell, "cut": _cut, "column": _header}
    with_rows = [run for run in account.runs if run.has_rows]
    types = sorted(
        account.model.types, key=lambda each: (each.kind == "hub", bool(each.successor), -each.sample_size)
    )
    page = environment.get_template("report.html").render(
        account=account,
        last=account.runs[-1],
        latest=with_rows[-1] if with_rows else None,
        previous=with_rows[-2] if len(with_rows) > 1 else None,
        types=[_section(account, page_type, overrides) for page_type in types],
        origins=_origins(types, overrides),
        row_chart=charts.RowChart(account.runs),
        fill_chart=charts.FillChart(account.runs),
        charts=charts,
        percent=percent,
    )
    return _UNSAFE.sub("\ufffd", page)


def _section(account: Account, page_type: PageType, overrides: Overrides) -> TypeSection:
    columns = [name for column in page_type.columns if (name := overrides.final_name(column))]
    section = TypeSection(page_type, account.journal.pages.get(type_key(page_type)), columns)
    try:
        page = account.journal.sample_page(page_type)
    except (ValueError, LookupError, zlib.error):
        page = None  # The journal is damaged there, and the next crawl replaces the sample.
    if page:
        section.url = page.url
        section.sample = MarkedPage(page, page_type, account.model.options, partial(_table_name, overrides))
    return section


def _table_name(overrides: Overrides, column: str) -> str | None:
    if not overrides.is_wanted(column):
        return None
    return column if is_own_key(column) else overrides.final_name(column)


def _origins(types: list[PageType], overrides: Overrides) -> dict[str, str]:
    """Why each column is what it is, in a few words."""
    origins: dict[str, dict[str, None]] = defaultdict(dict)
    for page_type in filter(lambda each: each.kind != "hub" and not each.successor, types):
        profile, facts = page_type.profile, {fact.name: fact for fact in page_type.template.facts}
        labels = {column: name for name, column in profile.renamed.items() if name not in facts}
        for name in page_type.template.columns:
            column = profile.column(name)
            shown, label = overrides.final_name(column) or "", labels.get(column, name)
            by_label = "its label" if label == shown else f"the label “{label}”"
            origins[shown][f"no label: {facts[name].place.step}" if name in facts else by_label] = None
        for tether in profile.tethers:
            origins[overrides.final_name(tether.column) or ""]["found again by its known values"] = None
    pinned = {overrides.final_name(name) or "": "pinned in sites.toml" for name in overrides.pins}
    return {column: next(iter(found)) for column, found in origins.items()} | pinned


def _header(column: str) -> str:
    """As in the CSV."""
    return column[1:] if is_own_key(column) else headers([column])[column]


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
