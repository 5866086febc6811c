"""What walls call themselves, by language: one pattern a line, in lower case and without punctuation."""

APOLOGY = "sorry|w?h?oops|很?抱歉|对不起"

NOT_FOUND = {
    "en": r"""(error )?404( error)?
        (404 )?(the |this )?(requested )?(page |file |item |product |article )?(was |is )?not found( 404)?
        (the |this |that )?(page|item|product|article) (does not|doesn t|no longer) exists?
        (the |this |that )?(page|item|product|article) (could not|cannot|can t) be found
        (we )?(couldn t|could not|can t|cannot) find (that|the|this) page.*
        the page you (are|re|were) looking for.*
        no such (page|item|product|article)""",
    "zh": r"""404 ?(错误|页面)+
        (404 ?)?(.{2,5}的|该|此)?(页面|网页|頁面|網頁|商品|内容|文章)(不存在|未找到|没有找到|找不到).{0,12}
        (404 ?)?(.{2,5}的|该|此)?(页面|网页|商品|内容|文章)(已?被?删除|不见|走丢).{0,12}
        (未找到|找不到)该?(页面|网页|頁面|網頁)""",
    "de": "seite nicht gefunden",
    "fr": "page (introuvable|non trouvée)",
    "es pt": "página (no|não) encontrada",
    "it nl": "pagina (non trovata|niet gevonden)",
    "ru": "страница не найдена",
    "ja": "ページが見つかりません(でした)?",
}

ERROR = {
    "en": r"""(error )?50[0-4]( error)?
        (500 )?((internal )?server |database |application |runtime )?error
        (50[234] )?(service (temporarily )?unavailable|bad gateway|gateway time ?out)
        something went wrong
        an (unexpected )?error (has )?occurred
        error establishing a database connection
        (site )?(is )?(down for|under) maintenance""",
    "zh": r"""出错[了啦]|错误(提示|页面)?
        (服务器|系统|数据库)(内部)?(错误|繁忙|异常).{0,8}
        (网站|系统)(正在)?(升级)?维护中?""",
}

LOGIN = {
    "en": r"""(please |customer |member |user |account )?(log|sign) ?[io]n
        (please )?(log|sign) ?in (required|to continue|to your account|or (register|sign up|create .*))
        (your )?session (has )?expired
        authentication required""",
    "zh": "(用户|会员|账号|帐号|请先?|欢迎)?(登录|登陆|登入)(后继续|页面?)?",
    "de": "anmelden|anmeldung",
    "fr": "connexion",
    "es": "iniciar sesión",
    "it nl": "accedi|inloggen",
    "ru": "вход",
    "ja ko": "ログイン|로그인",
}

BLOCKED = {
    "en": r"""(403 )?(access (is )?denied|forbidden)|error 403
        access to this page has been denied
        (429 )?too many requests|rate limit(ed| exceeded)
        (re|h)?captcha( check| challenge| required)?
        (robot|bot|security) check|(human|security) verification|verification required
        just a moment|attention required|checking your browser.*|pardon our interruption
        are you (a )?(robot|human)
        (please )?(verify|confirm|prove) (that )?you (are|re) (a |not a )?(human|robot)
        (you have|you ve|your ip( address)? has) been blocked|request (blocked|rejected)
        unusual (traffic|activity)( detected)?""",
    "zh": r"""(请输入)?验证码|(请完成)?(安全|人机|访问|滑动)(验证|驗證)|验证中心
        禁止访问|拒绝访问|访问(被拒绝|受限|异常)
        (您的)?(访问|请求|操作)(过于|太)频繁.{0,8}""",
}

# What a wall itself may label. Any other label belongs to an item.
LABELS = {
    "en": r"\b(id|ip|reference|code|time|url|error|status|reason|e-?mail|user ?(name)?|password|try)\b",
    "zh": "用户名|账号|密码|验证码|错误|原因|您可以|提示",
}
