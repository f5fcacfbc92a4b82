import json
import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from corefer import InputError, ModelError, Resolver, neuralcoref
from corefer.fastcoref import CorefResult, FCoref, modeling, spacy_component  # noqa: F401
from corefer.integrations import spacy as integration
from corefer.integrations.spacy import set_extensions, span_at

CAT = "The cat licked its paw."


def test_spacy_component_survives_serialisation_and_processes(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("corefer")
    nlp.to_disk(tmp_path / "nlp")
    doc = nlp(CAT)
    doc.to_disk(tmp_path / "doc")
    copies = [
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        Doc(nlp.vocab).from_disk(tmp_path / "doc"),
        pickle.loads(pickle.dumps(doc)),
        spacy.load(tmp_path / "nlp")(CAT),
        pickle.loads(pickle.dumps(nlp))(CAT),
        *nlp.pipe([CAT] * 4, n_process=2, batch_size=1),
    ]
    for copy in copies:
        assert [span.text for span in copy.spans["coref_clusters_1"]] == ["The cat", "its"]
        assert (copy._.coref_clusters, copy._.resolved_text) == ([[(0, 7), (15, 18)]], "The cat licked the cat's paw.")
    assert [token._.coref_clusters for token in nlp("Snow fell overnight.")] == [[]] * 4


def test_spacy_tokens_need_not_line_up():
    nlp = spacy.blank("en")
    nlp.add_pipe("corefer")
    doc = nlp(Doc(nlp.vocab, words=["The cat licked", "its paw."]))
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["The cat licked", "its paw."]


def test_fastcoref_scripts(tmp_path):
    model = FCoref("biu-nlp/f-coref", device="cuda:0")
    first, empty = model.predict(texts=[CAT, ""], output_file=tmp_path / "out.jsonl")
    assert (first.text, first.get_clusters(), empty.get_clusters()) == (CAT, [["The cat", "its"]], [])
    assert first.get_clusters(as_strings=False) == [[(0, 7), (15, 18)]]
    assert first.get_logit((0, 7), (15, 18)) == first.get_logit(span_i=(15, 18), span_j=(0, 7)) > 0
    with pytest.raises(ValueError, match="no mention candidate"):
        first.get_logit((0, 2), (15, 18))
    assert model.predict(CAT[:-1].split(), is_split_into_words=True).get_clusters(False) == [[(0, 2), (3, 4)]]
    assert json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])["clusters_strings"] == [["The cat", "its"]]


def test_fastcoref_and_neuralcoref_pipelines_live_side_by_side():
    fast, neural = spacy.blank("en"), neuralcoref.add_to_pipe(spacy.blank("en"), greedyness=0.5)
    fast.add_pipe("fastcoref")
    a, b = fast(CAT, component_cfg={"fastcoref": {"resolve_text": True}}), neural(CAT)
    b = Doc(neural.vocab).from_bytes(b.to_bytes())
    assert a._.coref_clusters == [[(0, 7), (15, 18)]] and a._.resolved_text == b._.coref_resolved
    (cluster,) = b._.coref_clusters
    assert (b._.has_coref, cluster.i, cluster.main.text, len(cluster.mentions)) == (True, 0, "The cat", 2)
    assert b[0:2]._.is_coref and b[3:4]._.coref_cluster == cluster and not b[2:3]._.is_coref
    assert b[3]._.in_coref and b[3]._.coref_clusters == [cluster] and b[2]._.coref_clusters == []
    assert not neuralcoref.add_to_pipe(spacy.blank("en"), greedyness=-2)(CAT)._.has_coref


def test_fastcoref_results_map_words_to_characters():
    assert (modeling.FCoref, modeling.CorefResult) == (FCoref, CorefResult)
    model = modeling.LingMessCoref("biu-nlp/lingmess-coref", threads=1)
    result = model.predict(CAT)
    assert result.clusters == [((0, 1), (3, 3))]
    assert [result.char_map[words] for words in result.clusters[0]] == [(0, (0, 7)), (2, (15, 18))]
    assert result.reverse_char_map[15, 22] == (1, (3, 4))  # "its paw" is in no cluster
    assert model.predict(CAT[:-1].split(), is_split_into_words=True).char_map[0, 1] == (0, (0, 2))
    with pytest.raises(ValueError, match="a list of strings"):
        model.predict(CAT, is_split_into_words=True)


@pytest.mark.parametrize("name", ["./my-trained-fcoref", "en-lagre", "someone/else"])
def test_fastcoref_refuses_a_model_that_it_does_not_have(name):
    with pytest.raises(ModelError, match="neither bundled"):
        FCoref(name)
    with pytest.raises(ModelError, match="neither bundled"):
        spacy.blank("en").add_pipe("fastcoref", config={"model_path": name})


