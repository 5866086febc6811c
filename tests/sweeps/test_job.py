import re

import pytest
from scrapy.settings import Settings

from sitecrawler.outcome import InputError
from sitecrawler.sweeps.job import read_jobs

SITE = '[sites.books]\nurl = "https://shop.example/"\n'


def jobs_of(folder, text, names=(), **how):
    (folder / "sites.toml").write_text(text + "\n", **{"encoding": "utf-8"} | how)
    settings = Settings({"SITECRAWLER_DATA_DIR": folder})
    return read_jobs(settings, list(names), {})


@pytest.mark.parametrize("charset", ["utf-8-sig", "utf-16"])
def test_the_file_as_windows_editors_save_it(tmp_path, charset):
    text = f'# 每周一早上三点抓取图书的价格\n{SITE}schedule = "0 3 * * 1"\nfeeds = ["图书价格.csv"]'
    [job] = jobs_of(tmp_path, text, encoding=charset, newline="\r\n")
    assert job.schedule.expression == "0 3 * * 1"
    assert job.feeds == {str(tmp_path / "图书价格.csv"): {"format": "csv", "mode": "overwrite"}}
    assert job.hosts == {"shop.example"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "names no site"),
        (SITE + 'schedule = "weekly"', "[sites.books]: schedule 'weekly' is not a cron expression"),
        (SITE + 'schedule = "0 0 3 * * 1"', "five fields"),
        (SITE + 'schedule = "0 3 31 2 *"', "schedule '0 3 31 2 *'"),
        (SITE + "schedule = 03:00:00", "schedule"),
        (
            SITE + 'timezone = "asia/shanghi"',
            "timezone 'asia/shanghi' is unknown. Did you mean Asia/Shanghai?",
        ),
        (SITE + "timezone = 8", "timezone 8 is unknown"),
        (SITE + 'timezone = "Asia"', "timezone 'Asia' is unknown"),
        (SITE + 'feeds = ["books.doc"]', "[sites.books]: feeds: each name must end in"),
        (SITE + 'feeds = ["C:\\tables\\books.csv"]', "single quotes"),
        (SITE + "feeds = 1", "feeds must be file names"),
        (
            SITE + 'feeds = "a.csv"\n' + SITE.replace("books", "toys") + 'feeds = "a.csv"',
            "also a feed of books",
        ),
        (SITE + 'settings = { SITECRAWLER_SAMPLE_SIZE = "many" }', "[sites.books]: SITECRAWLER_SAMPLE_SIZE"),
        (
            SITE + 'settings = { DOWNLOAD_DELAY = "2s" }',
            "[sites.books]: settings: DOWNLOAD_DELAY must be a number",
        ),
        (SITE.replace("https", "htps"), "[sites.books]: url:"),
    ],
)
def test_a_mistake_is_named_with_its_site_and_key(tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        jobs_of(tmp_path, text)


def test_a_misspelt_site_is_refused(tmp_path):
    with pytest.raises(InputError, match="Did you mean books"):
        jobs_of(tmp_path, SITE, ["book"])
