"""Finds the addresses that differ from the last sweep's only by a session token."""

from collections import defaultdict
from collections.abc import Iterable

from sitecrawler.crawling import urls
from sitecrawler.crawling.sessions import TOKEN

_FEWEST_RENEWED = 2


def renewed(before: Iterable[str], now: Iterable[str]) -> dict[str, str]:
    """The new address of each old one.

    A token may as well name an item. It is a session's if most addresses with tokens changed only those.
    """
    old, new = set(before), set(now)
    if not (old - new and new - old):
        return {}
    lasting = _tokens(old) & _tokens(new)
    gone, come = _by_bare_url(old - new, lasting), _by_bare_url(new - old, lasting)
    pairs = {gone[bare]: come[bare] for bare in gone.keys() & come.keys()}
    is_most = 2 * len(pairs) > sum(bool(TOKEN.search(url)) for url in new)
    return pairs if is_most and len(pairs) >= _FEWEST_RENEWED else {}


def _tokens(addresses: set[str]) -> set[str]:
    return {token[0] for url in addresses for token in TOKEN.finditer(url)}


def _by_bare_url(addresses: set[str], lasting: set[str]) -> dict[str, str]:
    """Addresses that only their tokens tell apart are left out."""
    groups = defaultdict(list)
    for url in addresses:
        bare = TOKEN.sub(lambda token: token[0] if token[0] in lasting else "", urls.clean(url) or url)
        groups[urls.clean(bare) or bare].append(url)
    return {bare: group[0] for bare, group in groups.items() if len(group) == 1}
