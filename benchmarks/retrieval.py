"""Do corefer's chunks help to find a passage? Mean reciprocal rank over the chunks of GUM dev.

Usage: python benchmarks/retrieval.py DATA [--model en] [--sizes 300 1000] [--bm25] [--no-speakers] [--documents N]

Each document is written out with its paragraphs and headings, resolved once, and cut at each size. Every way to index
gets the same cuts. A query is a gold entity's proper name and one content word of a sentence that mentions the entity,
and the chunk of any sentence that has both is an answer. The resolver is told the speakers where the corpus has them,
as a transcript would.
"""

import argparse
import random
import re
from bisect import bisect_right
from typing import NamedTuple

from common import corpus  # isort: skip
import bm25s
import numpy as np

import corefer
from corefer.chunking import Chunker
from corefer.text.heads import root_of

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CONTENT_TAGS = ("NOUN", "VERB", "ADJ")
BATCH = 32
BASELINE, IN_CONTEXT, WITH_NAMES = "Title, `text`", "`context`, `resolved`", "`context`, `entities`, `resolved`"
RESAMPLES = 1000


class Query(NamedTuple):
    text: str
    name: str
    document: int
    places: list[int]  # the character at which the content word stands, in each sentence that answers it
    spoken: bool  # its sentence has the entity only as *I*, *we* or *you*


class Page(NamedTuple):
    """A document of the corpus as a user would have it."""

    text: str
    title: str
    shifts: list[int]  # for each sentence, from an offset in the corpus's text to one here
    turns: list[tuple[int, int, str]]


def page_of(key):
    comments = "\n".join(key.source.lines)
    title = re.search(r"^# meta::title = (.*)", comments, re.MULTILINE)[1]
    text, shifts, turns = "", [], []
    for (first, stop), before in zip(key.sentences, comments.split("# sent_id"), strict=False):
        start, end = key.offsets[first][0], key.offsets[stop - 1][1]
        speaker = re.sub(r"(?<=.)(?=[A-Z][a-z])", " ", key.speakers[first]) if key.speakers else ""  # *RonaldReagan*
        same_turn = bool(turns) and turns[-1][1:] == (len(text), speaker)
        if text:
            text += "\n\n" if "# newpar" in before else " " if same_turn or not speaker else "\n"
        text += "# " if re.search(r"^# newpar_block = head\b", before, re.MULTILINE) else ""
        shifts.append(len(text) - start)
        text += key.text[start:end]
        if speaker:
            turns.append((turns.pop()[0] if same_turn else start + shifts[-1], len(text), speaker))
    return Page(text, title, shifts, turns)


def proper_name(key, cluster):
    """The proper nouns around the head of the entity's first mention that has one."""
    for mention in cluster:
        head = root_of(key, mention.start, mention.end)
        if key.tags[head] == "PROPN" and not any(word < mention.end for word in key.dependents(head, "conj")):
            words = sorted([head, *key.dependents(head, "flat", "compound", "amod")])
            return " ".join(key.words[word] for word in words if mention.start <= word < mention.end)
    return ""


def named_entities(key):
    """Each name, with its mentions by sentence."""
    for cluster in key.clusters:
        mentions = [mention for mention in cluster if mention.start < mention.end]
        if name := proper_name(key, mentions):
            by_sentence = {}
            for mention in mentions:
                by_sentence.setdefault(int(key.sentence_of[mention.start]), []).append(mention)
            yield name, by_sentence


def queries_of(key, page, number, rng):
    for name, by_sentence in named_entities(key):
        for sentence, mentions in by_sentence.items():
            inside = {word for mention in mentions for word in range(mention.start, mention.end)}
            words = [w for w in range(*key.sentences[sentence]) if key.tags[w] in CONTENT_TAGS and w not in inside]
            if words:
                word = key.lower[rng.choice(words)]
                found = ((other, w) for other in by_sentence for w in range(*key.sentences[other]))
                places = [key.offsets[w][0] + page.shifts[other] for other, w in found if key.lower[w] == word]
                spoken = all(key.tags[w] == "PRON" and re.search("Person=[12]", key.morphology[w]) for w in inside)
                yield Query(f"{name} {word}", name, number, places, spoken)


def passages_of(chunk, title):
    """Each way to index a chunk."""
    return {
        "`text`": chunk.text,
        BASELINE: f"{title}\n{chunk.text}",
        IN_CONTEXT: f"{chunk.context}\n{chunk.resolved}",
        WITH_NAMES: f"{chunk.context}\n{'; '.join(chunk.entities)}\n{chunk.resolved}",
    }


def bm25_scores(queries, passages):
    def tokens(texts):
        return bm25s.tokenize(texts, stopwords=None, return_ids=False, show_progress=False)

    index = bm25s.BM25()
    index.index(tokens(passages), show_progress=False)
    return np.array([index.get_scores(query or [""]) for query in tokens(queries)])


