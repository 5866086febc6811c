import pytest

from sitecrawler.evaluation.scores import evaluate, looks_reformatted
from sitecrawler.evaluation.tables import read_table
from sitecrawler.outcome import InputError

FEED = [{"url": "https://s.example/1", "作者": "王堃 | 李静", "Price": "12.50", "Code": "007"}]


def scored(path, text, charset="utf-8", feed=FEED):
    path.write_bytes(text.encode(charset))
    return evaluate(feed, read_table(path, "url"), "url")


@pytest.mark.parametrize(
    ("text", "charset"),
    [
        ("url,作者,Price\nhttps://s.example/1,王堃 | 李静,12.50\n", "utf-8-sig"),
        (
            "我检查过的记录\r\n\r\nURL;作者 ;price;\r\nhttp://www.s.example/1;王堃|李静;12.5;\r\n;;;\r\n",
            "gbk",
        ),
        ("url\t作者\tPrice\nhttps://s.example/1\t王堃 | 李静\t1.25E+01", "utf-16"),
        ('[{"url": "https://s.example/1", "作者": ["王堃", "李静"], "Price": 12.5}]', "utf-8"),
    ],
)
def test_checked_rows_as_people_save_them(tmp_path, text, charset):
    total = scored(tmp_path / "checked", text, charset).total
    assert (total.right, total.extracted, total.checked) == (2, 2, 2)


def test_what_a_spreadsheet_corrects_unasked_is_no_mistake(tmp_path):
    feed = [{"url": "1", "Name": 'Bob\'s "Jug" - tall', "Offset": "-14.0", "Stocked": "true"}]
    text = "url,Name,Offset,Stocked\n1,Bob’s “Jug” – tall,−14,TRUE"
    assert scored(tmp_path / "checked", text, feed=feed).total.right == 3


def test_a_broken_json_file_is_not_taken_for_csv(tmp_path):
    with pytest.raises(InputError, match="line 1 column 1"):
        scored(tmp_path / "checked.json", '// Checked in May\n[{"url": "1"}]')


def test_a_missing_row_costs_recall_and_an_unwanted_value_precision(tmp_path):
    result = scored(tmp_path / "checked", "url,Price,Code\nhttps://s.example/1,,7\nhttps://s.example/2,3,\n")
    assert (result.total.right, result.total.extracted, result.total.checked) == (0, 2, 2)
    assert result.missing_rows == ["https://s.example/2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,Price\nLamp,3", "no header has a column 'url'"),
        ("url,Price\nhttps://s.example/1,12,50", "line 2 has more cells"),
        ("url,Price\nhttps://s.example/9,1", "none of the checked rows"),
        ("url,Price\nhttps://s.example/1,1\nhttps://s.example/1,2", "Several rows"),
        ("\r\n", "it is empty"),
        ("PK\x03\x04", "save the sheet as CSV"),
    ],
)
def test_a_file_that_cannot_be_scored_says_why(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        scored(tmp_path / "checked", text)


def test_what_a_spreadsheet_may_have_respelt():
    assert all(looks_reformatted(date, "2024-03-15") for date in ("3/15/2024", "15 Mar 2024", "45366"))
    assert looks_reformatted("12,5", "12.50")
    assert not looks_reformatted("13", "12.50")
