"""How `hi` and `multi` behave outside English. Each text is modelled on a fault; the values are model-labelled."""

import json
import re
from functools import cache
from itertools import accumulate, chain
from pathlib import Path

import pytest

import corefer
from corefer import hindi

LINES = Path(__file__).with_name("languages.jsonl").read_text(encoding="utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
HINDI = [name for name, case in CASES.items() if case["kind"] in ("hindi", "wrong-link")]
OTHERS = [name for name, case in CASES.items() if case["kind"] in ("false-edit", "name", "left-alone")]
MODELS = ("hi", "multi")
# The link is right, but less sure than an edit must be by default.
KNOWN_MISSES = {("multi", "noun-of-light-verb")}
MISS = pytest.mark.xfail(strict=True, reason="a known miss", raises=AssertionError)


@cache
def resolved(model, name):
    return corefer.resolve(CASES[name]["text"], model=model)


def check(name, text):
    case = CASES[name]
    assert text == case["resolved"] if "resolved" in case else re.search(case["pattern"], text)


def row(model, name):
    return pytest.param(model, name, marks=[MISS] if (model, name) in KNOWN_MISSES else [])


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


@pytest.mark.parametrize(("model", "name"), [row("multi", name) for name in OTHERS])
def test_the_rewrite_in_other_languages(model, name):
    check(name, resolved(model, name).resolved)


@pytest.mark.parametrize("name", OTHERS)
def test_the_rewrite_in_other_languages_with_every_edit(name):
    check(name, resolved("multi", name).rewrite(min_confidence=0).text)


@pytest.mark.parametrize("options", [pytest.param({}, marks=MISS), {"min_confidence": 0}])
def test_a_language_with_no_file_is_glossed(options):
    result = corefer.resolve("Erik Lund kom hem sent. Han var trött. Jag såg honom.", model="multi")
    assert result.rewrite(**options).text.endswith("Han [Erik Lund] var trött. Jag såg honom [Erik Lund].")


@pytest.mark.parametrize(
    "words", ["王小明 买了 一 本书 。 他们 很 高兴 。", "山田太郎 さん は 病院 を 開設 した 。 彼女 は 記者 だ 。"]
)
def test_no_mention_is_cut_inside_a_word(words):
    edges = {0, *accumulate(map(len, words.split()))}
    mentions = corefer.resolve(words.replace(" ", ""), model="multi").linked.mentions.characters
    assert min(mentions)[0] == 0 and set(chain(*mentions)) <= edges


def test_german():
    ((teacher, she),) = CASES["german-text"]["same"]
    assert [tuple(teacher), tuple(she)] in resolved("multi", "german-text").spans
