"""Feed exporters that stay valid whatever a site calls its fields."""

import codecs
import csv
import json
import re
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import closing
from dataclasses import fields
from io import BytesIO
from typing import IO, Any, Self
from xml.sax.saxutils import escape, quoteattr

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter, CsvItemExporter
from scrapy.utils.serialize import ScrapyJSONEncoder

from sitecrawler import outcome
from sitecrawler.feeds import cells
from sitecrawler.feeds.table import Table
from sitecrawler.pipelines.apply import ApplyPipeline
from sitecrawler.record import Record

_KEYS = [field.name for field in fields(Record)]
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_XML_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")


class _Exporter(BaseItemExporter):
    unencodable = "backslashreplace"

    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self.file = file
        # A BOM belongs at the start of a CSV file and nowhere else.
        self.charset = codecs.lookup(self.encoding or "utf-8").name.removesuffix("-sig")
        self._encode = codecs.getincrementalencoder(self.charset)(self.unencodable).encode

    def write(self, text: str) -> None:
        self.file.write(self._encode(text))

    def chosen(self) -> Mapping[str, str] | None:
        """FEED_EXPORT_FIELDS: each wanted key or field, and what to call it."""
        wanted = self.fields_to_export
        return wanted if wanted is None or isinstance(wanted, Mapping) else {name: name for name in wanted}

    def values(self, item: Any) -> dict[str, Any]:
        """A record holds plain data already, so it is spared the deep copy that Scrapy would make."""
        if not isinstance(item, Record):
            return dict(self.get_serialized_fields(item))
        values = {key: getattr(item, key) for key in _KEYS}
        if chosen := self.chosen():
            return {shown: values.get(name, item.fields.get(name)) for name, shown in chosen.items()}
        return values


class JsonLinesExporter(_Exporter):
    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(file, **options)
        defaults: dict[str, Any] = {
            "ensure_ascii": not self.charset.startswith("utf"),
            "indent": self.json_indent(),
        }
        self._encoder = ScrapyJSONEncoder(allow_nan=False, **(defaults | self._kwargs))

    def json_indent(self) -> int | None:
        return None

    def json(self, item: Any) -> str:
        values = self.values(item)
        try:
            text = self._encoder.encode(values)
        except ValueError:  # A page's own JSON-LD may hold NaN or 1e999, which JSON has no way to write.
            text = self._encoder.encode(json.loads(json.dumps(values, default=str), parse_constant=str))
        # Python's splitlines, and others, take these for the end of a line.
        return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")

    def export_item(self, item: Any) -> None:
        self.write(self.json(item) + "\n")


class JsonExporter(JsonLinesExporter):
    _separator = "\n"

    def json_indent(self) -> int | None:
        return self.indent or None

    def start_exporting(self) -> None:
        self.write("[")

    def export_item(self, item: Any) -> None:
        self.write(self._separator + self.json(item))
        self._separator = ",\n"

    def finish_exporting(self) -> None:
        self.write("\n]\n")


class XmlExporter(_Exporter):
    """A label is seldom a valid element name, so it goes in an attribute: `<field name="...">`."""

    unencodable = "xmlcharrefreplace"

    def __init__(self, file: IO[bytes], **options: Any) -> None:
        self._root, self._item = options.pop("root_element", "items"), options.pop("item_element", "item")
        super().__init__(file, **options)

    def start_exporting(self) -> None:
        self.write(f'<?xml version="1.0" encoding="{self.charset}"?>\n<{self._root}>\n')

    def export_item(self, item: Any) -> None:
        values = self.values(item)
        if isinstance(item, Record) and values.get("metadata"):  # Nested as deep as the site likes.
            values["metadata"] = cells.cell(values["metadata"])
        self.write(_NOT_XML.sub("\ufffd", f"<{self._item}>{_xml(values)}</{self._item}>\n"))

    def finish_exporting(self) -> None:
        self.write(f"</{self._root}>\n")


