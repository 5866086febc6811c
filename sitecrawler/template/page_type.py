"""One type of page in a site's model."""

from dataclasses import dataclass

from sitecrawler.article import main_links, read_article
from sitecrawler.article.clues import Clues
from sitecrawler.article.images import find_images
from sitecrawler.article.language import find_language
from sitecrawler.article.title import find_title
from sitecrawler.page import Page
from sitecrawler.record import PageKind, Record
from sitecrawler.template.cards import Cards
from sitecrawler.template.embedded import embedded_data
from sitecrawler.template.options import Options
from sitecrawler.template.signature import Signature
from sitecrawler.template.template import Template
from sitecrawler.template.values import flat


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

    def record(self, page: Page, options: Options) -> Record:
        view = self.template.view(page)
        title, fields = self.template.read(view, frozenset(options.delimiters))
        if self.kind == "article":
            record = read_article(page, self.template.clues(view, self.site_names), options.text_method)
        else:
            if not title and (found := find_title(page, Clues(self.site_names))):
                title = found.text
            words = " ".join([title or "", *map(flat, fields.values())])
            record = Record(page.url, title, language=find_language(page, words), page_type=self.kind)
            if self.kind == "hub":
                record.links = main_links(page, self.template.clues(view, self.site_names))
            elif region := next(view.at(self.template.region), None):
                record.images = find_images(page, region)
        record.fields, record.metadata = fields, embedded_data(page)
        return record
