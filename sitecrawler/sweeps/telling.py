"""What `scrapy sweep` prints."""

import sys

from scrapy.settings import BaseSettings

from sitecrawler.extensions.terminal import is_quiet, printable
from sitecrawler.sweeps.store import Sweep


def tell_outcome(sweep: Sweep, feeds: list[str], settings: BaseSettings) -> None:
    """`-L ERROR` leaves only what needs the user, which suits cron's mail."""
    lines = []
    if sweep.has_records and not is_quiet(settings):
        seconds = ((sweep.ended or sweep.started) - sweep.started).total_seconds()
        lines.append(
            f"{sweep.site}: sweep {sweep.number} is {sweep.status}, with {sweep.rows:,} rows: "
            f"{sweep.new:,} new, {sweep.changed:,} changed, {sweep.removed:,} removed"
        )
        details = [
            f"{sweep.pages:,} pages, {sweep.unchanged:,} of them as before, {seconds:.1f} s",
            *sweep.notes,
        ]
        lines += [
            f"  {printable(line)}" for line in [*details, *(f"Rows: written to {feed}" for feed in feeds)]
        ]
    lines += [f"Warning: {sweep.site}: {printable(warning)}" for warning in sweep.warnings]
    if sweep.error:
        lines.append(f"Error: {sweep.site}: {printable(sweep.error)} Its records and feeds are unchanged.")
    _write(lines)


def tell(message: str, settings: BaseSettings) -> None:
    if not is_quiet(settings):
        _write([printable(message)])


def tell_warning(message: str) -> None:
    _write([f"Warning: {printable(message)}"])


def tell_error(message: object) -> None:
    _write([f"Error: {printable(str(message))}"])


def _write(lines: list[str]) -> None:
    """In one piece, since several processes share the stream."""
    try:
        sys.stderr.write("".join(f"{line}\n" for line in lines))
        sys.stderr.flush()
    except OSError:  # The log is on the disk that is full. The exit code still tells.
        pass
