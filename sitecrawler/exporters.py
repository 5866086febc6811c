"""Feed exporters that stay valid whatever a site calls its fields."""

import codecs
import csv
import json
import pickle
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from typing import IO, Any, Self
from xml.sax.saxutils import escape, quoteattr

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter
from scrapy.utils.serialize import ScrapyJSONEncoder

from sitecrawler.feeds import cells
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

    def start_exporting(self) -> None:
        self.write(f'<?xml version="1.0" encoding="{self.charset}"?>\n<items>\n')

    def export_item(self, item: Any) -> None:
        values = self.values(item)
        if values.get("metadata"):  # Nested as deep as the site likes.
            values["metadata"] = cells.cell(values["metadata"])
        self.write(_NOT_XML.sub("\ufffd", f"<item>{_xml(values)}</item>\n"))

    def finish_exporting(self) -> None:
        self.write("</items>\n")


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


class CsvExporter(_Exporter):
    """Rows wait in a temporary file until the end, when every column is known."""

    def __init__(self, file: IO[bytes], *, crawler: Crawler | None = None, **options: Any) -> None:
        self._with_header = options.pop("include_headers_line", True)
        super().__init__(file, **options)
        self._crawler = crawler
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115 (closed by finish_exporting)
        self._rows = 0
        self._keys: dict[str, None] = {}
        self._fields: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> Self:
        return cls(file, crawler=crawler, **options)

    def export_item(self, item: Any) -> None:
        if isinstance(item, Record):
            own, learned = {key: getattr(item, key) for key in (*cells.LEADING, *cells.TRAILING)}, item.fields
        else:
            own, learned = ItemAdapter(item).asdict(), {}
        self._keys.update(dict.fromkeys(own))
        self._fields.update(learned)
        row = [{name: cells.cell(value) for name, value in part.items()} for part in (own, learned)]
        pickle.dump(row, self._spool)
        self._rows += 1

    def finish_exporting(self) -> None:
        pipeline = self._crawler.get_item_pipeline(ApplyPipeline) if self._crawler else None
        known = pipeline.columns if pipeline else []
        keys = [key for key in self._keys if not pipeline or key not in pipeline.overrides.dropped_keys]
        headers = cells.headers([*known, *sorted(self._fields.difference(known))], self._keys)
        columns = [*(key for key in keys if key in cells.LEADING), *headers.values(), *keys]
        shown = self.chosen() or {column: column for column in columns}
        if self.charset == "utf-8":
            self.write("\ufeff")  # Without it Excel reads the file in the system's own charset.
        writer = csv.writer(self, **self._kwargs)
        if self._with_header:
            writer.writerow(map(cells.as_text, shown.values()))
        writer.writerows(self._spooled_rows(headers, shown))

    def _spooled_rows(self, headers: dict[str, str], columns: Iterable[str]) -> Iterator[list[str]]:
        with self._spool as spool:
            spool.seek(0)
            for _ in range(self._rows):
                own, learned = pickle.load(spool)
                row = own | {headers[name]: text for name, text in learned.items()}
                yield [cells.as_text(row.get(column, "")) for column in columns]
