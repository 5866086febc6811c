"""What an element's tag, class and id say that it is for. A set of roles is a bit mask."""

import re
from functools import lru_cache

from sitecrawler.page import Box

_BY_TAG = {
    "paragraph": "p",
    "headline": "h1",
    "section heading": "h2",
    "minor heading": "h3 h4 h5 h6 summary",
    "list item": "li dd dt",
    "table": "table",
    "quotation": "blockquote",
    "code": "pre code",
    "bold": "b strong",
    "italic": "i em small cite",
    "article": "article",
    "main": "main",
    "header": "header",
    "footer": "footer address",
    "navigation": "nav menu",
    "aside": "aside",
    "form": "form label fieldset",
    "figure": "figure",
    "caption": "figcaption",
    "date": "time",
    "overlay": "dialog",
    "hidden": "noscript",
}
# Web developers write English everywhere. These are whole words of a name, or two words run together;
# a star stands for any further letters.
_BY_NAME = {
    "body": " ".join(
        owner + part
        for owner in "article post entry story news blog text main".split()
        for part in "body content* text txt detail*".split()
    )
    + " richtext richmedia prose wysiwyg markdown trseditor zoom bodytext bodycopy paragraph* textblock "
    "texteditor",
    "content": "content* body detail*",
    "article": "article* artikel* post entry* story hentry",
    "main": "main primary",
    "lead": "lead leadtext leadin lede intro* standfirst summary subtitle subhead* subline deck dek abstract "
    "chapo chapeau vorspann perex ingress excerpt desc*",
    "title": "title* headline* heading*",
    "header": "header* masthead head hero topbar",
    "footer": "foot footer* colophon bottom copyright* contentinfo",
    "navigation": "nav* menu* *menu *crumb *crumbs pager paginat* paging prev previous next toolbar skip",
    "aside": "sidebar* aside side rail complementary secondary",
    "widget": "widget*",
    "comments": "comment comments commentlist commentform kommentar* disqus reply replies respond discussion "
    "testimonial* pinglun",
    "related": "related* *related recomm* popular trending more readmore readalso readnext also similar "
    "latest "
    "recent* recirc* outbrain taboola yarpp hot suggest* xg xgyd xiangguan tuijian",
    "card": "card* teaser* tile* thumb* preview slide* swiper carousel",
    "sharing": "share* *share sharing shariff social* follow like likes print rating* vote feedback action "
    "actions tool tools",
    "advert": "ad ads adv advert* adsbygoogle sponsor* promo* banner* werbung anzeige affiliate",
    "appeal": "cta callto* newsletter* subscri* signup optin donat* regist* login member* offer*",
    "button": "btn button*",
    "form": "form search* contact*",
    "overlay": "modal popup popover overlay dialog cookie* consent gdpr tooltip dropdown lightbox",
    "author": "author* autor* byline* bio writer* contributor* profile vcard about",
    "date": "date* time timestamp publish* posted updated",
    "meta": "meta* *meta info source origin kicker eyebrow label badge",
    "tags": "tag tags tagcloud categor* topic topics keyword* taxonomy",
    "caption": "caption* *caption credit* cutline legend legende bildunter* imgdesc* imgtext imginfo "
    "imagedesc* "
    "imagetext imageinfo picdesc* pictext picinfo photodesc*",
    "figure": "figure image* img* photo* pic picture gallery video* player media",
    "embed": "embed* twitter tweet instagram tiktok",
    "contents": "toc *toc tableof* jump* anchor*",
    "notice": "disclaim* disclos* notice legal statement alert warning",
    "notes": "footnote* fn reflist reference* citation* bibliogr* sources endnote*",
    "questions": "faq* accordion*",
    "box": "pros callout* infobox factbox takeaway* highlight* recipe*",
    "quotation": "quote* *quote",
    "hidden": "sronly screenreader* visually* offscreen",
}
ROLES = {role: 1 << bit for bit, role in enumerate(_BY_TAG | _BY_NAME)}

_TAG_ROLES = {tag: ROLES[role] for role, tags in _BY_TAG.items() for tag in tags.split()}
_WORD_ROLES = {word: ROLES[role] for role, words in _BY_NAME.items() for word in words.split()}
_STEM = re.compile("|".join(sorted((word[:-1] for word in _WORD_ROLES if word.endswith("*")), reverse=True)))
_ENDINGS = tuple(word[1:] for word in _WORD_ROLES if word.startswith("*"))
# The words that mean something else together with the next.
_FIRST_HALVES = frozenset(
    "article post entry story news blog text main rich trs body sub top call sign opt log pop drop img "
    "image pic "
    "photo table sr screen".split()
)
_HIDING_NAMES = frozenset({"hidden", "hide", "invisible", "d-none", "is-hidden"})
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])").findall
# Names that tell of a post's topic, a layout's state or a style, and not of the element's purpose.
_IDLE_PREFIXES = tuple(
    f"{word}-"
    for word in "category tag is not overflow bg border font elementor hljs token field--label "
    "field--type".split()
)
_IDLE_WORDS = frozenset({"with", "has", "no"})
_LONGEST_NAME = 80
_LANDMARK_TAGS = frozenset({"div", "section", "article", "aside", "header", "footer", "main"})


def mask(*roles: str) -> int:
    return sum(ROLES[role] for role in roles)


HEADING = mask("headline", "section heading", "minor heading")
FURNITURE = mask("comments", "related", "aside", "footer", "navigation", "overlay", "hidden")


def roles_of(box: Box) -> int:
    attr = box.element.attr
    roles = _TAG_ROLES.get(box.tag, 0)
    if box.classes:
        roles |= roles_in(box.classes)
    name = box.id
    if box.tag in _LANDMARK_TAGS:
        name = attr("itemprop") or attr("role") or name or attr("data-testid")
        if attr("hidden") is not None:
            roles |= ROLES["hidden"]
    if name and name.count("-") < 4:  # A longer id repeats a heading's words.
        roles |= _roles_in_name(name)
    if (style := attr("style")) and "display:none" in style.replace(" ", ""):
        roles |= ROLES["hidden"]
    return roles


@lru_cache(maxsize=8192)
def roles_in(names: str) -> int:
    """The roles that a class attribute speaks of."""
    roles = 0
    for name in names.split():
        if ":" not in name and "[" not in name and "(" not in name:  # Utility classes, like md:w-[4px].
            roles |= _roles_in_name(name)
    return roles


@lru_cache(maxsize=16384)
def _roles_in_name(name: str) -> int:
    if name in _HIDING_NAMES:
        return ROLES["hidden"]
    if name.startswith(_IDLE_PREFIXES):
        return 0
    roles, previous = 0, ""
    for word in map(str.lower, _WORDS(name, 0, _LONGEST_NAME)):
        if word in _IDLE_WORDS:
            break
        roles |= _roles_of_word(word)
        if previous in _FIRST_HALVES:
            roles |= _roles_of_word(previous + word)
        previous = word
    return roles


@lru_cache(maxsize=16384)
def _roles_of_word(word: str) -> int:
    if word in _WORD_ROLES:
        return _WORD_ROLES[word]
    if stem := _STEM.match(word):
        return _WORD_ROLES[stem[0] + "*"]
    return _WORD_ROLES["*" + next(filter(word.endswith, _ENDINGS))] if word.endswith(_ENDINGS) else 0
