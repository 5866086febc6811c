"""The project's settings. addon.py wires the components; docs/settings.md is the reference."""

BOT_NAME = "sitecrawler"
SPIDER_MODULES = ["sitecrawler.spiders"]
SPIDER_LOADER_CLASS = "sitecrawler.spiders.loader.SiteLoader"
COMMANDS_MODULE = "sitecrawler.commands"
ADDONS = {"sitecrawler.addon.Addon": 0}

# Be a guest that a site would have back.
USER_AGENT = "sitecrawler/0.1 (a crawler built on Scrapy; obeys robots.txt)"
ROBOTSTXT_OBEY = True
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 0.5
AUTOTHROTTLE_TARGET_CONCURRENCY = 2.0
CONCURRENT_REQUESTS_PER_DOMAIN = 4
# Scrapy asks for English, which would turn a Chinese site into its translation.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}

# Scrapy's defaults listen on two ports, trust any certificate and wait for a gigabyte.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = 32 * 2**20
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_TIMEOUT = 60
# Scrapy's cookies middleware would download the public suffix list, in `scrapy fetch` and `shell` too.
DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
    "sitecrawler.middlewares.cookies.CookiesMiddleware": 700,
}
# The two that listen, left out altogether so that they are not even imported.
EXTENSIONS = {
    "scrapy.extensions.telnet.TelnetConsole": None,
    "scrapy.extensions.remote_control.RemoteControl": None,
}

# The progress line and the summary say what happened; `-L INFO` brings back Scrapy's own account.
LOG_LEVEL = "WARNING"
RETRY_GIVE_UP_LOG_LEVEL = "INFO"
LOG_VERSIONS: list[str] = []

FEED_EXPORT_ENCODING = "utf-8"
FEED_MODE = "append"  # What -o means. A format that cannot grow is refused before the crawl.
FEED_STORE_EMPTY = False  # A crawl with no rows leaves an earlier file alone.
FEED_STORAGES = dict.fromkeys(("", "file"), "sitecrawler.feeds.storage.WholeFileStorage")
# The add-on brings the other formats. Scrapy checks the extension of -O before it loads any add-on.
FEED_EXPORTERS = {"csv": "sitecrawler.exporters.CsvExporter", "xlsx": "sitecrawler.exporters.XlsxExporter"}
