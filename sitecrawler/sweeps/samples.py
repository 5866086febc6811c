"""Moves the report's sample pages from the data folder into the store, which every machine reaches."""

from scrapy.crawler import Crawler

from sitecrawler.pipelines.job import Job
from sitecrawler.pipelines.journal import FOLDER, Journal, type_key
from sitecrawler.pipelines.keeper import SAMPLES_ONLY
from sitecrawler.pipelines.learn import LearnPipeline
from sitecrawler.sites import data_dir
from sitecrawler.sweeps import schema
from sitecrawler.sweeps.store import Store


def store_samples(store: Store, site: str, crawler: Crawler) -> None:
    """A page type of which this sweep has read no page keeps the sample that it had."""
    learner = crawler.get_item_pipeline(LearnPipeline)
    assert learner
    stem = Job.of(crawler.spider).file_stem(learner.model.options)
    path = data_dir(crawler.settings) / FOLDER / stem / f"{SAMPLES_ONLY}.json"
    try:
        fresh = Journal.read(path).samples
        path.unlink()  # Or a later sweep on this machine would bring them back over newer ones.
    except (OSError, ValueError):  # The pipeline has said why it wrote none.
        return
    if fresh:
        known = store.samples(site) | fresh
        pages = {key: known[key] for key in map(type_key, learner.model.types) if key in known}
        store.database.execute(schema.samples.delete().filter_by(site=site))
        store.database.execute(schema.samples.insert(), {"site": site, "pages": pages})
