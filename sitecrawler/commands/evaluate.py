"""`scrapy evaluate FEED CHECKED`"""

import argparse
import io
import sys
from collections.abc import Iterator
from pathlib import Path

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from sitecrawler.evaluation.scores import Evaluation, evaluate, looks_reformatted
from sitecrawler.evaluation.tables import read_table
from sitecrawler.extensions.terminal import fit, printable, width
from sitecrawler.outcome import InputError

NAME_WIDTH = 32
VALUE_LENGTH = 60


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[options] <feed> <checked rows>"

    def short_desc(self) -> str:
        return "Score a feed against rows that you have checked, field by field"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--key", default="url", help="the column that identifies a row (default: url)")
        parser.add_argument(
            "--errors", type=int, default=1, metavar="N", help="mistakes to show for each field"
        )
        parser.add_argument(
            "--at-least", type=float, default=0, metavar="F1", help="exit with 1 below this F1"
        )

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 2:
            raise UsageError("Name a feed and a file of checked rows.", print_help=False)
        try:
            feed, checked = (read_table(Path(name), opts.key) for name in args)
            result = evaluate(feed, checked, opts.key)
        except InputError as error:
            print(f"Error: {printable(str(error))}", file=sys.stderr)
            self.exitcode = 2
            return
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # A pipe on Windows is not UTF-8.
        print("\n".join([*_table(result), *_remarks(result, opts.errors)]))
        self.exitcode = int((result.total.f1 or 0) < opts.at_least)


def _table(result: Evaluation) -> Iterator[str]:
    scores = [*result.fields.items(), ("All fields", result.total)]
    name_width = min(max(width(name) for name, _ in scores), NAME_WIDTH)
    yield f"{fit('Field', name_width)}  Precision     Recall         F1    Checked"
    for name, score in scores:
        shares = (
            "-" if share is None else f"{share:.3f}" for share in (score.precision, score.recall, score.f1)
        )
        yield fit(name, name_width) + "".join(f"{text:>11}" for text in (*shares, score.checked))


def _remarks(result: Evaluation, most: int) -> Iterator[str]:
    if rows := result.missing_rows:
        yield printable(f"Checked rows that the feed lacks: {len(rows)}, such as {rows[0]}")
    if result.missing_columns:
        yield printable(f"Checked columns that the feed lacks: {', '.join(result.missing_columns)}")
    for name, score in result.fields.items():
        if count := sum(looks_reformatted(wanted, got) for _, wanted, got in score.mistakes):
            yield printable(
                f"{name}: {count} counted as wrong look like the feed's number or date in another format. "
                "If a spreadsheet changed them, import the column as text."
            )
        for key, wanted, got in score.mistakes[:most]:
            yield printable(
                f"{name}: checked {wanted[:VALUE_LENGTH]!r}, feed {got[:VALUE_LENGTH]!r} at {key}"
            )
