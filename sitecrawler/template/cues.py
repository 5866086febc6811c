"""Labels and headings that the sites of any trade put over things that are not the page's subject."""

import re
from functools import lru_cache

_BY_LANGUAGE = {
    "en": r"share( this| on| it)?\b.{0,12}|follow us.*|sort by|search|quantity|qty|you are here|(previous|prev|next)"
    r"( post| article| page| item| product)?|(related|similar|recommended|popular|latest|recent|other|more) "
    r"(products|items|posts|articles|jobs|ads|listings|stories|news|topics|books|links)|recommendations"
    r"|you (may|might) also .*|customers? (also|who) .*|(customer |user )?reviews|comments|leave a .*|see also"
    r"|.*recently viewed.*|newsletter|(table of )?contents|advertisement",
    "zh": r".*(推荐|推薦|排行榜?|评论|評論|短评|影评|也喜欢|还喜欢|你喜欢|你喜歡)|分享.{0,3}|[上下]一.{1,2}|(您?当前|您?當前|您现在的|您的|所在)位置"
    r"|(相关|相關|热门|熱門|最新)(文章|新闻|新聞|产品|產品|商品|阅读|閱讀|资讯|职位|链接|信息)|友情[链連][接結]|搜索|搜尋|字号|字体",
    "ja": r"関連(記事|商品|項目|リンク)|おすすめ.*|シェア.*|コメント|[前次]の(記事|ページ)|目次",
    "ko": r"관련 ?(기사|상품)|공유.*|댓글|(이전|다음) ?글",
    "de": r"teilen|ähnliche .*|kommentare|sie sind hier|sortieren nach|menge|siehe auch",
    "fr": r"partager.*|.* similaires|commentaires|vous êtes ici|trier par|quantité|voir aussi",
    "es": r"compartir.*|.* (relacionad[oa]s|similares)|comentarios|ordenar por|cantidad",
    "it": r"condividi.*|.* (correlati|simili)|commenti|quantità",
    "nl": r"delen|deel dit.*|(gerelateerde|vergelijkbare) .*|reacties|u bent hier",
}
_CHROME = re.compile("|".join(_BY_LANGUAGE.values()), re.I)


@lru_cache(maxsize=4096)
def is_chrome(label: str) -> bool:
    return bool(_CHROME.fullmatch(label))
