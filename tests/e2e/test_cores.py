"""Saved pages that are read by several processes."""

import os
import signal
import sys
from pathlib import Path

import pytest

from tests.e2e.harness import finish, item, save_pages, wait_until
from tests.template.test_page_types import category, story

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="finds processes through /proc")


@pytest.fixture
def varied(tmp_path):
    folder = save_pages(tmp_path / "pages", 3000)  # Enough to outlast the helpers' start-up.
    odd = {f"story{number}": story(number) for number in range(150)}
    odd |= {f"list{number}": category(number) for number in range(20)}
    odd["odd0"] = "<title>404 Not Found</title><h1>Not Found</h1>"
    odd["odd1"] = item(451, fields={f"Label {number:x}z": "yes" for number in range(2100)})
    odd["odd2"] = "\x89PNG\0\0\0"
    for name, html in odd.items():
        (folder / f"{name}.html").write_text(html, encoding="utf-8")
    return folder


def helpers_of(process):
    lines = {path.parent: read(path) for path in Path("/proc").glob("[0-9]*/cmdline")}
    own = (path for path in lines if f"PPid:\t{process.pid}\n" in read(path / "status"))
    return [int(path.name) for path in own if "popen_loky" in lines[path]]


def read(path):
    try:
        return path.read_text(errors="replace")
    except OSError:  # The process has ended.
        return ""


def is_gone(pid):
    return not read(Path(f"/proc/{pid}/cmdline"))


def start_midway(project, count):
    process = project.start_crawl(save_pages(project.folder / "pages", count), "-sSITECRAWLER_CORES=2")
    wait_until(lambda: len(helpers_of(process)) == 2 and project.models)
    return process, helpers_of(process)


@pytest.mark.parametrize("arguments", [{}, {"emit": "cards"}, {"limit": 3100}], ids=str)
def test_any_number_of_cores_gives_the_same_rows_and_counts(project, varied, arguments):
    def crawl(cores):
        options = (f"-sSITECRAWLER_CORES={cores}", f"-sSITECRAWLER_DATA_DIR={project.folder}/data{cores}")
        summary = project.crawl(varied, *options, **arguments)
        return project.rows(), [line for line in summary.splitlines() if line.startswith(" ")]

    rows, skipped = crawl(1)
    assert rows and skipped
    assert crawl(3) == (rows, skipped)


@linux_only
def test_a_helper_that_dies_costs_no_row(project):
    process, helpers = start_midway(project, 8000)
    os.kill(helpers[0], signal.SIGKILL)
    result = finish(process)
    assert (result.returncode, len(project.rows())) == (0, 8000), result.stderr
    assert "Traceback" not in result.stderr


@linux_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_helpers_end_with_the_crawl(project, stop):
    process, helpers = start_midway(project, 8000)
    process.send_signal(stop)
    summary = finish(process).stderr
    assert "Traceback" not in summary
    if stop == signal.SIGINT:
        assert f"{len(project.rows()):,} pages fetched, {len(project.rows()):,} rows" in summary
    wait_until(lambda: all(map(is_gone, helpers)))
