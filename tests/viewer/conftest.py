"""One browser of each kind serves all these tests. A test marked with `everywhere` runs in Firefox too."""

from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from corefer.viewer.page import page as whole_page

from . import browsers
from .support import WIDE

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def context_of():
    """Gives each browser's one context. The playwright is stopped after the package, since it holds an event loop."""
    with sync_playwright() as playwright:
        yield cache(lambda name: browsers.launch(playwright, name).new_context(viewport=WIDE, has_touch=True))


@pytest.fixture
def browser_name():
    return "chromium"


@pytest.fixture
def page(context_of, browser_name):
    if not browsers.installed(browser_name):
        pytest.skip(f"needs {browser_name} on PATH")
    page, errors = context_of(browser_name).new_page(), []
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def show(page, tmp_path):
    """Opens views, or a whole page, from a file."""

    def open_file(*views, html=None, anchor=""):
        path = tmp_path / "page.html"
        path.write_text(html or whole_page(views), encoding="utf-8")
        page.goto(path.as_uri() + anchor)
        return page

    return open_file
