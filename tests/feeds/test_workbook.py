import io

import openpyxl
from hypothesis import given, settings
from hypothesis import strategies as st

from sitecrawler.exporters import XlsxExporter
from sitecrawler.feeds import workbook
from sitecrawler.record import Record


def export(*records):
    exporter = XlsxExporter(file := io.BytesIO())
    exporter.start_exporting()
    for record in records:
        exporter.export_item(record)
    exporter.finish_exporting()
    return openpyxl.load_workbook(file)


def rows(sheet):
    header, *rest = sheet.values
    return [{name: value for name, value in zip(header, row, strict=True) if value} for row in rest]


def test_cells_are_text_whatever_they_look_like():
    values = ["=1+1", "0012", "9780306406157", "1-2", "TRUE", "http://a.example/", "<r><t>x</t></r>", "{=A1}"]
    fields = {f"={number}": value for number, value in enumerate(values)}
    sheet = export(Record("u", fields=fields)).active
    assert rows(sheet) == [{"url": "u", **fields, "page_type": "detail"}]
    written = [cell for row in sheet.rows for cell in row if cell.value]
    assert {(cell.data_type, cell.number_format, cell.hyperlink) for cell in written} == {("s", "@", None)}


def test_the_header_is_frozen_and_widths_follow_the_values():
    fields = {"A": "7", "B": "景德镇陶瓷有限公司出品", "C": "long " * 90}
    sheet = export(*[Record("u", fields=fields)] * 20, Record("u", fields={"A": "an odd one " * 9})).active
    assert (sheet.freeze_panes, sheet["A1"].font.bold) == ("A2", True)
    widths = {
        n: int(run.width) for run in sheet.column_dimensions.values() for n in range(run.min, run.max + 1)
    }
    assert [widths[3], widths[4], widths[5]] == [8, 23, 60]


def test_a_value_too_long_for_a_cell_goes_on_in_the_next():
    for text in ("书" * 70_000, "😀" * 40_000):
        [row] = rows(export(Record("u", text=text, language="zh")).active)
        assert row["text"] + row["text (part 2)"] + row["text (part 3)"] == text
        assert row["language"] == "zh"


def test_rows_beyond_a_sheets_last_go_on_in_the_next(monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 3)
    book = export(*(Record(name) for name in "abcde"))
    assert [[row["url"] for row in rows(sheet)] for sheet in book] == [["a", "b"], ["c", "d"], ["e"]]


def test_what_a_workbook_cannot_hold_does_not_lose_the_row():
    [row] = rows(export(Record("u", "Bell\x07", {"Size": "M\ud83d"})).active)
    assert row["Size"] == "M?"


texts = st.text("aZ9书😀=+-'\"<>&|\\,; \n\t\u2028", min_size=1)


@settings(max_examples=15)
@given(fields=st.dictionaries(texts, texts, max_size=4))
def test_any_labels_and_values_read_back(fields):
    assert rows(export(Record("u", fields=fields)).active) == [{"url": "u", **fields, "page_type": "detail"}]
