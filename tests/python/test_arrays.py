"""Array libraries and threads."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import references
import torch
from foreign import Bare

import sylvite

pytestmark = pytest.mark.operator("jpeg_distort")

IMAGES = references.photos(2, 40, 48, 3)
EXPECTED = references.jpeg(IMAGES, 50)
equal = np.testing.assert_array_equal


class Standard(Bare):
    """One of a library that follows the array API standard."""

    def __array_namespace__(self):
        return Standard

    @staticmethod
    def from_dlpack(array):
        return Standard(torch.from_dlpack(array))


def test_imports_without_pytorch():
    script = (
        "import sys; sys.modules['torch'] = None; import sylvite;"
        "print(sylvite.jpeg_distort(sys.modules['numpy'].full((8, 8), 150, 'u1'), 1)[0, 0])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "160\n"


def test_auto_is_the_first_device():
    explanation = sylvite.explain(sylvite.jpeg_distort, IMAGES, 50, device="auto")
    assert sylvite.devices()[0].name in explanation
    assert "using jpeg_" in explanation


def test_the_result_is_the_kind_of_array_that_went_in(device):
    images = torch.from_numpy(IMAGES).to(device)
    result = sylvite.jpeg_distort(Standard(images), 50)
    assert type(result) is Standard
    assert result.array.device == images.device
    equal(result.array.cpu(), EXPECTED)
    equal(torch.from_dlpack(sylvite.jpeg_distort(Bare(images), 50)).cpu(), EXPECTED)


def test_data_on_the_device_is_not_copied(device):
    images = torch.from_numpy(IMAGES).to(device)
    for array in (images, Bare(images)):
        explanation = sylvite.explain(sylvite.jpeg_distort, array, 50)
        assert f"device {device}" in explanation
        assert "copied" not in explanation


def test_a_host_tensor_can_run_on_any_backend(backend):
    result = sylvite.jpeg_distort(torch.from_numpy(IMAGES), 50, device=backend)
    assert result.is_cpu
    equal(result, EXPECTED)


def test_a_gradient_is_never_dropped_in_silence():
    with pytest.raises(ValueError, match=r"use sylvite\.torch"):
        sylvite.jpeg_distort(torch.rand(8, 8, requires_grad=True), 50)


@pytest.mark.cuda
def test_a_device_array_is_not_moved():
    with pytest.raises(ValueError, match="move it first"):
        sylvite.jpeg_distort(torch.from_numpy(IMAGES).cuda(), 50, device="cpu")


@pytest.mark.cuda
def test_cupy_on_its_own_stream():
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        result = sylvite.jpeg_distort(cupy.asarray(IMAGES), cupy.full(2, 50))
        equal(result.get(), EXPECTED)
        x = cupy.ones((1, 2, 4, 4), "f4")
        y = sylvite.filtered_lrelu(x, cupy.ones((2, 2)), None, [1, -2], gain=1)
        np.testing.assert_allclose(y.get()[0, :, 0, 0], [8, -0.8], rtol=1e-6)


@pytest.mark.cuda
def test_jax(monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    images = jax.device_put(IMAGES)
    result = sylvite.jpeg_distort(images, jax.device_put(np.int32([50, 50])))
    assert result.devices() == images.devices()
    equal(result, EXPECTED)


def test_threads_run_side_by_side(backend):
    def distort(quality):
        return sylvite.jpeg_distort(IMAGES, quality, device=backend)

    with ThreadPoolExecutor(4) as pool:
        for quality, result in enumerate(pool.map(distort, range(1, 41)), 1):
            equal(result, references.jpeg(IMAGES, quality))


def test_the_gil_is_released():
    images = np.zeros((8, 1024, 1024, 3), np.uint8)
    started, ran = threading.Event(), []
    other = threading.Thread(target=lambda: (started.wait(), ran.append(True)))
    sylvite.jpeg_distort(images, 50)
    # Now the other thread can run only when this one gives up the GIL of its own accord.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        started.set()
        assert any(sylvite.jpeg_distort(images, 50) is not None and ran for _ in range(100))
    finally:
        sys.setswitchinterval(interval)
        other.join()
