"""The words that bylines in alphabets are made of, by language. All are in lower case."""


def _words(**by_language: str) -> frozenset[str]:
    return frozenset(word for words in by_language.values() for word in words.split())


# "By" occurs in any sentence, so it counts only at the start of a field or after the words below.
BY = _words(en="by", de="von", fr="par", es_pt="por", it="di da", nl="door", sv_no_da="av af")
WRITTEN = _words(
    en="""written posted published authored story article text words reported reporting report recipe review
    analysis opinion commentary column essay post submitted contributed created compiled interview filed
    this was is a an and guest originally blog news photos photographs am pm""",
    de="""geschrieben verfasst erstellt eingestellt veröffentlicht gepostet artikel beitrag kommentar analyse
    bericht gastbeitrag kolumne reportage publiziert uhr ein eine dieser wurde und""",
    fr="écrit publié rédigé posté propos recueillis texte",
    es_pt="escrito publicado redactado texto postado",
    it="scritto pubblicato articolo",
    nl="geschreven geplaatst",
    sv_no_da="skrevet skriven publisert",
)
# Labels, which a colon or the end of their element follows.
LABELS = _words(
    en="author authors author(s) writer byline reporter text words contributors",
    de="autor autorin autoren autorinnen autor(en) autor*in verfasser interview",
    fr_nl="auteur auteure autrice auteurs texte tekst",
    es_pt_it="autora autores autore texto",
    others="yazar penulis oleh szerző kirjoittaja teksti forfatter författare автор авторы текст",
)
# Who did something other than write.
OTHER_CREDITS = _words(
    en="""reviewed reviewer edited checked verified photo photos photograph photographs photography image
    images illustration illustrations illustrated video translated sponsored powered designed presented
    produced approved credit updated""",
    de="foto fotos bild bilder übersetzt redigiert geprüft",
    fr_es="traduit editado revisado",
)
AND = _words(en="and with & +", de="und mit", fr="et", es_pt_it="y e", others="en og och i и ve dan")
PARTICLES = _words(all="de del della der den di da do dos das du la le van von zu ter ten al el bin ibn af")
DEGREES = _words(
    en="phd md ms msc ma mba mph rd rdn rn ld cpa cfa cfp esq jd dvm vmd dds do facp ba bs bsc cscs cpt lcsw"
)
# A job, which may stand before or after a name.
JOBS = _words(
    en="""editor reporter correspondent writer columnist contributor journalist producer analyst manager
    director founder co-founder ceo cto president specialist expert officer engineer senior chief managing
    contributing associate freelance executive lead head professor critic intern strategist consultant""",
    de="redakteur redakteurin korrespondent korrespondentin reporterin chefredakteur",
    fr_es="journaliste correspondant periodista corresponsal",
)
# Words that no person's name holds, though an outlet's or a team's may.
OUTLETS = _words(
    en="""the news times post press daily weekly journal magazine herald tribune gazette observer chronicle
    courier today media online blog network agency university institute group company team staff desk
    editorial editors tv radio service services store shop bank official""",
    de="zeitung nachrichten redaktion verlag magazin",
    fr_es_pt="rédaction redacción redação diario agence agencia",
)
EAST_ASIAN_OUTLETS = ("通信", "新聞", "編集部", "共同", "時事", "写真", "뉴스", "일보", "사진")
COMPANIES = _words(en="inc llc ltd", de="gmbh e.v eg")
NOBODY = frozenset({"no author", "not available", "n/a", "none", "null", "user", "webmaster", "publisher"})
# Words of buttons, counters and subheadings, at which a name ends.
CHROME = _words(
    en="""on in at for is updated published posted last share follow comment comments read min minutes view
    see more all about subscribe print email contact home login tags category categories profile bio posts
    articles written by author authors date save listen twitter facebook linkedin instagram bluesky
    monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat
    unknown undefined anonymous admin administrator cited text interview key summary overview introduction
    contents quick related advertisement release source thanks regards sincerely""",
    de="""am um aktualisiert veröffentlicht teilen drucken kommentare lesezeit stand uhr mehr über autor
    autorin quelle von vom artikel""",
    fr_es_pt="publié mis publicado actualizado compartir partager",
)
