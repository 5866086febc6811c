"""A label with the value that it announces."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sitecrawler.page import Box, Text, join
from sitecrawler.record import Value
from sitecrawler.template.labels.delimiters import Delimiter
from sitecrawler.template.labels.label import Label
from sitecrawler.template.values.wording import value_of, without_boilerplate
from sitecrawler.template.view import View

Starts = Mapping[int, Delimiter]
"""The first delimiter that starts in each text, by the text's position."""


@dataclass(slots=True, eq=False)
class Pair:
    delimiter: Delimiter
    name: str
    texts: list[Text] = field(default_factory=list)
    """The value; empty when it is blank, or when the label heads other pairs."""
    spans: list[range] = field(default_factory=list)
    """The positions in the page's texts that the value covers."""
    rows: list[list[Text]] = field(default_factory=list)
    """The same texts by table row, for a column's header. Empty rows keep the columns in step."""
    scope: Box | None = None
    """The smallest box that holds the label and what follows it."""
    section: str | None = None
    """The label that heads this one."""
    climb: int = 0
    """How many elements up the label meets what follows it."""
    inline: bool = False
    """Whether that is on the label's line."""

    @property
    def label(self) -> Label:
        return self.delimiter.label

    @property
    def value(self) -> Value:
        return list(map(join, self.rows)) if len(self.rows) > 1 else value_of(self.texts)

    def take(self, view: View, start: int, end: int) -> None:
        """Adds a stretch of the page to the value."""
        texts = [text for text in view.texts[start:end] if not view.is_noise(text)]
        self.texts += without_boilerplate(view, texts, self.delimiter.rule.trailers)
        self.spans.append(range(start, end))
