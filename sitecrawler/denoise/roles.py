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
# Each pattern is matched at the start of a word of a name; web developers write English everywhere.
_BY_NAME = {
    "body": r"(article|post|entry|story|news|blog|text|main)-?(body|content|te?xt|detail)|rich-?(text|media)"
    r"|prose\b|wysiwyg|markdown|trs-editor|zoom\b|body-?(text|copy|content)|paragraph|text-?(block|editor)",
    "content": r"content|body\b|detail",
    "article": r"arti(cle|kel)|post\b|entry|story\b|hentry",
    "main": r"main\b|primary\b",
    "lead": r"lead(text|in)?\b|lede|intro|standfirst|summary|sub-?(title|head|line)|de[c]?k\b|abstract"
    r"|chap[oe]|vorspann|perex|ingress|excerpt|desc",
    "title": r"title|headline|heading",
    "header": r"header|masthead|head\b|hero|top-?bar",
    "footer": r"foot(?!note|ball)|colophon|bottom\b|copyright|contentinfo",
    "navigation": r"nav|\w*menu|\w*crumb|pag(er|inat|ing)|prev(ious)?\b|next\b|toolbar|skip",
    "aside": r"side-?bar|aside|side\b|rail\b|complementary|secondary\b",
    "widget": r"widget(?!-(container|wrap|span|type))",
    "comments": r"comment(?!ary)|kommentar|disqus|repl(y|ies)|respond\b|discussion|testimonial",
    "related": r"\w*related|recomm|popular|trending|more\b|read-?(more|also|next)|also\b|similar|latest"
    r"|recent|recirc|outbrain|taboola|yarpp|hot\b|suggest|xg",
    "card": r"card|teaser|tile|thumb|preview|slide|swiper|carousel",
    "sharing": r"\w*shar(e|ing|iff)|social|follow|likes?\b|print\b|rating|vote|feedback|actions?\b|tools?\b",
    "advert": r"ads?\b|adv|adsby|sponsor|promo|banner|werbung|anzeige|affiliate",
    "appeal": r"cta\b|call-to|newsletter|subscri|sign-?up|opt-?in|donat|regist|log-?in|member|offer",
    "button": r"btn|button",
    "form": r"form\b|search|contact",
    "overlay": r"modal|pop-?(up|over)|overlay|dialog|cookie|consent|gdpr|tooltip|drop-?down|lightbox",
    "author": r"author|autor|byline|bio\b|writer|contributor|profile|vcard|about\b",
    "date": r"date|time(stamp)?\b|publish|posted|updated",
    "meta": r"\w*meta|info\b|source|origin|kicker|eyebrow|label|badge",
    "tags": r"tags?\b|tagcloud|categor|topics?\b|keyword|taxonomy",
    "caption": r"\w*caption|credit|cutline|legende?\b|bildunter|(img|image|pic|photo)-?(desc|te?xt|info|alt)",
    "figure": r"figure|image|img|photo|pic(ture)?\b|gallery|video|player|media\b",
    "embed": r"embed|twitter|tweet|instagram|tiktok",
    "contents": r"toc\b|\w*toc\b|table-?of-?content|jump|anchor",
    "notice": r"disclaim|disclos|notice|legal|statement|alert|warning",
    "notes": r"footnote|fn\b|reflist|reference|citation|bibliogr|sources|endnote",
    "questions": r"faq|accordion",
    "box": r"pros\b|callout|infobox|factbox|takeaway|highlight|recipe",
    "quotation": r"\w*quote",
    "hidden": r"hidden$|hide$|sr-only|screen-?reader|visually|invisible$|d-none|offscreen",
}
ROLES = {role: 1 << bit for bit, role in enumerate(_BY_TAG | _BY_NAME)}

_TAG_ROLES = {tag: ROLES[role] for role, tags in _BY_TAG.items() for tag in tags.split()}
_NAME = re.compile(r"\b(?:" + "|".join(f"(?P<{role}>{words})" for role, words in _BY_NAME.items()) + ")")
_WORD_GAP = re.compile(r"(?<=[a-z])(?=[A-Z])|[_\d]+")
# Names that tell of a post's topic, a layout's state or a style, and not of the element's purpose.
_IDLE_NAME = re.compile(
    r"(category|tag|has|no|with|is|not|overflow|bg|border|font|elementor|hljs|token)-|.*-(with|has|no)-|.*overflow|text-(?!bl|co|ed)|.*[:\[(]"
)
_LONGEST_NAME = 80


def mask(*roles: str) -> int:
    return sum(ROLES[role] for role in roles)


HEADING = mask("headline", "section heading", "minor heading")
FURNITURE = mask("comments", "related", "aside", "footer", "navigation", "overlay", "hidden")


def roles_of(box: Box) -> int:
    attr = box.element.attr
    roles = _TAG_ROLES.get(box.tag, 0)
    if box.classes:
        roles |= roles_in(box.classes)
    # A heading's id repeats its words.
    if (name := attr("itemprop") or attr("role") or box.id or attr("data-testid")) and name.count("-") < 4:
        roles |= roles_in(name)
    if ((style := attr("style")) and "display:none" in style.replace(" ", "")) or attr("hidden") is not None:
        roles |= ROLES["hidden"]
    return roles


@lru_cache(maxsize=8192)
def roles_in(names: str) -> int:
    """The roles that a class attribute, or any other list of names, speaks of."""
    roles = 0
    for name in names.split():
        roles |= _roles_in_name(name[:_LONGEST_NAME])
    return roles


@lru_cache(maxsize=16384)
def _roles_in_name(name: str) -> int:
    roles = 0
    if not _IDLE_NAME.match(name):
        for word in _NAME.finditer(_WORD_GAP.sub("-", name).lower()):
            roles |= ROLES[str(word.lastgroup)]
    return roles
