"""A real server on a free port of loopback."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from conftest import STORED_MODELS
from typer.testing import CliRunner

from corefer.cli.app import app
from corefer.errors import InputError
from corefer.model import ModelSpec

pytest.importorskip("fastapi")
httpx, psutil = pytest.importorskip("httpx"), pytest.importorskip("psutil")

TEXT = "Maria Lopez runs a bakery. She bakes bread."
LONG = {"text": "Maria Lopez runs a bakery. She bakes bread every day.\n\n" * 200}
TOKEN, LIMIT = "ouvre-toi-तिल-voilà", 100_000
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
        client.headers = {"Authorization": f"Bearer {TOKEN}".encode()}
        yield process, client


@pytest.fixture
def client(server):
    return server[1]


@pytest.fixture(scope="module")
def open_server():
    with serving("--allow-host", "coref.example") as served:
        yield served


def metric(client, name):
    lines = (line.rpartition(" ") for line in client.get("/metrics").text.splitlines())
    return next((float(value) for key, _, value in lines if key == name), 0)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def connection_to(client):
    return socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60)


def worker_of(process):
    return next(child for child in psutil.Process(process.pid).children() if "spawn_main" in " ".join(child.cmdline()))


def test_a_record_is_answered_as_the_command_answers_it(client, tmp_path):
    record = {"id": 7, "text": TEXT, "model": "a field like any other"}
    (path := tmp_path / "record.jsonl").write_text(json.dumps(record))
    arguments = ["resolve", str(path), "--model", "en-fast", "--entities", "--gloss"]
    expected = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    assert client.post("/v1/resolve?entities=true&gloss=true", json=record).json() == expected
    assert "She [Maria Lopez]" in expected["resolved"]


def test_only_some_entities_are_listed_as_by_the_command(client, tmp_path):
    (path := tmp_path / "record.jsonl").write_text(json.dumps({"text": TEXT}))
    arguments = ["resolve", str(path), "--model", "en-fast", "--singletons", "--named", "--type", "person"]
    expected = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    assert client.post("/v1/resolve?singletons=true&named=true&type=person", json={"text": TEXT}).json() == expected
    assert [entity["name"] for entity in expected["entities"]] == ["Maria Lopez"]
    refused = client.post("/v1/resolve?type=people", json={"text": TEXT})
    assert refused.is_client_error and "is not one of: person" in refused.text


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
        ("", b'{"text": "a", "resolved": "no"}', "own 'resolved' would be lost; to keep it, give --prefix"),
        ("", b'{"text": "a", "protect": "all"}', "protect must be"),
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
@pytest.mark.parametrize(
    "header", ["", "Bearer wrong", TOKEN.encode(), f"Bearer {TOKEN}".encode()[:-1], "Bearer é".encode()]
)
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


def test_a_prefix_keeps_a_field_and_an_earlier_answer_is_replaced(client):
    answer = client.post("/v1/resolve?prefix=c_", json={"text": TEXT, "resolved": "no"}).json()
    assert (answer["resolved"], answer["c_resolved"]) == ("no", TEXT.replace("She", "Maria Lopez"))
    assert client.post("/v1/resolve?prefix=c_", json=answer | {"c_resolved": "old"}).json() == answer


@pytest.mark.parametrize("route", ["/v1/resolve", "/v1/view"])
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "LocalHost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1", "Content-Type": "Application/JSON; charset=utf-8"}, 200),
        ({"Host": "coref.example", "Origin": "https://coref.example"}, 200),
        ({"Origin": "https://coref.example"}, 200),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "text/plain; a=application/json"}, 415),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
        ({"Content-Type": ""}, 415),
    ],
    ids=str,
)
def test_without_a_token_only_programs_and_the_server_s_own_page_are_answered(open_server, route, headers, status):
    assert open_server[1].post(route, json={"text": "Ann left."}, headers=headers).status_code == status


@pytest.mark.parametrize("route", ["/", "/health", "/metrics", "/openapi.json"])
def test_without_a_token_no_route_answers_to_another_host(open_server, route):
    assert open_server[1].get(route, headers={"Host": "other.example"}).status_code == 403


def test_with_a_token_a_proxy_may_pass_on_any_host(client):
    assert client.post("/v1/resolve", json={"text": "a"}, headers={"Host": "proxy.example"}).status_code == 200


def test_metrics_count_requests_and_hold_no_text(client):
    answered = 'corefer_requests_total{route="/v1/resolve",status="200"}'
    before = metric(client, answered)
    client.post("/v1/resolve?prefix=Maria", json={"text": TEXT})
    client.get("/Maria")
    assert metric(client, answered) == before + 1
    assert metric(client, 'corefer_requests_total{route="other",status="404"}') >= 1
    assert metric(client, 'corefer_request_seconds_sum{route="/v1/resolve"}') > 0
    assert "Maria" not in client.get("/metrics").text


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_work_stops_for_clients_that_hang_up(open_server):
    process, client = open_server
    worker, body = worker_of(process), json.dumps([{"text": TEXT}] * 1500).encode()
    head = "POST /v1/resolve HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    hung_up = 'corefer_requests_total{route="/v1/resolve",status="499"}'
    worker.suspend()
    try:
        with connection_to(client) as at_work, connection_to(client) as queued:
            for connection, gauge in ((at_work, "corefer_workers_busy"), (queued, "corefer_requests_waiting")):
                connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
                wait_until(lambda gauge=gauge: metric(client, gauge) == 1)
        wait_until(lambda: metric(client, hung_up) == 1)
        assert metric(client, "corefer_requests_waiting") == 0
    finally:
        worker.resume()
    wait_until(lambda: metric(client, hung_up) == 2)
    assert client.post("/v1/resolve", json={"text": TEXT}).status_code == 200 and worker_of(process) == worker


def test_a_worker_stops_within_a_text_once_it_is_abandoned(monkeypatch):
    from corefer.server import answers, pool
    from corefer.server.schema import Options

    class Flag:
        """Raised after the first look at it, which comes before the text is read."""

        looks = 0

        @property
        def value(self):
            self.looks += 1
            return self.looks > 1

    monkeypatch.setattr(pool, "_abandoned", Flag())
    with pytest.raises(pool.Abandoned) as stopped:
        answers.resolved(json.dumps(LONG).encode(), Options(), ModelSpec(STORED_MODELS / "neural"))
    assert any("analysis" in entry.path.parts for entry in stopped.traceback)


def test_a_connection_that_never_finishes_its_headers_is_closed(client):
    with connection_to(client) as silent, connection_to(client) as slow, connection_to(client) as reused:
        reused.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
        answer = b""
        while not answer.endswith(b"}"):
            answer += reused.recv(999)
        for connection in (slow, reused):
            connection.sendall(b"GET /health HTTP/1.1\r\nHost: loc")
        assert [connection.recv(1) for connection in (silent, slow, reused)] == [b""] * 3


def test_chunks_of_records_and_of_a_file(open_server):
    _, client = open_server
    options = {"size": 30, "min_confidence": 0}
    chunks = client.post(
        "/v1/chunks", params=options, json=[{"text": TEXT, "title": "Bread"}, {"text": "Hi.", "id": "b"}]
    )
    assert [(chunk["document"], chunk["resolved"], chunk["context"]) for chunk in chunks.json()] == [
        (1, "Maria Lopez runs a bakery.", "Bread"),
        (1, "Maria Lopez bakes bread.", "Bread"),
        ("b", "Hi.", ""),
    ]
    pdf = (STORED_MODELS.parents[2] / "documents/files/report.pdf").read_bytes()

    def sent(content, kind="application/pdf", size=500):
        return client.post("/v1/chunks", params={"size": size}, content=content, headers={"Content-Type": kind})

    assert sent(pdf).json()[-1]["pages"] == [3]
    assert [bad.status_code for bad in (sent(pdf[:99]), sent(pdf, size=0), sent(pdf, "text/plain"))] == [422, 422, 415]


def test_a_follow_up_question_stands_alone(client, en):
    messages = [["user", "Who is Maria Lopez?"], ["assistant", "A baker."], ["user", "Where was she born?"]]
    chat = {"id": 7, "messages": messages}
    answer = client.post("/v1/standalone", json=chat).json()
    assert answer == chat | en.standalone(messages).to_dict()
    assert answer["resolved"] == "Where was Maria Lopez born?"
    own = chat | {"query": "mine"}
    assert "record 2: the record's own 'query'" in client.post("/v1/standalone", json=[chat, own]).json()["detail"]
    (prefixed,) = client.post("/v1/standalone?prefix=c_", json=[own]).json()
    assert (prefixed["query"], prefixed["c_query"]) == ("mine", answer["query"])
    assert client.post("/v1/standalone", json={"messages": []}).status_code == 422
    assert client.post("/v1/standalone", json=chat, headers={"Authorization": "Bearer no"}).status_code == 401
