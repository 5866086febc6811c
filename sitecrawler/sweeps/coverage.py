"""Judges how much of its site a sweep has seen, and so which records it may call removed."""

from collections import Counter
from dataclasses import dataclass, field

from sitecrawler.crawling.links import Outlinks
from sitecrawler.sweeps import tokens
from sitecrawler.sweeps.ledger import Ledger
from sitecrawler.sweeps.store import StoreError
from sitecrawler.sweeps.visits import Visit, key_of, unpack_links

# A robot check or a maintenance notice has hardly more links than this.
STAND_IN_LINKS = 5
# This many pages that now redirect to one address have met a login or a check; they have not moved there.
WALL_PAGES = 3
# When this share of the records drop out of the links and nothing replaces them, the site's lists are broken.
UNBELIEVABLE_LOSS = 0.75
FEWEST_DOUBTED = 5

ACCEPT = "If the site has really changed so, run once with --accept-losses."
_READ = frozenset({"same", "touched", "read", "reread"})


@dataclass
class Verdict:
    fresh: dict[str, Visit | None] = field(default_factory=dict)
    """The keys of the drafts to publish, each with its page unless it is a card."""
    former_keys: dict[str, str] = field(default_factory=dict)
    """Of the drafts that continue a record whose address had another session token."""
    removed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Records that end although their pages may be there: sites.toml no longer asks for them."""
    kept: int = 0
    """Records that stand although this sweep could not confirm them."""
    is_complete: bool = False
    error: str | None = None


class Coverage:
    def __init__(self, ledger: Ledger, *, cards: bool, is_saved: bool, accepts_losses: bool) -> None:
        self._ledger, self._cards, self._is_saved = ledger, cards, is_saved
        self.is_wary = not accepts_losses
        self.is_limited = False
        self.has_gaps = False
        """Something failed that may have hidden links, other than a known page."""
        self.has_given_up = False
        """On links that seemed endless."""
        self.store_error: StoreError | None = None
        self.unwanted: set[str] = set()
        self._redirected: list[tuple[Visit, str, str | None]] = []

    def redirected(self, visit: Visit, target: str, title: str | None) -> None:
        """A known page now leads elsewhere. The query is left out, since it names the page to return to."""
        self._redirected.append((visit, target.partition("?")[0], title))

    def is_stand_in(self, known: Visit, visit: Visit, outlinks: Outlinks) -> bool:
        """Whether a notice has taken the place of a page of links: another title, and none of those links.

        The learner judges a page that had values to lose.
        """
        if (
            not (self.is_wary and known.links)
            or known.title == visit.title
            or len(outlinks.anchors) > STAND_IN_LINKS
        ):
            return False
        before = unpack_links(known.links).anchors.keys() - {"/"}
        if not before or not before.isdisjoint(outlinks.anchors):
            return False
        record = None if self._cards else self._ledger.last_record(known.url)
        return not record or not (record.text or len(record.fields) > 1)

    def has_failures(self) -> bool:
        """A page that fails at first sight may be a new list of old items. One that always did hides none."""
        return self.has_gaps or any(
            visit.news == "unread" or (visit.state, visit.news) == ("never read", "read")
            for visit in self._ledger.visits.values()
        )

    def missing(self) -> list[str]:
        """The URLs of the records that no visit has accounted for."""
        reached = [visit.url for visit in self._ledger.visits.values() if visit.news != "moved"]
        seen, renewed = set(map(key_of, reached)), tokens.renewed(self._ledger.records.values(), reached)
        return [url for key, url in self._ledger.records.items() if key not in seen and url not in renewed]

    def is_worth_asking(self) -> bool:
        """A limit is a promise to the site, and a site that has shut the sweep out is left alone."""
        self._find_walls()
        read = sum(visit.news in _READ for visit in self._ledger.visits.values())
        return not self.is_limited and not (self.has_failures() and len(self.missing()) > read)

    def verdict(self, skipped: dict[str, int], *, is_recast: bool) -> Verdict:
        """`is_recast` says that sites.toml now makes other rows of the same pages."""
        self._find_walls()
        ledger, verdict = self._ledger, Verdict()
        pages = self._pages()
        verdict.is_complete = not (
            self.is_limited or (self.is_wary and (self.has_given_up or self.has_failures()))
        )
        torn = self._torn_stories(pages, verdict.is_complete)
        for key in ledger.drafts:
            visit = None if self._cards else pages.get(key)
            if self._cards or (visit and visit.news in _READ and not (visit.story and visit.story in torn)):
                verdict.fresh[key] = visit
        verdict.former_keys = self._former_keys(verdict, pages)
        confirmed, unreached, continued = len(verdict.fresh), [], set(verdict.former_keys.values())
        for key, url in ledger.records.items():
            if key in verdict.fresh or key in continued:
                continue
            visit = pages.get(key) or (pages.get(key_of(url)) if self._cards or is_recast else None)
            if visit and visit.news == "gone":
                verdict.removed.append(key)
            elif visit and visit.news in {"same", "touched"}:
                confirmed += 1
            elif url in self.unwanted or (visit and self._gives_no_row(visit, torn, is_recast)):
                verdict.left_out.append(key)
            elif visit and visit.news != "moved" and self.is_wary and not self._cards:
                verdict.kept += 1
            else:
                unreached.append(key)
        doubted = verdict.kept + (len(unreached) if self.has_failures() and not self.is_limited else 0)
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in skipped.items())
        reasons = reasons and f" ({reasons})"
        if self.is_wary and doubted > confirmed + len(verdict.removed):
            verdict.error = f"Most of the site could not be read{reasons}. {ACCEPT}"
        elif verdict.is_complete and self._is_unbelievable(len(unreached), verdict):
            verdict.error = (
                f"No link leads to {len(unreached):,} of {len(ledger.records):,} records. {ACCEPT}"
            )
        elif not confirmed and (self.is_wary or not ledger.records):
            verdict.error = f"No page gave a row{reasons}."
        if verdict.is_complete:
            verdict.removed += unreached
        else:
            verdict.kept += len(unreached)
        return verdict

    def _pages(self) -> dict[str, Visit]:
        """By where each visit led. An address that moved gives way to the page that it moved to."""
        visits = sorted(self._ledger.visits.values(), key=lambda visit: visit.news in _READ)
        return {key_of(visit.url): visit for visit in visits}

    def _former_keys(self, verdict: Verdict, pages: dict[str, Visit]) -> dict[str, str]:
        ledger = self._ledger
        standing = (url for key, url in ledger.records.items() if key in pages and pages[key].news in _READ)
        renewed = tokens.renewed(ledger.records.values(), [*ledger.drafts.values(), *standing])
        former_urls = {new: old for old, new in renewed.items()}
        keys = {
            key: ledger.key_at(key, former_urls[url], is_card=self._cards)
            for key, url in ledger.drafts.items()
            if url in former_urls and key in verdict.fresh and key not in ledger.records
        }
        return {
            key: former
            for key, former in keys.items()
            if former in ledger.records and former not in ledger.drafts
        }

    def _gives_no_row(self, visit: Visit, torn: set[str], is_recast: bool) -> bool:
        if visit.news not in _READ:
            return False
        is_later_part = bool(visit.story) and visit.story not in torn
        return is_later_part or is_recast or (visit.news == "reread" and visit.state == "no row")

    def _torn_stories(self, pages: dict[str, Visit], is_complete: bool) -> set[str]:
        """Known articles of which a part was not read. What is left of them must not replace the whole."""
        seen = self._ledger.visits
        return {
            story
            for key, story in self._ledger.known_stories().items()
            if (seen[key].news == "unread" if key in seen else not is_complete and key not in pages)
        }

    def _is_unbelievable(self, unreached: int, verdict: Verdict) -> bool:
        records = self._ledger.records
        is_most = unreached >= max(FEWEST_DOUBTED, UNBELIEVABLE_LOSS * len(records))
        new = sum(key not in records for key in verdict.fresh) - len(verdict.former_keys)
        return self.is_wary and not self._is_saved and is_most and 2 * new < unreached

    def _find_walls(self) -> None:
        counts = Counter((target, title) for _, target, title in self._redirected)
        walls = {target for (target, _), count in counts.items() if count >= WALL_PAGES and self.is_wary}
        for visit, target, _ in self._redirected:
            if target in walls and (known := self._ledger.known(visit.key)):
                known.news = "unread"
                self._ledger.note(known)
