"""Sweeps on Celery. A message only says which sweep to look at: the store says whether it is still to do.

So a message may arrive twice, or while its sweep runs elsewhere, and nothing is done twice.
"""

import json
import os
import re
import signal
import ssl
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from celery import Celery, Task
from celery.signals import setup_logging, worker_ready
from kombu.exceptions import KombuError
from scrapy.settings import SETTINGS_PRIORITIES, Settings
from scrapy.utils.log import configure_logging

from sitecrawler.outcome import InputError
from sitecrawler.sites import data_dir, read_site
from sitecrawler.sweeps.database import store_url
from sitecrawler.sweeps.job import Job
from sitecrawler.sweeps.run import fail, run_sweep, take_locks
from sitecrawler.sweeps.store import Store, StoreError, Sweep
from sitecrawler.sweeps.telling import tell_error, tell_outcome

TASK = "sitecrawler.sweep"
QUEUE = "sitecrawler"
VERSION = 1
# After this long the broker offers an unfinished sweep again, which is how a dead worker's site is resumed.
TIMEOUT_SETTING, DEFAULT_TIMEOUT = "SITECRAWLER_VISIBILITY_TIMEOUT", 60
# A site that kills its process every time, as by using up the memory, must not occupy a worker for ever.
MOST_STARTS = 10
# How long Redis may take to answer. Kombu would wait for ever.
ANSWER_SECONDS = 20
# These describe one machine, or hold its secrets, so a worker keeps its own.
_LOCAL_SETTINGS = ("SITECRAWLER_DATA_DIR", "SITECRAWLER_STORE", "SITECRAWLER_BROKER", "LOG_", "FEED")
_URL_FORM = "The broker must be a Redis URL like redis://:PASSWORD@HOST:6379/0, with the password %-encoded."


