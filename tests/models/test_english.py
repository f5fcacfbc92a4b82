"""How each bundled English model behaves: small texts, each modelled on a fault. Their values are model-labelled."""

import json
import pickle
import re
from functools import cache
from pathlib import Path

import pytest

import corefer
from corefer.formats import conll2012
from corefer.formats.conll2012 import to_conll2012
from corefer.scoring.compare import compare

HERE = Path(__file__).parent
MODELS = ("en-large", "en", "en-fast", "en-paper")
FILES = ("english", "everyday", "wordings", "documents")
LINES = [line for name in FILES for line in (HERE / f"{name}.jsonl").open(encoding="utf-8")]
CASES = {case["id"]: case for case in map(json.loads, LINES)}
KNOWN_MISSES = json.loads((HERE / "known_misses.json").read_text(encoding="utf-8"))
# For the cases that say in words what they expect.
REWRITTEN = {
    "nested-possessive": "Daniel phoned Daniel's sister. Daniel's sister did not answer.",
    "bracket-in-name": "Ingrid Solberg (born 1961 in Bergen) is a sculptor. Ingrid Solberg works in granite.",
    "name-is-representative": '"I will lock up," Victor promised. Victor forgot.',
    "offsets-survive-spacing": "Edith Marlowe (1870--1934) drew ``maps''.\n\n\n  Edith Marlowe never  travelled.",
    "verb-not-replaced": CASES["verb-not-replaced"]["text"],
    "one-word": "Thanks",
    "no-clusters-token-access": "Snow fell overnight.",
}
EXPECTED_TEXTS = REWRITTEN | {name: case["resolved"] for name, case in CASES.items() if "resolved" in case}


@cache
def resolver(model):
    return corefer.load(model, threads=1)


@cache
def resolved(model, name):
    case = CASES[name]
    return resolver(model).resolve(case["text"], speakers=case.get("speakers"), markup=case.get("markup"))


def rewritten(model, name):
    return resolved(model, name).rewrite(**CASES[name].get("options", {})).text


def table(check, names):
    """Each model on each case. A known miss must go on failing, or be struck off."""
    rows = []
    for model in MODELS:
        for name in names:
            missed = name in KNOWN_MISSES[model].get(check, ())
            marks = [pytest.mark.xfail(strict=True, reason="a known miss", raises=AssertionError)] * missed
            rows.append(pytest.param(model, name, marks=marks, id=f"{model} {name}"))
    return pytest.mark.parametrize(("model", "name"), rows)


def having(*fields):
    return [name for name, case in CASES.items() if not case.keys().isdisjoint(fields)]


def cluster_at(result, span, least, singletons=False):
    def overlap(mention):
        nested = (mention.start - span[0]) * (mention.end - span[1]) <= 0
        lengths = sorted([mention.end - mention.start, span[1] - span[0]])
        return lengths[0] / lengths[1] if nested else 0

    entities = result.entities(singletons=singletons)
    options = [(overlap(mention), number) for number, cluster in enumerate(entities) for mention in cluster]
    share, number = max(options, default=(0, None))
    return number if share > least else None


@table("links", having("same", "different"))
def test_links(model, name):
    case, result = CASES[name], resolved(model, name)
    for a, b in case.get("same", []):
        assert cluster_at(result, a, 0) is not None
        assert cluster_at(result, a, 0) == cluster_at(result, b, 0)
    for a, b in case.get("different", []):
        first, second = (cluster_at(result, span, 0.5, singletons=True) for span in (a, b))
        assert first != second  # which fails, too, where neither is a mention


@table("text", EXPECTED_TEXTS)
def test_text(model, name):
    assert rewritten(model, name) == EXPECTED_TEXTS[name]


@table("pattern", having("pattern"))
def test_pattern(model, name):
    assert re.search(CASES[name]["pattern"], rewritten(model, name))


@table("split", ["split-antecedent"])
def test_split(model, name):
    found = [
        (split.anaphor.text, [part.text for part in split.antecedents])
        for split in resolved(model, name).split_antecedents
    ]
    assert found == [("they", ["Clara", "Jonas"])]