@pytest.mark.parametrize("factory", ["corefer", "fastcoref", "neuralcoref"])
def test_components_pipe_documents_on_the_threads_that_they_are_given(factory):
    nlp = spacy.blank("en")
    component = pickle.loads(pickle.dumps(nlp.add_pipe(factory, config={"threads": 1})))
    assert (component.spec.runtime.threads, component.name) == (1, factory)
    docs = component.pipe(map(nlp.make_doc, [CAT, ""]), batch_size=5, resolve_text=True)
    assert [len(doc._.coref_clusters) for doc in docs] == [1, 0]


def test_spacy_error_handlers_hear_of_a_refused_text(monkeypatch):
    def refuse(self, text):
        raise InputError(text)

    nlp, heard = spacy.blank("en"), []
    nlp.add_pipe("corefer")
    monkeypatch.setattr(Resolver, "resolve", refuse)
    with pytest.raises(InputError):
        list(nlp.pipe(["a"]))
    nlp.set_error_handler(lambda name, component, docs, error: heard.append((name, str(error))))
    assert list(nlp.pipe(["a", "b"])) == []
    assert heard == [("corefer", "a"), ("corefer", "b")]


def test_neuralcoref_leaves_out_its_blacklist_unless_told():
    text, nlp = "I sold my car.", spacy.blank("en")
    coref = neuralcoref.NeuralCoref(nlp.vocab, max_dist=50)
    assert not coref(nlp(text))._.has_coref
    assert repr(coref(nlp(text), blacklist=False)._.coref_clusters) == "[I: [I, my]]"
    assert coref(nlp(CAT))._.has_coref and not coref(nlp(CAT), greedyness=-2)._.has_coref
    assert coref(nlp(CAT))._.has_coref
    assert neuralcoref.add_to_pipe(nlp, blacklist=False)(text)._.has_coref


def marked(words, clusters):
    """A Doc as the first release stored it."""
    set_extensions()
    doc = Doc(Vocab(), words=words)
    names = [""] * len(clusters)
    stored = {"clusters": clusters, "main": [0] * len(clusters), "names": names, "resolved": "", "style": "neuralcoref"}
    doc.user_data["corefer"] = stored
    return doc


offsets = st.tuples(st.integers(0, 20), st.integers(1, 9)).map(lambda span: [span[0], span[0] + span[1]])


@given(st.lists(st.lists(offsets, min_size=2, max_size=3), max_size=4))
def test_a_token_is_in_the_clusters_that_overlap_it(clusters):
    for token in marked(["abc"] * 8, clusters):
        overlapping = [any(a < token.idx + 3 and token.idx < b for a, b in cluster) for cluster in clusters]
        assert [cluster.i for cluster in token._.coref_clusters] == [i for i, yes in enumerate(overlapping) if yes]
        assert token._.in_coref == any(overlapping)


def test_a_loop_over_tokens_makes_only_the_spans_that_it_asks_for(monkeypatch):
    doc = marked(["a", "b"] * 500, [[[start, start + 1] for start in range(0, 2000, 4)]])
    made = []
    monkeypatch.setattr(integration, "span_at", lambda *where: made.append(where) or span_at(*where))
    assert [token._.coref_clusters[0].main.start for token in doc if token._.in_coref] == [0] * 500
    assert len(made) == 500
    assert Doc(doc.vocab).from_bytes(doc.to_bytes())[2]._.in_coref


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("corefer", config={"model": "en-fast", "threads": 1, "min_confidence": 0} | config)
    return nlp


def test_the_component_takes_the_options_of_rewrite():
    nlp = pickle.loads(pickle.dumps(pipeline(gloss=True)))
    assert nlp(CAT)._.resolved_text == "The cat licked its [the cat's] paw."
    assert pipeline(min_confidence=1)(CAT)._.resolved_text == CAT


@pytest.mark.filterwarnings("error")
def test_clusters_survive_joining_and_cutting():
    nlp = pipeline()
    docs = [nlp(CAT), nlp("Ann sold her car."), nlp(CAT)]
    joined = Doc(nlp.vocab).from_bytes(Doc.from_docs(docs).to_bytes())
    assert joined._.coref_clusters == [[(0, 7), (15, 18)], [(24, 27), (33, 36)], [(42, 49), (57, 60)]]
    assert joined._.resolved_text == " ".join(doc._.resolved_text for doc in docs)
    assert [span.text for span in integration.set_spans(joined).spans["coref_clusters_2"]] == ["Ann", "her"]
    part = joined[6:11].as_doc(copy_user_data=True)
    assert (part._.coref_clusters, part._.coref_names) == ([[(0, 3), (9, 12)]], ["Ann"])
    assert (part._.resolved_text, part[2]._.coref_clusters) == ("Ann sold Ann's car. ", [[(0, 3), (9, 12)]])
    again = Doc.from_docs([part, nlp("Snow fell on all the hills.")])
    assert again._.coref_clusters == [[(0, 3), (9, 12)]]
