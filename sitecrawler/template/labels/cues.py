"""Labels and headings that the sites of any trade put over things that are not the page's subject."""

import re
from functools import lru_cache

_BY_LANGUAGE = {
    "en": r"""
        share(\ (this|on|it)\b.{0,12})? | follow\ us.* | sort\ by | search | advertisement
        | (previous|prev|next)(\ (post|article|page|item|product))? | recommendations? | see\ also
        | (related|similar|recommended|popular|latest|recent|other|more)\ (\w+\ )?
          (products|items|posts|articles|jobs|ads|listings|stories|news|topics|books|links)
        | you\ (may|might)\ also\ .* | (customers?|people)\ (also|who)\ .* | .*recently\ viewed.*
        | (other|more)\ \w+\ (from|by|like|near)\ .* | \w+\ also\ (viewed|bought|liked)
        | (?!number|total|no\b)\w+\ reviews | comments | leave\ a\ .* | newsletter | table\ of\ contents
    """,
    "zh": """
        .*(推荐|推薦|排行榜?|评论|評論|[也还你]喜[欢歡]) | 分享.{0,3} | [上下]一.{1,2} | 搜索 | 搜尋 | 字号
        | 友情[链連][接結] | 推[广廣] | [广廣]告 | .*[还還也](看|[买買]|[浏瀏][览覽]).{0,4}
        | (相[关關似]|热门|熱門|最新|更多|同[类類]|推[荐薦]).{0,4}
          (文章|新闻|新聞|产品|產品|商品|阅读|閱讀|资讯|职位|房源|链接|课程|关键[词字]|搜索).{0,3}
    """,
    "ja": "関連(記事|商品|項目|リンク) | おすすめ.* | シェア.* | [前次]の(記事|ページ) | 目次",
    "ko": r"관련\ ?(기사|상품) | 공유.* | 댓글 | (이전|다음)\ ?글",
    "de": r"teilen | ähnliche\ .* | kommentare | sortier(en|t)\ nach | siehe\ auch",
    "fr": r"partager.* | .*\ similaires | commentaires | trier\ par | voir\ aussi",
    "es": r"compartir.* | .*\ (relacionad[oa]s|similares) | comentarios | ordenar\ por",
    "it": r"condividi.* | .*\ (correlati|simili) | commenti",
    "nl": r"delen | deel\ dit.* | (gerelateerde|vergelijkbare)\ .* | reacties",
    "pl": r"udostępnij.* | podobne\ .* | komentarze | zobacz\ (też|także)",
}
_HERE = re.compile(
    r"you\ are\ here | (您?[当當]前|您现在的|您的|您所在的)位置 "
    r"| sie\ sind\ hier | vous\ êtes\ ici | u\ bent\ hier",
    re.IGNORECASE | re.VERBOSE,
)
_CHROME = re.compile("|".join([*_BY_LANGUAGE.values(), _HERE.pattern]), re.IGNORECASE | re.VERBOSE)


@lru_cache(maxsize=4096)
def is_chrome(label: str) -> bool:
    return bool(_CHROME.fullmatch(label))


@lru_cache(maxsize=4096)
def opens_trail(label: str) -> bool:
    return bool(_HERE.fullmatch(label))