class Broker:
    def __init__(self, url: str, settings: Settings) -> None:
        if not url.startswith(("redis://", "rediss://")):
            raise InputError(_URL_FORM)
        if store_url(settings).drivername == "sqlite":
            raise InputError(
                "Workers need a store that they all reach: set SITECRAWLER_STORE to a PostgreSQL URL."
            )
        self._settings, self.name = settings, re.sub(r"//.*@", "//", url).partition("?")[0]
        try:
            self._timeout = max(settings.getint(TIMEOUT_SETTING, DEFAULT_TIMEOUT), 1)
        except ValueError:
            raise InputError(f"{TIMEOUT_SETTING} must be a whole number of seconds.") from None
        for name in [name for name in os.environ if name.startswith("CELERY_")]:
            del os.environ[name]  # Another program's; Celery would prefer them to our settings.
        self._app = Celery("sitecrawler", broker=url, set_as_current=False, fixups=[])
        self._app.conf.update(
            # Kombu's default for rediss:// is to trust any certificate.
            broker_use_ssl=url.startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
            task_default_queue=QUEUE,
            task_serializer="json",
            accept_content=["json"],
            task_ignore_result=True,
            task_acks_late=True,
            task_reject_on_worker_lost=True,
            worker_prefetch_multiplier=1,
            worker_max_tasks_per_child=1,  # Twisted runs once in a process.
            worker_enable_remote_control=False,
            worker_cancel_long_running_tasks_on_connection_loss=False,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_transport_options={
                "visibility_timeout": self._timeout,
                "unacked_restore_interval": max(self._timeout // 6, 1),
                "unacked_restore_throttle": 1,
                # A worker that dies holding this lock keeps all others from offering any sweep again.
                "unacked_mutex_expire": self._timeout,
                "socket_connect_timeout": ANSWER_SECONDS,
                "socket_timeout": ANSWER_SECONDS,
                # Celery's own keys are shared, and our short timeout would repeat other programs' tasks.
                "global_keyprefix": f"{QUEUE}:",
            },
        )
        try:
            with self._app.connection_for_write() as connection:
                connection.ensure_connection(max_retries=0)
        except (KombuError, OSError) as error:
            raise StoreError(f"Cannot reach the broker {self.name}: {error}") from None
        except (ValueError, TypeError):  # Their messages may quote the password.
            raise InputError(_URL_FORM) from None

    def dispatch(self, store: Store, job: Job) -> Sweep:
        sweep = store.open_sweep(job.name)
        overrides = {
            name: self._settings[name]
            for name in self._settings
            if self._settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]
            if not str(name).startswith(_LOCAL_SETTINGS)
        }
        table = {key: value for key, value in job.site.table.items() if key != "feeds"} | job.site.arguments
        message = {"version": VERSION, "site": job.name, "number": sweep.number, "table": table}
        message |= {"settings": overrides, "accepts_losses": job.accepts_losses}
        try:
            plain = json.loads(json.dumps(message, default=dict))
            shown = repr((job.name, sweep.number))  # For logs: the table may hold a password.
            self._app.send_task(TASK, [plain], argsrepr=shown, retry_policy={"max_retries": 2})
        except (KombuError, OSError) as error:
            raise StoreError(f"Cannot reach the broker {self.name}: {error}") from None
        store.update(replace(sweep, dispatched=datetime.now(UTC)), "dispatched")
        return sweep

    def serve(self, at_once: int) -> int:
        """Until the process is told to stop."""

        def sweep(task: Task, message: dict[str, Any]) -> None:
            # Celery's handler raises SystemExit, which Twisted may swallow as the failure of one page.
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            if not self._take_up(message):  # Keeps the message alive, in case the other sweep dies.
                raise task.retry(countdown=self._timeout / 3, argsrepr=task.request.argsrepr)

        self._app.task(name=TASK, bind=True, max_retries=None, shared=False)(sweep)
        # Celery's own handler would print all of Scrapy's log, whatever LOG_LEVEL says.
        setup_logging.connect(lambda **_: configure_logging(self._settings), weak=False)
        worker_ready.connect(_replace_ended_processes_promptly)
        worker = self._app.Worker(
            pool_cls="prefork",
            concurrency=at_once,
            hostname=f"sitecrawler-{os.getpid()}@{os.uname().nodename}",
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        worker.start()
        return int(worker.exitcode or 0)

    def _take_up(self, message: dict[str, Any]) -> bool:
        """False if the sweep has to be looked at again."""
        name, settings = message["site"], self._settings.copy()
        try:
            with Store.open(settings) as store:
                if not (sweep := store.sweep(name, message["number"])):
                    tell_error(f"{name}: its sweep was sent for another store than {store.database.name}.")
                if not sweep or sweep.status != "unfinished":
                    return True
                try:
                    job = _job(message, settings)
                except InputError as error:
                    job, problem = None, str(error)
                if take_locks(store, name, job.hosts if job else (), patience=0):
                    return False
                if not (sweep := store.sweep(name, sweep.number)) or sweep.status != "unfinished":
                    return True
                if not job:
                    sweep = fail(store, sweep, problem)
                elif sweep.starts >= MOST_STARTS:
                    sweep = fail(store, sweep, f"Its process died {sweep.starts} times.")
                else:
                    sweep = run_sweep(store, job, sweep, settings)
        except StoreError as error:
            tell_error(f"{name}: {error} It will be tried again.")
            return False
        tell_outcome(sweep, [], self._settings)
        return True


def _replace_ended_processes_promptly(sender: Any, **_: Any) -> None:
    """Each sweep ends its process. Celery can miss that moment, and looks again only every five seconds."""
    sender.timer.call_repeatedly(0.2, sender.pool.maintain_pool)


def _job(message: dict[str, Any], settings: Settings) -> Job:
    if message["version"] != VERSION:
        raise InputError(
            "The worker has another version of sitecrawler than the command that sent the sweep."
        )
    settings.setdict(message["settings"], "cmdline")
    try:
        site = read_site(message["site"], message["table"], data_dir(settings))
    except ValueError as error:
        raise InputError(str(error)) from None
    return replace(Job.of(site, settings), accepts_losses=message["accepts_losses"])
