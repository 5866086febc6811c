"""A site of sites.toml as a sweep needs it: checked, with its schedule, its feeds and its hosts."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings, Settings, default_settings
from scrapy.utils.conf import feed_process_params_from_cli

from sitecrawler.crawling.arguments import Arguments, refuse_unknown
from sitecrawler.crawling.start import WebStart, find_start
from sitecrawler.outcome import InputError
from sitecrawler.pipelines.learn import read_options
from sitecrawler.sites import Site, data_dir, read_sites
from sitecrawler.sources.url_lists import read_url_list
from sitecrawler.sweeps.schedule import Schedule

# Of a list of addresses. Each lock is an open file, or a place in PostgreSQL's table of locks.
MOST_HOSTS = 100


@dataclass(frozen=True)
class Job:
    site: Site
    schedule: Schedule | None = None
    feeds: dict[str, dict[str, Any]] = field(default_factory=dict)
    hosts: frozenset[str] = frozenset()
    """Those that no other sweep may crawl meanwhile. Saved pages have none."""
    accepts_losses: bool = False

    @property
    def name(self) -> str:
        return self.site.name

    @classmethod
    def of(cls, site: Site, settings: Settings) -> Self:
        own = site_settings(site, settings)
        _check_settings(site, own)
        read_options(own, site.delimiters)
        return cls(
            site,
            Schedule.read(site.table.get("schedule"), site.table.get("timezone")),
            _feeds(site, own, data_dir(settings)),
            _hosts(site),
        )


def read_jobs(settings: Settings, names: list[str], arguments: dict[str, str]) -> list[Job]:
    """The named sites, or all. `arguments` override each site's own."""
    path = data_dir(settings) / "sites.toml"
    if not (sites := read_sites(path)):
        raise InputError(
            f"{path} {'names no site' if path.exists() else 'does not exist'}; see docs/sweeps.md."
        )
    refuse_unknown(names, sites, "site")
    Arguments.read(arguments)
    jobs: dict[str, Job] = {}
    writers: dict[str, str] = {}
    for name in dict.fromkeys(names or sites):
        site = replace(sites[name], arguments=sites[name].arguments | arguments)
        try:
            jobs[name] = Job.of(site, settings)
            for feed in jobs[name].feeds:
                if "%(name)" not in feed and writers.setdefault(feed, name) != name:
                    raise InputError(f"feeds: {feed} is also a feed of {writers[feed]}.")
        except InputError as error:
            raise InputError(f"{path}, [sites.{name}]: {error}") from None
    return list(jobs.values())


def site_settings(site: Site, settings: Settings) -> Settings:
    if not site.settings:
        return settings
    own = settings.copy()
    try:
        own.setdict(site.settings, "spider")
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"settings: {error}.") from None
    return own


def _check_settings(site: Site, settings: Settings) -> None:
    """Scrapy would ignore the one kind of mistake, and meet the other only in the middle of the night."""
    for name, value in site.settings.items():
        if name != name.upper():
            raise InputError(f"settings: write {name} as {name.upper()}.")
        default = getattr(default_settings, name, None)
        try:
            if isinstance(default, int | float):
                (settings.getbool if isinstance(default, bool) else settings.getfloat)(name)
        except (ValueError, TypeError):
            wanted = "true or false" if isinstance(default, bool) else "a number"
            raise InputError(f"settings: {name} must be {wanted}, not {value!r}.") from None


def _hosts(site: Site) -> frozenset[str]:
    url = str(site.arguments["url"])
    try:
        source = find_start(url)
        starts = [source] if isinstance(source, WebStart) else read_url_list(source) or []
    except InputError as error:
        if "://" in url:
            raise InputError(f"url: {error}") from None
        return frozenset()  # Perhaps a folder that is not mounted now. That fails this site alone.
    return frozenset(host for host, _ in Counter(start.site for start in starts).most_common(MOST_HOSTS))


def _feeds(site: Site, settings: BaseSettings, folder: Path) -> dict[str, dict[str, Any]]:
    """Written as for -O. A relative path starts at the data folder, since cron's own folder is anywhere."""
    given = site.table.get("feeds", [])
    names = given if isinstance(given, list) else [given]
    if not all(isinstance(name, str) and name.strip() and name.isprintable() for name in names):
        raise InputError(
            f"feeds must be file names, not {given!r}. Put a path with backslashes in single quotes."
        )
    try:
        feeds = feed_process_params_from_cli(settings, [], overwrite_output=[name.strip() for name in names])
    except UsageError:
        formats = "csv, xlsx, json, jsonl or xml"
        raise InputError(f"feeds: each name must end in the extension of a format ({formats}).") from None
    return {_placed(str(uri), folder): {"mode": "overwrite"} | options for uri, options in feeds.items()}


def _placed(uri: str, folder: Path) -> str:
    return uri if "://" in uri or uri == "stdout:" else str((folder / Path(uri).expanduser()).absolute())
