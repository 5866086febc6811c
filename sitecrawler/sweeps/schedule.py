"""When a site is due."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from typing import Any, Self
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from tzlocal import get_localzone

from sitecrawler.outcome import InputError
from sitecrawler.sweeps.store import Sweep

# A site that was down at its hour should not cost a week's run. The wait doubles with each failure.
FIRST_RETRY = timedelta(minutes=15)
RETRIES = 6

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


@dataclass(frozen=True)
class Schedule:
    expression: str
    zone: ZoneInfo

    @classmethod
    def read(cls, given: Any, timezone: Any = None) -> Self | None:
        zone = None if timezone is None else _zone(timezone)
        if given is None:
            return None
        expression = _NICKNAMES.get(str(given).strip().lower(), str(given))
        try:
            if (
                not isinstance(given, str) or len(expression.split()) != 5
            ):  # cronsim takes a sixth for seconds.
                raise CronSimError("it needs five fields: minute, hour, day of month, month, day of week")
            schedule = cls(expression, zone or get_localzone())
            schedule.after(datetime.now(UTC))
        except (CronSimError, StopIteration) as error:
            reason = str(error).lower() or "that day never comes"
            raise InputError(
                f'schedule {given!r} is not a cron expression like "0 3 * * 1": {reason}.'
            ) from None
        except (LookupError, ValueError):
            raise InputError("This machine's time zone is unclear, so schedule needs a timezone.") from None
        return schedule

    def after(self, moment: datetime) -> datetime:
        turns = (turn.astimezone(UTC) for turn in CronSim(self.expression, moment.astimezone(self.zone)))
        return next(turn for turn in turns if turn > moment)  # In an hour that comes twice, one may be past.

    def is_due(self, history: list[Sweep], now: datetime) -> bool:
        """`history` is the last RETRIES + 1 sweeps, oldest first. Any number of missed turns make one."""
        if not history:
            return True
        last = history[-1]
        failures = next(
            (n for n, sweep in enumerate(reversed(history)) if sweep.status != "failed"), len(history)
        )
        ended = last.ended or last.started
        if 0 < failures <= RETRIES and now >= ended + FIRST_RETRY * 2 ** (failures - 1):
            return True
        # From the end, so that a sweep which outlasts its interval leaves the site a rest.
        return self.after(ended) <= now


def _zone(name: Any) -> ZoneInfo:
    try:
        return ZoneInfo(name.strip())
    except (LookupError, ValueError, OSError, AttributeError):
        close = get_close_matches(str(name).title(), available_timezones(), n=1, cutoff=0.7)
        hint = f"Did you mean {close[0]}?" if close else 'Use a name such as "Asia/Shanghai" or "UTC".'
        raise InputError(f"timezone {name!r} is unknown. {hint}") from None
