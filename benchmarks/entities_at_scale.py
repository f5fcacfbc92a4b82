"""The time and memory of merging, and of adding to a store, with and without resolving.

python benchmarks/entities_at_scale.py DATA FOLDER [--documents 10000 100000] [--stored 100000]

Only a few thousand passages are resolved. The other documents are copies of their digests, in each of which the rare
words are spelled anew. So rare names stay rare, and the entities of common ones grow with the collection.
FOLDER keeps the digests and the store, and a run that is stopped goes on from there.
"""

import common  # noqa: F401  isort: skip

import argparse
import gc
import json
import random
import re
import resource
import string
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path

import corefer
from corefer.entities import blocking
from corefer.entities.digest import Digest
from corefer.entities.digesting import digest_of
from corefer.entities.merging import Collection
from corefer.entities.store.adding import add_document
from corefer.entities.store.database import Database
from corefer.entities.store.tables import Tables, lookup_key
from corefer.formats.records import read_records
from corefer.languages.language import language_for

PASSAGES = 2_500  # that are copied
ADDED = 100  # further ones
CHARACTERS = 200  # of each
RARE = 10  # passages that have the word, at most; with fewer, the copies of a passage are nearly the same text
AT_ONCE = 5_000  # documents in a transaction, while the store is filled
WORD = re.compile(r"[A-Za-z]+")


def openings(data):
    """Of articles and stories: those that are copied, those that the library adds, and those that the command adds."""
    corpora = [data / "tne/train.jsonl.gz", *sorted((data / "prose-en").glob("*.jsonl.gz"))]
    texts = [record.fields["text"] for corpus in corpora for record in read_records(str(corpus))]
    random.Random(0).shuffle(texts)
    return list(dict.fromkeys(text[:CHARACTERS] for text in texts))[: PASSAGES + 2 * ADDED]


def digests_of(texts, path):
    if not path.exists():
        results = corefer.load("en-fast", threads=1).pipe(texts)
        path.write_text(json.dumps([digest_of(result).to_json() for result in results]), encoding="utf-8")
    return [Digest.from_json(values) for values in json.loads(path.read_text(encoding="utf-8"))]


def words_of(digest):
    texts = [*digest.context, *(text for entity in digest.entities for *_, text in entity.mentions)]
    return set(WORD.findall(" ".join(texts).lower()))


def respeller(rare, seed):
    """It swaps the letters of the rare words in a text."""
    letters = "".join(random.Random(seed).sample(string.ascii_lowercase, 26))
    table = str.maketrans(string.ascii_letters, letters + letters.upper())
    return cache(lambda text: WORD.sub(lambda w: w[0].translate(table) if w[0].lower() in rare else w[0], text))


def respelled(digest, respell):
    entities = [
        entity._replace(
            name=respell(entity.name),
            aliases=tuple(map(respell, entity.aliases)),
            spellings=tuple(map(respell, entity.spellings)),
            nouns=tuple(map(respell, entity.nouns)),
            mentions=tuple((start, end, respell(text)) for start, end, text in entity.mentions),
        ).read(language_for(digest.language))
        for entity in digest.entities
    ]
    return Digest(entities, {respell(word): weight for word, weight in digest.context.items()}, digest.language)


