"""Take a folder of articles to an entity store, and query it.

python examples/articles_to_store.py examples/articles entities.db
"""

import argparse
import sqlite3
from contextlib import closing
from pathlib import Path

import corefer

MENTIONED_TOGETHER = """
    SELECT other.name, count(DISTINCT b.document) AS documents
    FROM mentions AS a
    JOIN mentions AS b ON b.document = a.document AND b.entity != a.entity
    JOIN entities AS other ON other.id = b.entity
    WHERE a.entity = ? AND other.type != 'time' AND other.id IN (SELECT entity FROM aliases)
    GROUP BY other.id ORDER BY documents DESC LIMIT 5"""

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("store", type=Path)
parser.add_argument("--model", default="en")
arguments = parser.parse_args()

resolver = corefer.load(arguments.model)
with corefer.EntityStore(arguments.store) as store:
    for path in sorted(arguments.folder.glob("*.txt")):
        store.add(path.name, resolver.resolve(path.read_text(encoding="utf-8")))
    people = list(store.entities(named=True, types=["person"]))

with closing(sqlite3.connect(arguments.store)) as database:
    for person in people:
        documents = {mention.document for mention in person.mentions}
        print(f"{person.id}: {person.name}, in {len(documents)} documents")
        for name, shared in database.execute(MENTIONED_TOGETHER, [person.id]):
            print(f"    {shared} with {name}")
