"""The authors in a Chinese byline.

A byline is some order of time, authors and other text, set apart by boundary characters. So it is read
as tokens: a cue says whose names follow, a time or another cue ends them, and mutual information decides
what is a name. The less the context says, the more the name itself must.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from sitecrawler.article.authors.chinese_names import (
    LONGEST,
    has_surname,
    is_place,
    mutual_information,
    simplified,
)
from sitecrawler.article.authors.chinese_words import AFFILIATION, CUES, NOBODY

_OUTLET = re.compile(f".*(?:{AFFILIATION})")
_CUE_CHARACTER = re.compile("[者文员員生撰笔筆写寫译譯稿道導导自辑輯编編摄攝]")  # Most lines have none.
_ADDRESS = re.compile(r"[A-Za-z][\w.]{0,40}@[\w.]+|_[A-Z]+\d*", re.ASCII)  # Or a staff number.
_HAN = r"[^\W\dA-Za-z_]"
_WORD = re.compile(rf"[A-Za-z]+(?: [A-Z][a-z]+){{0,2}}|{_HAN} {_HAN}(?!\w)|{_HAN}+(?:[·•]{_HAN}+)*")
_BRACKETS = re.compile(r"[(\[【〔]([^()\[\]【】〔〕]{1,90})[)\]】〕]")
_SENTENCE = re.compile(r"[。!;“”]|,[^ -~]{12}|\?$")
_LEAD_IN = re.compile(
    r"[^。,“”]{2,50}?报[道导](?=[ :,)\]】]|$)"
    r"|[^。,“”]{0,20}[讯电] ?记者(?:\w{2,3}(?=从)|[ :](?:\w{2,4}[、 ]){1,4})"
)
_APPOSITION = re.compile("[系为是]|现任|单位")

# Bits of mutual information that a name needs: after 作者, after 记者, and with no cue at all.
_NEEDED = {"writer": -9.0, "reporter": -4.0, "": 2.5}
_LONGEST_BYLINE = 90
_LEAD = 60  # An agency's bracket opens within this many characters of the paragraph's start.


class Credit(NamedTuple):
    name: str
    role: str
    """"writer" or "reporter" by its cue, "" with none, and "other" for an editor or a photographer."""


class _Token(NamedTuple):
    kind: str
    start: int
    end: int


@lru_cache(maxsize=1024)  # A site repeats its share bars and notices around every story.
def credits_in(line: str, place: str = "") -> list[Credit]:
    """The people that a line credits.

    A name needs no cue in three places: a "dateline", the text's "opening" line, and a "closing" bracket.
    """
    if not place and not _CUE_CHARACTER.search(line):
        return []
    line = " ".join(unicodedata.normalize("NFKC", line).replace("丨", "|").replace("∕", "/").split())
    folded = simplified(line)
    found = []
    for start, end, allows_bare in _bylines(folded, place):
        reader = _Reader(line[start:end], folded[start:end])
        credits = reader.read()
        # Outside a dateline, a name among other words is one in a caption or a list.
        allows_bare = allows_bare and (place == "dateline" or not reader.has_other_words)
        found += [credit for credit in credits if credit.role or allows_bare]
    return found


def _bylines(line: str, place: str) -> Iterator[tuple[int, int, bool]]:
    """The stretches of a line that are not prose, and whether a name needs no cue there."""
    if len(line) <= _LONGEST_BYLINE and not _SENTENCE.search(line) and "》(" not in line:
        yield 0, len(line), place in ("dateline", "opening") or (place == "closing" and line[:1] in "([【")
        return
    if place == "opening" and 2 <= line.find(" ") < LONGEST:
        yield 0, line.find(" "), True
    if lead_in := _LEAD_IN.match(line):
        yield *lead_in.span(), False
    for bracket in _BRACKETS.finditer(line):
        before = line[: bracket.start()].rstrip()
        closes = not _BRACKETS.sub("", line[bracket.end() :]).strip("。 ")
        if (closes or bracket.start() < _LEAD) and not before.endswith("》"):
            is_signature = closes and place == "closing" and before.endswith(("。", "”", "!", "?", ")", "…"))
            yield *bracket.span(1), is_signature or (place == "opening" and before.endswith(("电", "讯")))
    _, stop, rest = line.rpartition("。")
    if stop and 2 < len(rest) < _LEAD // 2 and not _SENTENCE.search(rest) and not _BRACKETS.search(rest):
        yield len(line) - len(rest), len(line), False


@cache
def _tokenizer() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{kind}>{cues})" for kind, cues in CUES.items()))


class _Reader:
    """One pass over a byline's tokens."""

    def __init__(self, printed: str, text: str) -> None:
        self.printed = printed
        self.text = text
        self.role = ""
        self.credits: list[Credit] = []
        self.open = 0
        """How many of the credits came before the latest cue."""
        self.strays = 0
        """Words since then that are no name."""
        self.has_other_words = False

    def read(self) -> list[Credit]:
        tokens = self._tokens()
        for position, token in enumerate(tokens):
            if token.kind == "word":
                self._word(token, [later.kind for later in tokens[position + 1 : position + 3]])
            else:
                self._cue(token)
        return self.credits

    def _tokens(self) -> list[_Token]:
        tokens: list[_Token] = []
        position = 0
        masked = _ADDRESS.sub(lambda match: " " * len(match[0]), self.text)
        for cue in _tokenizer().finditer(masked):
            tokens += _words(masked, position, cue.start())
            tokens.append(_Token(cue.lastgroup or "", *cue.span()))
            position = cue.end()
        return tokens + _words(masked, position, len(masked))

    def _cue(self, token: _Token) -> None:
        labels_next = self.text[token.end : token.end + 2].lstrip().startswith((":", "/", "|"))
        if token.kind == "photo" or (self.text[token.start : token.end] == "摄影" and not labels_next):
            if self.text[token.end :].strip(" )]】") == "" or token.kind == "photo":
                self.credits[self.open :] = [Credit(name, "other") for name, _ in self.credits[self.open :]]
        elif token.kind == "closing" or (token.kind == "reporter" and self._is_outlets_staff()):
            self.credits[self.open :] = [
                Credit(n, role or "reporter") for n, role in self.credits[self.open :]
            ]
        elif token.kind == "time" and self.role in ("", "reporter"):
            return  # As in 记者曹磊5月13日报道.
        is_photographer = token.kind == "reporter" and self.role == "other" and self.open == len(self.credits)
        if not is_photographer:
            self.role = token.kind if token.kind in ("writer", "reporter", "other", "source") else ""
        self.open, self.strays = len(self.credits), 0

    def _is_outlets_staff(self) -> bool:
        """Whether the names so far follow an outlet, as 张艳 does in 某某财经 张艳 实习生 屈红."""
        return not self.role and not self.has_other_words and bool(_OUTLET.fullmatch(self.text.split()[0]))

    def _word(self, token: _Token, following: list[str]) -> None:
        word = self.text[token.start : token.end]
        role = self.role
        if role == "source":  # The outlet comes first, and its reporter may follow.
            self.role = ""
            return
        if word.lower() in NOBODY:
            return
        is_closed = following[:1] == ["closing"] or following == ["time", "closing"]
        is_dated = is_closed or (following[:1] == ["time"] and self.text[token.end].isdigit())
        if following[:1] == ["reporter"] and self.text[token.end] != " " and len(word) != 3:
            return  # The outlet in 每经记者.
        needed = _NEEDED.get(role, _NEEDED["reporter"])
        if role == "" and is_closed:
            needed = 0
        elif self.strays or (role == "writer" and len(self.credits) > self.open):
            needed = max(needed, _NEEDED["reporter"] if not self.strays else 0)
        is_follower = len(self.credits) > self.open
        if is_place(word) and (is_closed or is_follower or role != "writer"):
            return
        if is_closed and is_follower and self.text[: token.start].rstrip().endswith("/"):
            return  # The place or the desk in 記者陳怡君/高雄報導.
        spans = list(_names(word, needed, is_dated=is_dated, role=role))
        if not spans and not _OUTLET.fullmatch(word):
            self.strays += 1
            self.has_other_words |= not word.isascii()
        for start, end in spans:
            name = self.printed[token.start + start : token.start + end]
            self.credits.append(Credit(name if name.isascii() else name.replace(" ", ""), role))


