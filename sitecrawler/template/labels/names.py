"""A label's name: its text as printed, less what only decorates it."""

import re
from functools import lru_cache
from os.path import commonprefix

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
ANY_CJK = re.compile(f"[{CJK}]")
LONGEST = 72  # Characters; the labels of registers and forms are whole phrases.
_LONGEST_CJK = 20
_DECORATION = re.compile(r"^[^\w(（¿$€£¥#%]+|(\s*([(（\[][?？*i][)）\]]|[^\w)）?%.'\"$€£¥#°+]|\s\.))+$")
# A label's number changes when one before it is left out.
_NUMBERING = re.compile(
    r"^(\d\d?[、．)）]|\d\d?\.(?!\d)|[IVX\d]+(\.\d+)+[).]"
    r"|[一二三四五六七八九十]+、|[(（][\d一二三四五六七八九十]+[)）])"
)
_PADDING = re.compile(rf"(?<=[{CJK}])\s+(?=[{CJK}])(?![\uac00-\ud7af]{{2}})(?<![\uac00-\ud7af]{{2}} )")
_SENTENCE = re.compile(r"[。！，；“”]|[a-z]{4}[.!?] [A-Z]|^\W*$|^[\d\W]+$")
# The day's date, as a page's head or foot prints it.
_TODAY = re.compile(r"\w+(day|tag|woch|di|dag),? (\d\d?\.? \w{3,9},?|\w{3,9} \d\d?,) \d{4}")
_LEADS_TO_TITLE = re.compile(r"(\s(of|for|de|du|von|für|zu|di|van)\s*|[《「“\"])$")
_FOLLOWS_TITLE = re.compile(r"^[》」”\"]?\s*(['’]s\b|[的の의])?")


@lru_cache(maxsize=16384)
def name_of(text: str) -> str:
    """A label as printed, less its colon, bullets and padding; empty if it cannot be a label."""
    if len(text) > 2 * LONGEST:
        return ""
    name = _PADDING.sub("", _DECORATION.sub("", _NUMBERING.sub("", " ".join(text.split()))))
    if name.startswith(("(", "（")) and not name.endswith((")", "）")):
        name = name[1:]
    too_long = len(name) > LONGEST or len(ANY_CJK.findall(name)) > _LONGEST_CJK
    return "" if too_long or _SENTENCE.search(name) or _TODAY.fullmatch(name) else name


def without_title(text: str, title: str) -> str:
    """`About <title>` is `About` on every page. The title may be cut short at a word's end."""
    start = text.find(title[:2])
    length = len(commonprefix([text[start:], title]))  # noqa: RUF071 (letters, not paths)
    while length and title[length : length + 1].isalnum():
        length -= 1
    if 2 * length < len(title) and not (
        length > 1 and (ANY_CJK.search(title[:length]) or text[start + length :].startswith("的"))
    ):
        return text
    before, after = _LEADS_TO_TITLE.sub("", text[:start]), _FOLLOWS_TITLE.sub("", text[start + length :])
    return f"{before} {after}" if length else text
