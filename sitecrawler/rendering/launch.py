"""Which Chromium to start, and how."""

import os
import shutil
from typing import Any

from scrapy.settings import BaseSettings

from sitecrawler import extras
from sitecrawler.outcome import InputError

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_FLAGS = (
    # The browser has no network of its own: what a page asks for is fetched by Scrapy.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
)


def enable_rendering(settings: BaseSettings) -> None:
    extras.require("render", "render=true")
    own = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    options: dict[str, Any] = {
        "executable_path": own.get("executable_path") or _chromium(settings["SITECRAWLER_CHROMIUM"]),
        # Playwright turns the sandbox off unless asked, and Chromium refuses it to root.
        "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),
        "handle_sigint": False,  # Ctrl-C is Scrapy's, which still has pages to finish.
    }
    options |= own | {"args": [*_FLAGS, *own.get("args", [])]}
    settings.set("PLAYWRIGHT_LAUNCH_OPTIONS", options, "cmdline")
    middleware = {"sitecrawler.rendering.middleware.RenderMiddleware": 540}  # After retries and the charset.
    settings.set("DOWNLOADER_MIDDLEWARES", middleware | settings.getdict("DOWNLOADER_MIDDLEWARES"), "cmdline")


def _chromium(chosen: str | None) -> str:
    if path := next(filter(None, map(shutil.which, [chosen] if chosen else _NAMES)), None):
        return path
    if chosen:
        raise InputError(f"SITECRAWLER_CHROMIUM names {chosen}, which is not a program.")
    raise InputError("render=true needs Chromium or Chrome on PATH, or -s SITECRAWLER_CHROMIUM=PROGRAM.")
