"""What `multi` reads in training: each corpus, cut into passages, to a budget of words."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from corefer.analysis.treebank.rules import tree_analysis
from corefer.core.document import Document
from corefer.formats.records import read_corpus
from corefer.languages.language import Language, language_for
from corefer.training.neural.examples import MAIN_SCHEME, Example, from_corpus
from corefer.training.neural.finish import HeldOut
from corefer.training.neural.views import View, fixed_views, opening, passages, within
from corefer.training.recipes import corpora, hindi_texts

_PASSAGE = 1000  # words
_SPANISH_DEV, _ENGLISH_DEV_STEP = 16, 10  # about 7,000 and 3,000 words
_GERMAN_DEV_WORDS = 500  # of each act
_FRENCH_DEV_STEP = 5  # Democrat has no part for training, so every fifth passage of its dev is held out
_CONTRACTIONS = {("de", "le"): "du", ("de", "les"): "des", ("à", "le"): "au", ("à", "les"): "aux"}
_HINER_TYPES = {"PERSON": "person", "LOCATION": "place", "ORGANIZATION": "organization", "TIMEX": "time"}
_HINER_SENTENCES = 10  # to a document
# Hindi's mentions are short: a genitive, a title or a relative clause stands outside.
_OUTSIDE_MENTIONS = {"hi": frozenset({"nmod", "acl", "appos"})}


class _Budget(NamedTuple):
    examples: Iterable[Example]
    language: Language
    words: int


def _views(budgets: Mapping[str, _Budget], scale: float) -> dict[str, list[View]]:
    return {
        name: fixed_views(within(examples, scale * words), language)
        for name, (examples, language, words) in budgets.items()
    }


def _fine_tag(tag: str, morphology: str) -> str:
    """The Penn Treebank's, as far as the later stages ask: the number of a noun, and a possessive pronoun."""
    if tag in ("NOUN", "PROPN"):
        return ("NN" if tag == "NOUN" else "NNP") + "S" * ("Number=Plur" in morphology)
    if tag == "PRON":
        return "PRP$" if "Poss=Yes" in morphology else "PRP"
    return "_"


def _treebank(path: Path, language: Language) -> Iterator[Example]:
    """With the mentions that rules read off its trees."""
    outside = language.words.outside_mentions | _OUTSIDE_MENTIONS.get(language.code, frozenset())
    language = replace(language, words=replace(language.words, outside_mentions=outside))
    for document in corpora.read_conllu(path):
        spans = {head: (start, end) for start, end, head in tree_analysis(document, language).spans.tolist()}
        fine_tags = list(map(_fine_tag, document.tags, document.morphology))
        yield from passages(Example(replace(document, fine_tags=fine_tags), spans=spans, singletons=True), 250)


def _hiner(data: Path) -> Iterator[Example]:
    """The type of each name, at its last word."""
    sentences = hindi_texts.hiner_rows(data / hindi_texts.NEWS)
    for first in range(0, len(sentences), _HINER_SENTENCES):
        chosen = sentences[first : first + _HINER_SENTENCES]
        words, labels = zip(*(row for sentence in chosen for row in sentence), strict=True)
        types = {
            word: _HINER_TYPES[label[2:]]
            for word, (label, following) in enumerate(zip(labels, [*labels[1:], "O"], strict=True))
            if label[2:] in _HINER_TYPES and not following.startswith("I-")
        }
        starts = list(accumulate(map(len, chosen[:-1]), initial=0))
        yield Example(Document(words, sentence_starts=starts), types=types, true_sentences=False)


def _example(record: dict[str, object], language: Language, true_sentences: bool) -> Example:
    """The heads are guesses until there is a parser; see `silver.parsed_by`."""
    example = from_corpus(corpora.marked_record(record, language), language, MAIN_SCHEME, False)
    return replace(example, true_sentences=true_sentences)


def _marked(path: Path, language: Language, true_sentences: bool = False) -> Iterator[Example]:
    return (_example(record, language, true_sentences) for record in corpora.json_lines(path))


def _cut(examples: Iterable[Example]) -> list[Example]:
    return [passage for example in examples for passage in passages(example, _PASSAGE)]


def _contracted(example: Example) -> Example:
    """Democrat spells *du* as *de le*. Before a pronoun that is a mention, *de* stays."""
    lower, words = example.document.lower, [[word] for word in example.document.words]
    for word, pair in enumerate(pairwise(lower), 1):
        if pair in _CONTRACTIONS and (word, word + 1) not in example.spans.values():
            words[word - 1], words[word] = [], [_CONTRACTIONS[pair]]
    return example.reworded(words)


