"""How fast a novel's page opens, against the first release's. Usage: python benchmarks/viewer.py DATA [WORDS]

Both pages show one result. Times are CPU milliseconds of the page's main thread in Chromium.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import jinja2
from common import corpus, text_of_length
from playwright.sync_api import sync_playwright

import corefer
from corefer.viewer.page import page
from corefer.viewer.view import pieces

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests/viewer"))
import chromium  # noqa: E402

RELEASED_TEMPLATE = "ed688a6:src/corefer/templates/page.html"
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
PICK = "document.querySelector('.mention').click()"


def released_page(view):
    source = subprocess.check_output(["git", "show", RELEASED_TEMPLATE], cwd=ROOT, text=True)
    marks = [mark | {"note": mark.get("technical", "")} for mark in view["marks"]]
    sizes = Counter(mark["entity"] for mark in marks)
    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(source)
    return template.render(views=[view | {"marks": marks}], pieces=pieces, sizes=lambda _: sizes)


def milliseconds(browser, path):
    """To open the page and draw it, and then to pick a mention."""
    tab = browser.new_page(viewport={"width": 1280, "height": 800})
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent():
        tab.evaluate(NEXT_FRAME)
        metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
        return 1000 * metrics["TaskDuration"]

    tab.goto(path.as_uri(), timeout=0)
    opened = spent()
    tab.evaluate(PICK)
    picked = spent() - opened
    tab.close()
    return opened, picked


def main(data, words="31000"):
    documents = [document.with_text() for document in corpus(data, "litbank/train.conll.gz")]
    view = corefer.load("en-fast", threads=1).resolve(text_of_length(documents, int(words))).view("LitBank")
    print(f"{int(words):,} words, {len(view['entities']):,} entities, {len(view['marks']):,} mentions")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        times = {}
        for name, html in (("present", page([view])), ("released", released_page(view))):
            path = Path(folder) / f"{name}.html"
            path.write_text(html, encoding="utf-8")
            opened, picked = times[name] = milliseconds(browser, path)
            print(f"{name}: {path.stat().st_size / 1e6:.1f} MB, opens in {opened:.0f} ms, picks in {picked:.0f} ms")
    opening, picking = (
        present / released for present, released in zip(times["present"], times["released"], strict=True)
    )
    print(f"present / released: {opening:.2f} to open, {picking:.2f} to pick")


if __name__ == "__main__":
    main(*sys.argv[1:])
