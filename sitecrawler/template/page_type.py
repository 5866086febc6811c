"""One type of page in a site's model."""

import re
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from sitecrawler.article import main_links, read_article, read_page
from sitecrawler.article.clues import Clues
from sitecrawler.article.language import find_language
from sitecrawler.article.title import find_title
from sitecrawler.page import Page
from sitecrawler.record import PageKind, Record
from sitecrawler.template.cards import Cards
from sitecrawler.template.embedded import embedded_data
from sitecrawler.template.options import Options
from sitecrawler.template.repair.cells import is_own_key
from sitecrawler.template.repair.profile import Profile
from sitecrawler.template.signature import Signature
from sitecrawler.template.template import Template
from sitecrawler.template.values.wording import flat


@dataclass(eq=False)
class PageType:
    kind: PageKind
    sample_size: int
    short: bool
    """Whether the site had fewer pages of the type than a sample should."""
    signature: Signature
    site_names: tuple[str, ...]
    template: Template
    cards: Cards | None = None
    address: str = ""
    """What most of its pages' URLs look like."""
    profile: Profile = field(default_factory=Profile)
    card_profile: Profile = field(default_factory=Profile)
    successor: "PageType | None" = None
    """The same pages in a later design."""

    @property
    def columns(self) -> list[str]:
        tethered = (tether.column for tether in self.profile.tethers if not is_own_key(tether.column))
        return list(dict.fromkeys([*self.profile.columns(self.template.columns), *tethered]))

    def template_of(self, cards: bool) -> Template:
        return self.cards.template if cards and self.cards else self.template

    def unlabelled(self, cards: bool = False) -> set[str]:
        """The columns that no label announces."""
        profile = self.card_profile if cards else self.profile
        return {profile.column(fact.name) for fact in self.template_of(cards).facts}

    @property
    def is_skimmed(self) -> bool:
        """A list's cards are its noise, and an article's byline or date may stand anywhere in its noise."""
        return self.kind == "detail" and not self.cards

    def skim(self, page: Page) -> Page:
        return page.skimmed(self.template.tree) if self.is_skimmed else page

    def read_cards(self, page: Page) -> list[Record]:
        return self.cards.read(self.template.view(page)) if self.cards else []

    def record(self, page: Page, options: Options) -> Record:
        """With the fields named as the page names them; the profile puts them into their columns."""
        view = self.template.view(self.skim(page))
        title, fields = self.template.read(view, frozenset(options.delimiters))
        if self.kind != "hub" and self.template.misses_its_fields(fields) and (hub := _as_hub(page)):
            return hub
        if self.kind == "article":
            record = read_article(page, self.template.clues(view, self.site_names), options.text_method)
        else:
            if not title and (found := find_title(page, Clues(self.site_names))):
                title = found.text
            words = " ".join([title or "", *map(flat, fields.values())])
            record = Record(page.url, title, language=find_language(page, words), page_type=self.kind)
            if self.kind == "hub":
                record.links = main_links(page, self.template.clues(view, self.site_names))
            else:
                record.images = self.template.images(view)
        record.fields, record.metadata = fields, record.metadata | embedded_data(page)
        return record


def _as_hub(page: Page) -> Record | None:
    """A layout of bare tables gives list pages the same structure as the items' pages."""
    record = read_page(page)
    return replace(record, metadata=embedded_data(page)) if record.page_type == "hub" else None


def address_of(url: str | None) -> str:
    """`/item/*` for `https://shop.example/item/7.html`."""
    parts = urlsplit(url or "")
    folders = parts.path.split("/")[1:-1]
    telling = folders[-1:] if parts.scheme == "file" else folders[:1]
    return re.sub(r"\d+", "#", "/".join(["", *telling, "*"]))
