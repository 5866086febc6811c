"""Writes a report, and reads what it shows."""

import turbohtml


def report(project, site):
    result = project.run("report", site, "-O", path := project.folder / "report.html")
    assert result.returncode == 0, result.stderr
    return path


def parsed(path):
    return turbohtml.parse(path.read_text(encoding="utf-8"))


def texts(node, selector):
    return [" ".join(each.text.split()) for each in node.select(selector)]


def fields(page):
    return {texts(row, "th")[0]: texts(row, "td")[1:] for row in page.select("#fields tbody tr")}