@pytest.mark.parametrize("model", MODELS)
def test_offsets_point_into_the_text_and_results_pickle(model):
    for name, case in CASES.items():
        result = resolved(model, name)
        assert all(case["text"][m.start : m.end] == m.text != "" for cluster in result.clusters for m in cluster)
        assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize("model", MODELS)
def test_a_question_word_is_no_name_but_an_acronym_is(model):
    document = resolver(model)("Who rang? WHO said that it would act. Whoever came, she left.").linked.mentions.document
    tags = dict(zip(document.words, document.tags, strict=True))
    assert [tags[word] for word in ("Who", "WHO", "Whoever")] == ["PRON", "PROPN", "PRON"]


def test_one_noun_with_two_numbers_is_two_things_at_any_distance(en):
    text = "We read the 2018 budget report. It rained. Nobody came. We then read the 2019 budget report."
    linked = en.resolve(text).linked
    m, evidence = linked.mentions, linked.evidence
    (pair,) = ((m.head_word[evidence.i] == "report") & (m.head_word[evidence.j] == "report")).nonzero()[0]
    assert evidence.sieves[evidence.fired[pair]].name == "ContrastingModifiers"


@pytest.fixture(scope="module")
def long_and_short(en):
    case = CASES["long-document"]
    return case["repeat"], *en.pipe([case["text"] * case["repeat"], case["text"]])


def test_long_document_is_neither_skipped_nor_cut(long_and_short):
    repeats, long, short = long_and_short
    assert long.rewrite(min_confidence=0).text == short.resolved * repeats
    assert [len(cluster) for cluster in long.clusters if cluster.name == "Marta"] == [2 * repeats]


def test_long_document_is_rewritten_to_its_end_by_default(long_and_short):
    repeats, long, short = long_and_short
    is_alike = long.resolved == short.resolved * repeats  # pytest would take minutes to show the difference
    assert is_alike


def documents(name):
    return list(conll2012.read(enumerate(CASES[name]["text"].splitlines(), 1), "file"))


def test_repeated_mentions_are_reported_and_never_written():
    (repeated,) = documents("scorer-repeated-mentions")
    written = to_conll2012(repeated, 1)
    assert "|" not in written
    problems = compare(list(conll2012.read(enumerate(written.splitlines(), 1), "key")), [repeated]).problems
    assert len(problems) == 11
    assert problems[0] == "file, line 2 (document 'd_0'): the mention at 0:1 is repeated"


def test_no_clusters_score_zero():
    summary = compare(documents("scorer-no-clusters"), documents("scorer-no-clusters")).summary()
    assert summary["muc"] == {"recall": 0, "precision": 0, "f1": 0}
    assert summary["conll_f1"] == 0


def test_the_readmes_story_keeps_its_people_and_things_apart(en):
    result = en((HERE.parent.parent / "examples/story.txt").read_text(encoding="utf-8"))
    words = {cluster.name: {mention.text.lower() for mention in cluster} for cluster in result.clusters}
    assert words["Amara Nwosu"] == {"amara nwosu", "nwosu", "she", "her"}
    assert words["Chidi"] == {"her brother chidi, a retired carpenter", "he", "i"}
    assert words["the lighthouse"] == {"the lighthouse", "its", "it", "the building"}
    assert words["the council"] == {"the council", "it"}
    assert words["the villagers"] == {"the villagers", "their", "they", "themselves"}


def test_the_manuals_table_of_edits():
    page = (HERE.parent.parent / "docs/rewriting.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.*\*\*.*) \| (.*) \|$", page.split("\n## ")[0], re.MULTILINE)
    plain = {text.replace("**", ""): rewritten.replace("**", "") for text, rewritten in rows}
    assert plain and {text: resolver("en")(text).resolved for text in plain} == plain


@pytest.mark.parametrize("model", MODELS[:3])
def test_two_lists_with_no_name_in_common_are_two_groups(model):
    result = resolver(model)("Nora and Paul cooked. Greta and Simon ate.")
    assert result.explain("Nora and Paul", "Greta and Simon").sieve == "ConflictingNames"
