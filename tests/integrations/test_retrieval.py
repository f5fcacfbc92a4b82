"""The LangChain and LlamaIndex transformers."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.documents import Document
from langchain_text_splitters import CharacterTextSplitter, MarkdownHeaderTextSplitter, RecursiveCharacterTextSplitter
from llama_index.core import Document as IndexDocument
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.node_parser import HierarchicalNodeParser, TokenTextSplitter
from llama_index.core.schema import MetadataMode

from corefer import Edit, InputError
from corefer.integrations.alignment import Aligner
from corefer.integrations.langchain import CoreferTransformer
from corefer.integrations.llamaindex import CoreferTransform

FIRST, SECOND, NAMED = "Ada Byron wrote a book.", "Then she left the town.", "Then Ada Byron left the town."
STORY = f"{FIRST}\n\n{SECOND}"
# Every edit is made, so that these tests do not depend on how sure the model is.
OPTIONS = {"model": "en-fast", "threads": 1, "min_confidence": 0}
BY_PARAGRAPH = RecursiveCharacterTextSplitter(chunk_size=30, chunk_overlap=0)


def spans(text, chunks):
    return [placed.span for placed in Aligner(text).place(chunks)]


def transformed(splitter, text, metadata=None, **options):
    documents = [Document(text, metadata=metadata or {})]
    return CoreferTransformer(splitter, **OPTIONS | options).transform_documents(documents)


def by_words(size, overlap=0):
    return TokenTextSplitter(
        chunk_size=size, chunk_overlap=overlap, separator="\n\n", tokenizer=str.split, include_metadata=False
    )


def hierarchy(overlap=0):
    parsers = {"large": by_words(100), "small": by_words(8, overlap)}
    return HierarchicalNodeParser.from_defaults(node_parser_ids=list(parsers), node_parser_map=parsers)


def test_chunks_are_placed_when_they_repeat_overlap_or_skip():
    assert spans("ab ab ab", ["ab", "ab", "ab"]) == [(0, 2), (3, 5), (6, 8)]
    assert spans("a b c d", ["a b c", "b c d"]) == [(0, 5), (2, 7)]
    assert spans("# A\none\n# A\ntwo", ["one  \ntwo", ""]) == [(4, 15), (15, 15)]
    assert spans("one|||two|three", ["one|two", "three"]) == [(0, 9), (10, 15)]
    with pytest.raises(InputError, match="chunk 2"):
        spans("a b", ["a", "c"])


@given(st.lists(st.sampled_from([" ", "\n\n\n", "\t", " \r\n", "\u00a0"]), min_size=3, max_size=3))
def test_edits_follow_a_chunk_whatever_its_white_space(gaps):
    text = "so{}she{}saw{}him.".format(*gaps)
    (placed,) = Aligner(text).place(["so she  \nsaw him."])
    she, after_him = re.search("she", text).span(), len(text) - 1
    edits = [Edit(*she, "Ann", 0, 0), Edit(after_him, after_him, " [Bob]", 0, 0)]
    assert placed.edited(edits) == "so Ann  \nsaw him [Bob]."


def test_langchain_chunks_keep_their_text_and_names_in_metadata_of_their_own():
    metadata = {"source": "a", "tags": ["x"]}
    first, second = transformed(BY_PARAGRAPH, STORY, metadata)
    assert (first.page_content, second.page_content) == (FIRST, NAMED)
    added = {"start_index": 25, "end_index": 48, "coref_original_text": SECOND, "coref_entities": "Ada Byron"}
    assert second.metadata == metadata | added | {"context": ""}
    first.metadata["tags"].append("y")
    assert second.metadata["tags"] == metadata["tags"] == ["x"]


def test_langchain_without_a_splitter():
    (whole,) = transformed(None, STORY)
    assert (whole.page_content, whole.metadata["coref_original_text"]) == (f"{FIRST}\n\n{NAMED}", STORY)


def test_the_text_can_be_kept():
    _, second = transformed(BY_PARAGRAPH, STORY, keep_text=True)
    assert (second.page_content, second.metadata["coref_entities"]) == (SECOND, "Ada Byron")
    _, node = CoreferTransform(splitter=by_words(8), keep_text=True, **OPTIONS)([IndexDocument(text=STORY)])
    assert (node.get_content(MetadataMode.EMBED), node.metadata["coref_entities"]) == (SECOND, "Ada Byron")


def test_a_splitter_that_joins_paragraphs_in_its_own_way():
    text = f"{FIRST} It rained all day.\n\n\n\nWinter came.\n\n\n\n{SECOND}"
    _, second = transformed(CharacterTextSplitter(chunk_size=45, chunk_overlap=0), text)
    assert second.page_content == f"Winter came.\n\n{NAMED}"


def test_a_splitter_by_headings_implies_markdown():
    text = f"# Life\n\n{FIRST}\n\n# Later\n\n{SECOND}\n\n    echo she left\n"
    _, second = transformed(MarkdownHeaderTextSplitter([("#", "title")]), text)
    assert (second.page_content, second.metadata["title"]) == (f"{NAMED}  \necho she left", "Later")


@pytest.mark.parametrize(("metadata", "options"), [({"source": "a.html"}, {}), ({}, {"markup": "html"})])
def test_markup_is_given_or_read_off_the_file_name(metadata, options):
    page = "<p>{}</p><p>{}</p><pre>she left</pre>"
    (whole,) = transformed(None, page.format(FIRST, SECOND), metadata, **options)
    assert whole.page_content == page.format(FIRST, NAMED)


def test_llamaindex_embeds_the_rewritten_text_alone():
    pipeline = IngestionPipeline(transformations=[CoreferTransform(splitter=by_words(8), **OPTIONS)])
    first, second = pipeline.run(documents=[IndexDocument(text=STORY, id_="a")])
    assert [node.get_content(MetadataMode.EMBED) for node in (first, second)] == [FIRST, NAMED]
    assert (second.ref_doc_id, second.metadata["coref_original_text"]) == ("a", SECOND)
    assert CoreferTransform(**OPTIONS)([IndexDocument(text=STORY)])[0].text == f"{FIRST}\n\n{NAMED}"


def test_each_level_of_a_hierarchy_is_self_contained():
    parent, *leaves = CoreferTransform(splitter=hierarchy(), **OPTIONS)([IndexDocument(text=STORY)])
    assert [node.text for node in (parent, *leaves)] == [STORY, FIRST, NAMED]
    assert [leaf.parent_node.node_id for leaf in leaves] == [parent.node_id] * 2


def test_the_ingestion_cache_sees_the_splitter_change():
    pipeline = IngestionPipeline(transformations=[CoreferTransform(splitter=by_words(8), **OPTIONS)])
    assert len(pipeline.run(documents=[IndexDocument(text=STORY)])) == 2
    pipeline.transformations = [CoreferTransform(splitter=by_words(100), **OPTIONS)]
    assert len(pipeline.run(documents=[IndexDocument(text=STORY)])) == 1
    keys = [CoreferTransform(splitter=hierarchy(overlap), **OPTIONS).to_json() for overlap in (0, 0, 2)]
    assert keys[0] == keys[1] != keys[2]


def test_a_document_that_cannot_be_aligned_keeps_its_chunks_and_spares_the_others(caplog):
    class Shouting:
        def split_text(self, text):
            return [part.upper() if "Bob" in part else part for part in BY_PARAGRAPH.split_text(text)]

    documents = [Document("Bob left.", metadata={"source": "bob.txt"}), Document(STORY)]
    odd, *rest = CoreferTransformer(Shouting(), **OPTIONS).transform_documents(documents)
    assert (odd.page_content, [part.page_content for part in rest]) == ("BOB LEFT.", [FIRST, NAMED])
    assert "chunk 1" in odd.metadata["coref_error"] and "bob.txt" in caplog.text


def paged(first, second):
    return f"Annual Review\n{first}\n1", f"Annual Review\n{second}\n2"


@pytest.mark.parametrize("splitter", [None, RecursiveCharacterTextSplitter(chunk_size=100, chunk_overlap=10)])
@pytest.mark.parametrize(
    ("metadata", "joined"),
    [
        ({"source": "a.pdf", "page": 1}, True),
        ({"source": "b.pdf", "page": 1}, False),
        ({"source": "a.pdf", "page": 5}, False),
        ({"source": "a.pdf"}, False),
    ],
)
def test_langchain_resolves_consecutive_pages_together(splitter, metadata, joined):
    first, second = paged(FIRST, SECOND)
    pages = [Document(first, metadata={"source": "a.pdf", "page": 0}), Document(second, metadata=metadata)]
    parts = CoreferTransformer(splitter, **OPTIONS).transform_documents(pages)
    assert tuple(part.page_content for part in parts) == paged(FIRST, NAMED if joined else SECOND)
    assert metadata.items() <= parts[1].metadata.items()


@pytest.mark.parametrize(("key", "labels"), [("page_label", "1 2"), ("page_label", "iv v"), ("source", "1 2")])
def test_llamaindex_resolves_consecutive_pages_together(key, labels):
    texts = paged("Ada Byron wrote a book and", "then she left the town.")
    pages = [
        IndexDocument(text=text, metadata={"file_path": "a.pdf", key: label})
        for text, label in zip(texts, labels.split(), strict=True)
    ]
    _, second = CoreferTransform(splitter=by_words(100), **OPTIONS)(pages)
    assert (second.text, second.ref_doc_id) == ("Annual Review\nthen Ada Byron left the town.\n2", pages[1].doc_id)


def test_both_add_the_context():
    text, metadata = f"# Life\n\n{FIRST}\n\n## Later\n\n{SECOND}", {"source": "a.md", "title": "Lives"}
    assert transformed(BY_PARAGRAPH, text, metadata)[-1].metadata["context"] == "Lives > Life > Later"
    assert transformed(None, text, {"title": "Microsoft Word - a.doc"})[0].metadata["context"] == "Life"
    assert transformed(None, text, {"context": "mine"})[0].metadata["context"] == "mine"
    node = CoreferTransform(splitter=by_words(8), **OPTIONS)([IndexDocument(text=text)])[-1]
    assert node.get_content(MetadataMode.EMBED) == f"context: Life > Later\n\n{node.text}"


def test_only_names_are_listed():
    _, second = transformed(BY_PARAGRAPH, "The nurse wrote a book.\n\nThen she left the town.")
    assert (second.page_content, second.metadata["coref_entities"]) == ("Then the nurse left the town.", "")


@pytest.mark.parametrize(("limit", "text"), [(len(NAMED), NAMED), (len(NAMED) - 1, SECOND), (1, SECOND)])
def test_a_chunk_grows_no_further_than_its_bound(limit, text):
    assert transformed(BY_PARAGRAPH, STORY, max_length=limit)[1].page_content == text
    assert (
        CoreferTransform(splitter=by_words(8), max_length=limit, **OPTIONS)([IndexDocument(text=STORY)])[1].text == text
    )
