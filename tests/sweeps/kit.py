"""Sites that change, and the store as the tests read it."""

import json
import threading
import zlib
from contextlib import contextmanager
from datetime import date

from scrapy.settings import Settings

from sitecrawler.sweeps.store import Store
from tests.e2e.harness import Project, Reply, finish, item, wait_until

# Its next turn is months away, so none can come during a test.
YEARLY = f"0 3 1 {(date.today().month + 5) % 12 + 1} *"


class Sweeper(Project):
    """Several sites share one command wherever they can, since each command costs a second."""

    store_url = None

    def name_sites(self, **sites):
        """Each site is a server, or a table whose `url` may be one."""
        lines = []
        for name, site in sites.items():
            table = site if isinstance(site, dict) else {"url": site}
            lines.append(f"[sites.{name}]")
            lines += [f"{key} = {json.dumps(getattr(value, 'url', value))}" for key, value in table.items()]
        draft = self.data / "sites.new"
        draft.write_text("\n".join(lines), encoding="utf-8")
        draft.replace(self.data / "sites.toml")

    def start(self, *words, **streams):
        store = ["-s", f"SITECRAWLER_STORE={self.store_url}"] if self.store_url else []
        return super().start(words[0], *store, *words[1:], **streams)

    def start_sweep(self, *words, **streams):
        return self.start(
            "sweep", "-s", "AUTOTHROTTLE_ENABLED=False", "-s", "RETRY_TIMES=0", *words, **streams
        )

    def sweep(self, *words, code=0, **streams):
        """Returns what it printed."""
        result = finish(self.start_sweep(*words, **streams))
        assert result.returncode == code, result.stderr
        assert "Traceback" not in result.stderr
        return result.stderr

    def store(self):
        return Store.open(Settings({"SITECRAWLER_DATA_DIR": self.data, "SITECRAWLER_STORE": self.store_url}))

    def sweeps(self, site):
        with self.store() as store:
            return store.sweeps(site)

    def last(self, site):
        return self.sweeps(site)[-1]

    def records(self, site):
        """By path. A doubled record fails."""
        with self.store() as store:
            records = list(store.records(site, store.latest(site).number))
            assert len(records) == len({record.url for record in records}) == store.latest(site).rows
        return {path_of(record.url): record for record in records}

    def changes(self, site):
        """The last sweep's, as short tuples."""
        with self.store() as store:
            changes = list(store.changes(site, store.sweeps(site)[-1].number))
        return sorted((path_of(url), *rest) if rest[1] else (path_of(url), rest[0]) for url, *rest in changes)


class Cluster:
    """The project dispatches. Each worker has an empty folder of its own."""

    def __init__(self, project, broker, store_url):
        self.project, self.broker, self.workers = project, broker, []
        project.store_url = store_url

    def add_worker(self, jobs, timeout=2):
        (folder := self.project.folder / f"worker{len(self.workers)}").mkdir()
        machine = Sweeper(folder)
        machine.store_url = self.project.store_url
        options = ["--broker", self.broker, "-j", jobs, "-s", f"SITECRAWLER_VISIBILITY_TIMEOUT={timeout}"]
        with (folder / "log").open("w") as log:
            self.workers.append(machine.start("worker", *options, stderr=log))
        wait_until(lambda: "Taking sweeps" in (folder / "log").read_text())
        return self.workers[-1]

    @property
    def logs(self):
        return "".join(path.read_text() for path in self.project.folder.glob("worker*/log"))


@contextmanager
def stalling(site, when):
    """The requests that `when` picks get no answer until the block ends. Gives the event of the first."""
    pages, reached, released = site.pages, threading.Event(), threading.Event()

    def reply(hit):
        if when(hit):
            reached.set()
            released.wait()
        page = pages.get(hit.path, Reply(status=404))
        return page(hit) if callable(page) else page

    site.pages = {"*": reply}
    try:
        yield reached
    finally:
        site.pages = pages
        released.set()


def at(path):
    return lambda hit: hit.path == path


def path_of(url):
    return "/" + url.split("/", 3)[3]


def shelf(*paths):
    links = "".join(
        f'<li><a href="{path}">Something worth a closer look, kept at {path}</a>' for path in paths
    )
    return f"<html><title>Things</title><ul>{links}</ul>"


def shelves(count, per_shelf=10):
    """A home page, its lists, and their items."""
    pages = {f"/item/{number}": item(number) for number in range(count)}
    paths = list(pages)
    lists = {f"/shelf/{n // per_shelf}": shelf(*paths[n : n + per_shelf]) for n in range(0, count, per_shelf)}
    return pages | lists | {"/": shelf(*lists)}


def with_etag(body):
    tag = f'"{zlib.crc32(body.encode())}"'
    return lambda hit: (
        Reply(status=304, headers={"ETag": tag})
        if hit.headers.get("If-None-Match") == tag
        else Reply(body, headers={"ETag": tag})
    )
