"""Who wrote an article: the names in its byline or its metadata, less editors, outlets and commenters."""

from sitecrawler.article.authors.chinese import chinese_authors
from sitecrawler.article.authors.western import western_authors
from sitecrawler.article.language import cjk_language
from sitecrawler.article.site_names import letters
from sitecrawler.article.surroundings import Surroundings

__all__ = ["find_authors"]

# The openings of this many texts of the body tell which script its byline is in.
_SAMPLE_TEXTS = 12
_SAMPLE_LENGTH = 40


def find_authors(around: Surroundings, outlets: set[str]) -> list[str]:
    """The authors' names as printed, in order. `outlets` has the `letters` of the site's names."""
    openings = [text.text[:_SAMPLE_LENGTH] for text in around.body[:_SAMPLE_TEXTS]]
    language = cjk_language(" ".join([around.title.text if around.title else "", *openings])) or ""
    if language.startswith("zh"):
        names = [name for name in chinese_authors(around) if letters(name) not in outlets]
    else:
        names = western_authors(around, outlets, is_east_asian=bool(language))
    distinct: dict[str, str] = {}
    for name in names:
        distinct.setdefault(letters(name), name)
    return list(distinct.values())
