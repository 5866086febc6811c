from datetime import UTC, datetime, timedelta

import pytest

from sitecrawler.sweeps.schedule import Schedule
from sitecrawler.sweeps.store import Sweep


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("expression", "zone", "after", "expected"),
    [
        ("0 3 * * 1", "UTC", "2025-01-01", "2025-01-06 03:00"),  # A Monday.
        ("0 3 * * 7", "UTC", "2025-01-01", "2025-01-05 03:00"),
        ("0 3 20 * fri", "UTC", "2025-01-01", "2025-01-03 03:00"),  # Either day will do.
        ("0 3 * * 1", "Asia/Shanghai", "2025-01-01", "2025-01-05 19:00"),
        ("30 2 * * *", "Europe/Berlin", "2025-03-29 12:00", "2025-03-30 01:00"),  # The hour that is skipped.
        ("30 2 * * *", "Europe/Berlin", "2025-10-26 00:35", "2025-10-27 01:30"),  # The hour that comes twice.
        ("30 2 * * *", "Europe/Berlin", "2025-10-26 01:10", "2025-10-27 01:30"),
        ("@weekly", "UTC", "2025-01-01", "2025-01-05"),
    ],
)
def test_expressions_mean_what_they_mean_in_cron(expression, zone, after, expected):
    assert Schedule.read(expression, zone).after(utc(after)) == utc(expected)


def test_a_failed_sweep_is_tried_again_ever_later_and_then_at_its_next_turn():
    schedule, ended = Schedule.read("0 3 * * 1", "UTC"), utc("2025-01-06 03:10")

    def is_due(statuses, **later):
        history = [Sweep("a", 1, status, ended, ended) for status in statuses]
        return schedule.is_due(history, ended + timedelta(**later))

    assert not is_due(["failed", "complete"], days=6)
    assert is_due(["complete"], days=7)
    assert [is_due(["complete", "failed"], minutes=n) for n in (14, 15)] == [False, True]
    assert [is_due(["failed"] * 3, minutes=n) for n in (59, 60)] == [False, True]
    assert [is_due(["failed"] * 7, days=n) for n in (6, 7)] == [False, True]
