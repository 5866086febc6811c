"""The words that bylines in alphabets are made of, by language. All are in lower case."""


def _all(table: dict[str, str]) -> frozenset[str]:
    return frozenset(word for words in table.values() for word in words.split())


# "By", which also occurs in any sentence, and so counts only at the start of a field or after a verb below.
BY = _all(
    {"en": "by", "de": "von", "fr": "par", "es pt": "por", "it": "di da", "nl": "door", "sv no da": "av af"}
)
WRITTEN = _all(
    {
        "en": "written posted published authored story article text words reported reporting report recipe "
        "review analysis opinion commentary column essay post submitted contributed created compiled interview",
        "de": "geschrieben verfasst erstellt eingestellt veröffentlicht gepostet artikel beitrag kommentar "
        "analyse bericht gastbeitrag kolumne reportage publiziert",
        "fr": "écrit publié rédigé posté recueillis texte",
        "es pt": "escrito publicado redactado texto postado",
        "it": "scritto pubblicato articolo",
        "nl": "geschreven geplaatst",
        "sv no da": "skrevet skriven publisert",
        "around those": "this was is a an and guest originally blog news photos photographs am pm uhr ein eine "
        "dieser wurde und propos",
    }
)
# Labels, which a colon or the end of their element follows.
LABELS = _all(
    {
        "en": "author authors author(s) writer byline reporter text words contributors",
        "de": "autor autorin autoren autorinnen autor(en) autor*in autor:in verfasser interview",
        "fr nl": "auteur auteure autrice auteurs texte tekst",
        "es pt it": "autora autores autore texto",
        "other": "yazar penulis oleh szerző kirjoittaja teksti forfatter författare автор авторы текст",
    }
)
# Who did something other than write.
OTHER_CREDITS = _all(
    {
        "en": "reviewed reviewer edited checked verified photo photos photograph photographs photography image "
        "images illustration illustrations illustrated video translated sponsored powered designed presented "
        "produced approved credit updated",
        "de": "foto fotos bild bilder übersetzt redigiert geprüft",
        "fr es": "traduit editado revisado",
    }
)
AND = _all({"all": "and with und mit et y e en og och i и ve dan & +"})
PARTICLES = _all(
    {"all": "de del della der den di da do dos das du la le van von zu ter ten al el bin ibn af op 't"}
)
NOBODY = frozenset({"no author", "not available", "n/a", "none", "null", "undefined", "user", "webmaster"})
DEGREES = _all(
    {
        "en": "phd md ms msc ma mba mph rd rdn rn ld cpa cfa cfp esq jd dvm vmd dds do facp ba bs bsc cscs cpt lcsw psyd"
    }
)
# A job, which may stand before or after a name.
JOBS = _all(
    {
        "en": "editor reporter correspondent writer columnist contributor journalist producer analyst manager "
        "director founder co-founder ceo cto president specialist expert officer engineer senior chief "
        "contributing associate freelance executive lead head professor critic intern strategist consultant",
        "de": "redakteur redakteurin korrespondent korrespondentin reporterin chefredakteur",
        "fr es": "journaliste correspondant periodista corresponsal",
    }
)
# Words that no person's name holds, though an outlet's or a team's may.
OUTLETS = _all(
    {
        "en": "the news nachrichten store shop bank times post press daily weekly journal magazine herald tribune gazette media online blog "
        "network agency university institute inc llc ltd group company team staff desk editorial editors tv radio "
        "observer chronicle courier today service services",
        "de": "zeitung redaktion verlag gmbh magazin",
        "fr es pt": "rédaction redacción redação diario agence agencia",
    }
)
# Words of buttons and counters, at which a name ends.
CHROME = _all(
    {
        "en": "on in at for is updated published posted last share follow comment comments read min minutes view "
        "more all about subscribe print email contact home login tags category categories profile bio posts "
        "articles written by author authors date save listen twitter facebook linkedin instagram "
        "monday tuesday wednesday thursday friday saturday sunday unknown anonymous admin administrator "
        "mon tue wed thu fri sat cited text interview key summary overview introduction contents "
        "quick related advertisement release source thanks regards sincerely",
        "de": "am um aktualisiert veröffentlicht teilen drucken kommentare lesezeit stand uhr mehr über autor "
        "autorin quelle von vom artikel",
        "fr es pt": "publié mis publicado actualizado compartir partager",
    }
)
