"""Writes `languages/en/given_names.toml`: `python -m corefer.training.recipes.given_names DATA`."""

import re
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from corefer.formats import files
from corefer.languages.given_names import FILE
from corefer.languages.language import FOLDER, load_language
from corefer.training.recipes.prose import texts_of

_LEAST_ODDS = 12  # of one gender against the other
_LEAST_HUMAN = 0.7
_MOST_LOWER_CASE = 0.2  # of a name's uses in prose; above it, it is an ordinary word
# The counts come from news, where men outnumber women, so they make these look masculine.
_EITHER = """alex andrea ali ashley billie casey charlie chris devon drew frankie jamie jesse jordan kris lee max
mel morgan nicky nicola pat ray riley ronnie sam sasha shawn simone stevie taylor terry tony val""".split()
_HEADER = """# Given names that are nearly always of one gender, by the counts of Bergsma & Lin 2006.
# Written by training/recipes/given_names.py. Stored models depend on these lists, so they must not change.
"""


def gendered_names(counts: Path) -> Iterator[tuple[str, str]]:
    """In the counts, "!" stands for the rest of a name."""
    for _, line in files.lines(counts):
        phrase, *cells = line.split("\t")
        if re.fullmatch(r"[a-z]{3,} !", phrase):
            masculine, feminine, *others = map(int, cells)
            is_human = masculine + feminine >= _LEAST_HUMAN * (masculine + feminine + sum(others))
            if is_human and max(masculine, feminine) > _LEAST_ODDS * min(masculine, feminine):
                yield phrase.removesuffix(" !"), "masculine" if masculine > feminine else "feminine"


def write_lists(data: Path) -> None:
    words = load_language("en").words
    texts = (text for source in ("wikipedia-2015", "wikipedia-2021") for text in texts_of(data, source))
    uses = Counter(word for text in texts for word in re.findall(r"\w+", text))
    barred = {*_EITHER, *words.titles, *words.masculine, *words.feminine}
    lists: dict[str, list[str]] = {"masculine": [], "feminine": []}
    for name, gender in gendered_names(data / "gender/counts.tsv.gz"):
        if name not in barred and uses[name] <= _MOST_LOWER_CASE * uses[name.title()]:
            lists[gender].append(name)
    tables = (f'{gender} = """\n{textwrap.fill(" ".join(sorted(names)), 116)}"""\n' for gender, names in lists.items())
    (FOLDER / "en" / FILE).write_text(_HEADER + "".join(tables), encoding="utf-8")


if __name__ == "__main__":
    write_lists(Path(sys.argv[1]))
