"""Training on corpora in other languages, and on raw text."""

import json
import random

import pytest

import corefer
from corefer.core.document import Document, Marked
from corefer.evaluation import predict
from corefer.scoring.compare import compare
from corefer.training.corpus import corpus_language
from corefer.training.features.config import Config
from corefer.training.features.experiment import Bench

# A word is form/tag/head/relation. Someone buys a thing, and then likes it.
STORIES = {
    "fr": (
        "{name}/PROPN/2/nsubj achète/VERB/0/root une/DET/4/det {thing}/NOUN/2/obj aujourd'hui/ADV/2/advmod",
        "{pronoun}/PRON/2/nsubj aime/VERB/0/root la/DET/4/det {thing}/NOUN/2/obj maintenant/ADV/2/advmod",
        {"Claire": "Elle", "Luc": "Il", "Sophie": "Elle", "Paul": "Il"},
        ["lampe", "chaise", "voiture", "maison", "chemise"],
    ),
    "nl": (
        "{name}/PROPN/2/nsubj koopt/VERB/0/root een/DET/4/det {thing}/NOUN/2/obj vandaag/ADV/2/advmod",
        "{pronoun}/PRON/2/nsubj gebruikt/VERB/0/root de/DET/4/det {thing}/NOUN/2/obj graag/ADV/2/advmod",
        {"Sanne": "Zij", "Daan": "Hij", "Lotte": "Zij", "Pieter": "Hij"},
        ["fiets", "stoel", "tafel", "spiegel", "sleutel"],
    ),
}


def story(code, number):
    *sentences, people, things = STORIES[code]
    rng = random.Random(number)
    rows, starts, clusters = [], [], []
    for name, thing in zip(rng.sample(sorted(people), 4), rng.sample(things, 4), strict=True):
        for sentence in sentences:
            starts.append(len(rows))
            for word in sentence.format(name=name, pronoun=people[name], thing=thing).split() + ["./PUNCT/2/punct"]:
                form, tag, head, relation = word.split("/")
                rows.append((form, tag, starts[-1] + int(head) - 1 if head != "0" else -1, relation))
        clusters.append([Marked(start, start + 1) for start in starts[-2:]])
        clusters.append([Marked(start + 2, start + 4) for start in starts[-2:]])
    words, tags, heads, relations = zip(*rows, strict=True)
    return Document(words, f"{code}{number}", starts, tags=tags, heads=heads, relations=relations, clusters=clusters)


def stories(code, numbers):
    return [story(code, number) for number in numbers]


@pytest.mark.parametrize("code", STORIES)
def test_the_language_is_told_from_the_corpus(code, tmp_path):
    bench = Bench(stories(code, range(30)), stories(code, range(30, 36)), Config())
    bench.save(bench.fit(Config()), tmp_path / "model")
    resolver, keys = corefer.load(tmp_path / "model"), stories(code, range(40, 44))
    result = resolver.run(keys[0])
    assert result.language == code
    assert [mention.kind for mention in result.clusters[0]] == ["name", "pronoun"]
    assert compare(keys, [predict(resolver, key) for key in keys]).conll_f1 > 90


def test_a_language_that_is_given_is_obeyed_with_a_warning(caplog):
    assert corpus_language(stories("fr", range(5)), "en").code == "en"
    assert "looks like French" in caplog.text


def test_a_language_without_a_file_is_not_read_as_english(caplog):
    words = "Anna kupiła wczoraj lampę do swojego domu i teraz chce ją pokazać wszystkim przyjaciołom .".split()
    language = corpus_language([Document(words * 3)])
    assert (language.code, language.pronouns) == ("pl", {})
    assert "knows no Polish pronouns" in caplog.text


def test_french_without_trees_is_sent_to_an_encoder():
    keys = [
        Document(key.words, key.name, key.sentence_starts, clusters=key.clusters) for key in stories("fr", range(5))
    ]
    with pytest.raises(corefer.InputError, match="no analyser for 'fr'.*--encoder"):
        Bench(keys, keys, Config())


def test_training_on_raw_text_gives_a_model_that_reads_raw_text(run, tmp_path):
    with open(tmp_path / "mine.jsonl", "w") as file:
        for number, (name, other) in enumerate([("Ann", "Bob"), ("Eve", "Tom"), ("Mia", "Raj"), ("Zoe", "Ivo")] * 6):
            text = f"{name} bought a lamp. {other} sold the lamp and a kite."
            as_the_viewer_saves = {
                "id": number,
                "speakers": [[0, 18, "A"], [19, len(text), "B"]],
                "text": text,
                "clusters": [[[11, 17], [28, 36]], [[0, 3]]],
            }
            print(json.dumps(as_the_viewer_saves), file=file)
    (tmp_path / "quick.toml").write_text('analyser = "en-fast"\n')
    run("train", "mine.jsonl", "--dev", "mine.jsonl", "-o", "model", "--config", "quick.toml")
    assert corefer.load(tmp_path / "model").resolve("Sue bought a boat. Max sold the boat.").spans == [
        [(11, 17), (28, 36)]
    ]
