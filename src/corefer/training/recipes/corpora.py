"""The corpora that the bundled models train on, read from the data folder of docs/training.md."""

import csv
import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from corefer.core.document import Document, Marked
from corefer.formats import conllu, files
from corefer.languages.language import Language
from corefer.text.heads import root_of
from corefer.text.sentences import likely_sentence_starts
from corefer.text.words import WordSplitter, paragraph_starts, split_words
from corefer.training.neural.examples import MAIN_SCHEME, Example, Headed, from_corpus, headed

NON_COMMERCIAL_GENRES = ("essay", "fiction", "letter", "podcast", "whow")


def free_to_use(document: Document) -> bool:
    return not document.name.startswith(tuple(f"GUM_{genre}_" for genre in NON_COMMERCIAL_GENRES))


def read_conllu(path: Path) -> Iterator[Document]:
    return conllu.read(files.lines(path), str(path))


def json_lines(path: Path) -> Iterator[dict[str, Any]]:
    return (json.loads(line) for _, line in files.lines(path))


def _with_adverbs(example: Example, gum_entities: dict[int, int]) -> dict[int, int]:
    """OntoGUM's entities. It seldom links *there* to its place, so that link is GUM's."""
    entities = dict(example.entities[MAIN_SCHEME])
    latest: dict[int, int] = {}
    for head, entity in sorted(gum_entities.items()):
        if example.document.lower[head] == "there" and entity in latest:
            unused = len(example.document.clusters) + entity
            entities.setdefault(head, entities.setdefault(latest[entity], unused))
        latest[entity] = head
    return entities


def _coordinated(document: Document, marked: dict[int, Headed]) -> dict[int, list[int]]:
    """The entity of each *A and B*, with those of A and B."""
    at_root = {root_of(document, *m.span): m.entity for head, m in marked.items() if document.lower[head] != "and"}
    found = {}
    for head, mention in marked.items():
        if document.lower[head] == "and":
            root = root_of(document, *mention.span)
            parts = (root, *document.dependents(root, "conj"))
            found[mention.entity] = [at_root[word] for word in parts if word in at_root]
    return found


def gum(data: Path, language: Language, split: str = "train") -> Iterator[Example]:
    """OntoGUM, with GUM's singletons, types and links for the same words."""
    twins = zip(
        read_conllu(data / f"ontogum/{split}.conllu.gz"), read_conllu(data / f"gum/{split}.conllu.gz"), strict=True
    )
    for document, twin in twins:
        if split != "train" or free_to_use(document):
            example, marked = from_corpus(document, language, MAIN_SCHEME, True), headed(twin, language)
            # OntoNotes marks an event by its verb alone, where GUM marks the clause.
            spans = {
                head: (head, head + 1) if document.tags[head] in ("VERB", "AUX") else span
                for head, (_, span, _) in marked.items()
            }
            own = {head: mention.entity for head, mention in marked.items()}
            yield replace(
                example,
                entities={MAIN_SCHEME: _with_adverbs(example, own), "gum": own},
                members={**_coordinated(twin, marked), **twin.split_antecedents},
                spans={**spans, **example.spans},
                types={head: mention.type for head, mention in marked.items()},
                singletons=True,
            )


def ewt(data: Path, language: Language) -> Iterator[Example]:
    return map(Example, read_conllu(data / "ud-english-ewt/train.conllu.gz"))


def _marked_text(document: Document, clusters: Sequence[Sequence[Sequence[int]]], blocks: list[int]) -> Document:
    starts, ends = [start for start, _ in document.offsets], [end for _, end in document.offsets]
    paragraphs = sorted({0, *(bisect_right(ends, block) for block in blocks)} - {len(ends)})
    return replace(
        document,
        paragraph_starts=paragraphs,
        sentence_starts=sorted({*paragraphs, *likely_sentence_starts(document.words)}),
        clusters=[[Marked(bisect_right(ends, a), bisect_left(starts, b)) for a, b in spans] for spans in clusters],
    )


def tne(data: Path, language: Language) -> Iterator[Example]:
    split = WordSplitter(language)
    for record in json_lines(data / "tne/train.jsonl.gz"):
        document = _marked_text(split(record["text"]), record["clusters"], [a for a, _ in record["blocks"]])
        yield replace(from_corpus(document, language, "tne", False), true_sentences=False)


def gap_rows(path: Path) -> Iterator[dict[str, str]]:
    return csv.DictReader((line for _, line in files.lines(path)), delimiter="\t", quoting=csv.QUOTE_NONE)


def gap(data: Path, language: Language) -> Iterator[Example]:
    split = WordSplitter(language)
    for row in gap_rows(data / "gap/development.tsv.gz"):
        span = {key: (at := int(row[f"{key}-offset"]), at + len(row[key])) for key in ("Pronoun", "A", "B")}
        right = [span["Pronoun"], *(span[key] for key in "AB" if row[f"{key}-coref"] == "TRUE")]
        clusters = [right, *([span[key]] for key in "AB" if span[key] not in right)]
        document = _marked_text(split(row["Text"]), clusters, [])
        example = from_corpus(document, language, "gap", False)
        pronoun = document.clusters[0][0].start
        yield replace(example, true_sentences=False, anaphors=frozenset([pronoun]))


def marked_record(record: dict[str, Any], language: Language) -> Document:
    """A text with `clusters` as characters, and perhaps its own `words` and `sentences`."""
    text = record["text"]
    document = split_words(text, language)
    if "words" in record:
        offsets = [(start, end) for start, end in record["words"] if text[start:end].strip()]
        words = [text[start:end] for start, end in offsets]
        document = Document(words, text=text, offsets=offsets, paragraph_starts=paragraph_starts(text, offsets))
    blocks = [document.offsets[word][0] for word in document.paragraph_starts]
    document = _marked_text(document, record.get("clusters", ()), blocks)
    if len(record.get("sentences", ())) > 1:
        ends = [end for _, end in document.offsets]
        starts = {bisect_right(ends, record["words"][word][0]) for word in record["sentences"]}
        document = replace(document, sentence_starts=sorted({0, *starts, *document.paragraph_starts} - {len(ends)}))
    return document


def _partly_marked(path: Path, language: Language, scheme: str) -> Iterator[Example]:
    return (from_corpus(marked_record(record, language), language, scheme, False) for record in json_lines(path))


def litbank(data: Path, language: Language, split: str = "train") -> Iterator[Example]:
    return _partly_marked(data / f"litbank-quotes/{split}.jsonl.gz", language, "litbank")


def craft(data: Path, language: Language) -> Iterator[Example]:
    return _partly_marked(data / "craft/train.jsonl.gz", language, "craft")


def fantasy(data: Path, language: Language, split: str = "train") -> Iterator[Example]:
    return _partly_marked(data / f"fantasycoref/{split}.jsonl.gz", language, "litbank")


def gicoref(data: Path, language: Language) -> Iterator[Example]:
    """It marks people, much as LitBank does."""
    return _partly_marked(data / "gicoref/train.jsonl.gz", language, "litbank")


def meantime(data: Path, language: Language) -> Iterator[Example]:
    """It links appositions and predicates, as TNE does."""
    return _partly_marked(data / "meantime/en.jsonl.gz", language, "tne")
