"""Compares two tables cell by cell."""

import re
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal
from urllib.parse import unquote

from sitecrawler.crawling import urls
from sitecrawler.evaluation.tables import Row
from sitecrawler.feeds.cells import LIST_SEPARATOR
from sitecrawler.outcome import InputError
from sitecrawler.template.overrides import plain_name

# No leading zero: 007 is a code, and not the number 7.
_NUMBER = re.compile(r"[+-]?(0|[1-9]\d{0,2}(,\d{3})+|[1-9]\d*)(\.\d+)?(E[+-]\d\d)?")
_DIGITS = re.compile(r"\d+")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_SERIAL_DATE = re.compile(r"\d{5}([.,]\d+)?")
_AS_TYPED = str.maketrans("‘’“”‐–—−", "''\"\"----")


@dataclass
class Score:
    right: int = 0
    extracted: int = 0
    checked: int = 0
    mistakes: list[tuple[str, str, str]] = field(default_factory=list)
    """The row's key, the checked value and the feed's."""

    @property
    def precision(self) -> float | None:
        return self.right / self.extracted if self.extracted else None

    @property
    def recall(self) -> float | None:
        return self.right / self.checked if self.checked else None

    @property
    def f1(self) -> float | None:
        return 2 * self.right / (self.extracted + self.checked) if self.extracted or self.checked else None

    def judge(self, key: str, wanted: str, got: str) -> None:
        self.checked += bool(wanted)
        self.extracted += bool(got)
        if _comparable(wanted) != _comparable(got):
            self.mistakes.append((key, wanted, got))
        elif wanted:
            self.right += 1


@dataclass
class Evaluation:
    fields: dict[str, Score]
    total: Score
    missing_rows: list[str]
    missing_columns: list[str]


def evaluate(feed: list[Row], checked: list[Row], key: str) -> Evaluation:
    """Only the rows and columns that were checked count. A checked cell left empty must be empty."""
    columns = list(dict.fromkeys(name for row in checked for name in row if name != key))
    if not columns:
        raise InputError("The checked file has no rows with values to compare.")
    feed_names = dict.fromkeys(name for row in feed for name in row)
    by_plain_name = {plain_name(name): name for name in reversed(feed_names)}
    in_feed = {
        name: name if name in feed_names else by_plain_name.get(plain_name(name), "") for name in columns
    }
    found: dict[str, list[Row]] = {}
    for row in feed:
        found.setdefault(_row_key(row[key]), []).append(row)

    result = Evaluation(
        {name: Score() for name in columns}, Score(), [], [n for n in columns if not in_feed[n]]
    )
    done: dict[str, Row] = {}
    for number, row in enumerate(checked, 1):
        if not (row_key := _row_key(row[key])):
            raise InputError(f"Checked row {number} has no {key}.")
        matches = found.get(row_key, [])
        if len(matches) > 1 or done.get(row_key, row) != row:
            raise InputError(
                f"Several rows have the {key} {row[key]!r}; --key must name a column that is unique."
            )
        if done.setdefault(row_key, row) is not row:
            continue
        if not matches:
            result.missing_rows.append(row[key])
        for name in columns:
            got = matches[0].get(in_feed[name], "") if matches else ""
            for score in (result.fields[name], result.total):
                score.judge(row[key], row.get(name, "").strip(), got.strip())
    if len(result.missing_rows) == len(done):
        raise InputError(f"The feed has none of the checked rows: no {key} is {checked[0][key]!r}, for one.")
    return result


def looks_reformatted(wanted: str, got: str) -> bool:
    """Whether a spreadsheet may have respelt the feed's number or date. 01/02 and 1.200 cannot be told."""
    if _ISO_DATE.match(got):
        year, _, day = (int(part) for part in got[:10].split("-"))
        return bool(_SERIAL_DATE.fullmatch(wanted)) or {year, day} <= set(map(float, _DIGITS.findall(wanted)))
    ours, theirs = ("".join(_DIGITS.findall(text)).strip("0") for text in (wanted, got))
    return bool(ours) and ours == theirs and not any(char.isalpha() for char in wanted.replace("E+", ""))


def _row_key(text: str) -> str:
    url = urls.clean(text)
    return urls.identity(url) if url else _comparable(unquote(text))


def _comparable(text: str) -> str:
    """Without what a spreadsheet or a keyboard changes unasked: spacing, width, quotes, 12.50 to 12.5."""
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_AS_TYPED).split())
    if text.lower() in {"true", "false"}:
        return text.lower()
    if _NUMBER.fullmatch(text):
        plain = format(Decimal(text.replace(",", "")), "f")
        return plain.rstrip("0").rstrip(".") if "." in plain else plain
    return LIST_SEPARATOR.join(part.strip() for part in text.replace("\\|", "|").split("|"))
