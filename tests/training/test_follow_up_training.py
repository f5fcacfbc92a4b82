"""The data, the measure and the fit of the head for follow-up questions."""

import gzip
import json
import random

import pytest
from conftest import written_trees

import corefer
from corefer.core.messages import Message
from corefer.core.runtime import Runtime
from corefer.standalone.completing import Completer
from corefer.standalone.head import Head
from corefer.training.follow_ups.fit import Schedule
from corefer.training.follow_ups.made.sentences import Sentence, questions_from
from corefer.training.follow_ups.made.shortening import shortened
from corefer.training.follow_ups.measure import measure
from corefer.training.follow_ups.readings import Readings
from corefer.training.follow_ups.turns import Turn, human_splits
from corefer.training.follow_ups.written.dialogues import dialogue_of, training_turns, tuning_turns
from corefer.training.recipes.follow_ups import train
from corefer.training.recipes.job import Job


def turn(first, question, rewrite):
    return Turn(question, (Message("user", first), Message("user", question)), rewrite, "toy")


def test_the_measure_counts_only_what_the_history_holds():
    asked = turn("Do red kites nest in Wales?", "What do they eat?", "What do wild red kites eat?")
    assert measure([asked], ["What do kites in Wales and Spain eat?"]) == pytest.approx((40, 100 / 3, 50))


def test_a_dialogue_that_is_left_out_is_not_trained_on_under_another_name(tmp_path):
    def record(name, number):
        asked = [f"Who founded the club with number {number}?", "When was it first opened?"]
        messages = [{"role": "user", "content": text} for text in asked]
        return json.dumps({"id": f"{name}{number}#2", "messages": messages, "rewrite": "", "grounded": True})

    for name, count in {"canard/dev": 40, "canard/train": 40, "qrecc/train": 0, "gecor/train": 0}.items():
        path = tmp_path / f"{name}.jsonl.gz"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(gzip.compress("".join(f"{record(name, number)}\n" for number in range(count)).encode()))
    training, tuning, reporting = ({turn.messages for turn in split} for split in human_splits(tmp_path))
    assert training and tuning and reporting
    assert len(training | tuning | reporting) == len(training) + len(tuning) + len(reporting) == 40


def test_a_statement_gives_questions_and_they_lose_their_topic():
    statement = written_trees("Tin/NOUN/NN/2/nsubj resists/VERB/VBZ/0/root rust/NOUN/NN/2/obj")
    assert {"Does tin resist rust?", "What does tin resist?"} < set(questions_from(Sentence(statement, {}), "tin"))
    question = written_trees(
        "Name/VERB/VB/0/root the/DET/DT/3/det uses/NOUN/NNS/1/obj of/ADP/IN/5/case tin/NOUN/NN/3/nmod"
    )
    ways = {shortened(Sentence(question, {}), "tin", "metal", random.Random(seed)) for seed in range(100)}
    assert {"Name the uses", "Name its uses", "Name the uses of it", "Name the uses of the metal"} < ways
    assert not any("tin" in way for way in ways)


def test_a_written_chat_has_its_questions_as_typed_and_in_full():
    chat = "Name two metals.\n> - Tin\n> - Zinc\nIs {the first|tin} soft?\nWhat are the uses[ of tin]?\n> Cans.\n"
    assert dialogue_of(chat) == [
        ("Name two metals.", "Name two metals.", "- Tin\n- Zinc"),
        ("Is the first soft?", "Is tin soft?", ""),
        ("What are the uses?", "What are the uses of tin?", "Cans."),
    ]


def test_no_written_chat_is_both_tuned_and_trained_on():
    trained = {message.text for own in training_turns() for message in own.messages}
    openings = {own.messages[0].text for own in tuning_turns()}
    assert openings and trained and openings.isdisjoint(trained)


def test_the_exported_head_gives_what_it_was_taught(en, tmp_path):
    turns = [
        turn("Who built the Rialto Bridge?", "How old is it?", "How old is the Rialto Bridge?"),
        turn("Tell me about copper.", "What are the uses?", "What are the uses of copper?"),
        turn("Tell me about copper.", "Who wrote Emma?", "Who wrote Emma?"),
    ]
    read, job = Readings(en.model, tmp_path / "readings"), Job(tmp_path, tmp_path / "head", tmp_path)
    train(turns, read, job, Schedule(epochs=25, dropout=0))
    complete = Completer(read, Head(Runtime(1), job.output), en.model.language)
    assert [complete(turn.messages).resolved for turn in turns] == [turn.rewrite for turn in turns]


def test_another_model_finds_none_of_the_readings(en, tmp_path):
    messages = turn("Tell me about copper.", "What are the uses?", "What are the uses of copper?").messages
    other = corefer.load("en", decoder="best-link", threads=1)
    paths = [Readings(resolver.model, tmp_path).path(messages) for resolver in (en, en, other)]
    assert paths[0] == paths[1] != paths[2]
