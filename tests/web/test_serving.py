import re

import httpx
import pytest

from gabo.http.web import PAGES


@pytest.fixture(scope="module")
def anyone(shop):
    with httpx.Client(base_url=shop.url, trust_env=False) as client:
        yield client


def assets(anyone):
    return re.findall(r'(?:src|href)="\./(assets/[^"]+)"', anyone.get("/").text)


@pytest.mark.parametrize("path", PAGES)
def test_every_page_is_the_app_under_the_root_path(anyone, path):
    response = anyone.get(path)
    assert '<base href="/gabo/"' in response.text
    assert response.headers["cache-control"] == "no-cache"


def test_the_policy_allows_no_inline_or_foreign_code(anyone):
    policy = anyone.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    sources = {word for directive in policy.split(";") for word in directive.split()[1:]}
    assert sources == {"'none'", "'self'", "blob:"}


def test_files_are_compressed_and_kept(anyone):
    names = assets(anyone)
    assert names
    for name in names:
        packed = anyone.get(name)
        plain = anyone.get(name, headers={"Accept-Encoding": "br, gzip;q=0"})
        assert packed.headers["content-encoding"] == "gzip"
        assert "content-encoding" not in plain.headers
        assert packed.content == plain.content
        assert "immutable" in packed.headers["cache-control"]


@pytest.mark.parametrize(
    "path", ["/api/v2/nothing", "/nothing", "/assets/gone.js", "/assets/..%2Findex.html"]
)
def test_other_paths_are_not_found_in_json(anyone, path):
    response = anyone.get(path)
    assert (response.status_code, response.json()["code"]) == (404, 404)


def test_the_licence_notice_covers_the_page_and_its_worker(anyone):
    notice = anyone.get("/assets/third-party-licenses.txt").text
    for library in ("react-dom", "d3-zoom", "lucide-react", "@dagrejs/dagre", "@dagrejs/graphlib"):
        assert f"## {library} " in notice
