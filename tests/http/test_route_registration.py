from litestar import post
from litestar.params import JSONBody
from litestar.testing import TestClient

from gabo.http.routing import App


@post("/api/v2/first/size")
async def first(data: JSONBody[str]) -> int:
    return len(data)


@post("/api/v2/second")
async def second() -> None: ...


def test_only_the_routes_that_were_asked_for_are_registered():
    app = App([first, second], openapi_config=None)
    client = TestClient(app)
    assert client.options("/api/v2/first/size/").headers["Allow"] == "OPTIONS, POST"
    assert [route.path for route in app.routes] == ["/api/v2/first/size"]
    assert client.get("/api/v2/second").status_code == 405
    assert client.post("/api/v2/third").status_code == 404


def test_an_app_keeps_its_body_limit_when_another_has_the_same_routes():
    large, small = (App([first], request_max_body_size=size) for size in (1000, 10))
    large.all_routes()
    small.all_routes()
    assert TestClient(large).post("/api/v2/first/size", json="x" * 100).json() == 100
    assert TestClient(small).post("/api/v2/first/size", json="x" * 100).status_code == 413
