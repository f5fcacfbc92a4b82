"""The head for speakers: how it is trained, and what the bundled one does. The values are model-labelled."""

import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import span

import corefer
from corefer.linking.attribution.head import SPEAKER_GRAPH
from corefer.linking.attribution.scene import Stage
from corefer.mentions.speech.utterances import utterances
from corefer.model import BUNDLED

ROOT = Path(__file__).parents[2]
TALK = """\
"It is late," said Tom Weller.

"The road is bad," said Mary Shaw.

"Are you coming?"

"I am not."

"Then the horse stays here."
"""


def test_two_speakers_take_turns(en):
    result = en.resolve(TALK)
    assert [quote.speaker.name for quote in result.quotes] == ["Tom Weller", "Mary Shaw"] * 2 + ["Tom Weller"]
    (mary,) = (cluster for cluster in result.clusters if cluster.name == "Mary Shaw")
    assert [mention.text for mention in mary] == ["Mary Shaw", "you", "I"]
    assert result.explain("I", "Mary Shaw").sieve == "LikelySpeaker"


def test_the_pronoun_of_a_tag_goes_to_the_one_whose_turn_it_is(en):
    result = en.resolve((ROOT / "examples/dialogue.txt").read_text(encoding="utf-8"))
    jonas = result.quotes[-1].speaker
    assert jonas.name == "Jonas Reed" and [mention.text for mention in jonas][-2:] == ["I", "he"]


def test_a_tags_pronoun_never_goes_to_someone_of_the_other_gender(en):
    result = en.resolve(f'{TALK}\n"It shall not stay long," he added.')
    assert result.quotes[-1].speaker.name == "Tom Weller"


def test_a_constraint_outranks_the_head(en):
    apart = corefer.Constraints(cannot_link=[(span(TALK, "Mary Shaw"), span(TALK, "I", 1))])
    assert not en.resolve(TALK, constraints=apart).explain("I", "Mary Shaw").together


@pytest.mark.parametrize("text", ['"It is going to rain."', '"Go away!"'])
def test_a_quotation_with_nobody_about_has_no_speaker(en, text):
    assert [quote.speaker for quote in en.resolve(text).quotes] == [None]


def test_a_hidden_tag_leaves_no_trace_of_its_speaker(en):
    linked = en.resolve(TALK).linked
    m, chain = linked.mentions, np.arange(len(linked.mentions))
    spoken = utterances(m)
    shown, hidden = (Stage(m, chain, spoken, np.arange(5) == place).scene() for place in (-1, 1))
    assert spoken[1].speaker in shown.characters and spoken[1].speaker not in hidden.characters


def test_en_large_has_the_same_head():
    assert (BUNDLED / "en" / SPEAKER_GRAPH).read_bytes() == (BUNDLED / "en-large" / SPEAKER_GRAPH).read_bytes()


def test_the_recipe_adds_a_head_that_has_learned_the_turns(tmp_path):
    pytest.importorskip("torch")
    from corefer.training import recipe

    tom, mary, lines = span(TALK, "Tom Weller"), span(TALK, "Mary Shaw"), TALK.split("\n\n")
    quotes = [[*span(TALK, line), number % 2] for number, line in enumerate(lines)]
    record = {"id": "1_talk", "text": TALK, "clusters": [[tom], [mary]], "quotes": quotes}
    files = ("litbank-quotes/train", "litbank-quotes/dev", "novels-en/novels", "prose-en/wikinews")
    for path in (tmp_path / f"data/{name}.jsonl.gz" for name in files):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(f"{json.dumps(record)}\n".encode() * 6))
    folder = shutil.copytree(BUNDLED / "en-fast", tmp_path / "model")
    recipe.build("speakers", tmp_path / "data", folder, teacher="en-fast")
    assert json.loads((folder / "training.json").read_text())["speakers"]["dev"]["accuracy"] == 100
    assert corefer.load(folder).resolve(TALK).quotes[3].speaker.name == "Mary Shaw"


def test_the_example_lists_characters_with_their_lines():
    script = [sys.executable, ROOT / "examples/characters_and_lines.py", ROOT / "examples/dialogue.txt"]
    printed = subprocess.run(script, capture_output=True, text=True, check=True).stdout
    hester, jonas = printed.split("Jonas Reed: ")
    assert hester.startswith("Hester Quill: ") and '"Was anyone hurt?"' in hester
    assert '"Only my pride. I was steering."' in jonas and '"I cannot stay long,"' in jonas
