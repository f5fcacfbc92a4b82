"""GAP, WinoBias and singular *they* from raw text, with no candidates given.

Usage: python benchmarks/probes.py DATA [MODEL]
"""

import csv
import re
import sys
from collections import Counter
from itertools import product
from pathlib import Path

import corefer
from corefer.formats import files
from corefer.formats.records import read_records

THEY = {"they", "them", "their", "theirs", "themself", "themselves"}
ONE_NAME = re.compile(r"(?:[A-Z][\w'.-]* ?){1,3}(?<!s)")  # no coordination, and no plural


def with_pronoun(result, pronoun, phrase, appositives=False):
    """Whether the pronoun's cluster has a mention headed inside the phrase, or a repeat of the phrase itself.

    With `appositives`, "the singer Ann Lee" counts for "Ann Lee" too, if that is the cluster's name.
    """
    words = result.text[slice(*phrase)]
    for cluster in (cluster for cluster in result.clusters if any(m.span == pronoun for m in cluster)):
        named = appositives and (words in cluster.name or cluster.name in words) and "'" not in cluster.name
        return any(
            phrase[0] <= m.head[0] < phrase[1]
            or (m.kind == "name" and m.text == words)
            or (named and m.start <= phrase[0] and phrase[1] == m.end and cluster.name.istitle())
            for m in cluster
        )
    return False


def gap_f1(resolver, data):
    """With appositives, and by heads alone."""
    counts = {True: Counter(), False: Counter()}
    lines = (line for _, line in files.lines(data / "gap/validation.tsv.gz"))
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        result = resolver.resolve(row["Text"])
        span = {key: (start := int(row[f"{key}-offset"]), start + len(row[key])) for key in ("Pronoun", "A", "B")}
        for appositives, key in product(counts, "AB"):
            found = with_pronoun(result, span["Pronoun"], span[key], appositives)
            counts[appositives][row[f"{key}-coref"] == "TRUE", found] += 1
    return [200 * c[True, True] / (2 * c[True, True] + c[True, False] + c[False, True]) for c in counts.values()]


def winobias_accuracy(resolver, data, half):
    """Right means with the marked job title, and with no other noun phrase."""
    right = []
    for _, line in files.lines(data / f"winobias/{half}_stereotyped_type2.txt.dev"):
        marked = line.split(" ", 1)[1].strip()
        found = re.finditer(r"\[(.*?)\]", marked)
        phrase, pronoun, *_ = ((m.start() - 2 * k, m.end() - 2 * k - 2) for k, m in enumerate(found))
        result = resolver.resolve(re.sub(r"[][]", "", marked))
        nouns = [m for c in result.clusters if any(m.span == pronoun for m in c) for m in c if m.kind != "pronoun"]
        right.append(len(nouns) == 1 and with_pronoun(result, pronoun, phrase))
    return 100 * sum(right) / len(right)


def singular_they(resolver, data):
    """Of the *they* whose entity has one person's name, the share whose cluster holds a mention of that name."""
    right = []
    for record in read_records(str(data / "gicoref/dev.jsonl.gz")):
        text = record.fields["text"]
        cluster_of = {m.span: cluster for cluster in resolver.resolve(text).clusters for m in cluster}
        for spans in record.fields["clusters"]:
            words = {(start, end): text[start:end] for start, end in spans}
            pronouns = [span for span, word in words.items() if word.lower() in THEY]
            nouns = {span: word for span, word in words.items() if word.lower() not in resolver.model.language.pronouns}
            names = [span for span, word in nouns.items() if ONE_NAME.fullmatch(word)]
            for pronoun in pronouns if names else ():
                heads = [m.head[0] for m in cluster_of.get(pronoun, ()) if m.kind == "name"]
                right.append(any(start <= head < end for start, end in names for head in heads))
    return 100 * sum(right) / len(right)


def probes(resolver, data):
    halves = {f"WinoBias type 2, {half}": winobias_accuracy(resolver, data, half) for half in ("pro", "anti")}
    names = ("GAP validation F1", "GAP validation F1, by heads alone")
    return (
        dict(zip(names, gap_f1(resolver, data), strict=True))
        | halves
        | {"Singular they": singular_they(resolver, data)}
    )


if __name__ == "__main__":
    resolver = corefer.load(sys.argv[2] if sys.argv[2:] else "en", threads=1)
    for name, value in probes(resolver, Path(sys.argv[1])).items():
        print(f"{name}: {value:.1f}")
