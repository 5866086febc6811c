import pytest

from sitecrawler.article.language import find_language
from sitecrawler.page import parse

GERMAN = (
    "Die neue Bibliothek wurde heute eröffnet, und schon am ersten Tag kamen mehr als tausend Leser. " * 3
)
RUSSIAN = (
    "Новая библиотека открылась сегодня, и в первый же день её посетили более тысячи читателей. Директор "
    "рассказал, что книги можно брать бесплатно, а для тех, кто не выходит из дома, будет работать доставка."
)


@pytest.mark.parametrize(
    ("declared", "text", "language"),
    [
        ("en", "河湾镇的新图书馆今天开放，提供 Wi-Fi 和 iPad。", "zh-Hans"),
        ("zh-CN", "河灣鎮的新圖書館今天開放。", "zh-Hant"),
        ("", "山水", "zh"),
        ("en", "川辺町の新しい図書館が今日開館した。", "ja"),
        ("ja", "東京都立図書館", "ja"),
        ("", "강변 마을의 새 圖書館이 오늘 문을 열었다.", "ko"),
        (
            "",
            "The word 图书馆 means library, and it is one of the first that every student has to learn.",
            "en",
        ),
        ("", GERMAN, "de"),
        ("en-US", GERMAN, "de"),
        ("", RUSSIAN, "ru"),
        ("en-GB", "Canon EOS Rebel Digital Camera", "en"),
        ("fr", "", "fr"),
        ("", "12345", None),
    ],
)
def test_the_text_decides_and_the_declaration_settles_doubt(declared, text, language):
    assert find_language(parse(f"<html lang='{declared}'>"), text) == language
