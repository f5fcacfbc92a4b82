"""List a novel's characters with their lines.

python examples/characters_and_lines.py examples/dialogue.txt
"""

import argparse
from collections import defaultdict
from pathlib import Path

import corefer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("novel", type=Path)
parser.add_argument("--model", default="en")
parser.add_argument("--min-confidence", type=float, default=0.5)
arguments = parser.parse_args()

result = corefer.resolve(arguments.novel.read_text(encoding="utf-8"), model=arguments.model)

# A book may have several clusters of one character. Merging joins them by their names.
characters = corefer.merge_entities([result], singletons=True)
character_at = {(mention.start, mention.end): character for character in characters for mention in character.mentions}

lines = defaultdict(list)
for quote in result.quotes:
    is_sure = quote.speaker is not None and quote.confidence >= arguments.min_confidence
    character = character_at.get(quote.speaker.main.span) if is_sure else None
    lines[(character.id, character.name) if character else (None, "Unknown")].append(quote.text)

for (_, name), said in sorted(lines.items(), key=lambda item: -len(item[1])):
    print(f"{name}: {len(said)} lines")
    for line in said:
        print("   ", " ".join(line.split()))
