"""Tells a cell whose value has changed from one that now holds something else."""

from dataclasses import dataclass
from functools import cached_property

from sitecrawler.page import Page
from sitecrawler.template.repair.cells import TITLE, Cells, ends, form, gist, is_own_key, letters, text_of
from sitecrawler.template.repair.profile import Profile

_TELLING = 8  # Letters. A shorter text turns up elsewhere in a page by chance.
_LONG = 40  # Letters. Nothing but the value itself prints so long a value again.


@dataclass
class Drift:
    page: Page
    before: Cells
    """Empty for a page that is seen for the first time."""
    now: Cells
    profile: Profile
    unlabelled: set[str]

    def is_astray(self, column: str) -> bool:
        is_bare = column in self.unlabelled or column == TITLE
        if not (was := self.before.get(column)):
            return is_bare and self._is_out_of_form(column)
        old, new = gist(was), gist(self.now[column])
        if old == new or (is_own_key(column) and not is_bare):
            return False
        if not is_bare:  # A label vouches for its value, short of strong evidence.
            return self._has_swallowed_another(column) or (len(old) >= _LONG and self._has_moved(column))
        if self._is_out_of_form(column) and form(was) != form(self.now[column]):
            return True
        # Last week's price or "In stock" is still printed on many a page. Free text is so only if it moved.
        is_free_text = column not in self.profile.forms and len(old) >= _TELLING
        return self._has_shifted(column, new) or (is_free_text and self._has_moved(column))

    def _has_moved(self, column: str) -> bool:
        """Whether the page still prints the former value, and no part of it is in the cell."""
        own, former = letters(text_of(self.now[column])), list(filter(None, ends(self.before[column])))
        return not any(end in own for end in former) and all(end in self._printed for end in former)

    def _is_out_of_form(self, column: str) -> bool:
        forms = self.profile.forms.get(column, [])
        return len(forms) == 1 and "#" in forms[0] and form(self.now[column]) != forms[0]

    def _has_swallowed_another(self, column: str) -> bool:
        """As when the next label is no longer known."""
        own, earlier = (letters(text_of(cells[column])) for cells in (self.now, self.before))
        lost = (ends(value)[0] for other, value in self.before.items() if other not in self.now)
        return any(head and head in own and head not in earlier for head in lost)

    def _has_shifted(self, column: str, new: str) -> bool:
        """Whether it has the value of another column, which has lost it."""
        return any(
            other != column and gist(value) == new and gist(self.now.get(other, "")) != new
            for other, value in self.before.items()
            if other in self.unlabelled
        )

    @cached_property
    def _printed(self) -> str:
        return "".join([letters(text.text) for text in self.page.texts])
