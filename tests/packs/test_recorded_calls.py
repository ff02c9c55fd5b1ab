"""`sylvite.tune` sees each call, and names a workload with the same kernels and the same size."""

import json
import threading

import numpy as np
import pytest
from manual import BUILD, has_operator, run

import sylvite
from sylvite._recording import record

RANDOM = np.random.default_rng(1)
PICTURE = RANDOM.integers(0, 256, (90, 120), np.uint8)
PLANES = RANDOM.random((2, 3, 40, 52)).astype(np.float16)
TAPS = np.hanning(14)[1:-1] / 6.5
KEYS = RANDOM.integers(0, 1000, 70_000, np.uint32)
POINTS = np.array([[50, 40, 7, 0]] * 5, np.float32)

# Each call, and the size by which dispatch finds its tuning.
CALLS = {
    "jpeg": (lambda: sylvite.jpeg_distort(np.zeros((2, 30, 50, 3), np.uint8), 50), 50),
    "filtered_lrelu": (
        lambda: sylvite.filtered_lrelu(PLANES, TAPS, TAPS, up=2, down=2, padding=[3, 4, 9, 8]),
        45,
    ),
    "upfirdn2d": (lambda: sylvite.upsample2d(PLANES, sylvite.setup_filter([1, 3, 3, 1])), 104),
    "bias_act": (lambda: sylvite.bias_act(PLANES, np.ones(3), act="lrelu"), PLANES.size),
    "sort": (lambda: sylvite.argsort(KEYS), KEYS.size),
    "scan": (lambda: sylvite.scan(KEYS), KEYS.size),
    "concat": (lambda: sylvite.concat([PICTURE, PICTURE[:, :5].copy()], 1), 90 * 125),
    "latch": (lambda: sylvite.latch(PICTURE, POINTS), 5),
    "match": (lambda: sylvite.match(PICTURE[:, :32], PICTURE[:40, :32]), 90),
}


@pytest.mark.parametrize("operator", CALLS)
def test_the_workload_is_like_the_call(operator, tmp_path):
    if not has_operator(operator):
        pytest.skip(f"this build has no {operator}")
    code, size = CALLS[operator]
    (call,) = record(code)
    assert (call.operator, call.device, call.calls) == (operator, "cpu", 1)
    # With --native every kernel has a knob, and so is in the plan.
    workload = ["--op", operator, "--workload", call.workload, "--native", "--kernels", "1"]
    run(BUILD / "bin/sylvite-tune", "plan", *workload, "--device", "cpu", "--out", tmp_path)
    tasks = json.loads((tmp_path / "plan").read_text())["tasks"]
    assert {task["variant"] for task in tasks} <= set(call.variants)
    assert size in [task["size"] for task in tasks]


def test_equal_calls_are_counted_on_every_thread():
    def code():
        worker = threading.Thread(target=sylvite.scan, args=[KEYS])
        worker.start()
        worker.join()
        sylvite.scan(KEYS)
        sylvite.scan(KEYS[:10])

    found = {call.workload: call.calls for call in record(code)}
    assert found == {"length:70000": 2, "length:10": 1}


def test_a_failure_of_the_users_code_ends_the_recording(tmp_path):
    with pytest.raises(ZeroDivisionError):
        sylvite.tune(lambda: 1 / 0, folder=tmp_path)
    assert sylvite._native.swap_recording(None) is None


def test_a_bad_request_is_refused_before_any_tuning(tmp_path):
    with pytest.raises(ValueError, match="budget is '5 days'"):
        sylvite.tune(pytest.fail, budget="5 days", folder=tmp_path)
    with pytest.raises(ValueError, match="called no operator"):
        sylvite.tune(lambda: None, folder=tmp_path)
