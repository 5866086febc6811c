"""Decides which sites need a sweep or their feeds, and sees that done: here, or by workers."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from scrapy.settings import Settings

from sitecrawler.outcome import InputError
from sitecrawler.sweeps import processes, steps
from sitecrawler.sweeps.job import Job
from sitecrawler.sweeps.schedule import RETRIES
from sitecrawler.sweeps.store import Store, StoreError, Sweep
from sitecrawler.sweeps.telling import tell, tell_error

Dispatch = Callable[[Store, Job], Sweep]

# A site whose process crashed, or whose feed is open in Excel, is not tried again at every look.
REST_SECONDS = 300
# A sweep that the workers have not finished by then is sent again, in case the broker lost it.
RESEND_AFTER = timedelta(hours=1)
# A sweep that was killed with only its feeds left to write is still the latest news for this long.
STILL_FRESH = timedelta(hours=1)


@dataclass
class _Task:
    step: processes.Step
    job: Job
    number: int

    @property
    def hosts(self) -> frozenset[str]:
        return self.job.hosts if self.step is steps.sweep_site else frozenset()


class Runner:
    def __init__(self, settings: Settings, at_once: int, only_due: bool, dispatch: Dispatch | None) -> None:
        self._settings, self._at_once, self._only_due, self._dispatch = settings, at_once, only_due, dispatch
        self._waiting: list[_Task] = []
        self._running: dict[BaseProcess, _Task] = {}
        self._sent: dict[str, tuple[Job, int]] = {}
        self._resting: dict[str, float] = {}
        self._is_store_checked = False
        self.has_failed = False

    def run(self, jobs: list[Job], wait_for_workers: bool) -> None:
        self._look(jobs)
        while self._waiting or self._running or (wait_for_workers and self._sent):
            self._work(seconds=0.5)
            if wait_for_workers and not (self._waiting or self._running):
                self._collect()

    def watch(self, read_jobs: Callable[[], list[Job]], file: Path) -> None:
        """A mistake made in sites.toml meanwhile, or a store that is away, is reported once and outlived."""
        edited, jobs, trouble = _edited(file), read_jobs(), ""
        self._look(jobs)
        while True:
            self._sent.clear()
            deadline = time.monotonic() + 60.05 - time.time() % 60  # Cron's grain is the minute.
            while (left := deadline - time.monotonic()) > 0 and _edited(file) == edited:
                self._work(min(left, 1))
            edited, problems = _edited(file), []
            try:
                jobs = read_jobs()
            except InputError as error:
                problems.append(f"{error} Carrying on with the file as it was.")
            try:
                self._look(jobs)
            except StoreError as error:
                problems.append(str(error))
            if trouble != (trouble := " ".join(problems)) and trouble:
                tell_error(trouble)

    def stop(self) -> None:
        for process in self._running:
            process.kill()
        for process in self._running:
            process.join()

    def _look(self, jobs: list[Job]) -> None:
        engaged = {task.job.name for task in (*self._waiting, *self._running.values())}
        engaged |= {name for name, until in self._resting.items() if until > time.monotonic()}
        now = datetime.now(UTC)
        with Store.open(self._settings) as store:
            newest = store.newest_of_each()
            for job in jobs:
                if job.name not in engaged:
                    self._consider(store, job, newest.get(job.name), now)
            if self._waiting and not self._is_store_checked:
                tasks, self._waiting = self._waiting, []  # None may start if the check fails.
                store.database.check()
                self._waiting, self._is_store_checked = tasks, True

    def _consider(self, store: Store, job: Job, last: Sweep | None, now: datetime) -> None:
        is_wanted = self._is_wanted(store, job, last, now)
        is_owed = last and (last.delivery == "due" or (last.delivery == "failed" and not is_wanted))
        if last and is_owed and (self._dispatch or not is_wanted):
            self._waiting.append(_Task(steps.deliver, job, last.number))
        if is_wanted and self._dispatch:
            number = self._dispatch(store, job).number
            self._sent[job.name] = (job, number)
            tell(f"{job.name}: sweep {number} is sent to the workers.", self._settings)
        elif is_wanted:
            number = last.number + (last.status != "unfinished") if last else 1
            self._waiting.append(_Task(steps.sweep_site, job, number))
        elif last and last.status == "unfinished":
            self._sent[job.name] = (job, last.number)

    def _is_wanted(self, store: Store, job: Job, last: Sweep | None, now: datetime) -> bool:
        if last and last.status == "unfinished":
            return not (self._only_due and self._dispatch and _is_with_workers(last, now))
        if not self._only_due:
            was_cut_short = last and last.has_records and last.delivery == "due" and not last.dispatched
            return not (was_cut_short and last and last.ended and now - last.ended < STILL_FRESH)
        history = store.sweeps(job.name, RETRIES + 1) if last and last.error else [last] if last else []
        return job.schedule is not None and job.schedule.is_due(history, now)

    def _collect(self) -> None:
        """Takes up the sweeps that the workers have ended, and sends again those that seem lost."""
        if not (self._sent and self._dispatch):
            return
        with Store.open(self._settings) as store:
            newest = store.newest_of_each()
            for name, (job, number) in list(self._sent.items()):
                if newest[name].number > number or newest[name].status != "unfinished":
                    self._waiting.append(_Task(steps.deliver, job, number))
                    del self._sent[name]
                elif not _is_with_workers(newest[name], datetime.now(UTC)):
                    self._dispatch(store, job)

    def _work(self, seconds: float) -> None:
        self._start_tasks()
        if self._running:
            wait([process.sentinel for process in self._running], seconds)
        else:
            time.sleep(seconds)
        for process in [process for process in self._running if process.exitcode is not None]:
            self._ended(self._running.pop(process), process.exitcode)

    def _start_tasks(self) -> None:
        while len(self._running) < self._at_once:
            hosts = {host for task in self._running.values() for host in task.hosts}
            names = {task.job.name for task in self._running.values()}
            free = (
                n
                for n, task in enumerate(self._waiting)
                if hosts.isdisjoint(task.hosts) and task.job.name not in names
            )
            if (index := next(free, None)) is None:
                return
            task = self._waiting.pop(index)
            self._running[processes.start(task.step, task.job, self._settings, task.number)] = task

    def _ended(self, task: _Task, code: int | None) -> None:
        name = task.job.name
        if code == steps.FEEDS_DUE:
            self._waiting.insert(0, _Task(steps.deliver, task.job, task.number))
        elif code != steps.DONE and not (code == steps.BUSY and self._only_due):
            self.has_failed = True
            self._resting[name] = time.monotonic() + REST_SECONDS
            if code == steps.BUSY:
                tell_error(f"{name} is already being swept.")
            elif code != steps.FAILED:
                tell_error(
                    f"{name}: its process died (exit code {code}). The next sweep carries on from there."
                )


def _is_with_workers(sweep: Sweep, now: datetime) -> bool:
    return bool(sweep.dispatched and now - sweep.dispatched < RESEND_AFTER)


def _edited(file: Path) -> int | None:
    try:
        return file.stat().st_mtime_ns
    except OSError:
        return None
