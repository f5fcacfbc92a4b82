"""How often a quotation gets the right character, on the novels of PDNC.

python benchmarks/quotes.py DATA [--model en] [--novels FIRST END]
"""

from common import resolver_and_novels  # isort: skip

import re
import resource
from bisect import bisect_right
from collections import Counter

KINDS = ("explicit", "anaphoric", "implicit")


def plain(name):
    return " ".join(re.findall(r"\w+", re.sub(r"['’]s$", "", name.lower()))).removeprefix("the ")


def character_of(entity, aliases):
    """The one character whose aliases most of the entity's mentions are, or None."""
    votes = Counter(name for mention in entity for name in aliases.get(plain(mention.text), ()))
    return max(votes, key=votes.get, default=None)


def judged(novel, result):
    """The kind of each of the key's quotations, and "right", "wrong", "unnamed", "nobody" or "missed"."""
    aliases = {}
    for character in novel["characters"]:
        for alias in {plain(name) for name in (character["name"], *character["aliases"])}:
            aliases.setdefault(alias, []).append(character["name"])
    speakers = {quote.speaker_id: quote.speaker for quote in result.quotes if quote.speaker}
    characters = {number: character_of(entity, aliases) for number, entity in speakers.items()}
    starts = [quote.start for quote in result.quotes]
    for (first, last, speaker), kind in zip(novel["quotes"], novel["quote_types"], strict=True):
        middle = (first + last) // 2
        quote = result.quotes[place - 1] if (place := bisect_right(starts, middle)) else None
        if quote is None or quote.end <= middle:
            yield kind, "missed"
        elif quote.speaker is None:
            yield kind, "nobody"
        else:
            yield kind, {speaker: "right", None: "unnamed"}.get(characters[quote.speaker_id], "wrong")


def print_row(title, words, counts):
    def share(outcome, kinds=None):
        rows = {key: count for key, count in counts.items() if kinds is None or key[0] in kinds}
        return 100 * sum(count for key, count in rows.items() if key[1] == outcome) / max(sum(rows.values()), 1)

    shares = [share("right"), *(share("right", [kind]) for kind in KINDS)]
    shares += map(share, ("wrong", "unnamed", "nobody", "missed"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    cells = [title, f"{words:,}", f"{counts.total():,}", *(f"{value:.1f}" for value in shares), f"{peak:.0f}"]
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    resolver, novels = resolver_and_novels(__doc__)
    print("| Novel | Words | Quotations | Right | Explicit | Anaphoric | Implicit ", end="")
    print("| Another character | An entity with no name | Null | Not found | Peak MB |")
    print("|---" * 12 + "|")
    all_counts, all_words = Counter(), 0
    for novel in novels:
        text = novel["text"]
        counts = Counter(judged(novel, resolver.resolve(text)))
        all_counts += counts
        all_words += len(text.split())
        print_row(novel["id"], len(text.split()), counts)
    print_row("All", all_words, all_counts)


if __name__ == "__main__":
    main()
