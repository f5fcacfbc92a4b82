"""What `corefer train` checks and reports, with a model over features that takes a second to train."""

import json
from dataclasses import replace

import pytest
from conftest import STORED_MODELS

from corefer import InputError
from corefer.cli.app import app
from corefer.core.document import Marked
from corefer.formats.conllu import to_conllu
from corefer.formats.records import read_corpus

QUICK = ["--language", "en", "--features", "soon"]


def command(*words):
    app(list(map(str, words)), standalone_mode=False)


@pytest.mark.parametrize("doubled", [0, 1])
def test_two_documents_of_one_name_are_refused(toy_corpus, tmp_path, doubled):
    parts = list(toy_corpus)
    parts[doubled] = tmp_path / "twice.conllu"
    parts[doubled].write_bytes(toy_corpus[1].read_bytes() * 2)
    with pytest.raises(InputError, match=r"twice.conllu, line \d+ \(document 'toy0'\) has the name of .*line 1 "):
        command("train", parts[0], "--dev", parts[1], "-o", tmp_path / "mine", *QUICK)
    assert not (tmp_path / "mine").exists()


def test_two_documents_of_one_name_are_refused_though_one_would_be_held_out(toy_corpus, tmp_path):
    first = read_corpus(toy_corpus[1])[0]
    (twice := tmp_path / "twice.conllu").write_text(to_conllu(first, 1) + to_conllu(first, 2), encoding="utf-8")
    with pytest.raises(InputError, match="has the name of"):
        command("train", twice, "-o", tmp_path / "mine", *QUICK)


def test_the_dev_score_is_evaluates_under_each_match(toy_corpus, tmp_path, capsys, caplog):
    def with_full_stop(document, mention):
        return Marked(mention.start, mention.end + (document.words[mention.end] == "."))

    wider = [
        replace(key, source=None, clusters=[[with_full_stop(key, m) for m in cluster] for cluster in key.clusters])
        for key in read_corpus(toy_corpus[1])
    ]
    dev, model, scores = tmp_path / "dev.conllu", tmp_path / "mine", {}
    dev.write_text("".join(map(to_conllu, wider, range(len(wider)))), encoding="utf-8")
    caplog.set_level("INFO", "corefer.training")
    for match in ("exact", "head"):
        caplog.clear()
        command("train", toy_corpus[1], "--dev", dev, "-o", model, "--match", match, *QUICK)
        printed = capsys.readouterr().out
        command("evaluate", dev, "--model", model, "--match", match, "--threads", "1", "--json")
        scores[match] = json.loads(capsys.readouterr().out)["conll_f1"]
        assert f"{scores[match]:.2f}" in printed
        assert f"CoNLL F1 on dev: {scores[match]:.2f}" in caplog.messages  # what the tuning saw
    assert scores["head"] > scores["exact"]


def test_a_corpus_inside_the_model_s_folder_is_not_lost(toy_corpus, tmp_path):
    (tmp_path / "model.json").write_bytes((STORED_MODELS / "linear/model.json").read_bytes())
    (corpus := tmp_path / "mine.conllu").write_bytes(toy_corpus[1].read_bytes())
    with pytest.raises(InputError, match="mine.conllu is no part of a model"):
        command("train", corpus, "--dev", corpus, "-o", tmp_path, *QUICK)
    assert corpus.read_bytes() == toy_corpus[1].read_bytes()
