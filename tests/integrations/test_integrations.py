import json
import pickle

import pytest
import spacy
from langchain_core.documents import Document
from langchain_text_splitters import RecursiveCharacterTextSplitter
from llama_index.core import Document as IndexDocument
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.node_parser import TokenTextSplitter
from spacy.tokens import Doc

from corefer import InputError, neuralcoref
from corefer.fastcoref import (
    FCoref,
    spacy_component,  # noqa: F401
)
from corefer.integrations.chunks import locate_chunks
from corefer.integrations.langchain import CoreferTransformer
from corefer.integrations.llamaindex import CoreferTransform

CAT = "The cat licked its paw."
STORY = "Ada Byron wrote a book.\n\nThen she left the town."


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


def test_chunks_are_located_even_when_they_repeat_or_overlap():
    assert locate_chunks("ab ab ab", ["ab", "ab", "ab"]) == [(0, 2), (3, 5), (6, 8)]
    assert locate_chunks("a b c d", ["a b c", "b c d"]) == [(0, 5), (2, 7)]
    with pytest.raises(InputError, match="chunk 2"):
        locate_chunks("a b", ["a", "c"])


def test_langchain():
    documents = [Document(STORY, metadata={"source": "a"})]
    chunks = CoreferTransformer(RecursiveCharacterTextSplitter(chunk_size=30, chunk_overlap=0)).transform_documents(
        documents
    )
    assert [chunk.page_content for chunk in chunks] == ["Ada Byron wrote a book.", "Then Ada Byron left the town."]
    assert chunks[1].metadata == {"source": "a", "start_index": 25, "end_index": 48}
    assert CoreferTransformer().transform_documents(documents)[0].page_content == STORY.replace("she", "Ada Byron")
    assert documents[0].page_content == STORY


def test_llamaindex():
    splitter = TokenTextSplitter(
        chunk_size=8, chunk_overlap=0, separator="\n\n", tokenizer=str.split, include_metadata=False
    )
    nodes = IngestionPipeline(transformations=[CoreferTransform(splitter=splitter)]).run(
        documents=[IndexDocument(text=STORY, id_="a")]
    )
    assert [(node.text, node.ref_doc_id) for node in nodes] == [
        ("Ada Byron wrote a book.", "a"),
        ("Then Ada Byron left the town.", "a"),
    ]
    assert CoreferTransform()([IndexDocument(text=STORY)])[0].text == STORY.replace("she", "Ada Byron")
