import pytest
from playwright.sync_api import expect

from tests.support.events import job_event
from tests.support.server import start_server
from tests.web import estates
from tests.web.browser import box, button, link, visit, visitor


@pytest.fixture(scope="module")
def large(new_database):
    cycle = [
        job_event("there", inputs=["ping", "pong"], outputs=["pong"]),
        job_event("back", inputs=["pong"], outputs=["ping"]),
    ]
    with start_server(new_database()) as server:
        estates.post_all(server, [*estates.tree_with_joins(500), *estates.hub(5000), *cycle])
        yield server


@pytest.fixture
def page(browser, large):
    with visitor(browser, large, large.token) as opened:
        yield opened


def test_a_thousand_nodes_open_as_an_overview_and_only_what_is_near_gets_detail(page):
    visit(page, "explore", node="t0", depth=100)
    expect(page.locator(".block, .box")).to_have_count(1001)
    page.locator(".canvas").click()
    expect(page.locator(".block")).to_have_count(0)
    assert 1 < page.locator(".box").count() < 150


def test_a_hub_is_summarised_and_gives_up_its_readers_a_few_at_a_time(page):
    visit(page, "explore", node="hub")
    expect(page.locator(".box.job")).to_have_count(8)
    expect(button(page, "4,992 more downstream")).to_be_in_viewport()
    button(page, "4,992 more downstream").click()
    expect(button(page, "4,976 more downstream")).to_be_in_viewport()
    link(page, "0 writers, 5,000 readers").click()
    button(page, "Next").click()
    expect(page.get_by_text("Page 2 of 100")).to_be_visible()


def test_a_cycle_has_each_node_and_edge_once(page):
    visit(page, "explore", node="ping", depth=100)
    expect(box(page, "pong")).to_have_count(1)
    expect(page.locator(".canvas .box")).to_have_count(4)
    expect(page.locator(".canvas .arrow")).to_have_count(5)
