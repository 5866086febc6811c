"""The words that dates are written with, by language."""

# A slash separates the forms of one month. Any start of a name, from three letters, abbreviates it.
MONTHS = {
    "en": "january february march april may june july august september october november december",
    "de": "januar/jänner februar/feber märz/mrz/maerz april mai juni juli august september oktober november "
    "dezember",
    "nl": "januari februari maart/mrt april mei juni juli augustus september oktober november december",
    "sv no da": "januari februari mars/marts april maj juni juli augusti september oktober november desember",
    "fr": "janvier février/fevrier mars avril mai juin juillet août/aout septembre octobre novembre décembre",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre "
    "diciembre",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "ca": "gener febrer març abril maig juny juliol agost setembre octubre novembre desembre",
    "ro": "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie",
    "pl": "stycznia/styczeń lutego/luty marca/marzec kwietnia/kwiecień maja czerwca/czerwiec lipca/lipiec "
    "sierpnia/sierpień września/wrzesień października listopada grudnia/grudzień",
    "cs": "ledna/leden února března/březen dubna/duben května/květen června/červen července/červenec "
    "srpna/srpen září října/říjen listopadu prosince/prosinec",
    "hu": "január február március április május június július augusztus szeptember október november december",
    "fi": "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta syyskuuta "
    "lokakuuta marraskuuta joulukuuta",
    "tr": "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
    "id": "januari februari maret april mei juni juli agustus/agt september oktober november desember",
    "ru": "января/январь февраля/февраль марта апреля/апрель мая/май июня/июнь июля/июль августа "
    "сентября/сентябрь октября/октябрь ноября/ноябрь декабря/декабрь",
    "uk": "січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня",
    "el": "ιανουαρίου φεβρουαρίου μαρτίου απριλίου μαΐου ιουνίου ιουλίου αυγούστου σεπτεμβρίου οκτωβρίου "
    "νοεμβρίου δεκεμβρίου",
    "ar": "يناير فبراير مارس أبريل/ابريل/إبريل مايو يونيو يوليو أغسطس/اغسطس سبتمبر أكتوبر/اكتوبر "
    "نوفمبر ديسمبر",
    "hi": "जनवरी फरवरी/फ़रवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर/सितम्बर अक्टूबर/अक्तूबर नवंबर/नवम्बर दिसंबर/दिसम्बर",
}

# The year before an era's first.
ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}

# Hours from UTC. CST, IST and BST each name several zones, so they give none.
ZONES = {
    **dict.fromkeys(["Z", "UT", "UTC", "GMT", "WET"], 0),
    **dict.fromkeys(["CET", "MEZ", "WEST"], 1),
    **dict.fromkeys(["CEST", "MESZ", "EET", "SAST"], 2),
    **dict.fromkeys(["EEST", "MSK"], 3),
    **dict.fromkeys(["HKT", "SGT", "AWST"], 8),
    **dict.fromkeys(["JST", "KST"], 9),
    **{"WIB": 7, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
    **{"EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8},
}

AT = r"at|um|à|às|a las|alle|ore|om|kl\.?|klo|в"
MORNING = "am 上午 凌晨 早上 午前 오전".split()
AFTERNOON = "pm 下午 晚上 中午 午後 오후".split()

# How each unit's name starts, by its length in seconds.
UNITS = {
    1: "sec sek seg 秒 초 сек".split(),
    60: "min 分 분 мин".split(),
    3600: "hour hr h stund std heure ore ora uur 小时 小時 時間 시간 час".split(),
    86400: "day d tag jour giorn 天 日 일 дн ден".split(),
    7 * 86400: "week wk w woche semain semana settiman 周 週 星期 주 недел".split(),
}
AGO_BEFORE = "vor|il y a|hace|há"
AGO_AFTER = "ago|fa|geleden|atrás|назад|以?前|전"
ONE = "an?|one|eine[mr]|une?|una|uma?"
DAYS_BACK = {
    0: "today heute aujourd'hui aujourd’hui hoy hoje oggi vandaag сегодня 今天 今日 오늘".split(),
    1: "yesterday gestern ayer ontem ieri gisteren вчера 昨天 昨日 어제".split(),
    2: "vorgestern anteayer 前天 一昨日 그저께".split(),
}
JUST_NOW = "just now|gerade eben|刚刚|剛剛|たった今|방금"

# What the words before a date say that it is.
PUBLISHED = (
    "publi[sceéq]|posted|created|veröffentlich|erstellt|erschienen|pubblicat|geplaatst|opublik"
    "|опублик|发布|發布|發佈|发表|發表|出版|公開|配信|投稿|掲載|입력|등록|승인"
)
MODIFIED = (
    "updat|modifi|edited|revis|reviewed|aktualis|geändert|bearbeitet|mis à jour|mise à jour|actualiz|atualiz"
    "|aggiornat|bijgewerkt|oppdatert|uppdaterad|güncel|обновл|更新|修改|수정|업데이트"
)
UNRELATED = (
    "today is|heute ist|deadline|expires|valid |until|joined|member since|registered|born|retrieved|accessed"
    "|erscheinungs|release date|今天是|今日是|当前时间|现在是|現在時間|截止|截至|注册|有效期|农历|農曆"
)
