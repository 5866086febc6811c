"""Says in plain words why a request gave no page."""

import logging
from typing import NamedTuple

from scrapy import exceptions
from scrapy.spidermiddlewares.httperror import HttpError

from sitecrawler import outcome

logger = logging.getLogger(__name__)


class Cause(NamedTuple):
    reason: str
    passing: bool = True
    """Another crawl may well get the page."""
    no_connection: bool = False
    advice: str = ""


_CAUSES: dict[type[BaseException], Cause] = {
    exceptions.CannotResolveHostError: Cause("host name not found"),
    exceptions.DownloadConnectionRefusedError: Cause("connection refused", no_connection=True),
    exceptions.DownloadTimeoutError: Cause("timed out", no_connection=True),
    exceptions.DownloadCancelledError: Cause("larger than DOWNLOAD_MAXSIZE", passing=False),
    exceptions.ResponseDataLossError: Cause("cut off by the server"),
    exceptions.DecompressionError: Cause("damaged compression"),
}
_BAD_CERTIFICATE = Cause(
    "certificate not trusted", advice=" (-s DOWNLOAD_VERIFY_CERTIFICATES=False crawls without the check)"
)


def explain(error: BaseException | None) -> Cause:
    if isinstance(error, HttpError):
        return Cause(f"HTTP {error.response.status}", passing=error.response.status not in {404, 410})
    if isinstance(error, exceptions.IgnoreRequest):
        return Cause(str(error) or "ignored by a middleware", passing=False)
    for kind, cause in _CAUSES.items():
        if isinstance(error, kind):
            return cause
    if isinstance(error, exceptions.DownloadFailedError | OSError):
        logger.info("Download failed: %r", error)
        if any(word in repr(error).lower() for word in ("certificate", "verificationerror")):
            return _BAD_CERTIFICATE
        return Cause("connection failed", no_connection=True)
    logger.error("Unexpected failure", exc_info=error)
    return Cause(outcome.BUG)