def _democrat(data: Path, held_out: bool) -> list[Example]:
    """It marks every noun, linked or not, so its singletons are dropped."""

    def example(key: Document) -> Example:
        clusters = [list(map(key.character_span, cluster)) for cluster in key.clusters if len(cluster) > 1]
        return _example({"text": key.text, "clusters": clusters}, language_for("fr"), true_sentences=False)

    parts = _cut(example(key.with_text()) for key in read_corpus(data / "democrat-fr/dev.conll.gz"))
    return [_contracted(part) for number, part in enumerate(parts, 1) if (number % _FRENCH_DEV_STEP == 0) == held_out]


def hindi_corpora(data: Path, scale: float, name_words: int) -> dict[str, list[View]]:
    """The two that people labelled, with trees and with the types of names."""
    hi = language_for("hi")
    budgets = {
        "hindi trees": _Budget(_treebank(data / "ud-hindi-pud/pud.conllu.gz", hi), hi, 25_000),
        "hindi names": _Budget(_hiner(data), hi, name_words),
    }
    return _views(budgets, scale)


def parsed_views(data: Path, scale: float) -> dict[str, list[View]]:
    """The corpora that need no parser's help. Spanish's treebank holds AnCora dev, so Portuguese stands in for it."""
    en, de, pt = map(language_for, ("en", "de", "pt"))
    budgets = {
        "gum": _Budget((opening(example, 500) for example in corpora.gum(data, en)), en, 66_000),
        "gap": _Budget(corpora.gap(data, en), en, 30_000),
        "portuguese trees": _Budget(_treebank(data / "ud-pt-bosque/train.conllu.gz", pt), pt, 30_000),
        "german trees": _Budget(_treebank(data / "ud-de-gsd/dev.conllu.gz", de), de, 13_000),
    }
    return _views(budgets, scale) | hindi_corpora(data, scale, name_words=16_000)


def complete_views(data: Path, scale: float) -> dict[str, list[View]]:
    """The corpora without trees that mark every kind of entity."""
    es, de, fr = map(language_for, ("es", "de", "fr"))
    news = list(_marked(data / "ancora-es/train.jsonl.gz", es, true_sentences=True))
    plays = _marked(data / "gerdracor-de/train.jsonl.gz", de)
    budgets = {
        "spanish": _Budget(news, es, 230_000),
        "german": _Budget(_cut(plays), de, 120_000),
        "french": _Budget(_democrat(data, held_out=False), fr, 25_000),
        "short spanish": _Budget((opening(text, 45) for text in news), es, 12_000),
    }
    return _views(budgets, scale)


def partial_views(data: Path, scale: float) -> dict[str, list[View]]:
    """Those that mark only some kinds."""
    fr, nl, it = map(language_for, ("fr", "nl", "it"))
    budgets = {
        "french novels": _Budget(_cut(_marked(data / "litbank-fr/train.jsonl.gz", fr)), fr, 60_000),
        "dutch": _Budget(_marked(data / "meantime/nl.jsonl.gz", nl), nl, 12_000),
        "italian": _Budget(_marked(data / "meantime/it.jsonl.gz", it), it, 8_000),
    }
    return _views(budgets, scale)


def hindi_views(data: Path, scale: float) -> dict[str, list[View]]:
    """Raw text with no labels."""
    chosen = {
        "hindi stories": hindi_texts.richest_passages(data / hindi_texts.STORIES, round(scale * 34_000)),
        "hindi wikipedia": hindi_texts.richest_passages(data / hindi_texts.WIKIPEDIA, round(scale * 18_000)),
        "hindi news": hindi_texts.news_items(data / hindi_texts.NEWS, round(scale * 24_000)),
    }
    return {name: list(map(hindi_texts.raw_view, texts)) for name, texts in chosen.items()}


def development_documents(data: Path) -> list[Document]:
    """Of the corpora that mark every kind of entity."""
    spanish = islice(_marked(data / "ancora-es/dev.jsonl.gz", language_for("es")), _SPANISH_DEV)
    plays = _marked(data / "gerdracor-de/dev.jsonl.gz", language_for("de"))
    examples = [*spanish, *(opening(play, _GERMAN_DEV_WORDS) for play in plays), *_democrat(data, held_out=True)]
    english = read_corpus(data / "ontogum/dev.conllu.gz")[::_ENGLISH_DEV_STEP]
    return [*(example.as_key() for example in examples), *english]


def held_out(data: Path, scale: float) -> list[HeldOut]:
    """For the confidence, beside the development documents: the first sentences of Spanish news."""
    news = _marked(data / "ancora-es/dev.jsonl.gz", language_for("es"))
    return [HeldOut(one.as_key(), True) for one in within((opening(text, 45) for text in news), scale * 3_000)]