def _words(text: str, start: int, end: int) -> list[_Token]:
    """Runs between boundary characters. 方 敏 is one: two-character names are padded to align with three."""
    return [_Token("word", *run.span()) for run in _WORD.finditer(text, start, end)]


def _names(word: str, needed: float, *, is_dated: bool, role: str) -> Iterator[tuple[int, int]]:
    """The spans of the names in a run of characters."""
    if word.isascii() or "·" in word:
        is_foreign = word[0].isupper() if word.isascii() else len(word) <= 12 and not _OUTLET.fullmatch(word)
        if is_foreign and len(word) > 2 and (role == "writer" or (role == "reporter" and "·" in word)):
            yield 0, len(word)
        return
    outlet = _OUTLET.match(word)
    if _is_name(word.replace(" ", ""), needed) and not (outlet and outlet.end() == len(word)):
        yield 0, len(word)
    elif outlet and (role or is_dated) and _is_name(word[outlet.end() :], _NEEDED[""]):
        yield outlet.end(), len(word)
    elif role and len(word) <= 4 * LONGEST:
        for cut in sorted(range(2, LONGEST + 1), key=lambda cut: -mutual_information(word[:cut])):
            name, rest = word[:cut], word[cut:]
            if not rest or not _is_name(name, _NEEDED["reporter"]):
                continue
            if is_place(rest.removeprefix("在").removeprefix("从")) or (
                role == "writer" and _APPOSITION.match(rest)
            ):
                yield 0, cut
                return
            if _is_name(name, _NEEDED[""]) and _is_name(rest, _NEEDED[""]):
                yield from ((0, cut), (cut, len(word)))
                return
        best = max((word[:2], word[:3]), key=mutual_information)
        if is_dated and _is_name(best, _NEEDED[""]):  # A place that the data lacks follows it.
            yield 0, len(best)


def _is_name(text: str, needed: float) -> bool:
    """Only a cue vouches for a pen name, or for a surname that the dictionary lacks."""
    needed = max(needed, _NEEDED["reporter"]) if len(text) == LONGEST else needed
    return (needed < 0 or has_surname(text)) and mutual_information(text) >= needed
