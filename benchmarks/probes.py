"""GAP and WinoBias from raw text, with no candidates given. Usage: python benchmarks/probes.py DATA [MODEL]"""

import csv
import re
import sys
from collections import Counter
from pathlib import Path

import corefer
from corefer.formats import files


def with_pronoun(result, pronoun, phrase):
    """Whether the pronoun's cluster has a mention headed inside the phrase, or a repeat of the phrase itself."""
    cluster = next((c for c in result.clusters if any(m.span == pronoun for m in c)), ())
    words = result.text[slice(*phrase)]
    return any(phrase[0] <= m.head[0] < phrase[1] or (m.kind == "name" and m.text == words) for m in cluster)


def gap_f1(resolver, data):
    counts = Counter()
    lines = (line for _, line in files.lines(data / "gap/validation.tsv.gz"))
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        result = resolver.resolve(row["Text"])
        span = {key: (start := int(row[f"{key}-offset"]), start + len(row[key])) for key in ("Pronoun", "A", "B")}
        for key in "AB":
            counts[row[f"{key}-coref"] == "TRUE", with_pronoun(result, span["Pronoun"], span[key])] += 1
    return 200 * counts[True, True] / (2 * counts[True, True] + counts[True, False] + counts[False, True])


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


def probes(model, data):
    resolver = corefer.load(model, threads=1)
    halves = {f"WinoBias type 2, {half}": winobias_accuracy(resolver, data, half) for half in ("pro", "anti")}
    return {"GAP validation F1": gap_f1(resolver, data)} | halves


if __name__ == "__main__":
    for name, value in probes(sys.argv[2] if sys.argv[2:] else "en", Path(sys.argv[1])).items():
        print(f"{name}: {value:.1f}")
