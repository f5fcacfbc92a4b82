"""The texts that `hi` and `multi` learn Hindi from, and the grammar that corrects their teacher."""

import numpy as np
import pytest
from toy_data import HINDI_STORIES, hindi_contents, write_files

import corefer
from corefer.linking.pairs import Pairs
from corefer.training.recipes.hindi_grammar import agreement_odds
from corefer.training.recipes.hindi_news import stitched_reports, without_stubs
from corefer.training.recipes.hindi_texts import news_items, richest_passages, short_texts


def test_the_budget_goes_to_passages_with_pronouns(tmp_path):
    data = write_files(tmp_path, hindi_contents())
    passages = richest_passages(data / "prose-hi/xquad.jsonl.gz", words=40)
    assert [passage in HINDI_STORIES for passage in passages] == [True, True, True]


def test_a_short_text_opens_without_a_pronoun():
    assert list(short_texts("राम आया। वह सोया। वह उठा। बारिश हुई।")) == ["राम आया। वह सोया।"]


def test_only_a_few_items_that_end_alike_stay():
    stubs = [f"गांव {number} जिले में स्थित एक गांव है" for number in range(100)]
    assert without_stubs(stubs) == stubs[:25]


@pytest.mark.parametrize("seed", range(5))
def test_a_report_opens_without_a_pronoun_and_each_such_item_is_used_once(seed):
    leads = [f"मंत्री ने पुल{number} देखा" for number in range(20)]
    reports = stitched_reports([*leads, "उन्होंने भाषण दिया"], seed)
    assert all(report.startswith("मंत्री") for report in reports)
    assert [" ".join(reports).count(lead) for lead in leads] == [1] * len(leads)
    assert any("उन्होंने" in report for report in reports)


def test_an_item_of_news_needs_a_pronoun_with_room_for_its_noun(tmp_path):
    filler = "कल शाम शहर के बड़े मैदान में लोगों से"
    items = [
        f"मंत्री ने {filler} कहा कि वे आएंगे",
        f"उन्होंने {filler} कहा कि बारिश अच्छी होगी",
        f"राम ने {filler} कहा कि बारिश होगी",
    ]
    rows = "\n".join("".join(f"{word}\tO\n" for word in item.split()) for item in items)
    path = write_files(tmp_path, {"news.conll": rows}) / "news.conll.gz"
    assert news_items(path, words=100) == items[:1]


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
