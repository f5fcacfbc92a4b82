"""How fast a novel's page opens. Usage: python benchmarks/viewer.py DATA [WORDS]

Times are CPU milliseconds of the page's main thread in Chromium.
"""

import sys
import tempfile
from pathlib import Path

from common import corpus, text_of_length
from playwright.sync_api import sync_playwright

import corefer
from corefer.viewer.page import page

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests/viewer"))
import chromium  # noqa: E402

NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
PICK = "document.querySelector('.mention').click()"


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
        path = Path(folder) / "page.html"
        path.write_text(page([view]), encoding="utf-8")
        opened, picked = milliseconds(chromium.launch(playwright), path)
        print(f"{path.stat().st_size / 1e6:.1f} MB, opens in {opened:.0f} ms, picks in {picked:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
