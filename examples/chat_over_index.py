"""Chat with a document: each question is made to stand alone, and answered by the best chunk of a search index.

python examples/chat_over_index.py examples/help_centre.md

Ask "What is the Studio plan?", and then "How much does it cost?".
"""

import argparse
import re
import sqlite3
import sys
from pathlib import Path

import corefer

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("documents", type=Path, nargs="+")
arguments = parser.parse_args()

resolver = corefer.load("en")
index = sqlite3.connect(":memory:")
index.execute("CREATE VIRTUAL TABLE chunks USING fts5(context, text, tokenize = porter)")
for path in arguments.documents:
    chunks = resolver.chunks(path, size=160)
    index.executemany("INSERT INTO chunks VALUES (?, ?)", [(chunk.context, chunk.resolved) for chunk in chunks])


def search(query: str) -> str:
    """By BM25. Each word is quoted, so that none is taken for an operator."""
    any_word = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)) or '""'
    best = index.execute("SELECT text FROM chunks WHERE chunks MATCH ? ORDER BY rank", [any_word]).fetchone()
    return best[0] if best else "Nothing was found."


messages = []
print("Ask a question. An empty line ends the chat.", file=sys.stderr)
while typed := sys.stdin.readline().strip():
    messages.append({"role": "user", "content": typed})
    question = resolver.standalone(messages)
    # With a language model at hand, have it rewrite the questions that are unresolved, and write the answers.
    answer = search(question.query)
    messages.append({"role": "assistant", "content": answer})
    print(f"Searched for: {question.resolved}{' (unresolved)' if question.unresolved else ''}\n{answer}\n")
