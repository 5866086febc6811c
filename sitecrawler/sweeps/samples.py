"""Moves the report's sample pages from the data folder into the store, which every machine reaches."""

from scrapy.crawler import Crawler

from sitecrawler.pipelines.journal import Journal, type_key
from sitecrawler.pipelines.learn import LearnPipeline
from sitecrawler.sweeps import schema
from sitecrawler.sweeps.store import Store


def store_samples(store: Store, site: str, crawler: Crawler) -> None:
    """A page type of which this sweep has read no page keeps the sample that it had."""
    learner = crawler.get_item_pipeline(LearnPipeline)
    assert learner
    path = learner.keeper.journal_path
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
