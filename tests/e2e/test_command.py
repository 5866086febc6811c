"""The `sitecrawler` command, away from the checkout. .ci/installs does the same from clean installs."""

import subprocess
import sys
from importlib.metadata import entry_points

import pytest

from sitecrawler import extras
from sitecrawler.outcome import InputError
from tests.e2e.harness import catalogue, facts, read_rows


def sitecrawler(folder, *words):
    [script] = entry_points(group="console_scripts", name="sitecrawler")
    command = [sys.executable, "-m", script.module, *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)


def test_a_crawl_in_a_folder_with_no_project(serve, tmp_path):
    site = serve(catalogue(5))
    crawl = ["crawl", "site", f"-aurl={site.url}", "-sAUTOTHROTTLE_ENABLED=0", "-sHTTPCACHE_ENABLED=1"]
    for _ in range(2):
        sitecrawler(tmp_path, *crawl, "-Oout.csv")
        assert {row["Weight"] for row in read_rows(tmp_path / "out.csv")} == {
            facts(n)["Weight"] for n in range(5)
        }
    assert len(site.paths) == 6
    assert len(list((tmp_path / "data" / "models").glob("*.json"))) == 1


def test_another_projects_settings_are_not_used(tmp_path):
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = shop.settings\n")
    assert sitecrawler(tmp_path, "list").stdout.split() == ["site"]


def test_the_python_interface_does_not_import_scrapy(tmp_path):
    code = "import sys, sitecrawler; sitecrawler.extract('<h1>Jug'); sys.exit('scrapy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=False).returncode == 0


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "scrapy_playwright", None)
    with pytest.raises(InputError, match=r"pip install 'sitecrawler\[render\]'"):
        extras.require("render", "render=true")
