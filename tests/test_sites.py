import re

import pytest

from sitecrawler.outcome import InputError
from sitecrawler.sites import read_sites

SITE = '[sites.books]\nurl = "https://shop.example/"\n'


@pytest.mark.parametrize("charset", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_as_editors_save_it(tmp_path, charset):
    path = tmp_path / "sites.toml"
    path.write_text(
        SITE + 'rename = { "作者" = "author" }\ndrop = "ISBN"\n', encoding=charset, newline="\r\n"
    )
    overrides = read_sites(path)["books"].overrides
    assert (overrides.rename, overrides.drop) == ({"作者": "author"}, ("ISBN",))


@pytest.mark.parametrize(("name", "charset"), [("价格", "gbk"), ("Größe", "cp1252")])
def test_another_charset_is_not_guessed(tmp_path, name, charset):
    (tmp_path / "sites.toml").write_text(SITE + f'rename = {{ Price = "{name}" }}', encoding=charset)
    with pytest.raises(InputError, match=r"line 3 is in another charset\. Save the file as UTF-8"):
        read_sites(tmp_path / "sites.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[sites.books]", "[sites.books]: url is missing"),
        (SITE.replace("sites.", "site."), "Did you mean sites?"),
        (SITE.replace("books", "site"), "is not 'site'"),
        (SITE + "limit = -1", "[sites.books]: limit must be"),
        (SITE + "settings = { download_delay = 2 }", "in capitals: DOWNLOAD_DELAY"),
        (SITE + "drop = [1]", "each of drop must be text"),
        (SITE + 'pin.Price = ".price"', "pin.Price must be { css"),
        (SITE + 'pin.Price = { css = "p[" }', "pin.Price: 'p[' is not valid css"),
        (SITE + 'pin.Price = { xpath = "//p[" }', "not valid xpath"),
        (SITE + "drop = [“ISBN”]", "plain quotes"),
        (SITE + 'allow = "\\d+"', "single quotes"),
        (SITE + 'rename = { 作者 = "author" }', "in double quotes"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (tmp_path / "sites.toml").write_text(text + "\n", encoding="utf-8")
    with pytest.raises(InputError, match=re.escape(message)):
        read_sites(tmp_path / "sites.toml")
