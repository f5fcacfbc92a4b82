"""Every chunk of every splitter is found where it stands."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_text_splitters import (
    CharacterTextSplitter,
    ExperimentalMarkdownSyntaxTextSplitter,
    Language,
    LatexTextSplitter,
    MarkdownHeaderTextSplitter,
    MarkdownTextSplitter,
    PythonCodeTextSplitter,
    RecursiveCharacterTextSplitter,
)
from llama_index.core import Document
from llama_index.core.node_parser import (
    MarkdownNodeParser,
    SentenceSplitter,
    SentenceWindowNodeParser,
    TokenTextSplitter,
)

from corefer.integrations.alignment import Aligner


def sentences(text):
    return re.findall(r"[^.]*\.|[^.]+", text)


def sized(make, **options):
    return lambda text, size, overlap: make(chunk_size=size, chunk_overlap=overlap, **options).split_text(text)


def by_headings(splitter):
    return lambda text, *_: [part.page_content for part in splitter().split_text(text)]


def by_nodes(parser):
    return lambda text, *_: [node.get_content() for node in parser([Document(text=text)])]


def by_sentences(text, size, overlap):
    splitter = SentenceSplitter(chunk_size=size, chunk_overlap=overlap, tokenizer=list, chunking_tokenizer_fn=sentences)
    return splitter.split_text(text)


SPLITTERS = {
    "recursive": sized(RecursiveCharacterTextSplitter),
    "recursive, separator at the end": sized(
        RecursiveCharacterTextSplitter, separators=["\n\n", ". ", " ", ""], keep_separator="end"
    ),
    "recursive, separator dropped": sized(
        RecursiveCharacterTextSplitter, separators=["\n\n", ". ", " ", ""], keep_separator=False
    ),
    "recursive, unstripped": sized(RecursiveCharacterTextSplitter, strip_whitespace=False),
    "html": sized(lambda **sizes: RecursiveCharacterTextSplitter.from_language(Language.HTML, **sizes)),
    "paragraphs": sized(CharacterTextSplitter),
    "words": sized(CharacterTextSplitter, separator=" "),
    "characters": sized(CharacterTextSplitter, separator=""),
    "markdown": sized(MarkdownTextSplitter),
    "latex": sized(LatexTextSplitter),
    "python": sized(PythonCodeTextSplitter),
    "headings": by_headings(lambda: MarkdownHeaderTextSplitter([("#", "title")])),
    "headings kept": by_headings(lambda: MarkdownHeaderTextSplitter([("#", "title")], strip_headers=False)),
    "markdown syntax": by_headings(ExperimentalMarkdownSyntaxTextSplitter),
    "tokens": sized(TokenTextSplitter, tokenizer=list),
    "sentences": by_sentences,
    "markdown nodes": by_nodes(MarkdownNodeParser()),
    "sentence windows": by_nodes(SentenceWindowNodeParser.from_defaults(sentence_splitter=sentences)),
}
GAPS = st.sampled_from([" ", " ", " ", ". ", ".  \n\n", "\n", "\n\n", "\n\n\n", "\r\n", "\t", "\n\n# ", ", "])
SIZES = st.integers(8, 60).flatmap(lambda size: st.tuples(st.just(size), st.integers(0, size - 1)))
REPEATING = st.lists(st.tuples(st.sampled_from(["she", "he", "there", "Ida", "walks", "é😀"]), GAPS), max_size=40)


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize("name", SPLITTERS)
@given(parts=REPEATING, sizes=SIZES)
def test_chunks_are_placed_in_order_on_their_own_characters(name, parts, sizes):
    text = "".join(word + gap for word, gap in parts)
    chunks = SPLITTERS[name](text, *sizes)
    placed = Aligner(text).place(chunks)
    assert ["".join(text[place] for place in part.places) for part in placed] == list(map(squeezed, chunks))
    starts = [part.span[0] for part in placed if part.places]
    assert starts == sorted(starts)


@given(parts=REPEATING, sizes=SIZES)
def test_no_word_is_left_uncovered(parts, sizes):
    text = "".join(word + gap for word, gap in parts)
    placed = Aligner(text).place(SPLITTERS["recursive"](text, *sizes))
    assert len({place for part in placed for place in part.places}) == len(squeezed(text))


@pytest.mark.parametrize("name", SPLITTERS)
@given(gaps=st.lists(GAPS, max_size=40), sizes=SIZES)
def test_a_word_that_occurs_once_is_placed_on_itself(name, gaps, sizes):
    text = "".join(f"w{number}x{gap}" for number, gap in enumerate(gaps))
    for part in Aligner(text).place(SPLITTERS[name](text, *sizes)):
        for word in re.finditer(r"w\d+x", squeezed(part.text)):
            assert part.places[word.start()] == text.index(word[0])


def test_a_chunk_may_lie_inside_the_one_before():
    text = "Ida sold her old boat there.  \n\nShe walks."
    placed = Aligner(text).place(SPLITTERS["recursive"](text, 28, 12))
    assert [text[slice(*part.span)] for part in placed] == ["Ida sold her old boat there.", "boat there.", "She walks."]


def test_a_long_text_that_only_repeats_is_covered():
    text = "She walks. " * 600
    placed = Aligner(text).place(SPLITTERS["recursive"](text, 100, 40))
    assert len({place for part in placed for place in part.places}) == len(squeezed(text))
