"""Ray runs only in a network namespace with nothing but loopback, where any other address is counted and refused."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest
from conftest import COMMAND

from corefer import CoreferError
from corefer.jobs.cluster import on_ray

ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c"]
THEN_COUNT = 'ip link set lo up && "$@" && cat /proc/net/snmp /proc/net/snmp6 > counters'
RECORDS = [{"id": n, "text": f"Ann had {n} hens. She sold them to her uncle. " * 8} for n in range(160)]


def can_isolate():
    return (
        shutil.which("unshare") and not subprocess.run([*ISOLATED, "ip link set lo up"], capture_output=True).returncode
    )


def unroutable_packets(counters):
    rows = [line.split() for line in counters.splitlines()]
    names, values = (row for row in rows if row[0] == "Ip:")
    return int(values[names.index("OutNoRoutes")]) + sum(int(row[1]) for row in rows if row[0] == "Ip6OutNoRoutes")


def busy_worker(process):
    while process.poll() is None:
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):  # it has ended meanwhile
                if "".join(child.cmdline()).startswith("ray::Map"):
                    return child
        time.sleep(0.2)
    pytest.fail(f"the run ended before a worker could be killed: {process.stderr.read()}")


def test_a_local_cluster_stays_on_loopback_and_survives_a_killed_worker(tmp_path):
    if not can_isolate():
        pytest.skip("no network namespace can be made here")
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    resolve = [*COMMAND, "resolve", "in.jsonl", "--model", "en-fast", "--threads", "1"]
    process = subprocess.Popen(
        [*ISOLATED, THEN_COUNT, "sh", *resolve, "--ray", "--jobs", "2", "-o", "out.jsonl"],
        cwd=tmp_path,
        env=os.environ | {"HOME": str(tmp_path)},
        stderr=subprocess.PIPE,
    )
    busy_worker(process).kill()
    assert b"Traceback" not in process.communicate()[1] and process.returncode == 0
    assert (tmp_path / "out.jsonl").read_bytes() == subprocess.check_output(resolve, cwd=tmp_path)
    assert unroutable_packets((tmp_path / "counters").read_text()) == 0


def test_entities_merge_on_a_local_cluster_as_in_one_process(tmp_path):
    if not can_isolate():
        pytest.skip("no network namespace can be made here")
    records = [{"id": n, "text": f"Maria Lopez had {n} hens. She sold them in Leeds."} for n in range(2, 22)]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    entities = [*COMMAND, "entities", "in.jsonl", "--model", "en-fast", "--threads", "1"]
    subprocess.run(
        [*ISOLATED, THEN_COUNT, "sh", *entities, "--ray", "--jobs", "2", "-o", "out.jsonl"],
        cwd=tmp_path,
        env=os.environ | {"HOME": str(tmp_path)},
        check=True,
    )
    written = (tmp_path / "out.jsonl").read_bytes()
    assert json.loads(written.splitlines()[0])["name"] == "Maria Lopez"
    assert written == subprocess.check_output(entities, cwd=tmp_path)
    assert unroutable_packets((tmp_path / "counters").read_text()) == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("renamed", "starts in an unknown way"),
        ("outward", "imported earlier"),
        ("bypassed", "would start the process 'dashboard'"),
    ],
)
def test_a_ray_that_cannot_be_kept_to_loopback_is_refused(monkeypatch, change, cause):
    """On a stand-in for Ray, which starts nothing."""
    started = []
    services = SimpleNamespace(start_ray_process=lambda command, process_type: started.append(process_type))
    node = type("Node", (), {} if change == "renamed" else {"start_api_server": None})
    modules = {
        "ray": SimpleNamespace(init=lambda *_, **__: services.start_ray_process([], "dashboard"), shutdown=list),
        "ray.data": SimpleNamespace(),
        "ray._private.node": SimpleNamespace(Node=node),
        "ray._private.services": services,
        "ray._private.ray_constants": SimpleNamespace(ENABLE_RAY_CLUSTER=change == "outward"),
    }
    for name, module in modules.items():
        monkeypatch.setitem(sys.modules, name, module)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    with pytest.raises(CoreferError, match=f"cannot be kept to loopback, since .*{cause}"):
        next(on_ray(None, [], None, 1))
    assert started == []
