"""The default learner: a text is a start delimiter when many of a site's pages print it."""

from collections import Counter
from collections.abc import Sequence

from sitecrawler.template.labels.label import Slot

Word = tuple[str, Slot]
"""A text with its slot. Values and other texts that cannot be labels have an empty text."""

_COMMON = 0.1  # Of the sample.
_USUAL = 0.5  # Of the pages that have the slot, for the labels of a section that few pages have.


def choose(pages: Sequence[Sequence[Word]]) -> set[Word]:
    counts = Counter(word for page in pages for word in set(page) if word[0])
    slots = Counter(slot for page in pages for slot in {slot for text, slot in page if text})
    return {
        word
        for word, count in counts.items()
        if count >= max(2, _COMMON * len(pages)) or count >= max(3, _USUAL * slots[word[1]])
    }
