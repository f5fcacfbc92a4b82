"""Do follow-up questions stand alone, and does that help to find their answers?

Usage: python benchmarks/follow_ups.py DATA [--parts words complete retrieval speed] [--share N] [--work FOLDER]

CAsT is never trained on. Of CANARD's dev and of QReCC, only the dialogues that the recipe leaves out for reporting
are used. With --work, the encoder's output is kept there as the recipe keeps it, so that a second run is quick.
"""

import argparse
import random
import re
import statistics
import time
from functools import cache
from pathlib import Path

import common  # noqa: F401  # isort: skip
from retrieval import Dense, bm25_scores, reciprocal_ranks

import corefer
from corefer.core.messages import Message
from corefer.standalone.completing import Completer
from corefer.standalone.head import Head
from corefer.training.follow_ups.measure import content_words, due_words, measure
from corefer.training.follow_ups.readings import Readings
from corefer.training.follow_ups.turns import human_splits, lot, read_turns

PARTS = ("words", "complete", "retrieval", "speed")
MADE_COMPLETE, TIMED, SAMPLED = 100, 20, 50


def table(columns, rows):
    print("\n| |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 1) + "|")
    for name, cells in rows.items():
        print(f"| {name} |", " | ".join(cells), "|")


def percent(flags):
    return f"{100 * statistics.mean(flags):.1f}% of {len(flags)}"


def words(corpora, standalone):
    rows, years = {}, {}
    for turn in corpora["CAsT"]:
        years.setdefault(re.match(r"[a-z]+\d{4}", turn.id)[0], []).append(turn)
    for name, turns in (corpora | years).items():
        found = [standalone(turn.messages) for turn in turns]
        ours, query = (measure(turns, [getattr(own, field) for own in found]) for field in ("resolved", "query"))
        first = measure(turns, [f"{turn.messages[0].text} {turn.question}" for turn in turns])
        missed = [own.unresolved for turn, own in zip(turns, found, strict=True) if due_words(turn) and not own.added]
        figures = (*ours, query.f1, query.recall, first.f1)
        rows[name] = [str(len(turns)), *(f"{figure:.1f}" for figure in figures), percent(missed)]
    columns = ["Turns", "F1", "Precision", "Recall", "`query`, F1", "`query`, recall", "First message added, F1"]
    table([*columns, "Unchanged by mistake, and `unresolved`"], rows)


def complete(corpora, standalone):
    """Three kinds of question that need nothing of their history."""
    rng = random.Random(0)
    followed = [turn for name in ("CAsT", "QReCC") for turn in corpora[name] if len(turn.messages) > 1]
    openings = [turn for turn in corpora["CAsT"] if len(turn.messages) == 1]

    def asked_after(turn, question):
        return (*turn.messages[:-1], Message("user", question))

    def new_subject(turn):
        return rng.choice([other for other in openings if other.dialogue != turn.dialogue]).question

    kinds = {
        "Left as they were by the human": [
            turn.messages for turn in followed if content_words(turn.rewrite) == content_words(turn.question)
        ],
        "The human's rewrite": [asked_after(turn, turn.rewrite) for turn in rng.sample(followed, MADE_COMPLETE)],
        "Another chat's opening": [
            asked_after(turn, new_subject(turn)) for turn in rng.sample(followed, MADE_COMPLETE)
        ],
    }
    kinds["All"] = [chat for chats in kinds.values() for chat in chats]
    rows = {
        kind: [
            percent([standalone(chat).resolved != chat[-1].text for chat in chats]),
            percent([standalone(chat).unresolved for chat in chats]),
        ]
        for kind, chats in kinds.items()
    }
    table(["Changed", "`unresolved`"], rows)


def answers_of(turns):
    """The corpora give an answer only in the history of a later turn. A dialogue that branches has several."""
    answers = {}
    for turn in turns:
        for place, message in enumerate(turn.messages):
            if message.speaker == "assistant":
                answers.setdefault(turn.messages[:place], set()).add(message.text)
    return answers


def retrieval(corpora, standalone):
    """Among the answers of all these dialogues, less those that the chat has already had."""
    retrievers, rows, columns = {"BM25": bm25_scores, "MiniLM": Dense()}, {}, []
    for name in ("CAsT", "QReCC"):
        answers = answers_of(corpora[name])
        passages = sorted(set().union(*answers.values()))
        turns = [turn for turn in corpora[name] if len(turn.messages) > 1 and turn.messages in answers]
        turns = [turn for turn in turns if answers[turn.messages].isdisjoint(text for _, text in turn.messages)]
        wanted = [sorted(map(passages.index, answers[turn.messages])) for turn in turns]
        print(f"{name}: {len(turns)} questions, {len(passages)} answers")
        queries = {
            "The question as typed": [turn.question for turn in turns],
            "The whole history, newest first": [" ".join(text for _, text in turn.messages[::-1]) for turn in turns],
            "`resolved`": [standalone(turn.messages).resolved for turn in turns],
            "`query`": [standalone(turn.messages).query for turn in turns],
            "The human's rewrite": [turn.rewrite for turn in turns],
        }
        for retriever, score in retrievers.items():
            columns.append(f"{name}, {retriever}")
            for method, texts in queries.items():
                scores = score(texts, passages)
                for row, turn in zip(scores, turns, strict=True):
                    row[[passages.index(text) for speaker, text in turn.messages if speaker == "assistant"]] = -1
                rows.setdefault(method, []).append(f"{reciprocal_ranks(wanted, scores).mean():.3f}")
    table(columns, rows)


def speed(corpora, resolver):
    rows = {}
    for name in ("CAsT", "QReCC"):
        chats = [turn.messages[-7:] for turn in corpora[name] if len(turn.messages) > 6]
        chats = random.Random(0).sample([chat for chat in chats if chat[-2].speaker == "assistant"], TIMED)
        resolver.standalone(chats[0])
        for repeats in (1, 100):
            seconds = []
            for chat in chats:
                started = time.process_time()
                resolver.standalone(chat[:-1] * repeats + chat[-1:])
                seconds.append(time.process_time() - started)
            rows[f"{name}, {6 * repeats} messages"] = [f"{statistics.median(seconds):.2f}", f"{max(seconds):.2f}"]
    table(["Median CPU seconds", "Most"], rows)


def write_sample(turns, standalone, path):
    """Changed questions, drawn at random, for a reader to judge without the human's rewrite."""
    changed = [turn for turn in turns if standalone(turn.messages).resolved != turn.question]
    entries = []
    for number, turn in enumerate(random.Random(0).sample(changed, min(SAMPLED, len(changed))), 1):
        history = "\n".join(f"  {speaker}: {text}" for speaker, text in turn.messages[:-1])
        resolved = standalone(turn.messages).resolved
        entries.append(f"{number}. {turn.id}\n{history}\n  TYPED: {turn.question}\n  REWRITE: {resolved}\n")
    path.write_text("\n".join(entries), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--sample", type=Path, help=f"write {SAMPLED} rewrites of CAsT there")
    parser.add_argument("--share", type=int, default=100, help="read only this percentage of the dialogues")
    options = parser.parse_args()
    left_out = human_splits(options.data).reporting
    corpora = {
        "CAsT": read_turns(options.data, "cast/dev"),
        "CANARD": [turn for turn in left_out if turn.source == "canard/dev"],
        "QReCC": [turn for turn in left_out if turn.source == "qrecc/train"],
    }
    for turns in corpora.values():
        turns[:] = [turn for turn in turns if lot(f"share {turn.dialogue}") < options.share]
    resolver = corefer.load(threads=1)
    standalone = resolver.standalone
    if options.work:
        model = resolver.model
        standalone = Completer(Readings(model, options.work / "readings"), Head(model.spec.runtime), model.language)
    standalone = cache(standalone)
    for part in (words, complete, retrieval):
        if part.__name__ in options.parts:
            part(corpora, standalone)
    if "speed" in options.parts:
        speed(corpora, resolver)
    if options.sample:
        write_sample(corpora["CAsT"], standalone, options.sample)


if __name__ == "__main__":
    main()
