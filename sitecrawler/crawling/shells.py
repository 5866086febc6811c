"""Pages whose content is drawn by script, and so is not in their source."""

import re
from itertools import accumulate

from sitecrawler.page import Page, remembered

EMPTY = "empty until its scripts run"

# Characters outside links. A shell has at most its chrome; an empty one, at most "Loading...".
_LITTLE_TEXT = 300
_NO_TEXT = 30
_MOUNT = "div[id], main, section[id], span[id], app-root, [ng-view], [ui-view]"
_MOUNT_NAME = re.compile(r"(^|[-_])(app|root|next|nuxt|main|content|view|page|detail|product|fact|spec|info)")
_SCRIPT = "script:not([type*=json])"
_PLACEHOLDER = re.compile(r"\{\{ ?[\w.$]{1,60} ?\}\}")


@remembered
def is_shell(page: Page) -> bool:
    """Whether the page has little text, a script, and a place that waits to be filled."""
    if _has_text(page.brief, _LITTLE_TEXT) or _has_text(page, _LITTLE_TEXT):
        return False
    if not page.document.select_one(_SCRIPT):
        return False
    if not page.texts or any(_PLACEHOLDER.fullmatch(text.text) for text in page.texts):
        return True
    if any("javascript" in plea.text.lower() for plea in page.document.iter_elements("noscript")):
        return True
    return any(
        _MOUNT_NAME.search((mount.attr("id") or mount.tag).lower()) and _is_waiting(mount.text)
        for mount in page.document.select(_MOUNT)[:_LITTLE_TEXT]
    )


def is_empty(shell: Page) -> bool:
    """Whether a shell has nothing that a row could hold."""
    return not (_has_text(shell, _NO_TEXT) or shell.json_ld or any(box.tag == "h1" for box in shell.boxes))


def _is_waiting(text: str) -> bool:
    return text.strip(" \t\r\n.…").lower() in {"", "loading", "please wait", "加载中", "正在加载"}


def _has_text(page: Page, length: int) -> bool:
    return any(total > length for total in accumulate(len(text.text) for text in page.texts if not text.link))
