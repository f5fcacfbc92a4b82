import os
import subprocess
import sys

import onnxruntime
import pytest
from conftest import STORED_MODELS

import corefer
from corefer.core import runtime
from corefer.errors import require

FORK = """
import os, signal, sys, threading, time
import corefer

resolver = corefer.load(sys.argv[1], threads=3)
spans = resolver.resolve("Ann bought a lamp. She painted it.").spans
time.sleep(0.1)  # until the pool's threads wait
if child := os.fork():
    sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
signal.alarm(60)
assert resolver.resolve("Ann bought a lamp. She painted it.").spans == spans
for _ in range(6):
    threading.Thread(target=time.sleep, args=(100,), daemon=True).start()
del resolver
"""


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "150000 100000"}, 2),
        ({"cpu.max": "5000 100000"}, 1),
        ({"cpu.max": "6400000 100000"}, 8),
        ({"pod/cpu.max": "300000 100000", "pod/job/cpu.max": "max 100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_threads_follow_the_affinity_mask_and_the_quota(tmp_path, monkeypatch, files, cores):
    for name, content in (files | {"membership": "0::/pod/job"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(runtime, "_CGROUP", tmp_path)
    monkeypatch.setattr(runtime, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: set(range(8)), raising=False)
    assert runtime.Runtime().thread_count == cores
    assert runtime.Runtime(threads=5).thread_count == 5


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
def test_a_forked_child_resolves_and_exits():
    assert subprocess.run([sys.executable, "-c", FORK, STORED_MODELS / "neural"]).returncode == 0


def test_cuda_does_not_fall_back_to_the_cpu(monkeypatch):
    """As with onnxruntime-gpu and no CUDA libraries: the provider is listed, but the session goes without it."""
    session = onnxruntime.InferenceSession
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setattr(
        onnxruntime,
        "InferenceSession",
        lambda path, options, providers: session(path, options, ["CPUExecutionProvider"]),
    )
    with pytest.raises(corefer.InputError, match="'cuda' did not start"):
        corefer.load(STORED_MODELS / "neural", device="cuda")


@pytest.mark.parametrize(
    ("options", "message"),
    [({"device": "gpu"}, "not one of"), ({"threads": -1}, "threads must")],
)
def test_a_runtime_that_cannot_be_had_says_why(options, message):
    with pytest.raises(corefer.InputError, match=message):
        corefer.load(STORED_MODELS / "neural", **options)


@pytest.mark.parametrize(("device", "needs"), [("cuda", "onnxruntime-gpu"), ("mps", "a Mac")])
def test_a_device_without_its_provider_says_what_it_needs(monkeypatch, device, needs):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.raises(corefer.InputError, match=needs):
        corefer.load(STORED_MODELS / "neural", device=device)


def test_a_missing_extra_gives_the_install_command():
    with pytest.raises(ImportError, match=r"needs not_installed, .* pip install '\.\[neural\]'") as raised:
        require("not_installed.part", "neural")
    assert isinstance(raised.value, corefer.CoreferError)
