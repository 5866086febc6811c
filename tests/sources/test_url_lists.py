import pytest

from sitecrawler.outcome import InputError
from sitecrawler.sources.url_lists import read_url_list

A, B = "https://shop.example/a?size=1,2;x", "https://shop.example/%E4%B9%A6"


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    starts = read_url_list(tmp_path / name)
    return starts and list(map(str, starts))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("urls.txt", f"{A}\n{B}"),
        ("urls", f"# Autumn\r\n\r\n  {A}  # the jug\r\n“{B}”\u00a0\r\n"),
        ("URLS.TXT", f"{A}\r\n{B}\r\n".encode("utf-16")),
        ("urls.txt", f"网址列表（秋季新品）\n{A}\nshop.example/书\n".encode("gbk")),
        ("urls.csv", f'\ufeffURL\n"{A}"\n{B}\n'),
        ("urls.csv", f"{A}\n{B}\n"),
        ("urls.csv", f'Jug,"{A}"\n"Book, old",{B}\n'),
        ("urls.csv", f'Stock;;\n\nname;Picture;Link\nJug;{B}.png;"{A}"\n"Two\nlines";;{B}\n;;\nTotal;;\n'),
        ("urls.txt", f"Jug\t{A}\nBook\t{B}\n"),
    ],
)
def test_lists_as_people_keep_them(tmp_path, name, content):
    assert read(tmp_path, name, content) == [A, B]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{A}\n\nsee the shop\n", "line 3 is not a web address"),
        (f"htps://shop.example/\n{A}", "line 1 is not"),
        (f"{A}\nfile:///etc/hostname", "line 2 is not a web address"),
        (f"{A} {B}", "line 1 has several addresses"),
        (f"{B},{A}", "line 1 has several addresses"),
        (f"{A}\t{B}", "several columns hold addresses"),
        ("Saved in May", "neither an HTML page nor a list"),
    ],
)
def test_a_mistake_names_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, "urls.txt", content)


def test_a_page_that_starts_with_an_address_is_no_list(tmp_path):
    assert read(tmp_path, "page.HTM", f"{A}\n<p>Jug") is None
    assert read(tmp_path, "page", f"<html>\n{A}\n") is None
