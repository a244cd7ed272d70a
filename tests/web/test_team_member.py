"""The web app works for someone who has only a role in one team."""

import re

from playwright.sync_api import expect

from tests.support.three_teams import job, node, three_teams
from tests.web.browser import visit, visitor


def test_a_member_browses_without_errors_or_other_teams_names(browser, database_url):
    with three_teams(database_url) as company:
        run = company.server.get("/api/v2/runs", node=job("finance"))["runs"][0]["id"]
        pages = {
            "": {},
            "datasets": {},
            "dataset": {"node": node("finance")},
            "pipelines": {},
            "pipeline": {"node": job("finance")},
            "run": {"id": run},
            "alerts": {},
            "unused": {},
            "search": {"q": "zq"},
            "impact": {"node": node("finance")},
            "explore": {"node": node("finance")},
        }
        with visitor(browser, company.server, company.secrets["finance-viewer"]) as page:
            refused = []
            page.on("response", lambda one: one.status >= 400 and refused.append(one.url))
            for path, query in pages.items():
                visit(page, path, **query)
                expect(page.locator("body")).to_contain_text("zqfin")
                assert not re.search("zqhr|zqsal", page.content()), path
            expect(page.locator("body")).to_contain_text("Restricted (sales)")
        assert refused == []
