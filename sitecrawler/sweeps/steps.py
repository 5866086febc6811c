"""What `scrapy sweep` does for a site. Each step has a process of its own, and returns its exit code."""

import re
import time
from dataclasses import replace

from scrapy.settings import Settings

from sitecrawler.outcome import InputError
from sitecrawler.sweeps.export import export_records
from sitecrawler.sweeps.job import Job, site_settings
from sitecrawler.sweeps.run import run_sweep, take_locks
from sitecrawler.sweeps.store import Store, StoreError
from sitecrawler.sweeps.telling import tell, tell_error, tell_outcome

DONE, FAILED, FEEDS_DUE, BUSY = 0, 1, 10, 11


def sweep_site(store: Store, job: Job, settings: Settings, number: int) -> int:
    """`number` is the sweep that was found to be wanted. Another command may have finished it since."""
    while (busy := take_locks(store, job.name, job.hosts)) == "host":
        time.sleep(0.2)
    if busy:
        return BUSY
    if (sweep := store.sweep(job.name, number)) and sweep.status != "unfinished":
        tell(f"{job.name}: another command has just swept it.", settings)
        return DONE if sweep.has_records else FAILED
    sweep = run_sweep(store, job, store.open_sweep(job.name), settings)
    # The feeds need a crawler of their own, and so a new process.
    return FEEDS_DUE if job.feeds and sweep.has_records else deliver(store, job, settings, sweep.number)


def deliver(store: Store, job: Job, settings: Settings, number: int) -> int:
    """Writes an ended sweep's feeds, and tells the user how it went."""
    sweep = store.sweep(job.name, number)
    assert sweep
    feeds = job.feeds if sweep.has_records else {}
    try:
        if feeds:
            export_records(store, sweep, feeds, site_settings(job.site, settings))
    except (InputError, StoreError) as error:
        if sweep.delivery == "due":
            tell_outcome(sweep, [], settings)
        tell_error(f"{job.name}: {error} The records are safe in the store.")
        store.update(replace(sweep, delivery="failed"), "delivery")
        return FAILED
    tell_outcome(sweep, [re.sub(r"//[^/]*@", "//", feed) for feed in feeds], settings)
    store.update(replace(sweep, delivery="done"), "delivery")
    return DONE if sweep.has_records else FAILED
