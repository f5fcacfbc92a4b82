"""How `hi` and `multi` behave in Hindi and German. Each text is modelled on a fault; the values are model-labelled."""

import json
import re
from functools import cache
from pathlib import Path

import pytest

import corefer
from corefer import hindi

LINES = Path(__file__).with_name("languages.jsonl").read_text(encoding="utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
HINDI = [name for name, case in CASES.items() if case["kind"] == "hindi"]
MODELS = ("hi", "multi")
# The link is right, but less sure than an edit must be by default.
KNOWN_MISSES = {("hi", "noun-of-light-verb"), ("multi", "noun-of-light-verb"), ("multi", "oblique-singular")}


@cache
def resolved(model, name):
    return corefer.resolve(CASES[name]["text"], model=model)


def check(name, text):
    case = CASES[name]
    assert text == case["resolved"] if "resolved" in case else re.search(case["pattern"], text)


def row(model, name):
    miss = pytest.mark.xfail(strict=True, reason="a known miss", raises=AssertionError)
    return pytest.param(model, name, marks=[miss] if (model, name) in KNOWN_MISSES else [])


@pytest.mark.parametrize(("model", "name"), [row(model, name) for model in MODELS for name in HINDI])
def test_the_rewrite(model, name):
    check(name, resolved(model, name).resolved)


@pytest.mark.parametrize("name", HINDI)
@pytest.mark.parametrize("model", MODELS)
def test_the_rewrite_with_every_edit(model, name):
    check(name, resolved(model, name).rewrite(min_confidence=0).text)


@pytest.mark.parametrize("model", MODELS)
def test_annotate_finds_a_noun_or_a_clause(model):
    text = "सरकार ने नई योजना शुरू की। इसके बाद किसान खुश हुए। इस योजना से गांव बदलेंगे।"
    antecedents = [text[slice(*found.antecedent)] for found in hindi.annotate(text, model=model)]
    assert antecedents == ["सरकार ने नई योजना शुरू की।", "नई योजना"]


def test_german():
    ((teacher, she),) = CASES["german-text"]["same"]
    assert [tuple(teacher), tuple(she)] in resolved("multi", "german-text").spans
