"""Prints the host time of warm calls: PYTHONPATH=build/python python python_call_time.py"""

import statistics
import time
from collections.abc import Callable
from functools import partial

import torch

import sylvite.torch as ops

CALLS = 200  # Few enough that the launch queue never fills.


def microseconds(call: Callable[[], object]) -> float:
    rounds = []
    for _ in range(15):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(CALLS):
            call()
        rounds.append((time.perf_counter() - start) / CALLS * 1e6)
    return statistics.median(rounds)


def main() -> None:
    if not torch.cuda.is_available():
        raise SystemExit("host time is measured on an NVIDIA GPU, where calls do not wait")
    x = torch.rand(1, 3, 32, 32, device="cuda")
    b = torch.rand(3, device="cuda")
    separable = ops.setup_filter([1] * 12, "cuda")
    square = ops.setup_filter([1, 3, 3, 1], "cuda")
    calls = {
        "torch.relu": partial(torch.relu, x),
        "jpeg_distort": partial(ops.jpeg_distort, x, 50, layout="NCHW", straight_through=True),
        "bias_act": partial(ops.bias_act, x, b, act="lrelu"),
        "upfirdn2d": partial(ops.upfirdn2d, x, square, down=2, padding=[1, 1, 1, 1]),
        "filtered_lrelu": partial(
            ops.filtered_lrelu, x, separable, separable, b, 2, 2, [9, 8, 9, 8], clamp=256
        ),
    }
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print(f"{'µs a call':16}{'plain':>8}{'recording a gradient':>24}")
    for name, call in calls.items():
        x.requires_grad_(False)
        plain = microseconds(call)
        x.requires_grad_(True)
        print(f"{name:16}{plain:8.1f}{microseconds(call):24.1f}")


if __name__ == "__main__":
    main()
