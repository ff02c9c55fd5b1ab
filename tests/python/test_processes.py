"""Forks, exits, the number of threads and Ctrl-C. Each case runs in a process of its own."""

import os
import subprocess
import sys
import textwrap

import pytest
from required_backends import missing_backend

pytestmark = [pytest.mark.operator(name) for name in ("sort", "jpeg_distort")]

PRELUDE = """
import os, signal, sys, threading, time
import numpy as np
import sylvite

KEYS = np.arange(10**6, dtype="u4")

def sort(device="cpu"):
    assert (sylvite.sort(KEYS[::-1], device=device) == KEYS).all()

def in_a_child(body):
    if os.fork() == 0:
        signal.alarm(120)
        body()
        sys.exit(0)
    assert os.wait()[1] == 0

def threads_started_by(body):
    before = len(os.listdir("/proc/self/task"))
    body()
    return len(os.listdir("/proc/self/task")) - before
"""


def run(script, **settings):
    """Returns what the script printed. It must end with status 0."""
    environment = {k: v for k, v in os.environ.items() if not k.endswith("_NUM_THREADS")}
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + textwrap.dedent(script)],
        env=environment | settings,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_a_child_exits_or_starts_threads_of_its_own():
    script = """
        sort()
        in_a_child(lambda: None)
        in_a_child(lambda: print(threads_started_by(sort)))
        sort()
    """
    assert run(script, HL_NUM_THREADS="16") == "15"


def test_a_child_keeps_away_from_its_parents_drivers(backend):
    script = f"""
        def use_everything():
            sort("auto")
            sort("{backend}")
            if hasattr(sylvite._native, "upfirdn2d"):
                sylvite.setup_filter([1, 2, 1], "{backend}")

        def child():
            sylvite._filters._prepare.cache_clear()
            sort("auto")
            print(*(device.id for device in sylvite.devices()))
            try:
                sort("opencl")
            except RuntimeError as error:
                print(error)

        used = threading.Event()
        other = lambda: (use_everything(), used.set(), time.sleep(1000))
        threading.Thread(target=other, daemon=True).start()
        assert used.wait(120)
        use_everything()
        in_a_child(child)
        use_everything()
    """
    if run("print(len(sylvite.devices()))") == "1":
        missing_backend("opencl", "there is no driver to inherit")
    devices, refusal = run(script).splitlines()
    assert devices == "cpu"
    assert "forked" in refusal


@pytest.mark.cuda
def test_a_child_finds_a_device_if_only_pytorch_used_the_gpu():
    script = """
        import torch
        torch.ones(1, device="cuda").item()
        # The child skips the exit handlers, because PyTorch's may call the inherited driver.
        in_a_child(lambda: (print(sylvite.explain(sort, "auto"), flush=True), os._exit(0)))
    """
    assert run(script).startswith(("device cpu", "device opencl"))


@pytest.mark.parametrize("warm", [False, True])
def test_the_main_thread_returns_while_daemons_work(backend, warm):
    script = f"""
        def distort():
            sylvite.jpeg_distort(np.zeros((256, 256, 3), "u1"), 50, device="{backend}")

        def for_ever():
            while True:
                distort()

        if {warm}:
            distort()
        for _ in range(3):
            threading.Thread(target=for_ever, daemon=True).start()
        time.sleep(0.1)
        print("returning")
    """
    assert run(script, HL_NUM_THREADS="4") == "returning"


@pytest.mark.operator("match")
def test_exit_does_not_wait_for_a_daemons_long_call():
    script = """
        rows = np.zeros((2**21, 64), "u1")
        threading.Thread(target=sylvite.match, args=(rows, rows), daemon=True).start()
        time.sleep(0.5)
        print("returning")
    """
    assert run(script) == "returning"


@pytest.mark.parametrize(
    ("cores", "settings", "started"),
    [
        (1, {}, 0),
        (2, {}, 1),
        (2, {"OMP_NUM_THREADS": "1"}, 0),
        (2, {"OMP_NUM_THREADS": "64,2"}, 1),
        (2, {"OMP_NUM_THREADS": "many"}, 1),
        (1, {"OMP_NUM_THREADS": "1", "HL_NUM_THREADS": "5"}, 4),
    ],
)
def test_the_number_of_threads(cores, settings, started):
    if int(run("print(threads_started_by(sort) + 1)")) < cores:
        pytest.skip(f"this process may not use {cores} cores")
    script = f"""
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:{cores}])
        print(threads_started_by(sort))
    """
    assert int(run(script, **settings)) == started


# Left alone, each would outlast `run`'s timeout.
LONG_CALLS = {
    "match": "match(rows := np.zeros((2**21, 64), 'u1'), rows[:2**20])",
    "upfirdn2d": "upfirdn2d(np.broadcast_to(1.0, (1, 2**14, 560, 560)), np.ones((512, 512)))",
    "filtered_lrelu": "filtered_lrelu(np.broadcast_to(1.0, (1, 2**14, 300, 300)), np.eye(256))",
}


@pytest.mark.parametrize("threads", ["1", "4"])
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.operator(name)) for name in LONG_CALLS]
)
def test_ctrl_c_stops_a_long_call(name, threads):
    script = f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            sylvite.{LONG_CALLS[name]}
        except KeyboardInterrupt:
            sort()
            print("interrupted")
    """
    assert run(script, HL_NUM_THREADS=threads) == "interrupted"


@pytest.mark.operator("match")
def test_a_programs_own_handler_may_call_sylvite():
    script = """
        handled = []
        signal.signal(signal.SIGINT, lambda *_: handled.append(sort()))
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        rows = np.zeros((16000, 64), "u1")
        while not handled:
            count = len(sylvite.match(rows, rows, ratio=np.inf))
        print(count)
    """
    assert run(script, HL_NUM_THREADS="1") == "16000"
