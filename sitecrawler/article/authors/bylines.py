"""The names in a byline that is written in an alphabet, or in Japanese or Korean."""

import re
from collections.abc import Iterator

from sitecrawler.article.authors import words
from sitecrawler.article.dates.forms import is_month

# A word, or a mark. A tab stands where one element ends and the next begins.
_TOKEN = re.compile(r"[\w@][^\s,;:/|·•&–—!?\"“”«»<>\[\]]{0,60}(?<![(-])|[^ ]")
_ASIDE = re.compile(
    r" in(?: [A-Z][a-z]+){1,2}(?= and |, [A-Z]\w+ [A-Z])| ?\([^()]{0,80}\)| ?<[^<>]{0,80}>|https?://\S+"
)
_DOMAIN = re.compile(r"[\w-]{3,}\.(?:com|net|org|[a-z]{2})")
_CUES = words.BY | words.LABELS
_LIST_MARKS = frozenset(",;/\t")
_HANGUL = r"[\uac00-\ud7a3]"
_KOREAN = (
    rf"(?<!\w)((?:{_HANGUL}{{2,4}}[·,] ?){{0,4}}{_HANGUL}{{2,4}})\s(?:{_HANGUL}{{2,4}} ?)??"
    r"(?:기자|특파원|논설위원)(?!\w)"
)
_KANJI_NAME = r"[^\W\dA-Za-z_ぁ-ん]{1,4}\s?[^\W\dA-Za-z_]{1,5}"
_JAPANESE = (
    rf"(?<!\w)(?:文|著者|筆者|執筆者?|記者|ライター)\s?[:：/／=＝]\s?({_KANJI_NAME})(?!\w)"
    rf"|。\s?[（【](?:\w{{1,8}}[=＝])?({_KANJI_NAME}(?:、{_KANJI_NAME}){{0,3}})[）】]$"
)

_MOST_WORDS = 5  # In one name.
_LONGEST = 300  # Characters of a byline that are read.


def after_cue(line: str) -> str | None:
    """What follows "By", "Written by" or "Author:" in a line; None if no such cue announces a writer."""
    if _CUES.isdisjoint(line[:_LONGEST].lower().replace(":", " ").split()):
        return None
    field: list[str] = []  # The words since the last mark or number.
    before: list[str] = []
    for token in _TOKEN.finditer(line[:_LONGEST]):
        word, rest = token[0].lower(), line[token.end() :]
        if word in words.BY and rest[:1] in " \t:":
            # A label's words may stand in elements of their own.
            is_other = not words.OTHER_CREDITS.isdisjoint(field[:1] or before[-1:])
            is_filed = field[1:2] in (["in"], ["under"]) and field[0] in words.WRITTEN  # Posted in News by
            if not is_other and (is_filed or words.WRITTEN.issuperset(field)):
                return rest.lstrip(" \t:")
        elif word in words.LABELS and words.WRITTEN.issuperset(field):
            is_alone = not field and word not in words.WRITTEN and rest[:1] in ("", "\t")
            if is_alone or rest.lstrip().startswith(":"):
                return rest.lstrip(" \t:")
        if word[0].isalpha() and not word.endswith("."):
            field.append(word)
        elif field or word != "\t":
            before, field = field * (word == "\t"), []
    return None


def names_in(text: str, *, is_declared: bool = False) -> list[str]:
    """The names that open a text, up to the first thing that is none.

    A text that `is_declared` to be an author's may also be a handle in lower case, or an odd phrase.
    """
    text = _ASIDE.sub("", text[:_LONGEST]).strip()
    names: list[str] = []
    for mark, field, is_whole in _fields(text):
        if _is_degree(field):
            continue
        field = _without_job(field)
        is_listed = not names or mark in words.AND
        if " ".join(field).lower() in words.NOBODY or _is_company(field):
            break
        if is_person(field) or (is_listed and _is_credit(field, is_whole and is_declared)):
            if names and mark == "\t":
                break
            names.append(" ".join(field))
        else:
            break
        if not is_whole:
            break
    return [name if name.endswith(("Jr.", "Sr.")) else name.rstrip(".") for name in dict.fromkeys(names)]


