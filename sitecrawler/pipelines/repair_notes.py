"""Says what was repaired, and what could not be."""

from collections.abc import Iterator, Mapping, Sequence

from sitecrawler.outcome import counted
from sitecrawler.template.repair.relearning import Repair
from sitecrawler.template.repair.watch import Tally

_MOST_NAMED = 8


def repaired(repairs: Sequence[Repair]) -> Iterator[str]:
    if redesigns := [repair for repair in repairs if repair.cause != "sample"]:
        yield " ".join(_redesign(redesigns))
    for repair in repairs:
        if repair.cause == "sample" and repair.gone:
            yield f"Relearned from {_pages(repair.pages)}, which do not bear out: {_listed(repair.gone)}."


def _redesign(repairs: Sequence[Repair]) -> Iterator[str]:
    if misfits := sum(repair.pages for repair in repairs if repair.cause == "structure"):
        yield f"Redesign: pages no longer fitted the model, which was relearned from {_pages(misfits)}."
    else:
        pages = _pages(sum(repair.pages for repair in repairs))
        yield f"Redesign: columns had emptied or moved on {pages}, and the model was repaired."
    restored = {column: label for repair in repairs for column, label in repair.restored.items()}
    if kept := [
        _shown(c) if label == c else f'{c} (now labelled "{label}")' for c, label in restored.items()
    ]:
        yield f"Kept in their columns: {_listed(kept)}."
    if added := list(dict.fromkeys(column for repair in repairs for column in repair.added)):
        yield f"New columns: {_listed(added)}."


def not_repaired(losses: Mapping[str, Tally]) -> Iterator[str]:
    if losses:
        names = [
            f"{_shown(c)} (found on {each.filled} of {_pages(round(each.expected))})"
            for c, each in losses.items()
        ]
        yield (
            f"Not repaired: {_listed(names)}. In sites.toml, pin what the site still prints and drop "
            "the rest; or relearn, which starts the table afresh."
        )


def unreadable(count: int) -> str:
    return (
        f"Not repaired: {_pages(count)} showed none of the former content, and gave no row. "
        "The site may be blocking the crawl, or may now fill its pages in by JavaScript."
    )


def _pages(count: int) -> str:
    return counted(count, "page")


def _shown(column: str) -> str:
    return column.removeprefix("@")


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
