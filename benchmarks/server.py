"""The server on loopback: its speed beside the library's, and its health route during a long request.

python benchmarks/server.py DATA [--model en] [--paragraphs 300] [--long-words 20000]
"""

import common  # isort: skip

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import psutil

import corefer

LOOPBACK = "127.0.0.1"
PARAGRAPH_WORDS = range(40, 200)
WARM_UP = 5


@contextmanager
def serving(model):
    command = [sys.executable, "-m", "corefer", "serve", "--port", "0", "--model", model, "--threads", "1"]
    environment = {name: value for name, value in os.environ.items() if name != "COREFER_TOKEN"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            address = next(found for line in process.stderr if (found := re.search(rf"{LOOPBACK}:(\d+)", line)))
            yield psutil.Process(process.pid), int(address[1])
        finally:
            process.terminate()


def call(connection, route, text=None):
    body = None if text is None else json.dumps({"text": text}).encode()
    connection.request("GET" if body is None else "POST", route, body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    assert response.status == 200, response.read()
    return json.loads(response.read())


def cpu_seconds(process):
    return sum(sum(member.cpu_times()[:2]) for member in (process, *process.children()))


def throughput(resolver, server, connection, paragraphs):
    """One request at a time. The two take turns, so that a change in the machine's load meets both."""
    ways = {
        "library": lambda text: resolver.resolve(text).resolved,
        "server": lambda text: call(connection, "/v1/resolve", text),
    }
    for text in paragraphs[:WARM_UP]:
        for way in ways.values():
            way(text)
    wall, cpu = dict.fromkeys(ways, 0.0), dict.fromkeys(ways, 0.0)
    server_before = cpu_seconds(server)
    for text in paragraphs:
        for name, way in ways.items():
            started, cpu_started = time.perf_counter(), time.process_time()
            way(text)
            wall[name] += time.perf_counter() - started
            cpu[name] += time.process_time() - cpu_started
    cpu["server"] += cpu_seconds(server) - server_before
    words = sum(len(text.split()) for text in paragraphs)
    print(f"{len(paragraphs)} paragraphs, {words:,} words\n| Words per | Library | Server | Ratio |\n|---|---|---|---|")
    for unit, seconds in (("second", wall), ("CPU second, the client's included", cpu)):
        library, served = words / seconds["library"], words / seconds["server"]
        print(f"| {unit} | {library:,.0f} | {served:,.0f} | {served / library:.0%} |")


def health_under_load(connection, port, text):
    waits = []
    with closing(HTTPConnection(LOOPBACK, port)) as other, ThreadPoolExecutor(1) as thread:
        began = time.perf_counter()
        request = thread.submit(call, other, "/v1/resolve", text)
        while not request.done():
            started = time.perf_counter()
            call(connection, "/health")
            waits.append(1000 * (time.perf_counter() - started))
            time.sleep(0.05)
        request.result()
    print(f"/health during a request of {time.perf_counter() - began:.1f} s, {len(waits)} calls: ", end="")
    print(f"median {statistics.median(waits):.1f} ms, longest {max(waits):.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--paragraphs", type=int, default=300)
    parser.add_argument("--long-words", type=int, default=20_000)
    arguments = parser.parse_args()
    documents = common.corpus(arguments.data, "ontogum/dev.conllu.gz")
    blocks = (block for document in documents for block in document.text.split("\n\n"))
    paragraphs = [block for block in blocks if len(block.split()) in PARAGRAPH_WORDS][: arguments.paragraphs]
    resolver = corefer.load(arguments.model, threads=1)
    with serving(arguments.model) as (server, port), closing(HTTPConnection(LOOPBACK, port)) as connection:
        throughput(resolver, server, connection, paragraphs)
        health_under_load(connection, port, common.text_of_length(documents, arguments.long_words))


if __name__ == "__main__":
    main()
