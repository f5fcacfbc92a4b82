"""A real server on a free port of loopback."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from corefer.cli.app import app
from corefer.errors import InputError

pytest.importorskip("fastapi")
httpx, psutil = pytest.importorskip("httpx"), pytest.importorskip("psutil")

TEXT = "Maria Lopez runs a bakery. She bakes bread."
LONG = {"text": "Maria Lopez runs a bakery. She bakes bread every day.\n\n" * 200}
TOKEN, LIMIT = "open-sesame", 100_000
SERVE = [sys.executable, "-m", "corefer", "serve", "--port", "0", "--model", "en-fast", "--max-bytes", str(LIMIT)]


@contextmanager
def serving(*options, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "COREFER_TOKEN"} | variables
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*SERVE, *options], env=environment, start_new_session=True, **streams) as process:
        try:
            line = process.stdout.readline()
            assert (url := re.search(r"http://127\.0\.0\.1:\d+", line)), line
            with httpx.Client(base_url=url[0], trust_env=False, timeout=300) as client:
                yield process, client
        finally:
            process.kill()


@pytest.fixture(scope="module")
def server():
    with serving(COREFER_TOKEN=TOKEN) as (process, client):
        client.headers["Authorization"] = f"Bearer {TOKEN}"
        yield process, client


@pytest.fixture
def client(server):
    return server[1]


def worker_of(process):
    return next(child for child in psutil.Process(process.pid).children() if "spawn_main" in " ".join(child.cmdline()))


def test_a_record_is_answered_as_the_command_answers_it(client, tmp_path):
    record = {"id": 7, "text": TEXT, "model": "a field like any other"}
    (path := tmp_path / "record.jsonl").write_text(json.dumps(record))
    arguments = ["resolve", str(path), "--model", "en-fast", "--entities", "--gloss"]
    expected = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    assert client.post("/v1/resolve?entities=true&gloss=true", json=record).json() == expected
    assert "She [Maria Lopez]" in expected["resolved"]


def test_a_list_with_options_for_each_record(client):
    records = [{"text": TEXT}, {"text": TEXT, "rewrite": {"gloss": False}}, {"text": "\ud800"}]
    answers = client.post("/v1/resolve?gloss=true", content=json.dumps(records)).json()
    assert [answer["resolved"].split(". ")[-1] for answer in answers] == [
        "She [Maria Lopez] bakes bread.", "Maria Lopez bakes bread.", "\ud800",
    ]  # fmt: skip
    assert client.post("/v1/resolve", json=[]).json() == []


def test_messages_give_their_last_turn(client):
    said = [("user", "Maria Lopez runs a bakery."), ("assistant", None), ("user", "She bakes bread.")]
    answer = client.post("/v1/resolve", json={"messages": [{"role": r, "content": c} for r, c in said]}).json()
    assert answer["last_turn"] == {"speaker": "user", "text": said[2][1], "resolved": "Maria Lopez bakes bread."}


@pytest.mark.parametrize(
    ("query", "body", "cause"),
    [
        ("", b"", "not valid JSON at line 1, column 1"),
        ("", b'{"text": "caf\xe9"}', "not UTF-8 at byte 13"),
        ("", b"[" * 50_000, "nested too deeply"),
        ("", b'"a text"', "must be a JSON object"),
        ("", b'{"txt": "a"}', "no 'text'; it has: txt"),
        ("", b'[{"text": "a"}, {"text": 3}]', "record 2: 'text' must be a string"),
        ("", b'{"messages": [3]}', "turn 1"),
        ("", b'{"text": "a", "constraints": {"mentions": [[0, 9]]}}', "does not lie within"),
        ("", b'{"text": "a", "rewrite": {"glos": true}}', "rewrite: glos"),
        ("?min_confidence=2", b'{"text": "a"}', "min_confidence"),
        ("?model=folder", b'{"text": "a"}', "model"),
        ("?plugin=own.py", b'{"text": "a"}', "plugin"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_gets_422_and_the_cause(client, query, body, cause):
    answer = client.post(f"/v1/resolve{query}", content=body)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]


def test_a_body_over_the_limit_gets_413(client):
    body = b'{"text": ""}'.ljust(LIMIT)
    assert client.post("/v1/resolve", content=body).status_code == 200
    for content in (body + b" ", iter([body, b" "]), body * 50):  # the second declares no length
        answer = client.post("/v1/resolve", content=content)
        assert (answer.status_code, "100,000 bytes" in answer.json()["detail"]) == (413, True)


@pytest.mark.parametrize("route", ["/v1/resolve", "/v1/view"])
@pytest.mark.parametrize("header", ["", "Bearer wrong", TOKEN, "Bearer é".encode()])
def test_texts_need_the_token(client, route, header):
    assert client.post(route, json={"text": TEXT}, headers={"Authorization": header}).status_code == 401


def test_health_openapi_and_the_page_need_no_token_and_no_other_host(client):
    def get(route):
        return client.get(route, headers={"Authorization": ""})

    assert get("/health").json()["status"] == "ok"
    operation = get("/openapi.json").json()["paths"]["/v1/resolve"]["post"]
    assert {"gloss", "entities"} <= {parameter["name"] for parameter in operation["parameters"]}
    assert "messages" in json.dumps(operation["requestBody"])
    assert "<textarea" in get("/").text
    assert not re.search(r"""(src|href)=["']?(https?:)?//""", get("/").text)
    assert get("/docs").status_code == get("/redoc").status_code == 404
    assert client.post("/v1/view", json={"text": TEXT, "rewrite": {"gloss": True}}).json()["entities"] == [
        "Maria Lopez"
    ]


def test_a_worker_that_dies_is_replaced(server):
    process, client = server
    worker_of(process).kill()
    statuses = [client.post("/v1/resolve", json={"text": TEXT}).status_code for _ in range(2)]
    assert statuses in ([200, 200], [500, 200])


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_busy_server_is_healthy_refuses_more_and_finishes_on_sigterm():
    with serving("--queue", "0") as (process, client), ThreadPoolExecutor() as threads:
        worker = worker_of(process)
        worker.suspend()  # so that the request is in flight for as long as the test needs
        try:
            requests = [threads.submit(client.post, "/v1/resolve", json=LONG) for _ in range(2)]
            while not any(request.done() for request in requests):
                time.sleep(0.05)
            refused, in_flight = sorted(requests, key=lambda request: not request.done())
            assert (refused.result().status_code, refused.result().headers["Retry-After"]) == (503, "1")
            assert client.get("/health?text=Maria").status_code == 200
            os.killpg(process.pid, signal.SIGTERM)
        finally:
            worker.resume()
        assert in_flight.result().json()["text"] == LONG["text"]
        assert process.wait(60) == 0
        assert process.stdout.read() == ""  # nothing is logged


def test_a_port_in_use_and_an_empty_token_are_refused(client):
    from corefer.server.listening import listen

    with pytest.raises(InputError, match=f"cannot listen on 127.0.0.1, port {client.base_url.port}"):
        listen("127.0.0.1", client.base_url.port)
    assert "is empty" in str(CliRunner().invoke(app, ["serve", "--port", "0"], env={"COREFER_TOKEN": ""}).exception)