def documents(passages, first=0):
    """Without end, from that number on. The first copy is the passages themselves."""
    uses = Counter(word for passage in passages for word in words_of(passage))
    rare = {word for word, times in uses.items() if times <= RARE}
    for copy in count(first // len(passages)):
        respell = respeller(rare if copy else (), seed=copy)
        order = random.Random(copy).sample(passages, len(passages))
        yield from (respelled(passage, respell) for passage in order[max(first - copy * len(passages), 0) :])


def peak_megabytes():
    """Right on Linux."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def print_merging(passages, sizes):
    print("| Documents | Entities | Merging, CPU s | Peak MB |\n|---|---|---|---|")
    digests, source = [], documents(passages)
    for size in sorted(sizes):
        gc.disable()  # only to make them sooner
        digests += islice(source, size - len(digests))
        gc.enable()
        started = time.process_time()
        entities = sum(1 for _ in Collection(range(size), digests).merged(singletons=False))
        print(f"| {size:,} | {entities:,} | {time.process_time() - started:.2f} | {peak_megabytes():.0f} |", flush=True)


def fill(path, passages, size):
    """Decoding would take most of the time, so until the last copy the entities of one name and type are one."""
    database = Database(path, create=True)
    run = database.connection.execute
    run("PRAGMA cache_size = -700000")
    (stored,) = run("SELECT count(*) FROM documents").fetchone()
    ids = {(name, type): id for id, name, type in run("SELECT id, name, type FROM entities")} if stored < size else {}
    source = enumerate(documents(passages, stored), stored)
    for first in range(stored, size, AT_ONCE):
        with database.transaction() as connection:
            for number, digest in islice(source, min(AT_ONCE, size - first)):
                if number < size - len(passages):
                    write_rows(connection, ids, str(number), digest)
                else:
                    add_document(Tables(connection), str(number), digest)
    database.connection.close()


def write_rows(connection, ids, name, digest):
    tables = Tables(connection)
    document = tables.new_document(name, digest)
    for place, entity in enumerate(digest.entities):
        key = entity.name, entity.type
        if key in ids:
            tables.add_merge(ids[key], (document, document), (entity.name, entity.name), "the same name")
        else:
            ids[key] = connection.execute("INSERT INTO entities (name, type) VALUES (?, ?)", key).lastrowid
        aliases = ((ids[key], alias, lookup_key(alias)) for alias in entity.aliases)
        connection.executemany("INSERT OR IGNORE INTO aliases VALUES (?, ?, ?)", aliases)
        tables.add_part(document, digest, place, ids[key])
    tables.add_keys(document, blocking.keys(digest))


def adding_costs(path, added):
    """CPU seconds, seconds by the clock, and the process's memory at the end. The documents are then removed."""
    digests = [Digest.from_json(values) for values in added]
    with corefer.EntityStore(path) as store:
        started, clock = time.process_time(), time.perf_counter()
        for number, digest in enumerate(digests):
            store.add_digest(f"new {number}", digest)
            list(store.entities([f"new {number}"], singletons=True))  # as `add` does
        seconds = time.process_time() - started, time.perf_counter() - clock
        resident_pages = int(Path("/proc/self/statm").read_text().split()[1])
        for number in range(len(digests)):
            store.remove(f"new {number}")
    return *seconds, resident_pages * resource.getpagesize() / 2**20


def command_costs(path, texts):
    """CPU seconds and seconds by the clock, with start-up and resolving. The documents are then removed."""
    names, records = [f"text {number}" for number in range(len(texts))], path.with_suffix(".jsonl")
    lines = (json.dumps({"id": name, "text": text}) for name, text in zip(names, texts, strict=True))
    records.write_text("\n".join(lines), encoding="utf-8")
    command = [sys.executable, "-m", "corefer", "entities", records, "--store", path, "--jobs", "1", "--threads", "1"]
    started, clock = children_seconds(), time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    seconds = children_seconds() - started, time.perf_counter() - clock
    with corefer.EntityStore(path) as store:
        for name in names:
            store.remove(name)
    return seconds


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def print_adding(folder, passages, added, texts, size):
    """Each store is added to by a new process, so that none of its caches is warm."""
    paths = {stored: folder / f"{stored}.db" for stored in (0, size)}
    for stored, path in paths.items():
        fill(path, passages, stored)
    print("| Stored | File, MB | Adding, CPU s | Clock, s | Memory, MB | The command, CPU s | Clock, s |")
    print("|---" * 7 + "|")
    for stored, path in paths.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            seconds, clock, memory = process.submit(adding_costs, path, [one.to_json() for one in added]).result()
        cells = path.stat().st_size / 2**20, seconds, clock, memory, *command_costs(path, texts)
        print(f"| {stored:,} | {' | '.join(f'{cell:.2f}' for cell in cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--documents", nargs="*", type=int, default=[10_000, 100_000], help="sizes of the collection")
    parser.add_argument("--stored", type=int, default=100_000, help=f"the store to which {ADDED} are added; 0 for none")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    texts = openings(arguments.data)
    digests = digests_of(texts[:-ADDED], arguments.folder / "digests.json")
    if arguments.documents:
        print_merging(digests[:PASSAGES], arguments.documents)
    if arguments.stored:
        print_adding(arguments.folder, digests[:PASSAGES], digests[PASSAGES:], texts[-ADDED:], arguments.stored)


if __name__ == "__main__":
    main()
