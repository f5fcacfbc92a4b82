"""One Chromium serves all these tests."""

import pytest
from playwright.sync_api import expect, sync_playwright

from corefer.viewer.page import page as whole_page

from . import chromium
from .support import WIDE

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def context():
    """Playwright is stopped after this package, since it holds the thread's event loop."""
    if not chromium.COMMAND:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield chromium.launch(playwright).new_context(viewport=WIDE, has_touch=True)


@pytest.fixture
def page(context):
    page, errors = context.new_page(), []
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
