from tests.e2e.harness import facts, item, save_pages

SITES = """
[sites.things]
url = "pages"
limit = 20
schedule = "0 3 * * 1"
rename = { "maker:" = "Brand", Hieght = "Height" }
drop = ["Material", "metadata"]
order = ["Code", "Weight"]
delimiters = ["ships from"]
pin.Code = { css = "div::attr(data-code)" }
pin.title = { xpath = "concat('No. ', //div/@data-code)" }
"""


def test_a_named_site_is_a_spider_with_the_users_fields(project):
    pages = save_pages(project.data / "pages", 0)
    for number in range(30):
        note = "<p><i>ships from</i> <i>Leith</i></p>" if number == 0 else ""
        (pages / f"{number}.html").write_text(item(number, f'<div data-code="C{number}"></div>{note}'))
    (project.data / "sites.toml").write_text(SITES)
    assert project.run("list").stdout.split() == ["site", "things"]
    for options in ([], ["-a", "relearn=true"]):
        result = project.run("crawl", "things", "-O", project.folder / "out.csv", *options)
        rows = project.rows("out.csv")
        assert len(rows) == 20
        assert list(rows[0])[:5] == ["url", "title", "Code", "Weight", "Brand"]
        assert not {"Maker", "Material", "metadata"} & set(rows[0])
        expected = {"title": "No. C0", "Code": "C0", "Brand": facts(0)["Maker"], "ships from": "Leith"}
        assert rows[0].items() >= expected.items()
        assert "no page had: Hieght" in result.stderr


def test_a_mistake_in_the_file_is_named_and_stops_only_what_needs_the_file(project):
    (project.data / "sites.toml").write_text('[sites.things]\nurl = "pages"\nlimt = 3')
    for command in (["list"], ["crawl", "things"]):
        result = project.run(*command)
        assert result.returncode == 2
        assert result.stderr.endswith("sites.toml, [sites.things]: Unknown key 'limt'. Did you mean limit?\n")
    project.crawl(save_pages(project.folder / "pages", 5))


def test_evaluate_scores_a_feed_field_by_field(project):
    pages = save_pages(project.folder / "pages", 10)
    project.crawl(pages)
    checked = project.folder / "checked.csv"
    first, second = ((pages / f"{number}.html").as_uri() for number in range(2))
    checked.write_text(f"url,Weight,Colour\n{first},100 g,Red\n{second},1 kg,\n")
    result = project.run("evaluate", project.folder / "out.jsonl", checked, "--at-least", "0.5")
    assert [line.split() for line in result.stdout.splitlines()[1:4]] == [
        ["Weight", "0.500", "0.500", "0.500", "2"],
        ["Colour", "-", "0.000", "0.000", "1"],
        ["All", "fields", "0.500", "0.333", "0.400", "3"],
    ]
    assert "checked '1 kg', feed '113 g'" in result.stdout
    assert result.returncode == 1