def is_person(field: list[str]) -> bool:
    """Whether some words have the shape of a full name."""
    if not 2 <= len(field) <= _MOST_WORDS or not all(map(_is_name_word, field)):
        return False
    lower = {word.lower() for word in field}
    return not (field[0].islower() or field[-1].islower() or lower & words.OUTLETS or lower & words.JOBS)


def east_asian_names(line: str) -> list[str]:
    """The names in 홍길동 기자, 文：山田太郎 and a closing （山田太郎）."""
    if line.isascii():
        return []
    lists = re.findall(_KOREAN, line) + ["".join(groups) for groups in re.findall(_JAPANESE, line)]
    names = [" ".join(name.split()) for listed in lists for name in re.split("[·,、]", listed)]
    return [name for name in names if not name.endswith(words.EAST_ASIAN_OUTLETS)]


def _fields(text: str) -> Iterator[tuple[str, list[str], bool]]:
    """Each item of a list: the mark before it, its words, and whether it ends as an item does."""
    tokens = _TOKEN.findall(text)
    mark = ""
    field: list[str] = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        word = token.lower()
        if word in _LIST_MARKS or token in words.AND or word in ("and", "und"):
            if field:
                yield mark, field, True
                mark, field = "", []
            mark = word if word != "\t" or not mark else mark
        elif _ends_name(word, following, field):
            if field:
                yield mark, field, not word[0].isalpha() or word in words.CHROME
            return
        else:
            field.append(token)
    if field:
        yield mark, field, True


def _ends_name(word: str, following: str, field: list[str]) -> bool:
    if not word[0].isalpha() or (field and "@" in word):
        return True
    if word in words.PARTICLES:
        return following[:1].isdigit()
    return word in words.CHROME or word in words.OTHER_CREDITS or (following[:1].isdigit() and is_month(word))


def _is_name_word(word: str) -> bool:
    is_lower = word.islower() and word not in words.PARTICLES
    return not is_lower and not any(char.isdigit() or char == "@" for char in word)


def _is_credit(field: list[str], allows_handle: bool) -> bool:
    """Whether some words could be a single name, a team, an agency or a handle."""
    if not 0 < len(field) <= _MOST_WORDS or len("".join(field)) < 2 or "@" in field[0]:
        return False
    if len(field) == 1 and field[0].lower() in words.JOBS | words.PARTICLES | {"the"}:
        return False
    return all(map(_is_name_word, field)) or (allows_handle and len(field) <= 3)


def _is_company(field: list[str]) -> bool:
    last = field[-1].lower().rstrip(".")
    return last in words.COMPANIES or bool(_DOMAIN.fullmatch(last))


def _is_degree(field: list[str]) -> bool:
    """MD and Ph.D. are degrees, while Ma and Do are names."""
    plain = [word.replace(".", "") for word in field]
    return all(
        word in ("Jr", "Sr") or (word.lower() in words.DEGREES and not word.istitle()) for word in plain
    )


def _without_job(field: list[str]) -> list[str]:
    """The name in "Senior Editor Ann Lee", "Ann Lee Staff Writer" or "Ann Lee PhD"."""
    while len(field) > 2 and _is_degree(field[-1:]) and field[-1].rstrip(".") not in ("Jr", "Sr"):
        field = field[:-1]
    jobs = [i for i, word in enumerate(field) if word.lower() in words.JOBS or word.lower() == "staff"]
    if jobs and is_person(field[jobs[-1] + 1 :]):
        return field[jobs[-1] + 1 :]
    return field[: jobs[0]] if jobs and is_person(field[: jobs[0]]) else field
