"""Rows that wait in a temporary file until the end, when every column is known."""

import pickle
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence

from sitecrawler.feeds import cells


class Table:
    def __init__(self) -> None:
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115 (open until `close`)
        self._rows = 0
        self._keys: dict[str, None] = {}
        self._fields: set[str] = set()
        self._headers: dict[str, str] = {}

    def add(self, own: dict[str, str], learned: dict[str, str]) -> None:
        """An item's own keys and its learned fields are kept apart, since their names may collide."""
        self._keys.update(dict.fromkeys(own))
        self._fields.update(learned)
        pickle.dump((own, learned), self._spool)
        self._rows += 1

    def lay_out(self, known_fields: Sequence[str], dropped_keys: Collection[str]) -> list[str]:
        """The columns, once all rows are in. Fields that the model did not know follow by name."""
        late = sorted(self._fields.difference(known_fields))
        self._headers = cells.headers([*known_fields, *late], self._keys)
        keys = [key for key in self._keys if key not in dropped_keys]
        leading = [key for key in cells.LEADING if key in keys] if self._headers else []
        return list(dict.fromkeys([*leading, *self._headers.values(), *keys]))

    def rows(self, columns: Iterable[str]) -> Iterator[list[str]]:
        self._spool.seek(0)
        for _ in range(self._rows):
            own, learned = pickle.load(self._spool)
            row = own | {self._headers[name]: text for name, text in learned.items()}
            yield [row.get(column, "") for column in columns]

    def close(self) -> None:
        self._spool.close()
