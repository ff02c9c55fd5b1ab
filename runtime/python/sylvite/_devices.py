"""Devices, and the contexts that run on them."""

import os
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from sylvite import _native


class Device(NamedTuple):
    """Something to run on. `id` is what `device=` takes."""

    id: str
    name: str
    architecture: str
    is_gpu: bool
    memory_bytes: int


class _PerThread(threading.local):
    """Calls on one context take turns, so each thread has its own."""

    def __init__(self) -> None:
        self.cache: dict[object, Any] = {}


per_thread = _PerThread()

# GPU drivers do not survive a fork; some hang in the child instead of failing.
_drivers_process: int | None = None


def _drivers_usable() -> bool:
    global _drivers_process
    _drivers_process = _drivers_process or os.getpid()
    return _drivers_process == os.getpid()


def devices() -> list[Device]:
    """The usable devices, best first. "auto" is the first."""
    usable = _drivers_usable()
    return [Device(*row) for row in _native.devices() if usable or row[0] == "cpu"]


def runner_on(device: str) -> _native.Runner:
    """This thread's context on the device, with a stream and scratch of its own."""
    if device != "cpu" and not _drivers_usable():
        if device != "auto":
            raise RuntimeError(
                f"{device} cannot be used in a process forked after GPU drivers were started; "
                "use device='cpu', or the 'spawn' start method"
            )
        device = "cpu"
    runner: _native.Runner | None = per_thread.cache.get(device)
    if runner is None:
        runner = per_thread.cache[device] = _native.Runner.open(device, None)
    return runner


def explain(function: Callable[..., object], /, *args: Any, **kwargs: Any) -> str:
    """Calls `function`, and returns the device and kernels that sylvite picked in it, and why.

    For example, `print(explain(jpeg_distort, images, 50))`. It sees the calling thread alone.
    """
    outer = _native.swap_transcript("")
    try:
        function(*args, **kwargs)
    finally:
        transcript = _native.swap_transcript(outer)
    return transcript or ""
