"""Written views, so that no model's weights can change what these tests see, and ways to act on a page."""

import json
import re

from typer.testing import CliRunner

from corefer.cli.app import app
from corefer.viewer.view import mark

WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 760}

TEXT = "🙂 Ann met Sue. Her brother Tom waved, and she smiled. They left.\n\nIt rained on him. The dog barked at Ann."


def at(words, occurrence=0, text=TEXT):
    return [found.span() for found in re.finditer(rf"\b{words}\b", text)][occurrence]


def story(title="story"):
    def linked(words, entity, antecedent, confidence, **more):
        return mark(at(words), entity) | {"antecedent": at(antecedent), "confidence": confidence} | more

    rivals = [{"span": at("Sue"), "probability": 0.35}, {"span": at("Her brother Tom"), "probability": 0.02}]
    reasons = {"reasons": ["Both are feminine."], "runners_up": rivals, "technical": "By the sieve Pronouns."}
    return {
        "title": title,
        "text": TEXT,
        "entities": ["Tom", "Ann"],
        "marks": [
            mark(at("Her brother Tom"), 0),
            linked("him", 0, "Her brother Tom", 0.99),
            mark(at("Ann"), 1),
            linked("Her", 1, "Ann", 0.8),
            linked("she", 1, "Her", 0.55, **reasons),
            mark(at("Ann", 1), 1),
        ],
        "unlinked": [{"start": at("It")[0], "end": at("It")[1]}],
        "split_antecedents": [{"anaphor": at("They"), "antecedents": [at("Ann"), at("Her brother Tom")]}],
        "rewrite": {"edits": [(*at("Her"), "Ann's"), (*at("him"), "Tom")], "options": {"min_confidence": 0.6}},
    }


def novel(paragraphs=120):
    """Entity k has k % 3 + 2 mentions, all in paragraph k."""
    text, marks = "", []
    for number in range(paragraphs):
        for _ in range(number % 3 + 2):
            name = f"Guest{number}"
            marks.append(mark((len(text), len(text) + len(name)), number))
            text += f"{name} walked slowly along the river, and thought about the long winter. "
        text += "\n\n"
    return {"title": "novel", "text": text, "entities": [f"Guest{n}" for n in range(paragraphs)], "marks": marks}


def mention(page, words, occurrence=0):
    return page.locator(".mention", has_text=re.compile(f"^{words}$")).nth(occurrence)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def entity(page, name):
    return page.locator(".entity", has=page.get_by_text(name, exact=True))


def style(locator, name):
    return locator.evaluate("(element, name) => getComputedStyle(element)[name]", name)


SELECT = """words => {
    const walker = document.createTreeWalker(document.querySelector("#text"), NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(words));
    const node = walker.currentNode, start = node.data.indexOf(words);
    getSelection().setBaseAndExtent(node, start, node, start + words.length);
}"""
WARNS = "() => !dispatchEvent(new Event('beforeunload', {cancelable: true}))"


def written(text, *entities, title="written"):
    """Each entity is a list of words, which are marked where they first stand."""
    spans = [[(text.index(words), text.index(words) + len(words)) for words in entity] for entity in entities]
    marks = [mark(span, number) for number, entity in enumerate(spans) for span in entity]
    return {"title": title, "text": text, "entities": [entity[0] for entity in entities], "marks": marks}


def saved(page, path):
    with page.expect_download() as download:
        press(page, "Save")
    download.value.save_as(path)
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def command(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def write_records(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
