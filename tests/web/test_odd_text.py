"""Whatever a producer sends stays text."""

import csv
import io
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.support.events import dataset, dataset_event, facet, run_event, run_id
from tests.support.server import start_server
from tests.web.browser import button, downloaded, exported, link, settle, visit, visitor

MARKUP = '<img src=x class="planted">'
NAMESPACE = "s3://a+b@c?d=1,e#f"
TABLE = f"/50%2F&{MARKUP}.ü"
JOB = "=1+1"
SNAPSHOT = 9223372036854775807
SOURCE = f"dataset:{NAMESPACE}:{TABLE}"


@pytest.fixture(scope="module")
def odd(new_database):
    fields = facet(fields=[{"name": MARKUP, "type": MARKUP, "description": MARKUP}])
    written = dataset("@out\x01" + "long" * 500)
    written["outputFacets"] = {"outputStatistics": facet(rowCount=SNAPSHOT, size=0)}
    with start_server(new_database()) as server:
        server.post(
            run_event(
                JOB,
                "FAIL",
                inputs=[dataset(TABLE, namespace=NAMESPACE, schema=fields)],
                outputs=[written],
                job_facets={
                    "sql": facet(query=f"SELECT '{MARKUP}'"),
                    "sourceCodeLocation": facet(type="git", url="javascript:void(0)"),
                },
                run_facets={
                    "errorMessage": facet(message=MARKUP),
                    "custom": facet(
                        snapshot=SNAPSHOT, good="https://logs.example/1", bad="javascript:void(0)"
                    ),
                },
            )
        )
        yield server


@pytest.fixture
def page(browser, odd):
    with visitor(browser, odd, odd.token) as opened:
        yield opened


def shows_markup_as_text(page):
    settle(page)
    expect(page.locator("main")).to_contain_text(MARKUP)
    expect(page.locator(".planted, a[href^='javascript']")).to_have_count(0)
    assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_an_odd_name_leads_from_page_to_page_and_stays_text(page):
    visit(page)
    shows_markup_as_text(page)
    link(page, "Datasets").click()
    page.get_by_role("link", name="planted").click()
    expect(page.locator("h1")).to_have_text(TABLE)
    shows_markup_as_text(page)
    link(page, "Explore lineage").click()
    page.reload()
    shows_markup_as_text(page)
    button(page, f"Trace {TABLE}.{MARKUP}").click()
    expect(page.get_by_role("complementary").locator("h2")).to_have_text(MARKUP)
    visit(page, "search", q="planted")
    shows_markup_as_text(page)
    visit(page, "pipeline", node=f"job:scheduler:{JOB}")
    shows_markup_as_text(page)
    expect(page.get_by_text("javascript:void(0)")).to_be_visible()


def test_a_facet_keeps_its_digits_and_links_only_to_the_web(page):
    visit(page, "run", id=run_id(JOB))
    page.get_by_text("custom", exact=True).click()
    expect(page.locator(".json pre")).to_contain_text(f'"snapshot": {SNAPSHOT}')
    expect(link(page, "https://logs.example/1")).to_have_attribute("rel", "noreferrer")
    expect(page.get_by_text(f"{SNAPSHOT:,} rows, 0 B")).to_be_visible()
    shows_markup_as_text(page)


def test_an_event_is_shown_as_it_was_sent(page):
    visit(page, "events")
    page.locator("summary", has_text=JOB).click()
    expect(page.locator("pre")).to_contain_text(f'"rowCount": {SNAPSHOT}')
    expect(page.locator(".planted")).to_have_count(0)


def test_a_dataset_with_an_odd_name_can_be_hidden(page, odd):
    odd.post(dataset_event(dataset("/old?a#b", namespace=NAMESPACE)))
    visit(page, "datasets")
    link(page, "/old?a#b").click()
    button(page, "Hide from Gabo…").click()
    button(page, "Hide").click()
    expect(page.get_by_role("link", name="planted")).to_be_visible()
    expect(link(page, "/old?a#b")).to_have_count(0)


def test_exports_hold_no_formula_and_no_markup(page):
    visit(page, "explore", node=SOURCE)
    svg = ElementTree.fromstring(exported(page, "Picture (SVG)"))
    assert MARKUP in "".join(svg.itertext())
    edges = exported(page, "Edges (CSV)")
    visit(page, "impact", node=SOURCE)
    for file in (edges, downloaded(page, button(page, "Download CSV"))):
        cells = {cell for row in csv.reader(io.StringIO(file.decode("utf-8-sig"))) for cell in row}
        assert f"'{JOB}" in cells
        assert not any(cell.startswith(("=", "@")) for cell in cells)
