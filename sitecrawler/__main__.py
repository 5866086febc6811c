"""The `sitecrawler` command: Scrapy's own command line with this project's settings, from any folder."""

import os
from pathlib import Path

from scrapy.cmdline import execute
from scrapy.utils.conf import closest_scrapy_cfg
from scrapy.utils.project import ENVVAR, get_project_settings


def main() -> None:
    os.environ[ENVVAR] = "sitecrawler.settings"  # Also inside another Scrapy project.
    settings = get_project_settings()
    if not closest_scrapy_cfg():  # Scrapy would look for the cache's folder beside it.
        settings.set("HTTPCACHE_DIR", str(Path.cwd() / ".scrapy" / "httpcache"), "project")
    execute(settings=settings)


if __name__ == "__main__":
    main()
