"""Starting Chromium, and the steps that many tests share."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_PATIENCE_MS = 90_000


def missing(reason):
    if os.environ.get("CI", "").lower() in ("true", "1"):
        pytest.fail(reason)
    pytest.skip(reason)


@contextmanager
def chromium():
    expect.set_options(timeout=_PATIENCE_MS / 3)
    with sync_playwright() as playwright:
        found = next(filter(None, map(shutil.which, _NAMES)), playwright.chromium.executable_path)
        if not Path(found).exists():
            missing("no Chromium: install one, or run `playwright install chromium`")
        with playwright.chromium.launch(executable_path=found, args=_QUIET) as browser:
            yield browser


@contextmanager
def visitor(browser, server, token=None, **options):
    """A page that fails its test on an exception or a breach of the content security policy."""
    options = {"viewport": {"width": 1440, "height": 900}, "timezone_id": "UTC"} | options
    with browser.new_context(base_url=f"{server.url}/", **options) as context:
        context.set_default_timeout(_PATIENCE_MS)
        if token:
            headers = {"Authorization": f"Bearer {token}"}
            assert context.request.post("api/v2/session", headers=headers).ok
        page, faults = context.new_page(), []

        def logged(message):
            # Chromium also logs each 4xx, which tests provoke on purpose.
            if message.type == "error" and "Failed to load resource" not in message.text:
                faults.append(message.text)

        page.on("console", logged)
        page.on("pageerror", lambda error: faults.append(str(error)))
        yield page
        assert faults == []


def visit(page, path="", /, **query):
    page.goto(f"./{path}?{urlencode(query)}" if query else f"./{path}")
    settle(page)


def settle(page):
    expect(page.locator("h1, [role=alert]").first).to_be_attached(timeout=_PATIENCE_MS)
    expect(page.locator(".loading, [aria-busy=true]")).to_have_count(0, timeout=_PATIENCE_MS)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def box(page, name):
    """The node of the graph that has this full name, whatever marks it has."""
    return page.locator(f".head:is([aria-label='{name}'], [aria-label^='{name}. '])")


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return Path(download.value.path()).read_bytes()


def exported(page, item):
    page.get_by_text("Export", exact=True).click()
    return downloaded(page, button(page, item))
