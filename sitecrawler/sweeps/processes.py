"""Child processes that do not outlive their parent."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from scrapy.settings import Settings

from sitecrawler.outcome import InputError
from sitecrawler.sweeps.job import Job
from sitecrawler.sweeps.store import Store, StoreError
from sitecrawler.sweeps.telling import tell_error

Step = Callable[[Store, Job, Settings, int], int]


def start(step: Step, job: Job, settings: Settings, number: int) -> BaseProcess:
    """The caller has no connection to the store open. Forking spares each site a second of imports."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    process: BaseProcess = context.Process(target=_run, args=(step, job, settings, number))  # type: ignore[attr-defined]
    gc.freeze()  # Or the child's first collection would copy every page of memory.
    process.start()
    return process


def _run(step: Step, job: Job, settings: Settings, number: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    try:
        with Store.open(settings) as store:
            code = step(store, job, settings, number)
    except (InputError, StoreError) as error:
        tell_error(f"{job.name}: {error} Once that is mended, the next sweep carries on from here.")
        code = 1
    sys.exit(code)


def _die_with_parent() -> None:
    """An orphan would hold the site's lock against the command that comes to resume it."""
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
