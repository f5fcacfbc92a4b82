"""`multi`: the path of `en-large`, over an encoder of many languages."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby, islice
from pathlib import Path

import torch

from corefer.analysis.neural.analyser import NeuralAnalyser
from corefer.analysis.neural.description import MEMBER
from corefer.analysis.treebank.rules import tree_analysis
from corefer.core.document import Document
from corefer.core.runtime import Runtime
from corefer.encoders.export import describe_encoder
from corefer.formats import files
from corefer.formats.files import replacing_folder
from corefer.languages.language import Language, language_for, neutral_language
from corefer.linking.settings import Settings
from corefer.model import AUTO
from corefer.training.neural.examples import MAIN_SCHEME, Example, from_corpus
from corefer.training.neural.export import export
from corefer.training.neural.finish import finish
from corefer.training.neural.fit import Schedule
from corefer.training.neural.pretrained import over_frozen
from corefer.training.neural.silver import parsed_by
from corefer.training.neural.views import View, fixed_views, opening, passages, within
from corefer.training.recipes import corpora
from corefer.training.recipes.job import Job, Shares, frequent_labels

ENCODER = "FacebookAI/xlm-roberta-base"
SCHEMES = (MAIN_SCHEME, "gum", "gap", MEMBER)
CUES = (
    "mention_distance", "sentence_distance", "word_distance", "string_match", "head_inclusion", "word_overlap",
    "acronym", "nesting", "same_voice", "turn_distance", "quoted", "persons", "repeats_between",
)  # fmt: skip
# Agreement and binding differ between languages, so the classifier is left to judge them.
SIEVES = ("Span", "ProNonpro", "DistantProInTalk", "DistantNP", "DistantNE")
FIRST, SECOND = Schedule(300_000), Schedule(1_000_000)
FIRST_SHARES: Shares = {
    "gum": (0.4, 0.36), "portuguese trees": (0.22, 0.24), "german trees": (0.15, 0.17), "hindi trees": (0.2, 0.2),
    "hindi names": (0.03, 0.03),
}  # fmt: skip
SECOND_SHARES: Shares = {
    "gum": (0.2, 0.2), "portuguese trees": (0.03, 0.02), "german trees": (0.025, 0.02), "hindi trees": (0.07, 0.07),
    "hindi names": (0.015, 0.015), "spanish": (0.3, 0.32), "german": (0.17, 0.17), "french": (0.13, 0.13),
    "gap": (0.06, 0.06),
}  # fmt: skip
_SPANISH_DEV, _ENGLISH_DEV_STEP = 35, 5  # about 12,000 and 6,000 words
# What each corpus marks: every kind of entity, or only some.
COMPLETE = {"spanish": True, "german": True, "french": False}
_HINER_TYPES = {"PERSON": "person", "LOCATION": "place", "ORGANIZATION": "organization", "TIMEX": "time"}
_HINER_SENTENCES = 10  # to a document
# Hindi's mentions are short: a genitive, a title or a relative clause stands outside.
_OUTSIDE_MENTIONS = {"hi": frozenset({"nmod", "acl", "appos"})}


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
    rows = (line.split() for _, line in files.lines(data / "hiner/dev.conll.gz"))
    sentences = [list(run) for is_word, run in groupby(rows, lambda row: len(row) == 2) if is_word]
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


def _marked(path: Path, language: Language, true_sentences: bool) -> Iterator[Example]:
    """The heads are guesses until there is a parser; see `silver.parsed_by`."""
    for record in corpora.json_lines(path):
        example = from_corpus(corpora.marked_record(record, language), language, MAIN_SCHEME, False)
        yield replace(example, true_sentences=true_sentences)


def multilingual_views(data: Path, scale: float) -> dict[str, list[View]]:
    en, es, de, fr, pt, hi = map(language_for, ("en", "es", "de", "fr", "pt", "hi"))
    plays = _marked(data / "gerdracor-de/train.jsonl.gz", de, False)
    novels = _marked(data / "litbank-fr/train.jsonl.gz", fr, False)
    # Spanish's treebank holds the development documents, so Portuguese teaches the Romance syntax.
    budgets = {
        "gum": ((opening(example, 500) for example in corpora.gum(data, en)), en, 66_000),
        "portuguese trees": (_treebank(data / "ud-pt-bosque/dev.conllu.gz", pt), pt, 20_000),
        "german trees": (_treebank(data / "ud-de-gsd/dev.conllu.gz", de), de, 13_000),
        "hindi trees": (_treebank(data / "ud-hindi-pud/pud.conllu.gz", hi), hi, 25_000),
        "hindi names": (_hiner(data), hi, 12_000),
        "spanish": (_marked(data / "ancora-es/train.jsonl.gz", es, True), es, 100_000),
        "german": ((part for play in plays for part in passages(play, 650)), de, 55_000),
        "french": ((part for novel in novels for part in passages(novel, 650)), fr, 45_000),
        "gap": (corpora.gap(data, en), en, 25_000),
    }
    return {
        name: fixed_views(within(examples, scale * words), language)
        for name, (examples, language, words) in budgets.items()
    }


def development_documents(job: Job) -> list[Document]:
    """Of Spanish, whose corpus marks every kind of entity, and of English."""
    spanish = corpora.json_lines(job.data / "ancora-es/dev.jsonl.gz")
    documents = [corpora.marked_record(record, language_for("es")) for record in islice(spanish, _SPANISH_DEV)]
    return documents + job.corpus("ontogum/dev.conllu.gz")[::_ENGLISH_DEV_STEP]


def build(job: Job) -> float:
    """The other languages' corpora have no trees, so a first round learns to parse them."""
    views, any_language = multilingual_views(job.data, job.scale), neutral_language(AUTO)
    labels = frequent_labels([view.example for found in views.values() for view in found])
    encoder = job.cached(describe_encoder(ENCODER))
    job.read_ahead(encoder, views)
    torch.manual_seed(FIRST.seed)
    sample = [view for found in views.values() for view in found[:3]]
    models = [over_frozen(encoder, labels, CUES, SCHEMES, sample)]
    job.train(models, views, FIRST_SHARES, FIRST)
    with replacing_folder(job.work / "multi-first") as folder:
        export(models, folder)
    parser = NeuralAnalyser(job.work / "multi-first", any_language, Runtime(1), encoder)
    for name, complete in COMPLETE.items():
        views[name] = [parsed_by(parser.for_language(view.language), view, complete) for view in views[name]]
    job.train(models, views, SECOND_SHARES, SECOND)
    settings = Settings(sieves=SIEVES, unlink_weight=0.3)
    return finish(models, any_language, development_documents(job), settings, job.output)
