"""Phrases that give away a short line as the page's furniture: credits, pointers, appeals and notices."""

import re

# By kind: English, German, other Western languages, and last Chinese and Japanese.
# A Western phrase counts at the start of a line, an Eastern one anywhere near it.
_PHRASES = {
    "pointer": (
        r"related|read (more|also|next|on)|(also|must) (read|see)|see (also|more|all)"
        r"|more (from|on|in|stories|like)|you (may|might) (also|like|be int)|recommended|further reading"
        r"|learn more|check out|don.t miss|up next|(next|previous) (post|article|story)"
        r"|(recent|latest|popular|similar) (post|article|news|stor)|watch:|continue reading|click here"
        r"|back to|explore (more|our)|keep reading|trending|most (read|popular)",
        r"lesen sie|auch (interessant|lesen)|mehr (zum?|aus|dazu|lesen)|weiterlesen|ähnliche|das könnte"
        r"|zum thema|weitere (artikel|beiträge|infos|inform)|siehe auch|zurück|nächster|vorheriger|passend",
        r"(à |a )?lire (aussi|également)|voir aussi|sur le même|te puede interesar|lee también"
        r"|leia (também|mais)|leggi anche|lees ook|läs (också|mer)|les også|czytaj|читайте",
        r"相[关關](阅读|閱讀|新闻|新聞|文章|报道|链接|推荐)|[推延][荐伸薦][阅閱]|[上下]一[篇页条頁]"
        r"|猜你喜欢|往期(回顾|推荐|精)|^\W*(点击|更多|返回)|查看更多|阅读原文|関連記事",
    ),
    "appeal": (
        r"subscribe|sign (up|in)|log ?in|follow (us|me|@)|share\b|like this|join (our|us|the)"
        r"|get (our|the latest|started)|support (us|our)|donate|contact us|book a|download (our|the)"
        r"|want (to|more)|ready to|tweet|pin it|print\b|thanks? (you )?for|did you (enjoy|find|like)"
        r"|if you (enjoyed|liked|found)|was this|stay (up|inf|conn)|listen to",
        r"teilen|gefällt mir|abonn|folgen? |jetzt |newsletter|drucken|partage|suivez|compart|suscr|síguenos",
        r"^\W*(分享|订阅|打印|收藏|点赞|长按|关闭)|扫(码|一扫|描.{0,4}二维码)|关注(我们|微信|公众)|请关注"
        r"|下载.{0,6}(app|客户端)",
    ),
    "comments": (
        r"(\d+ |no |one )?(comments?|responses?|replies|thoughts? on)\b|leave a|your email|post a comment",
        r"(\d+ |keine |ein )?(kommentar|antwort|gedanken? zu|commentaire|comentario)|schreibe? einen"
        r"|hinterlass",
        r"^.{0,4}(评论|評論|跟[帖贴]|留言|コメント).{0,6}$",
    ),
    "credit": (
        r"by |written by|posted (by|on|in)|published|(last )?(updated|modified)|(about the )?authors?\b"
        r"|edited by|(medically )?reviewed by|reporting by|\d+ min|reading time|filed under|tag(s|ged)\b"
        r"|categor(y|ies)|topics",
        r"von |autor|veröffentlicht|aktualisiert|stand:|schlagw|kategorie|über den autor|par |publié|por "
        r"|publicado",
        r"[责責]任?[编編]|[编編][辑輯]\W"
        r"|(作者|来源|來源|审核|校对|监制|时间|日期|标签|关键词|记者|供稿)\s?[:：|/丨]|^浏览|^\W*字[号体]",
    ),
    "caption": (
        r"(photo|image|picture|illustration|video)s?( credits?| source| by| courtesy| via|:)|credit:"
        r"|sources?:|fig(ure|\.) ?\d",
        r"(foto|bild|quelle|grafik|fuente|crédit)[sn]?:",
        r"图片?来源|[图圖][为為/：]|资料图|供图|摄\W?$|写真",
    ),
    "notice": (
        r"©|copyright|all rights|disclaimer|disclosure|advert|sponsored"
        r"|this (post|article|site|website|page|story|content) (may|contains|uses|was|is|first|orig)"
        r"|we use cookies|the (views|opinions)|editor.s note|loading|your browser",
        r"anzeige|werbung|alle rechte|dieser (artikel|beitrag|text) (ist|erschien|enthält)|publicit"
        r"|publicidad",
        r"版[权權](所有|声明|归)|[声聲]明\W|免[责責]|[转轉][载載]|不代表本|仅供参考|广告$|原[标標][题題]",
    ),
    "contents": (
        r"(table of )?contents|in this (article|post|guide):?$|on this page|jump to|skip to",
        r"inhalt(sverzeichnis)?$|sommaire|índice",
        r"^目[录錄次]$",
    ),
    "notes": (
        r"(references|sources|(foot|end)?notes|bibliography|works cited|(additional )?resources)\W?$",
        r"(quellen|literatur|anmerkungen|références|referencias)\W?$",
        r"^参考(文献|资料|链接)",
    ),
}
KINDS = tuple(_PHRASES)
# A longer block is prose that happens to open with such words.
LONGEST_FURNITURE = 250
_OPENING = 48


def _by_kind(phrases: dict[str, str]) -> re.Pattern[str]:
    """A group for each kind. No other may capture, since each alternative would save and restore it."""
    plain = {kind: source.replace("(", "(?:") for kind, source in phrases.items()}
    return re.compile("|".join(f"(?P<{kind}>{source})" for kind, source in plain.items()))


_WESTERN = _by_kind({kind: "|".join(table[:-1]) for kind, table in _PHRASES.items()})
_EASTERN = _by_kind({kind: table[-1] for kind, table in _PHRASES.items()})
_LEGAL_TERMS = re.compile(
    r"disclaimer|liability|all rights reserved|copyright|©|(written|prior) (permission|consent|leave)"
    r"|views (on|expressed)|information(al)? (only|purposes)|this (web ?)?site|warrant(y|ies)"
    r"|haftung|gewähr\b|alle rechte|urheberrecht|tous droits|derechos reservados"
    r"|免[责責]|不承[担擔]|[转轉][载載]|版[权權]|[仅僅]代表|不代表本|[仅僅]供[参參]考|本[网網站]|侵[权權]"
)
_NOTICE_OPENING = 600


def is_legal_notice(line: str) -> bool:
    """One such term may be a story's subject; two different ones make a notice."""
    return len({term[0] for term in _LEGAL_TERMS.finditer(line[:_NOTICE_OPENING].lower())}) > 1


def phrase_in(line: str) -> str | None:
    """The kind of phrase that opens a line."""
    opening = line[:_OPENING].lower().lstrip(" ([*-–—>»")
    is_eastern = not opening.isascii() and max(opening) > "\u3000"
    found = _EASTERN.search(opening) if is_eastern else _WESTERN.match(opening)
    return found.lastgroup if found else None
