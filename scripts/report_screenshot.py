"""Sweeps the demo shop through six made-up weeks, and photographs its report for the README.

    python -m scripts.report_screenshot [docs/report.png]

It needs Chromium on PATH.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from data.demo_sites import SHOP_PORT, serving, shop

WINDOW = "1160,1710"
QUIET = (
    "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
)


def weeks() -> Iterator[dict[str, bytes]]:
    """The shop grows, fewer items state their material, and at last it is redesigned as two prices rise."""
    for week, count in enumerate((110, 124, 131, 146, 160, 160)):
        pages = shop(count)
        for number in range(1, count + 1):
            html = pages[path := f"/item/{number}.html"].decode()
            if number > 120:
                html = re.sub("<tr><th>Material.*?</tr>", "", html)
            if week == 5:
                html = redesigned(html.replace("<td>£", "<td>£1") if number in (8, 41) else html)
            pages[path] = html.encode()
        yield pages


def redesigned(html: str) -> str:
    html = re.sub("<tr><th>(.*?)</th><td>(.*?)</td></tr>", r"<dt>\1</dt><dd>\2</dd>", html)
    html = re.sub("<table.*?>(.*)</table>", r'<dl class="facts">\1</dl>', html)
    return html.replace('class="product"', 'class="item"').replace("<dt>Maker", "<dt>Brand")


def main(picture: Path) -> None:
    pages: dict[str, bytes] = {}
    with tempfile.TemporaryDirectory() as folder, serving(pages, SHOP_PORT) as url:
        settings = [f"-sSITECRAWLER_DATA_DIR={folder}", "-sAUTOTHROTTLE_ENABLED=0", "-sHTTPPROXY_ENABLED=0"]
        scrapy, report = [sys.executable, "-m", "scrapy"], Path(folder, "report.html")
        Path(folder, "sites.toml").write_text(f'[sites.demo-shop]\nurl = "{url}"\n', "utf-8")
        for week in weeks():
            pages.update(week)
            subprocess.run([*scrapy, "sweep", *settings], check=True)
        subprocess.run([*scrapy, "report", "demo-shop", "-O", str(report), *settings], check=True)
        browser = ["chromium", "--headless", "--disable-gpu", "--hide-scrollbars", *QUIET.split()]
        browser += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        browser += [f"--user-data-dir={folder}/profile", f"--window-size={WINDOW}", f"--screenshot={picture}"]
        subprocess.run([*browser, report.as_uri()], check=True, capture_output=True)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "docs/report.png").resolve())
