"""What was learned of one page type, and how it is applied to a page."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile

from sitecrawler.article.clues import Clues
from sitecrawler.article.images import find_images
from sitecrawler.denoise.pattern_tree import Place
from sitecrawler.denoise.site_noise import visible
from sitecrawler.page import Page, Text, join
from sitecrawler.record import Image, Value
from sitecrawler.template.facts.reading import Claim, Fact, claims_of, is_subtitle, read_facts
from sitecrawler.template.labels.candidates import find_candidates
from sitecrawler.template.labels.delimiters import Delimiters
from sitecrawler.template.labels.label import Label, Shape
from sitecrawler.template.labels.subject import stop_after_other_items, stop_in_margins
from sitecrawler.template.values.fields import labelled_fields
from sitecrawler.template.values.pair import Pair
from sitecrawler.template.values.pairs import read_pairs
from sitecrawler.template.values.wording import flat, is_button, is_unseen
from sitecrawler.template.view import View

_FEWEST_USUAL = 3  # Columns. A page with one in this many of them is not plainly of the type.


@dataclass(eq=False)
class Template:
    tree: Place
    region: Place
    """Where the page is about its subject."""
    headline: Place | None = None
    body: Place | None = None
    """Where an article has its main text."""
    name_field: str | None = None
    """The field that names the subject, on pages with no headline."""
    delimiters: Delimiters = field(default_factory=Delimiters)
    qualified: Set[str] = frozenset()
    facts: list[Fact] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    usual: Set[str] = frozenset()
    """The labelled columns that most pages have."""

    def view(self, page: Page) -> View:
        return View(page, self.tree, self.headline)

    def read(
        self, view: View, extra_delimiters: Set[str] = frozenset()
    ) -> tuple[str | None, dict[str, Value]]:
        """The subject's name and its fields, in page order."""
        return self.assemble(view, self.pairs(view, find_candidates(view), extra_delimiters))

    def pairs(
        self, view: View, candidates: list[Label], extra_delimiters: Set[str] = frozenset()
    ) -> list[Pair]:
        delimiters = self.delimiters.among(candidates, extra_delimiters)
        learned = [delimiter for delimiter in delimiters if delimiter.label.name not in extra_delimiters]
        stop_in_margins(view, learned)
        stop_after_other_items(view, learned)
        return read_pairs(view, delimiters)

    def assemble(self, view: View, pairs: list[Pair]) -> tuple[str | None, dict[str, Value]]:
        found = labelled_fields(pairs, self.qualified)
        taken = claims_of(pairs) if self.facts else {}
        headline = range(view.headline.start, view.headline.end) if view.headline else range(0)
        facts = read_facts(view, self._subtitles, taken)
        name = (view.texts[at] for at in headline if taken.get(at) is not Claim.FACT)
        title = join(_without_additions(view, list(name)))
        taken |= dict.fromkeys(headline, Claim.FACT)
        facts |= read_facts(view, self._facts_outside_headline, taken)
        labels = {name.casefold() for name in found} if facts else ()
        for column, fact in facts.items():
            found[f"{column} (unlabelled)" if column.casefold() in labels else column] = fact
        fields = {name: value for name, (_, value) in sorted(found.items(), key=lambda entry: entry[1][0])}
        title = title or flat(fields.get(self.name_field or "", ""))
        return " ".join(title.split()).rstrip(" ¶-–|") or None, fields

    def misses_its_fields(self, fields: Mapping[str, Value]) -> bool:
        return len(self.usual) >= _FEWEST_USUAL and _FEWEST_USUAL * len(self.usual & fields.keys()) <= len(
            self.usual
        )

    def images(self, view: View) -> list[Image]:
        if not (region := next(view.at(self.region), None)):
            return []
        return find_images(view.page, region, (box for place in self._noise for box in view.at(place)))

    @cached_property
    def _noise(self) -> list[Place]:
        """Constant text may frame a gallery, so only other items' places are left out."""
        return [
            child
            for place in visible(self.region)
            for child in place.children
            if child.noise in ("cards", "aside")
        ]

    def clues(self, view: View, site_names: tuple[str, ...]) -> Clues:
        own = {at for at in view.shown if not view.is_fixed(view.texts[at])}
        if not self.body:  # On a hub, the cards are the content.
            own |= {
                at
                for at, text in enumerate(view.texts)
                if (p := view.places[text.box.index]) and p.noise == "cards"
            }
        template = set(range(len(view.texts))) - own
        return Clues(site_names, view.headline, next(view.at(self.body), None), template)

    def forget(self, inside: Set[Place]) -> None:
        """Drops what was learned at places that turn out not to be about the subject."""
        rules = {slot: rule for slot, rule in self.delimiters.rules.items() if slot[0] not in inside}
        self.delimiters = Delimiters(rules)
        self.facts = [fact for fact in self.facts if fact.place not in inside]
        self.region = self.tree if self.region in inside else self.region

    def suits(self, view: View) -> bool:
        """Whether a page of unusual structure still has this template's parts, and few labels besides."""
        if not view.headline:
            return False
        if self.body:
            return next(view.at(self.body), None) is not None
        candidates = find_candidates(view)
        labels = {delimiter.label for delimiter in self.delimiters.among(candidates)}
        strange = sum(
            label.shape in (Shape.COLON, Shape.TERM) and label not in labels for label in candidates
        )
        found = self.read(view)[1].keys() & self.columns
        return len(found) >= max(2, strange, min(len(self.columns), 10) / 2)

    @property
    def _subtitles(self) -> list[Fact]:
        return [fact for fact in self.facts if is_subtitle(fact.place, self.headline)]

    @property
    def _facts_outside_headline(self) -> list[Fact]:
        return [fact for fact in self.facts if not is_subtitle(fact.place, self.headline)]


def _without_additions(view: View, headline: list[Text]) -> list[Text]:
    """A hidden "Sold" opens some headlines, and a button ends others. A brand is in the title tag too."""

    def is_added(text: Text) -> bool:
        return view.is_fixed(text) and text.text not in view.page.title_tag

    own = list(dropwhile(is_added, headline))
    while own and is_added(own[-1]) and (is_unseen(own[-1].box) or is_button(view, own[-1])):
        own.pop()
    return own
