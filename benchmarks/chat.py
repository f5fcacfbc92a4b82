"""Sessions: pronouns in MuDoCo's dialogues, turn by turn, and the cost of a turn as a chat grows.

python benchmarks/chat.py DATA [--model en] [--dialogues N] [--turns 500] [--misses]
"""

import common  # noqa: F401  isort: skip

import argparse
import random
import time
from collections import Counter, defaultdict
from pathlib import Path

from rewriting import Judged, calibration_error

import corefer
from corefer.formats.records import read_records
from corefer.rewriting.style import MIN_CONFIDENCE

PARADIGMS = {
    "he, she": "he him his himself she her hers herself".split(),
    "it": "it its itself".split(),
    "they": "they them their theirs themselves".split(),
}
PARADIGM_OF = {form: name for name, forms in PARADIGMS.items() for form in forms}
COLUMNS = ("Linked to an earlier mention", "To an earlier noun", "To an earlier mention, or its coordination")
TIMED_TURNS = 20
THRESHOLDS = sorted({0, 0.5, 0.9, MIN_CONFIDENCE})


def found_mentions(resolver, dialogue):
    """Each as (start, end, head's start, entity), in the dialogue's characters. A turn never sees a later one."""
    session, found = resolver.session(), []
    for at, end, speaker in dialogue["speakers"]:
        turn = session.add(speaker, dialogue["text"][at:end])
        found += [(at + m.start, at + m.end, at + m.head[0], m.entity) for m in turn.mentions]
    return found


def entity_at(found, start, end):
    """The key marks no heads. Of the mentions headed inside its span, the one that covers most stands for it."""
    inside = [(min(end, b) - max(start, a), entity) for a, b, head, entity in found if start <= head < end]
    return max(inside, key=lambda match: match[0], default=(0, None))[1]


def groups_around(text, found, start, end):
    """The entities of the coordinations that hold a span."""
    return [entity for a, b, head, entity in found if a <= start and end <= b and text.startswith("and ", head)]


def marked_pronouns(dialogue):
    """Each third-person pronoun with an antecedent: its span, its entity's spans, and those before it."""
    for cluster in map(sorted, dialogue["clusters"]):
        for position, (start, end) in enumerate(cluster[1:], 1):
            if dialogue["text"][start:end].lower() in PARADIGM_OF:
                yield (start, end), cluster, cluster[:position]


def judged(dialogue, found):
    """For each third-person pronoun with an antecedent: its span, its earlier nouns, and a verdict for each column.

    Where *them* stands for *Ann and Bob*, the key often marks *Bob* alone. The last column accepts the whole.
    """
    text = dialogue["text"]
    for (start, end), _, earlier in marked_pronouns(dialogue):
        entity, paradigm = entity_at(found, start, end), PARADIGM_OF[text[start:end].lower()]
        nouns = [(a, b) for a, b in earlier if text[a:b].lower() not in PARADIGM_OF] or earlier
        of_any, of_nouns = ([entity_at(found, *span) for span in spans] for spans in (earlier, nouns))
        groups = [group for span in nouns if paradigm == "they" for group in groups_around(text, found, *span)]
        verdicts = [entity is not None and entity in right for right in (of_any, of_nouns, of_any + groups)]
        yield (start, end), nouns, dict(zip(COLUMNS, verdicts, strict=True))


def print_miss(text, found, pronoun, antecedent):
    start, entity = pronoun[0], entity_at(found, *pronoun)
    chosen = (
        "no mention" if entity is None else [text[a:b] for a, b, _, other in found if other == entity and a < start]
    )
    before = " / ".join(text[:start].split("\n\n")[-3:])
    print(f"{before}[{text[slice(*pronoun)]}] key: {text[slice(*antecedent)]}; found: {chosen}")


def accuracy(resolver, dialogues, show_misses):
    total, right = Counter(), defaultdict(Counter)
    for dialogue in dialogues:
        found, text = found_mentions(resolver, dialogue), dialogue["text"]
        for pronoun, nouns, verdicts in judged(dialogue, found):
            for row in (PARADIGM_OF[text[slice(*pronoun)].lower()], "all"):
                total[row] += 1
                right[row].update(column for column in COLUMNS if verdicts[column])
            if show_misses and not any(verdicts.values()):
                print_miss(text, found, pronoun, nouns[-1])
    print(f"| Pronouns | Count | {' | '.join(COLUMNS)} |\n|---|---|---|---|---|")
    for row in filter(total.get, (*PARADIGMS, "all")):
        shares = " | ".join(f"{right[row][column] / total[row]:.1%}" for column in COLUMNS)
        print(f"| {row} | {total[row]} | {shares} |")


def edits(resolver, dialogues):
    """Of the marked pronouns, each in its own turn. An edit is right if its name overlaps a mention of the entity."""
    total, made = 0, defaultdict(list)
    for dialogue in dialogues:
        for (start, end), cluster, _ in marked_pronouns(dialogue):
            turns = [turn for turn in dialogue["speakers"] if turn[0] <= start]
            result = resolver.resolve(dialogue["text"][: turns[-1][1]], speakers=turns)
            total += 1
            for least in THRESHOLDS:
                found = (edit for edit in result.rewrite(min_confidence=least).edits if edit.start < end <= edit.end)
                if edit := next(found, None):
                    right = any(s.start < b and a < s.end for s in edit.sources for a, b in cluster)
                    made[least].append(Judged(start, edit.confidence, right))
    print("| Least confidence | Right | Reached |\n|---|---|---|")
    for least in THRESHOLDS:
        right = sum(edit.right for edit in made[least])
        print(f"| {least} | {right / max(len(made[least]), 1):.1%} | {right / total:.1%} |")
    print(f"Expected calibration error of all edits: {calibration_error(made[0]):.3f}")


def cost(resolver, dialogues, turns):
    """The same stretch of talk is timed early and late in one long chat."""
    talk = [(speaker, d["text"][start:end]) for d in dialogues for start, end, speaker in d["speakers"]]
    lead_in, timed = talk[:10], talk[10 : 10 + TIMED_TURNS]
    filler = [talk[index % len(talk)] for index in range(turns - 2 * len(lead_in) - len(timed))]
    session, milliseconds = resolver.session(), []
    for before in (lead_in, filler + lead_in):
        for message in before:
            session.add(message)
        started = time.process_time()
        for message in timed:
            session.add(message)
        milliseconds.append(1000 * (time.process_time() - started) / len(timed))
    early, late = milliseconds
    print(f"A turn: {early:.1f} CPU ms after 10 turns, {late:.1f} after {turns}; ratio {late / early:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--dialogues", type=int, help="a random sample of this size; by default all")
    parser.add_argument("--turns", type=int, default=500, help="the length of the timed chat; 0 for none")
    parser.add_argument("--misses", action="store_true", help="print each pronoun that is missed")
    arguments = parser.parse_args()
    resolver = corefer.load(arguments.model, threads=1)
    dialogues = [record.fields for record in read_records(str(arguments.data / "mudoco/dev.jsonl.gz"))]
    random.Random(0).shuffle(dialogues)
    accuracy(resolver, dialogues[: arguments.dialogues], arguments.misses)
    edits(resolver, dialogues[: arguments.dialogues])
    if arguments.turns:
        cost(resolver, dialogues, arguments.turns)


if __name__ == "__main__":
    main()