class Dense:
    """Mean-pooled vectors. Most passages are the same under every method, and are read once."""

    def __init__(self):
        from transformers import AutoModel, AutoTokenizer

        self._tokenizer, self._model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
        self._model.requires_grad_(False)
        self._vectors = {}

    def __call__(self, queries, passages):
        return self._encoded(queries) @ self._encoded(passages).T

    def _encoded(self, texts):
        new = sorted(set(texts) - self._vectors.keys(), key=lambda text: (len(text), text))
        for low in range(0, len(new), BATCH):
            batch = new[low : low + BATCH]
            inputs = self._tokenizer(batch, padding=True, truncation=True, max_length=256, return_tensors="pt")
            sums = (self._model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1).numpy()
            self._vectors.update(zip(batch, sums / np.linalg.norm(sums, axis=1, keepdims=True), strict=True))
        return np.array([self._vectors[text] for text in texts])


def reciprocal_ranks(answers, scores):
    """An answer stands in the middle of the other chunks that tie with it."""
    ranks = []
    for own, row in zip(answers, scores, strict=True):
        best, others = row[own].max(), np.delete(row, own)
        ranks.append(1 + (others > best).sum() + (others == best).sum() / 2)
    return 1 / np.array(ranks)


def interval(gains, documents):
    """The mean's 95% interval, by resampling documents."""
    sums, counts = np.bincount(documents, gains), np.bincount(documents)
    drawn = np.random.default_rng(0).choice(np.flatnonzero(counts), (RESAMPLES, np.count_nonzero(counts)))
    low, high = np.percentile(sums[drawn].sum(1) / counts[drawn].sum(1), [2.5, 97.5])
    return f"{gains.mean():+.3f} ({low:+.3f} to {high:+.3f})"


def report(size, pages, results, queries, retrievers):
    cut = (Chunker(size)(result, document=k, title=pages[k].title) for k, result in enumerate(results))
    chunks = [chunk for own in cut for chunk in own]
    starts = [(chunk.document, chunk.start) for chunk in chunks]
    answers = [sorted({bisect_right(starts, (q.document, place)) - 1 for place in q.places}) for q in queries]
    third = np.array([not query.spoken for query in queries])
    unnamed = np.array(
        [all(q.name not in chunks[k].text for k in own) for q, own in zip(queries, answers, strict=True)]
    )
    subsets = {"all": np.ones(len(queries), bool), "third person": third, "of those, name absent": third & unnamed}
    growth = [len(chunk.resolved) - len(chunk.text) for chunk in chunks]
    print(f"\nSize {size}: {len(chunks)} chunks. Queries:", ", ".join(f"{k} {v.sum()}" for k, v in subsets.items()))
    print("Characters gained (median, 95%, most):", *np.percentile(growth, [50, 95, 100]).round().astype(int), "\n")
    print("| |", " | ".join(f"{name}, {subset}" for name in retrievers for subset in subsets), "|")
    print("|---" * (1 + len(subsets) * len(retrievers)) + "|")
    passages = [passages_of(chunk, pages[chunk.document].title) for chunk in chunks]
    texts, ranks = [query.text for query in queries], {}
    for method in passages[0]:
        indexed = [passage[method] for passage in passages]
        ranks[method] = [reciprocal_ranks(answers, score(texts, indexed)) for score in retrievers.values()]
        means = (own[chosen].mean() for own in ranks[method] for chosen in subsets.values())
        print(f"| {method} |", " | ".join(f"{mean:.3f}" for mean in means), "|")
    documents = np.array([query.document for query in queries])
    for method in (IN_CONTEXT, WITH_NAMES):
        gains = np.subtract(ranks[method], ranks[BASELINE])
        spreads = (interval(own[chosen], documents[chosen]) for own in gains for chosen in subsets.values())
        print(f"| Gain of {method} over the title |", " | ".join(spreads), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--model", default="en")
    parser.add_argument("--sizes", type=int, nargs="+", default=[300, 1000])
    parser.add_argument("--bm25", action="store_true", help="leave out the encoder, which takes most of the time")
    parser.add_argument("--no-speakers", action="store_true")
    parser.add_argument("--documents", type=int)
    options = parser.parse_args()
    keys = [key.with_text() for key in corpus(options.data, "gum/dev.conllu.gz")[: options.documents]]
    pages, rng = list(map(page_of, keys)), random.Random(0)
    queries = [query for k, key in enumerate(keys) for query in queries_of(key, pages[k], k, rng)]
    resolver = corefer.load(options.model, threads=1)
    results = [resolver.resolve(page.text, speakers=None if options.no_speakers else page.turns) for page in pages]
    retrievers = {"BM25": bm25_scores} | ({} if options.bm25 else {"MiniLM": Dense()})
    for size in options.sizes:
        report(size, pages, results, queries, retrievers)


if __name__ == "__main__":
    main()
