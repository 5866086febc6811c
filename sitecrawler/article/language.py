"""The language that a page is written in, as a BCP 47 tag."""

import re

from turbohtml.detect import LanguageMatch, detect_language

from sitecrawler.page import Page

# The detector answers in ISO 639-3; BCP 47 wants the two-letter code where there is one.
_SHORT_CODES = dict(
    pair.split(":")
    for pair in (
        "afr:af aka:ak amh:am ara:ar aze:az bel:be ben:bn bul:bg cat:ca ces:cs cmn:zh cym:cy dan:da deu:de "
        "ell:el eng:en epo:eo est:et fin:fi fra:fr guj:gu heb:he hin:hi hrv:hr hun:hu hye:hy ind:id ita:it "
        "jav:jv jpn:ja kan:kn kat:ka khm:km kor:ko lat:la lav:lv lit:lt mal:ml mar:mr mkd:mk mya:my nep:ne "
        "nld:nl nob:nb ori:or pan:pa pes:fa pol:pl por:pt ron:ro rus:ru sin:si slk:sk slv:sl sna:sn spa:es "
        "srp:sr swe:sv tam:ta tel:te tgl:tl tha:th tuk:tk tur:tr ukr:uk urd:ur uzb:uz vie:vi yid:yi zul:zu"
    ).split()
)
# The detector lacks these languages or this script of theirs, and names a neighbour instead.
_NEIGHBOURS = {"no": "nb da", "nn": "nb da", "bs": "hr", "sr": "hr", "ms": "id", "gl": "es pt"}
_TAG = re.compile(r"([a-z]{2})(?:[-_,; ]|$)")
_COUNTRY_CODES = {
    "cn": "zh",
    "jp": "ja",
    "kr": "ko",
    "ua": "uk",
    "us": "en",
}  # Often typed for the language's.
_CJK = re.compile(r"[\u3041-\ud7af]+")  # One range, since wide classes are slow to compile.
_HANGUL_OR_KANA = re.compile(r"([\u3041-\u3096\u30a1-\u30fa]+)|([\uac00-\ud7a3]+)")
_WORD = re.compile(r"[^\W\d_\u3041-\ud7af]{2,}")

_SAMPLE = 600  # Characters. The detector's time grows with its input, and its accuracy stops here.
_GLANCE = 150  # Enough to confirm what the page declares, as most pages do rightly.
_CJK_PER_WORD = 0.5  # Chinese and Japanese pages quote much code and English; the reverse is rare.
# Japanese prose is half kana. Chinese quotes names in katakana, but little of the grammar, which is hiragana.
_KANA_SHARE = 0.3
_HIRAGANA_SHARE = 0.12
_HANGUL_SHARE = 0.3
_SURE = 0.9  # The detector's confidence that overrules what the page declares...
_SURE_LENGTH = 200  # ...given this many characters: it is often sure, and wrong, of a few names.
_LIKELY = 0.3
_FEW_NAMES = 80  # Characters. With nothing declared, fewer Latin letters than this get no answer.


def find_language(page: Page, text: str) -> str | None:
    """The language of `text`. What the page declares counts only where the text leaves doubt."""
    sample = _sample(text)
    declared = declared_language(page)
    if cjk := cjk_language(sample, declared):
        return cjk
    if declared and len(sample) > _GLANCE and _code(detect_language(sample[-_GLANCE:])) == declared:
        return declared
    match = detect_language(sample)
    found = _code(match)
    if not declared:
        is_telling = len(sample) >= _FEW_NAMES or match.script != "Latin"
        return found if is_telling and match.confidence >= _LIKELY else None
    is_modelled = declared in _SHORT_CODES.values()
    is_sure = match.confidence >= _SURE and (len(sample) >= _SURE_LENGTH or match.script != "Latin")
    if not found or not is_sure or found in _NEIGHBOURS.get(declared, "").split():
        return declared
    return found if is_modelled or found == "en" else declared


def declared_language(page: Page) -> str | None:
    """The primary language in the page's markup. Templates often leave it at their default."""
    match = _TAG.match(declared_locale(page))
    return _COUNTRY_CODES.get(match[1], match[1]) if match else None


def declared_locale(page: Page) -> str:
    root = page.document.find("html")
    tag = root and (root.attr("lang") or root.attr("xml:lang"))
    return (tag or page.meta.get("content-language") or page.meta.get("og:locale") or "").strip().lower()


def _code(match: LanguageMatch) -> str | None:
    return _SHORT_CODES.get(match.language or "", match.language)


def _sample(text: str) -> str:
    """Three stretches of a long text, so that an abstract or a quotation does not decide."""
    if len(text) <= _SAMPLE:
        return text
    step = len(text) // 3
    return " ".join(text[start : start + _SAMPLE // 3] for start in (0, step, 2 * step))


def cjk_language(sample: str, declared: str | None = None) -> str | None:
    """Chinese, Japanese or Korean, from how the code points are spread over their scripts."""
    cjk = "" if sample.isascii() else "".join(_CJK.findall(sample))
    if not cjk or len(cjk) < _CJK_PER_WORD * len(_WORD.findall(sample)):
        return None
    runs = _HANGUL_OR_KANA.findall(cjk)
    if sum(len(hangul) for _, hangul in runs) >= _HANGUL_SHARE * len(cjk):
        return "ko"
    kana = "".join([kana for kana, _ in runs])
    if len(kana) >= _KANA_SHARE * len(cjk) or sum(char < "\u30a0" for char in kana) >= _HIRAGANA_SHARE * len(
        cjk
    ):
        return "ja"
    # Each national character set holds the forms that its readers write, and lacks the others'.
    simplified, traditional, japanese = (
        len(cjk.encode(name, "ignore")) for name in ("gb2312", "big5", "sjis")
    )
    if declared == "ja" and japanese >= max(simplified, traditional):
        return "ja"
    return "zh" if simplified == traditional else "zh-Hans" if simplified > traditional else "zh-Hant"