def _xml(value: Any, labels: bool = False) -> str:
    if isinstance(value, dict):
        return "".join(
            f"<field name={quoteattr(str(name))}>{_xml(each)}</field>"
            if labels or not _XML_NAME.fullmatch(str(name))
            else f"<{name}>{_xml(each, labels=name == 'fields')}</{name}>"
            for name, each in value.items()
        )
    if isinstance(value, list):
        return "".join(f"<value>{_xml(each)}</value>" for each in value)
    return "" if value is None else escape(str(value), {"\r": "&#13;"})


class _TableExporter(_Exporter):
    def __init__(self, file: IO[bytes], *, crawler: Crawler | None = None, **options: Any) -> None:
        super().__init__(file, **options)
        self.crawler = crawler
        self.table = Table()

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> Self:
        return cls(file, crawler=crawler, **options)

    def cell(self, value: Any) -> str:
        return cells.cell(value)

    def export_item(self, item: Any) -> None:
        if isinstance(item, Record):
            own, learned = {key: getattr(item, key) for key in (*cells.LEADING, *cells.TRAILING)}, item.fields
        else:
            own, learned = ItemAdapter(item).asdict(), {}
        self.table.add(*({name: self.cell(value) for name, value in part.items()} for part in (own, learned)))

    def finish_exporting(self) -> None:
        pipeline = self.crawler.get_item_pipeline(ApplyPipeline) if self.crawler else None
        known, dropped = (pipeline.columns, pipeline.overrides.dropped_keys) if pipeline else ([], ())
        with closing(self.table):
            columns = self.table.lay_out(known, dropped)
            self.write_table(self.chosen() or {column: column for column in columns})

    @abstractmethod
    def write_table(self, columns: Mapping[str, str]) -> None:
        """`columns` gives each one's header."""


class CsvExporter(_TableExporter):
    for_excel = True

    def __init__(self, file: IO[bytes], **options: Any) -> None:
        self._with_header = options.pop("include_headers_line", True)
        super().__init__(file, **options)

    def cell(self, value: Any) -> str:
        return cells.as_text(cells.cell(value))

    def write_table(self, columns: Mapping[str, str]) -> None:
        if self.charset == "utf-8" and self.for_excel:
            self.write("\ufeff")  # Without it Excel reads the file in the system's own charset.
        writer = csv.writer(self, **self._kwargs)
        if self._with_header:
            writer.writerow(map(cells.as_text, columns.values()))
        writer.writerows(self.table.rows(columns))


class SharedCsvExporter(CsvExporter):
    """For the add-on: a project's own items get the cells that Scrapy would give them."""

    def __init__(self, file: IO[bytes], **options: Any) -> None:
        own = {name: options.pop(name) for name in ("join_multivalued", "errors") if name in options}
        super().__init__(file, **options)
        self._stock = CsvItemExporter(BytesIO(), **own)
        self.for_excel = (self.encoding or "").lower().endswith("sig")

    def export_item(self, item: Any) -> None:
        if isinstance(item, Record):
            self.for_excel = True
            return super().export_item(item)
        values = self._stock.get_serialized_fields(item, include_empty=True)
        return self.table.add({name: self._as_written(value) for name, value in values}, {})

    def _as_written(self, value: Any) -> str:
        return value.decode(self.charset) if isinstance(value, bytes) else "" if value is None else str(value)


class XlsxExporter(_TableExporter):
    def start_exporting(self) -> None:
        # Scrapy's own storage, which a project with the add-on has, would add a second workbook to the file.
        self._appending = getattr(self.file, "mode", "") == "ab" and self.file.tell() > 0
        if self._appending and self.crawler:
            outcome.fail(self.crawler, f"Cannot add to {self.file.name}: set the feed's mode to 'overwrite'.")

    def write_table(self, columns: Mapping[str, str]) -> None:
        from sitecrawler.feeds.workbook import write_workbook  # Other formats do without its import.

        if not self._appending:
            write_workbook(self.file, columns.values(), lambda: self.table.rows(columns))
