"""The recipe of `hi`, on a few written sentences and with `hi` itself as the teacher."""

import numpy as np
import pytest
from conftest import texts
from toy_data import HINDI_STORIES, hindi_contents, write_files

import corefer
from corefer.linking.pairs import Pairs
from corefer.training.recipes import hindi
from corefer.training.recipes.hindi_grammar import agreement_odds
from corefer.training.recipes.hindi_labels import Label, news_items, projected, richest_passages


@pytest.fixture
def data(tmp_path):
    return write_files(tmp_path, hindi_contents())


def test_the_student_learns_and_the_labels_are_kept_without_text(data, monkeypatch):
    teacher = corefer.load("hi")
    hindi.build(data, teacher, data / "model", data / "work", scale=0.03)
    assert texts(corefer.load(data / "model").resolve("रवि ने अजय को बुलाया। उसने देखा।")) == [["रवि", "उसने"]]
    stored = list((data / "work").rglob("*.json"))
    assert stored and all(path.read_bytes().isascii() and b"\\u09" not in path.read_bytes() for path in stored)
    monkeypatch.setattr(teacher, "resolve", None)
    assert len(hindi.teach(teacher, data, data / "work", scale=0.03)) == len(stored)


def test_the_budget_goes_to_passages_with_pronouns(data):
    passages = richest_passages(data / "prose-hi/xquad.jsonl.gz", words=40)
    assert [passage.text in HINDI_STORIES for passage in passages] == [True, True, True]


def test_a_label_goes_to_the_mention_with_its_head():
    text = "मोहन की बहन आई। वह गई।"
    mentions = corefer.load("hi").resolve(text).linked.mentions
    labels = [Label(0, 11, head=8, chain=7, probability=1), Label(16, 18, head=16, chain=7, probability=0.5)]
    chains, probabilities = projected(labels, mentions)
    assert (chains.tolist(), probabilities.tolist()) == ([-1, 7, 7], [1, 1, 0.5])


def test_an_item_of_news_needs_a_pronoun_with_room_for_its_noun(tmp_path):
    filler = "कल शाम शहर के बड़े मैदान में लोगों से"
    items = [
        f"मंत्री ने {filler} कहा कि वे आएंगे",
        f"उन्होंने {filler} कहा कि बारिश अच्छी होगी",
        f"राम ने {filler} कहा कि बारिश होगी",
    ]
    rows = "\n".join("".join(f"{word}\tO\n" for word in item.split()) for item in items)
    path = write_files(tmp_path, {"news.conll": rows}) / "news.conll.gz"
    assert [item.text for item in news_items(path, words=100)] == items[:1]


@pytest.mark.parametrize(
    ("text", "better", "worse"),
    [
        ("मोहन ने दादी को देखा। उन्होंने हाथ हिलाया।", "दादी", "मोहन"),
        ("मोहन ने दादी को देखा। उसने हाथ हिलाया।", "मोहन", "दादी"),
        ("मोहन ने सीता को देखा। वह हंसती है।", "सीता", "मोहन"),
        ("मोहन ने लड़कों को देखा। उन्होंने हाथ हिलाया।", "लड़कों", "मोहन"),
    ],
)
def test_agreement_corrects_the_teacher(text, better, worse):
    mentions = corefer.load("hi").resolve(text).linked.mentions
    rows = np.array([mentions.text.tolist().index(noun) for noun in (better, worse)])
    first, second = agreement_odds(Pairs(mentions, rows, np.flatnonzero(mentions.is_pronoun).repeat(2)))
    assert first > 0 > second
