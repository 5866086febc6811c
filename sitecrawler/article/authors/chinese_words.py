"""The words that Chinese bylines are made of, in Simplified characters."""

# Patterns by what they say of the names beside them. The first that matches wins. A cue of one character
# counts only between boundaries, as in 文/X.
CUES = {
    # The names that follow did something other than write.
    "other": r"(?:责任|值班|实习|见习|执行|本文|网站|版面|视频|文字|新媒体)?(?:编 ?辑|主编|责 ?编|编审)"
    r"|小编|美编|校对|校审|审 ?核|审校|审稿|审签|核稿|[初复终一二三]审|监制|签发|选稿|统筹|策划"
    r"|制图|制作|排版|设计|剪辑|录入|上传|发布[人者]|出品人|翻译|译者|主播|主持人|嘉宾|指导|联系人"
    r"|(?:摄影|摄像|图片|视频)(?:记者|作者|来源)?(?!报道)|(?<![\w、/])[图摄编译](?= ?[/:|](?!文))"
    r"|作者(?:单位|简介|按|系|为|是|的)|联系作者|关键[词字]|标签|栏目|分类|点击|浏览|阅读"
    r"|字号|字体|分享|原标题",
    # An outlet follows.
    "source": r"(?:本文|文章|稿件|信息|内容)?(?:来 ?源|来自|出处|转自)|出品|供稿单位",
    "writer": r"(?:本文|原文|文章)?作 ?者|撰文|撰稿人?|执笔人?|采写|主笔|编译|供稿人"
    r"|(?<![\w/])(?:图[/、]?文|文[/、]?图|文字|文)(?= ?[/:|·](?!图$))|^文(?= )",
    "reporter": r"记 ?者|通讯员|实习生|见习生|评论员|观察员|撰述|特派员|报道员",
    # The names before these wrote the text...
    "closing": r"(?:/ ?|(?<= ))(?:文/?图|图/?文|文/摄|文并摄|文)(?!\w)|发自|专电(?!\w)"
    r"|(?:综合|摄影|图文|现场|联合|外电|连线|专题)?报[道导]",
    # ...and those before these took a picture.
    "photo": r"摄|供图|/ ?图|(?<!\w)图(?![\w/])",
    "time": r"\d[\d年月日时分秒:./ -]*(?:专?[电讯](?!\w))?",
}

# How the name of an outlet, an office or a post ends. A person's name may follow with no boundary.
AFFILIATION = (
    "[网报社台刊讯部室局院处站厅组队]|新闻|财经|体育|娱乐|科技|汽车|客户端|媒体|杂志|频道|中心|公司|大学"
    "|传媒|视频|在线|之声|研究员|教授|主任|[部院所会]长|博士|律师|分析师"
)
NOBODY = frozenset(
    (
        "佚名 未知 匿名 不详 本站 原创 转载 网络 管理员 综合 其他 本人 系统 来稿 暂无 admin "  # Placeholders.
        "特约 首席 高级 资深 见习 实习 本报 特派 等 整理 供稿 "  # Words round a post.
        "高清 全屏 简体 宋体 楷体 黑体 余下 海报 微博 微信 易信 白色"  # Buttons that look like names.
    ).split()
)
