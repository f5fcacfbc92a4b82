import gc
import json
import pickle
import shutil
import weakref

import pytest
from conftest import STORED_MODELS, span, texts, written_trees

import corefer
from corefer import Constraints
from corefer.core.document import Marked
from corefer.linking.sieves import SIEVES
from corefer.linking.splits import Split
from corefer.model import ModelSpec

TEXT = "Ann met Bob. Ann bought a lamp. She painted the lamp."
BOB, SHE = span(TEXT, "Bob"), span(TEXT, "She")
CHAINS = [["Ann", "Ann", "She"], ["a lamp", "the lamp"]]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED_MODELS / "neural", tmp_path / "model")


def test_an_explanation_outlives_the_folder_and_the_constraints(folder):
    must_link = [(BOB, SHE)]
    result = corefer.load(folder).resolve(TEXT, constraints=Constraints(must_link=must_link))
    must_link.clear()
    shutil.rmtree(folder)
    explanation = result.explain("Bob", "She")
    assert explanation.together and "by your constraint" in explanation.text
    assert result.explain("a lamp", "the lamp").features


def test_a_later_sieve_of_the_same_name_changes_no_loaded_resolver(tiny, monkeypatch):
    monkeypatch.setitem(SIEVES, "Span", SIEVES["Span"])  # to have it back afterwards

    @corefer.sieve("negative")
    def Span(pairs):
        return pairs.distance >= 0

    assert texts(tiny.resolve(TEXT)) == CHAINS
    later = corefer.load(STORED_MODELS / "neural").resolve(TEXT)
    assert pickle.loads(pickle.dumps(later)).clusters == ()


def test_results_and_resolvers_pickle(tiny):
    result = tiny.resolve(TEXT)
    assert result.resolved
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result == pickle.loads(pickle.dumps(tiny)).resolve(TEXT)
    assert copy.explain("Ann", "She") == result.explain("Ann", "She")
    assert copy.to_dict() == result.to_dict()


def test_a_pickled_result_needs_its_model_only_to_explain(folder):
    stored = pickle.dumps(corefer.load(folder).resolve(TEXT))
    settings = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(settings | {"boundary": 99}))
    result = pickle.loads(stored)
    assert texts(result) == CHAINS
    with pytest.raises(corefer.ModelError, match="has changed since"):
        result.explain("Ann", "She")


def test_a_result_is_freed_without_the_collector(tiny):
    gc.disable()
    try:
        result = tiny.resolve(TEXT)
        kept = result.clusters, result.rewrite(), result.view()
        mentions = weakref.ref(result.linked.mentions)
        del result
        assert kept and mentions() is None
    finally:
        gc.enable()


def test_renaming_gives_a_copy(tiny):
    result = tiny.resolve(TEXT)
    before = result.resolved
    renamed = result.renamed(lambda cluster: "Dr. Lee" if cluster.name == "Ann" else None)
    assert [cluster.name for cluster in renamed.clusters] == ["Dr. Lee", result.clusters[1].name]
    assert renamed.resolved.endswith("Dr. Lee painted the lamp.") and result.resolved == before
    with pytest.raises(corefer.InputError, match="not 7"):
        result.renamed(lambda cluster: 7)


def spans_of(document):
    return [[document.character_span(mention) for mention in cluster] for cluster in document.clusters]


def test_the_document_has_the_clusters_and_singletons_on_request(tiny):
    result = tiny.resolve(TEXT)
    assert result.to_document().raw and spans_of(result.to_document()) == result.spans
    assert spans_of(result.to_document(singletons=True)) == sorted([*result.spans, [BOB]])


def test_the_document_keeps_the_callers_columns_and_holds_split_antecedents(tiny):
    given = written_trees(
        "Ann/PROPN/mine/2/nsubj met/VERB/mine/0/root Bob/PROPN/mine/2/obj",
        "They/PRON/mine/2/nsubj left/VERB/mine/0/root",
    )
    result = tiny.run(
        given,
        constraints=Constraints(
            mentions=[(0, 3), (8, 11), (12, 16)],
            cannot_link=[((0, 3), (12, 16)), ((8, 11), (12, 16)), ((0, 3), (8, 11))],
            detect=False,
        ),
    )
    vars(result.linked)["splits"] = [Split(anaphor=2, antecedents=(0, 1), confidence=0.8)]
    document = result.to_document()
    assert document.fine_tags == given.fine_tags and not document.raw
    assert [[Marked(*mention[:2]) for mention in cluster] for cluster in document.clusters] == [
        [Marked(0, 1)],
        [Marked(2, 3)],
        [Marked(3, 4)],
    ]
    assert document.split_antecedents == {2: [0, 1]}
    assert result.split_antecedents[0].confidence == 0.8
    assert result.to_document(split_antecedents=False).clusters == []


def test_the_view_says_what_speaks_for_a_link(tiny):
    view = json.loads(json.dumps(tiny.resolve(TEXT).view(gloss=True, min_confidence=0)))
    marks = {(mark["start"], mark["end"]): mark for mark in view["marks"]}
    assert marks[span(TEXT, "Ann")]["antecedent"] == list(span(TEXT, "Ann", 1))  # a first mention shows its link too
    again = marks[span(TEXT, "Ann", 1)]
    assert again["antecedent"] == [0, 3] and again["reasons"][0] == "“Ann” repeats “Ann”."
    assert "SameNE" in again["technical"]
    assert view["rewrite"] == {"edits": [[35, 35, " [Ann]"]], "options": {"gloss": True, "min_confidence": 0}}


def test_the_view_shows_an_unlinked_pronoun_and_who_came_close():
    reluctant = corefer.Resolver(ModelSpec(STORED_MODELS / "neural", boundary=99))
    (loose,) = reluctant.resolve(TEXT).view()["unlinked"]
    best = loose["runners_up"][0]
    assert (loose["start"], loose["end"]) == SHE
    assert TEXT[slice(*best["span"])] == "Ann" and best["probability"] > 0.5


def test_the_view_follows_constraints(tiny):
    known = Constraints(must_link=[(BOB, SHE)], cannot_link=[(BOB, span(TEXT, "Ann"))])
    (she,) = (mark for mark in tiny.resolve(TEXT, constraints=known).view()["marks"] if mark["start"] == SHE[0])
    assert she["reasons"] == ["You said that the two are the same."]
    assert "Ann" not in [TEXT[slice(*rival["span"])] for rival in she.get("runners_up", ())]
