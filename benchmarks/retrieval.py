"""Does naming the entities of a passage help to find it? Mean reciprocal rank over the sentences of GUM dev.

Usage: python benchmarks/retrieval.py DATA [--model en] [--bm25] [--no-speakers] [--documents N]

A query is a gold entity's proper name and one content word of a sentence that mentions the entity. Every sentence that
has both is an answer. The resolver reads each document once, as raw text. It is told the speakers where the corpus has
them, as a transcript would, since most sentences with only a pronoun have *I*, *we* or *you*.
"""

import argparse
import random
import re
from itertools import groupby
from typing import NamedTuple

import bm25s
import numpy as np
from common import corpus

import corefer
from corefer.rewriting.style import SURE, Style
from corefer.text.heads import root_of

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CONTENT_TAGS = ("NOUN", "VERB", "ADJ")
BATCH = 32


class Query(NamedTuple):
    text: str
    answers: list[int]  # numbers of sentences, across the corpus
    pronoun_only: bool
    third_person: bool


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


def queries_of(key, first, rng):
    for name, by_sentence in named_entities(key):
        for sentence, mentions in by_sentence.items():
            inside = {word for mention in mentions for word in range(mention.start, mention.end)}
            words = [w for w in range(*key.sentences[sentence]) if key.tags[w] in CONTENT_TAGS and w not in inside]
            if words:
                word = key.lower[rng.choice(words)]
                answers = [first + other for other in by_sentence if word in key.lower[slice(*key.sentences[other])]]
                pronoun_only = all(key.tags[w] == "PRON" for w in inside)
                third_person = all("Person=3" in key.morphology[w] for w in inside)
                yield Query(f"{name} {word}", answers, pronoun_only, third_person)


def turns_of(key):
    """The corpus writes *RonaldReagan*."""
    turns = []
    for speaker, words in groupby(range(len(key.speakers)), key.speakers.__getitem__):
        offsets = [key.offsets[word] for word in words]
        if speaker:
            turns.append((offsets[0][0], offsets[-1][1], re.sub(r"(?<=.)(?=[A-Z][a-z])", " ", speaker)))
    return turns


def passages_of(key, result):
    """Each way to index the document's sentences."""
    spans = [(key.offsets[start][0], key.offsets[end - 1][1]) for start, end in key.sentences]
    raw = [key.text[start:end] for start, end in spans]
    chunks = result.chunks(spans)
    named = map(result.chunk_writer(Style.for_chunks(gloss=False, min_confidence=SURE, pronouns_only=False)), spans)
    gold = list(raw)
    for name, by_sentence in named_entities(key):
        for sentence in by_sentence:
            gold[sentence] = gold[sentence] if name in raw[sentence] else f"{name}; {gold[sentence]}"

    def prefixed(texts):
        return [texts[0], *(f"{raw[0]} {text}" for text in texts[1:])]

    return {
        "raw text": raw,
        "first sentence prefixed": prefixed(raw),
        "`chunks()`": chunks,
        "`pronouns_only`": result.chunks(spans, pronouns_only=True),
        "`gloss`": result.chunks(spans, gloss=True),
        "`gloss`, `min_confidence=0.3`": result.chunks(spans, gloss=True, min_confidence=0.3),
        "`keep_text`, names prefixed": [f"{'; '.join(c.names)} {text}" for c, text in zip(named, raw, strict=True)],
        "`chunks()`, first sentence prefixed": prefixed(chunks),
        "gold links": gold,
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


def reciprocal_ranks(queries, scores):
    """An answer stands in the middle of the other sentences that tie with it."""
    ranks = []
    for query, row in zip(queries, scores, strict=True):
        best, others = row[query.answers].max(), np.delete(row, query.answers)
        ranks.append(1 + (others > best).sum() + (others == best).sum() / 2)
    return 1 / np.array(ranks)


def report(keys, results, retrievers):
    rng, queries, methods = random.Random(0), [], {}
    for key, result in zip(keys, results, strict=True):
        queries += queries_of(key, len(methods.get("raw text", ())), rng)
        for method, passages in passages_of(key, result).items():
            methods.setdefault(method, []).extend(passages)
    subsets = {
        "all": np.ones(len(queries), bool),
        "pronoun only": np.array([query.pronoun_only for query in queries]),
        "third person": np.array([query.third_person for query in queries]),
    }
    print("Queries:", ", ".join(f"{subset} {chosen.sum()}" for subset, chosen in subsets.items()), "\n")
    print("| |", " | ".join(f"{name}, {subset}" for name in retrievers for subset in subsets), "|")
    print("|---" * (1 + len(subsets) * len(retrievers)) + "|")
    for method, passages in methods.items():
        ranks = [reciprocal_ranks(queries, score([q.text for q in queries], passages)) for score in retrievers.values()]
        print(f"| {method} |", " | ".join(f"{r[chosen].mean():.3f}" for r in ranks for chosen in subsets.values()), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--model", default="en")
    parser.add_argument("--bm25", action="store_true", help="leave out the encoder, which takes a minute")
    parser.add_argument("--no-speakers", action="store_true")
    parser.add_argument("--documents", type=int)
    options = parser.parse_args()
    keys = [key.with_text() for key in corpus(options.data, "gum/dev.conllu.gz")[: options.documents]]
    resolver = corefer.load(options.model, threads=1)
    results = (resolver.resolve(key.text, speakers=None if options.no_speakers else turns_of(key)) for key in keys)
    report(keys, results, {"BM25": bm25_scores} | ({} if options.bm25 else {"MiniLM": Dense()}))


if __name__ == "__main__":
    main()
