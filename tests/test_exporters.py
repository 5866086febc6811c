"""Feeds are read back by other libraries than those that wrote them, following docs/feeds.md."""

import csv
import io
import json
import re
from dataclasses import asdict
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from sitecrawler import exporters
from sitecrawler.evaluation.tables import read_table
from sitecrawler.feeds import cells
from sitecrawler.record import Record

TEXT_EXPORTERS = [
    exporters.CsvExporter,
    exporters.JsonExporter,
    exporters.JsonLinesExporter,
    exporters.XmlExporter,
]
AWKWARD = [*"aZ9书😀=+-@'\"<>&|\\,; \n\r\t\x85\u2028\ufeff", " | ", "]]>", "&amp;", "_x000D_", "<r>", "</r>"]
characters = st.characters(exclude_categories=("Cc", "Cs", "Cn"))
texts = st.lists(st.sampled_from(AWKWARD) | characters, min_size=1, max_size=6).map("".join)
labels = texts | st.sampled_from(["url", "title", "title (field)", "fields", "value", "metadata"])
lists = st.lists(texts, min_size=1, max_size=3)
records = st.builds(
    Record,
    url=texts,
    title=st.none() | texts,
    fields=st.dictionaries(labels, texts | lists, max_size=4),
    authors=st.just([]) | lists,
    text=st.none() | texts,
    metadata=st.dictionaries(texts, lists, max_size=1),
)
tables = st.lists(records, min_size=1, max_size=3)
seeded = settings(max_examples=60)


def export(exporter_class, records):
    exporter = exporter_class(file := io.BytesIO(), encoding="utf-8")
    exporter.start_exporting()
    for record in records:
        exporter.export_item(record)
    exporter.finish_exporting()
    return file.getvalue()


@seeded
@given(tables)
def test_json_reads_back(records):
    lines = export(exporters.JsonLinesExporter, records).decode().splitlines()
    assert list(map(json.loads, lines)) == list(map(asdict, records))
    assert json.loads(export(exporters.JsonExporter, records)) == list(map(asdict, records))


@seeded
@given(tables)
def test_xml_reads_back(records):
    def value(element):
        return [each.text for each in element] or element.text

    assert records == [
        Record(
            **{key: value(item.find(key)) for key in ("url", "title", "text")},
            fields={each.get("name"): value(each) for each in item.find("fields")},
            authors=value(item.find("authors")) or [],
            metadata=json.loads(item.findtext("metadata") or "{}"),
        )
        for item in ElementTree.fromstring(export(exporters.XmlExporter, records))
    ]


def csv_rows(records):
    text = export(exporters.CsvExporter, records).decode("utf-8-sig")
    return [list(map(cells.as_printed, row)) for row in csv.reader(io.StringIO(text, newline=""))]


def xlsx_rows(records):
    sheet = openpyxl.load_workbook(io.BytesIO(export(exporters.XlsxExporter, records))).active
    return [[unescape(value or "") for value in row] for row in sheet.values]


def read_cell(text, kind):
    if isinstance(kind, list):
        members = re.findall(r"((?:\\.|[^\\|])+?)(?: \| |\Z)", text, re.DOTALL)
        return [re.sub(r"\\(.)", r"\1", member) for member in members]
    return json.loads(text or "{}") if isinstance(kind, dict) else text or None


@pytest.mark.parametrize("rows_of", [csv_rows, xlsx_rows])
@seeded
@given(records=tables)
def test_tables_read_back(rows_of, records):
    header, *rows = rows_of(records)
    columns = cells.headers(sorted({name for record in records for name in record.fields}))
    assert len(set(header)) == len(header)
    for record, row in zip(records, rows, strict=True):
        wanted = asdict(record)
        wanted |= {columns[name]: value for name, value in wanted.pop("fields").items()}
        got = {name: read_cell(text, wanted.get(name)) for name, text in zip(header, row, strict=True)}
        assert got == dict.fromkeys(header) | wanted


def evaluated(exporter_class, record, path):
    path.write_bytes(export(exporter_class, [record]))
    [row] = read_table(path, "url")
    return row


@pytest.mark.parametrize("exporter_class", TEXT_EXPORTERS)
@seeded
@given(fields=st.dictionaries(*[texts.map(str.strip).filter(bool)] * 2, max_size=4))
def test_evaluate_reads_every_feed(exporter_class, tmp_path_factory, fields):
    row = evaluated(exporter_class, Record("u", fields=fields), tmp_path_factory.getbasetemp() / "feed")
    assert {name: row[name] for name in fields} == fields


def test_a_label_is_no_formula_either():
    header, row = export(exporters.CsvExporter, [Record("u", fields={"=Sum": "-5"})]).decode().splitlines()
    assert (header.split(",")[2], row.split(",")[2]) == ("'=Sum", "-5")


@pytest.mark.parametrize("exporter_class", TEXT_EXPORTERS)
def test_what_a_format_cannot_hold_does_not_lose_the_row(exporter_class, tmp_path):
    record = Record("u", "Bell\x07", {"Size": "M"}, metadata={"a b": ["\ud83d", float("nan")]})
    assert evaluated(exporter_class, record, tmp_path / "feed")["Size"] == "M"
