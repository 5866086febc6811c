import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitecrawler import exporters
from sitecrawler.evaluation.tables import read_table
from sitecrawler.feeds import cells
from sitecrawler.record import Record

EXPORTERS = [
    exporters.CsvExporter,
    exporters.JsonExporter,
    exporters.JsonLinesExporter,
    exporters.XmlExporter,
]
texts = st.text("aZ9书😀=+-'\"<>&|\\,; \n\r\t\u2028", min_size=1).map(str.strip).filter(bool)


def read_back(exporter_class, record, path):
    exporter = exporter_class(file := io.BytesIO(), encoding="utf-8")
    exporter.start_exporting()
    exporter.export_item(record)
    exporter.finish_exporting()
    path.write_bytes(file.getvalue())
    [row] = read_table(path, "url")
    return row


@pytest.mark.parametrize("exporter_class", EXPORTERS)
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(fields=st.dictionaries(texts, texts | st.lists(texts, min_size=2, max_size=3), max_size=4))
def test_any_labels_and_values_read_back(exporter_class, tmp_path_factory, fields):
    row = read_back(exporter_class, Record("u", fields=fields), tmp_path_factory.getbasetemp() / "feed")
    assert {name: row[name] for name in fields} == {name: cells.cell(value) for name, value in fields.items()}


def test_a_label_is_no_formula_either(tmp_path):
    read_back(exporters.CsvExporter, Record("u", fields={"=Sum": "-5"}), tmp_path / "feed")
    header, row = (tmp_path / "feed").read_text(encoding="utf-8-sig").splitlines()
    assert (header.split(",")[2], row.split(",")[2]) == ("'=Sum", "-5")


@pytest.mark.parametrize("exporter_class", EXPORTERS)
def test_what_a_format_cannot_hold_does_not_lose_the_row(exporter_class, tmp_path):
    record = Record("u", "Bell\x07", {"Size": "M"}, metadata={"a b": ["\ud83d", float("nan")]})
    assert read_back(exporter_class, record, tmp_path / "feed")["Size"] == "M"
