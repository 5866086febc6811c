import json
from xml.etree import ElementTree

import openpyxl
import pytest

from tests.e2e.harness import Reply, catalogue, facts, finish, item, save_pages, wait_until

AWKWARD = {"title": "Dr", "Sum": "=1+1", "作者": "王堃", "R&amp;D cost": "-5"}


@pytest.fixture
def pages(tmp_path):
    return save_pages(tmp_path / "pages", 12)


def test_every_format_holds_the_same_values(project, pages):
    for number in range(12):
        fields = {label: f"{value}{number}" for label, value in AWKWARD.items()}
        (pages / f"{number}.html").write_text(item(number, fields=fields), encoding="utf-8")
    project.crawl(pages, *(f"-O{project.folder}/out.{kind}" for kind in ("csv", "json", "xml", "xlsx")))
    records = project.rows()
    assert records[0]["fields"] == facts(0) | {
        "title": "Dr0",
        "Sum": "=1+10",
        "作者": "王堃0",
        "R&D cost": "-50",
    }
    assert json.loads((project.folder / "out.json").read_bytes()) == records
    items = ElementTree.parse(project.folder / "out.xml").getroot()
    assert [{f.get("name"): f.text for f in each.find("fields")} for each in items] == [
        r["fields"] for r in records
    ]
    assert (
        (project.folder / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfurl,title,Maker,Material,Weight,")
    )
    row = project.rows("out.csv")[0]
    expected = {
        "title": "Thing 0",
        "title (field)": "Dr0",
        "Sum": "'=1+10",
        "作者": "王堃0",
        "R&D cost": "-50",
    }
    assert row.items() >= expected.items()
    header, first, *_ = openpyxl.load_workbook(project.folder / "out.xlsx").active.values
    assert dict(zip(header, first, strict=True)) == {k: v or None for k, v in row.items()} | {"Sum": "=1+10"}


def test_a_label_that_first_appears_after_the_sample_has_a_column(project, tmp_path):
    pages = save_pages(tmp_path / "pages", 130)
    (pages / "99z.html").write_text(item(130, fields={"Warranty": "2 years"}))
    project.crawl(pages, feed="out.csv")
    assert sorted(row["Warranty"] for row in project.rows("out.csv")) == [""] * 130 + ["2 years"]
    assert "Warranty" not in project.models[0].read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", ["csv", "json", "xml", "xlsx"])
def test_appending_to_a_closed_format_is_refused(project, pages, kind):
    path = project.folder / f"out.{kind}"
    project.crawl(pages, "-o", path, feed=None)
    before = path.read_bytes()
    assert "Use -O to replace it" in project.refusal(pages, "-o", path, feed=None)
    assert path.read_bytes() == before


def test_json_lines_can_be_appended_to(project, pages):
    path = project.folder / "out.jsonl"
    path.write_text('{"url": "earlier"}')
    path.chmod(0o600)
    project.crawl(pages, "-o", path, feed=None)
    assert project.rows()[0] == {"url": "earlier"}
    assert len(project.rows()) == 13
    assert path.stat().st_mode & 0o777 == 0o600


def test_rows_that_another_crawl_adds_meanwhile_are_kept(project, serve):
    path, site = project.folder / "out.jsonl", serve(catalogue(30))

    def add_a_row(hit):
        wait_until(lambda: any(project.folder.glob(".*.part")))
        with path.open("a") as file:
            file.write('{"url": "other"}\n')
        return Reply(status=404)

    site.pages["/item/0"] = item(0, extra='<a href="/last">More</a>')
    site.pages["/last"] = add_a_row
    project.crawl(site.url, "-o", path, "-sSITECRAWLER_SAMPLE_SIZE=10", feed=None)
    assert project.rows()[0] == {"url": "other"}
    assert len(project.rows()) == 31


def test_feeds_whose_long_names_begin_alike_are_kept_apart(project, pages):
    name = "catalogue-" * 8
    project.crawl(pages, "-O", project.folder / f"{name}.csv", feed=f"{name}.jsonl")
    assert len(project.rows(f"{name}.csv")) == len(project.rows(f"{name}.jsonl")) == 12


def test_standard_output_holds_only_the_chosen_columns(project, pages):
    result = finish(project.start_crawl(pages, "-O", "-:csv", "-sFEED_EXPORT_FIELDS=Weight,title", feed=None))
    assert result.stdout.splitlines()[:2] == ["\ufeffWeight,title", "100 g,Thing 0"]
