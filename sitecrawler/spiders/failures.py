"""Says in plain words why a request gave no page, and what that means for the crawl."""

import logging
from typing import NamedTuple

from scrapy import Request, exceptions
from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.spidermiddlewares.httperror import HttpError

from sitecrawler import outcome
from sitecrawler.crawling import links, walls

logger = logging.getLogger(__name__)


class Cause(NamedTuple):
    reason: str
    passing: bool = True
    """Another crawl may well get the page."""
    brief: bool = False
    """So may this crawl, a little later."""
    refusal: bool = False
    """This is how a site that blocks a crawler may answer."""
    no_connection: bool = False
    advice: str = ""


class Lost(exceptions.IgnoreRequest):
    """A middleware could not make a whole page of a response. The message is the reason."""


class Postponed(Lost):
    """The page may be had a little later."""


def _unreachable(reason: str, advice: str = "") -> Cause:
    return Cause(reason, brief=True, refusal=True, no_connection=True, advice=advice)


_CAUSES: dict[type[BaseException], Cause] = {
    exceptions.CannotResolveHostError: Cause("host name not found", brief=True, refusal=True),
    exceptions.DownloadConnectionRefusedError: _unreachable("connection refused"),
    exceptions.DownloadTimeoutError: _unreachable("timed out"),
    exceptions.DownloadCancelledError: Cause("larger than DOWNLOAD_MAXSIZE", passing=False),
    exceptions.ResponseDataLossError: Cause("cut off by the server", brief=True),
    exceptions.DecompressionError: Cause("damaged compression"),
    TunnelError: Cause("refused by the proxy", brief=True, refusal=True),
}
_BAD_CERTIFICATE = Cause(
    "certificate not trusted", advice=" (-s DOWNLOAD_VERIFY_CERTIFICATES=False crawls without the check)"
)
SENT_AWAY = Cause("redirects to a login or captcha page", refusal=True)
_GONE, _BUSY, _SHUT = {404, 410}, {408, 429, 502, 503, 504}, {401, 403, 405, 407, 418, 451, 500}
_REWORDED = {"max redirections reached": links.NO_END}


def explain(error: BaseException | None, request: Request | None = None) -> Cause:
    if isinstance(error, HttpError):
        status = error.response.status
        busy = status in _BUSY
        return Cause(f"HTTP {status}", status not in _GONE, brief=busy, refusal=busy or status in _SHUT)
    if isinstance(error, exceptions.IgnoreRequest):
        if request and _was_sent_to_gate(request):
            return SENT_AWAY
        reason = str(error) or "ignored by a middleware"
        return Cause(_REWORDED.get(reason, reason), isinstance(error, Lost), isinstance(error, Postponed))
    for kind, cause in _CAUSES.items():
        if isinstance(error, kind):
            return cause
    if isinstance(error, exceptions.DownloadFailedError | OSError):
        logger.info("Download failed: %r", error)
        if any(word in repr(error).lower() for word in ("certificate", "verificationerror")):
            return _BAD_CERTIFICATE
        return _unreachable("connection failed")
    logger.error("Unexpected failure", exc_info=error)
    return Cause(outcome.BUG)


def explain_wall(kind: str, asked_for: str) -> Cause:
    """Most sites link to their login page, and nothing is lost there."""
    instead = kind != walls.NOT_FOUND and not walls.is_gate(asked_for)
    return Cause(kind, passing=instead, refusal=instead)


def _was_sent_to_gate(request: Request) -> bool:
    earlier = request.meta.get("redirect_urls")
    return bool(earlier and walls.is_gate(request.url) and not walls.is_gate(earlier[0]))
