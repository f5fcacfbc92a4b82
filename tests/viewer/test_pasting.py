"""The box to paste into. The browser itself answers its requests, so no connection is made."""

import pytest
from playwright.sync_api import expect

from corefer.viewer.page import paste_page

from .support import TEXT, WARNS, mention, press, saved, story


@pytest.fixture
def resolve(page):
    """Presses Resolve, and returns the request's route, which is yet to be answered."""
    routes = []
    page.route("**/", lambda route: route.fulfill(body=paste_page(), content_type="text/html"))
    page.route("**/v1/view", lambda route: routes.append(route))
    page.goto("http://127.0.0.1/")

    def send(text=TEXT):
        page.locator("textarea").fill(text)
        press(page, "Resolve")
        while not routes:
            page.wait_for_timeout(10)
        return routes.pop()

    return send


def test_the_page_asks_for_a_token_and_sends_it_as_utf_8(page, resolve):
    page.get_by_label("Keep pronouns").check()
    resolve().fulfill(status=401)
    expect(page.locator("#paste-status")).to_contain_text("The server needs its token. Enter the COREFER_TOKEN")
    page.evaluate("() => { const send = fetch; fetch = (to, how) => ((window.sent = how.headers), send(to, how)) }")
    page.get_by_label("Token").fill("pä-गुप्त ")
    route = resolve()
    assert page.evaluate("sent.Authorization").encode("latin-1") == "Bearer pä-गुप्त".encode()
    assert route.request.post_data_json["text"] == TEXT and route.request.post_data_json["rewrite"]["gloss"] is True
    route.fulfill(json=story())
    expect(mention(page, "she")).to_be_visible()


def test_markup_is_told_from_the_text_unless_it_is_chosen(page, resolve):
    texts = {
        "<p>Ann left.</p>": "html",
        "Ann <b>left</b>.": "html",
        "# Notes\n\nAnn left.": "markdown",
        "See [her page](http://x/y).": "markdown",
        "Close it:\n\n```\n</p>\n```": "markdown",
        '<img src="logo.png">\n<p>Ann</p>\n\n## Use\n\n```\nit\n```': "markdown",
        "Ann <ann@example.org> wrote that 2 * 3 < 7 > 1, in ``her words''.": "plain",
        "<ann> I left\n<bob> #why": "plain",
    }
    for text, markup in [*texts.items(), ("<p>Ann left.</p>", "plain")]:
        if texts[text] != markup:
            page.get_by_label("Read as").select_option(markup)
        route = resolve(text)
        assert route.request.post_data_json["markup"] == markup, text
        route.fulfill(json=story())
        expect(page.locator("#paste-status")).to_contain_text(f"Read as {markup}", ignore_case=True)


def test_errors_say_what_to_do(page, resolve):
    status = page.locator("#paste-status")
    press(page, "Resolve")
    expect(status).to_contain_text("Paste a text")
    resolve().abort()
    expect(status).to_contain_text("Check that corefer serve is still running")
    remedies = {413: "higher --max-bytes", 503: "Try again in a moment", 422: "<b>cause</b>. Change it", 500: "its log"}
    for code, remedy in remedies.items():
        resolve().fulfill(status=code, json={"detail": "<b>cause</b>"})
        expect(status).to_contain_text(remedy)


def test_corrections_outlast_the_next_text(page, resolve, tmp_path):
    for _ in range(2):
        resolve().fulfill(json=story())
    press(page, "Correct")
    expect(page.locator("#pager")).to_be_hidden()  # a text without corrections is replaced
    route = resolve()
    mention(page, "she").click()
    press(page, "Remove")
    route.fulfill(json=story())
    expect(page.locator("#document-place")).to_have_text("1 of 2")
    assert page.evaluate(WARNS)
    resolve().fulfill(json=story())
    expect(page.locator("#document-place")).to_have_text("2 of 2")
    first, second = saved(page, tmp_path / "corrected.jsonl")
    assert [len(record["clusters"][0]) for record in (first, second)] == [3, 4] and first["id"] != second["id"]
    press(page, "Undo")
    expect(page.locator("#document-place")).to_have_text("1 of 2")
    expect(mention(page, "she")).to_be_visible()
