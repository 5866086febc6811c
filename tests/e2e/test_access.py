"""Headers, cookies and a proxy: sent to the site, to no other, and written nowhere."""

from base64 import b64encode

import pytest

from tests.e2e.harness import Reply, catalogue, hub, item, item_paths, redirect

# Each has a word that no port, hash or escaping can make or hide.
SECRETS = {
    "SHOP_TOKEN": "t0ken-quince",
    "SHOP_SESSION": "s3ssion-medlar",
    "GATE_PASSWORD": "p@ss/w:rd#damson",
}
SITE = """
[sites.shop]
url = "%s"
headers = { X-Api-Key = "Key ${SHOP_TOKEN}", User-Agent = "Tinmouth" }
cookies = { session = "${SHOP_SESSION}", region = "north" }
settings = { AUTOTHROTTLE_ENABLED = false }
"""


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name, value in SECRETS.items():
        monkeypatch.setenv(name, value)


def basic(user):
    return "Basic " + b64encode(f"{user}:{SECRETS['GATE_PASSWORD']}".encode()).decode()


def assert_no_secret(project, said):
    files = b"".join(path.read_bytes() for path in project.folder.rglob("*") if path.is_file())
    assert not [word for word in (b"quince", b"medlar", b"damson") if word in files + said.encode()]


def test_a_named_sites_headers_and_cookies_go_to_it_alone(project, serve):
    other = serve({})
    site = serve(
        catalogue(6) | {"/robots.txt": redirect(other.url + "robots.txt"), "/out": redirect(other.url)}
    )
    site.pages["/"] = Reply(
        hub(*item_paths(6), "/out", "/account/logout"), headers={"Set-Cookie": "region=south"}
    )
    site.pages["/item/5"] = lambda hit: item(5) if site.paths.count("/item/5") > 1 else Reply(status=500)
    (project.data / "sites.toml").write_text(SITE % site.url)
    result = project.run("crawl", "shop", "-L", "DEBUG", "-O", project.folder / "out.jsonl")
    assert project.row_paths() == item_paths(6)
    assert {(hit.headers["X-Api-Key"], hit.headers["User-Agent"]) for hit in site.hits} == {
        ("Key t0ken-quince", "Tinmouth")
    }
    cookies = {hit.path: hit.headers["Cookie"] for hit in site.hits}
    assert cookies["/"] == "session=s3ssion-medlar; region=north"
    assert cookies["/item/5"] == "session=s3ssion-medlar; region=south"
    assert "/account/logout" not in site.paths
    [robots] = other.hits
    assert not {"X-Api-Key", "Cookie"} & set(robots.headers)
    swept = project.run("sweep", "shop", "-L", "DEBUG")
    reported = project.run("report", "shop", "-O", project.folder / "report.html")
    assert (swept.returncode, reported.returncode) == (0, 0)
    assert_no_secret(project, result.stderr + swept.stderr + reported.stderr)


def test_a_site_that_the_start_redirects_to_is_sent_no_secret(project, serve):
    moved = serve(catalogue(5))
    site = serve({"/": redirect(moved.url)})
    url = site.url.replace("//", "//ann:${GATE_PASSWORD}@")
    said = project.crawl(url, headers="X-Api-Key: ${SHOP_TOKEN}", cookies="Cookie: a=1; b=${SHOP_SESSION}")
    sent = site.hits[-1].headers
    assert (sent["Authorization"], sent["Cookie"]) == (basic("ann"), "a=1; b=s3ssion-medlar")
    assert not {name for hit in moved.hits for name in hit.headers} & {"X-Api-Key", "Cookie", "Authorization"}
    assert "headers, cookies and password were not sent" in said


def test_every_request_goes_through_the_proxy(project, serve):
    site = serve({})
    proxy = serve({site.origin + path: page for path, page in catalogue(5).items()})
    address = proxy.origin.replace("//", "//gate:${GATE_PASSWORD}@")
    said = project.crawl(site.url, "-L", "DEBUG", proxy=address)
    assert project.row_paths() == item_paths(5)
    assert site.hits == []
    assert proxy.paths[0] == f"{site.url}robots.txt"
    assert {hit.headers["Proxy-Authorization"] for hit in proxy.hits} == {basic("gate")}
    assert_no_secret(project, said)
    refusal = project.refusal(site.url.replace("http", "https"), proxy=address)  # It cannot open a tunnel.
    assert "refused by the proxy" in refusal
    assert_no_secret(project, refusal)
