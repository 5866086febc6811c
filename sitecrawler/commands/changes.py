"""`scrapy changes`: writes what a sweep found, against the one before."""

from typing import TYPE_CHECKING, Any

from sitecrawler.commands import export

if TYPE_CHECKING:
    from sitecrawler.sweeps.store import Store, Sweep


class Command(export.Command):
    def short_desc(self) -> str:
        return "Write what is new, changed or removed in a site's last sweep, or in an earlier one"

    def write(self, store: "Store", sweep: "Sweep", is_named: bool, feeds: dict[str, Any]) -> None:
        from sitecrawler.sweeps.export import export_changes
        from sitecrawler.sweeps.telling import tell, tell_warning

        assert self.settings
        export_changes(store, sweep, feeds, self.settings)
        if sweep.has_records:
            counts = f"{sweep.new:,} new, {sweep.changed:,} changed, {sweep.removed:,} removed"
            tell(f"Sweep {sweep.number}: {counts}.", self.settings)
        else:
            tell_warning(f"Sweep {sweep.number} of {sweep.site} failed, so it has no changes: {sweep.error}")
