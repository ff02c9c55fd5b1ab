"""Every array argument gets the checks of the first, and limits come before allocations."""

import ctypes
import tracemalloc

import numpy as np
import pytest
import references
import torch
from foreign import Bare
from PIL import Image
from torch.autograd import forward_ad

import sylvite
import sylvite.torch as ours

OPERATORS = ("bias_act", "concat", "filtered_lrelu", "jpeg_distort", "latch", "match", "sort")
pytestmark = [pytest.mark.operator(name) for name in OPERATORS]

X = np.linspace(-1, 1, 128, dtype="f4").reshape(1, 2, 8, 8)
IMAGE = references.photos(1, 64, 64, 3)[0]
GREY = np.ascontiguousarray(IMAGE[..., 0])
KINDS = pytest.mark.parametrize("kind", [np.asarray, torch.tensor, Bare])
equal = np.testing.assert_array_equal

# Each takes the kind of its first array, and another argument.
OTHER_ARGUMENTS = [
    ("b", lambda kind, other: sylvite.bias_act(kind(X), other)),
    ("b", lambda kind, other: sylvite.filtered_lrelu(kind(X), b=other)),
    ("fu", lambda kind, other: sylvite.filtered_lrelu(kind(X), fu=other)),
    ("fd", lambda kind, other: sylvite.filtered_lrelu(kind(X), fd=other)),
    ("f", lambda kind, other: sylvite.upfirdn2d(kind(X), other)),
    ("f", lambda kind, other: sylvite.setup_filter(other)),
    ("each of the arrays", lambda kind, other: sylvite.concat([kind(X[0, 0, 0]), other])),
    ("values", lambda kind, other: sylvite.sort(kind(X[0, :, 0, 0]), other)),
    ("count", lambda kind, other: sylvite.sort(kind(X[0, 0, 0]), count=other)),
    ("keypoints", lambda kind, other: sylvite.latch(kind(GREY), other)),
    ("table", lambda kind, other: sylvite.latch(kind(GREY), np.ones((1, 4)), table=other)),
    ("b", lambda kind, other: sylvite.match(kind(GREY), other)),
    ("valid_a", lambda kind, other: sylvite.match(kind(GREY), GREY, valid_a=other)),
]


@KINDS
@pytest.mark.parametrize(("name", "call"), OTHER_ARGUMENTS)
def test_no_gradient_is_dropped(kind, name, call):
    with pytest.raises(ValueError, match=f"^{name} requires a gradient"):
        call(kind, torch.ones(2, requires_grad=True))
    with forward_ad.dual_level(), pytest.raises(ValueError, match=f"^{name} has a forward-mode"):
        call(kind, forward_ad.make_dual(torch.ones(2), torch.ones(2)))


@KINDS
@pytest.mark.parametrize("call", [call for _, call in OTHER_ARGUMENTS[:6]])
def test_a_bias_or_filter_is_read_for_its_values(kind, call):
    values = np.float32([1, 2])
    expected = call(np.asarray, values)
    negated = torch.tensor([-1j, -2j]).conj().imag
    for other in (negated, torch.nn.Parameter(torch.tensor(values)), np.float32([2, 1])[::-1]):
        with torch.no_grad():
            equal(np.asarray(call(kind, other)), expected)


@pytest.mark.parametrize("kind", [np.asarray, torch.tensor])
@pytest.mark.parametrize("call", [call for _, call in OTHER_ARGUMENTS[:6]])
def test_no_imaginary_part_is_dropped(kind, call):
    with pytest.raises(TypeError, match="must hold real numbers"):
        call(kind, kind([1j, 2]))


@pytest.mark.parametrize("gain", [1, -2])
@pytest.mark.parametrize("clamp", [None, 0.5])
@pytest.mark.parametrize("act", ["linear", "relu", "lrelu"])
def test_bias_act_allows_the_changes_in_place_that_stylegan_does(device, act, clamp, gain):
    def gradients(in_place):
        leaves = [torch.tensor(v, device=device, requires_grad=True) for v in (X, [0.1, -0.2])]
        x, b = (leaf.clone() for leaf in leaves)
        y = ours.bias_act(x, b, act=act, gain=gain, clamp=clamp)
        if in_place:
            for tensor in (x, b, y) if act == "linear" else (x, b):
                tensor.add_(1)
        return torch.autograd.grad(y.sum(), leaves)

    assert all(map(torch.equal, gradients(True), gradients(False)))


@pytest.mark.parametrize("dtype", [torch.bool, torch.complex64, torch.float8_e4m3fn, torch.uint16])
def test_concat_of_tensors_of_any_type(device, dtype):
    arrays = [torch.randint(2, (n, 3), device=device).to(dtype) for n in (2, 1)]
    joined = sylvite.concat(arrays)
    assert joined.dtype == dtype
    assert joined.tolist() == arrays[0].tolist() + arrays[1].tolist()
    with pytest.raises(ValueError, match=r"arrays\[1\]"):
        sylvite.concat([arrays[0], torch.ones(1, 3, dtype=torch.uint8, device=device)])


@pytest.mark.parametrize("mode", ["P", "YCbCr", "HSV"])
@pytest.mark.parametrize(
    "call",
    [
        lambda picture: sylvite.jpeg_distort(picture, 50),
        lambda picture: sylvite.jpeg_distort([Image.fromarray(GREY), picture], 50),
        sylvite.detect,
    ],
)
def test_a_picture_whose_values_are_not_its_colours_is_refused(call, mode):
    with pytest.raises(ValueError, match=f"mode '{mode}'"):
        call(Image.fromarray(IMAGE).convert(mode))


def test_grey_and_rgb_pictures_are_taken():
    for pixels in (GREY, IMAGE):
        equal(sylvite.jpeg_distort(Image.fromarray(pixels), 50), sylvite.jpeg_distort(pixels, 50))


PLANE = np.broadcast_to(np.float32(0), (1, 1, 400, 400))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sylvite.upfirdn2d(PLANE, None, up=1025), "up is above 1024"),
        (lambda: sylvite.upsample2d(PLANE, None, up=[1, 1025]), "up is above 1024"),
        (lambda: sylvite.filtered_lrelu(PLANE, up=1025), "up is above 1024"),
        (lambda: ours.upfirdn2d(torch.zeros(PLANE.shape), None, up=1025), "up is above 1024"),
        (lambda: sylvite.upfirdn2d(PLANE, None, padding=[0, 2**28, 0, 0]), r"above 2\^28"),
        (lambda: sylvite.detect(GREY, 2**31 - 1), "max_keypoints"),
        (lambda: sylvite.latch(GREY, np.broadcast_to(X[0, 0, 0, :4], (2**30, 4))), "keypoints has"),
        (lambda: sylvite.match(np.broadcast_to(GREY[0], (2**24 + 1, 64)), GREY), "a has"),
    ],
)
def test_a_limit_is_reported_before_the_result_is_allocated(call, words):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=words):
            call()
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


def test_an_array_that_cannot_be_exported_says_why():
    with pytest.raises(TypeError, match=r"keys cannot be read through DLPack: .*byte order"):
        sylvite.sort(Bare(np.ones(3, np.dtype("u4").newbyteorder())))


class WithCupysStrides(Bare):
    """CuPy 14 exports a negative stride as its bytes modulo 2**64, divided by the element size."""

    def __dlpack__(self, **options):
        capsule = self.array.__dlpack__()
        contents = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
            ("PyCapsule_GetPointer", ctypes.pythonapi)
        )
        offset_of_strides = 32  # In a DLTensor.
        strides = ctypes.c_void_p.from_address(contents(capsule, b"dltensor") + offset_of_strides)
        wrapped = self.array.strides[0] % 2**64 // self.array.itemsize
        ctypes.c_int64.from_address(strides.value).value = wrapped
        return capsule


@pytest.mark.parametrize("dtype", ["u2", "u4", "i8"])
def test_a_negative_stride_that_was_exported_as_unsigned(dtype):
    keys = np.arange(5, dtype=dtype)
    equal(sylvite.concat([WithCupysStrides(keys[::-2]), keys[:1]]), [4, 2, 0, 0])


@pytest.mark.cuda
@pytest.mark.parametrize("dtype", ["u4", "i8"])
def test_cupy_with_negative_strides(dtype):
    cupy = pytest.importorskip("cupy")
    keys = cupy.arange(5, dtype=dtype)
    assert sylvite.argsort(keys[::-1]).tolist() == [4, 3, 2, 1, 0]
    assert sylvite.concat([keys[::-2], keys[:1]]).tolist() == [4, 2, 0, 0]
    assert sylvite.concat([keys[:2] > 0, (keys > 0)[::-4]]).tolist() == [False, True, True, False]


def test_a_jax_tracer_is_named(monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    with pytest.raises(TypeError, match="keys is being traced by JAX"):
        jax.jit(sylvite.sort)(X[0, 0, 0])
    with pytest.raises(TypeError, match="b is being traced by JAX"):
        jax.jit(lambda b: sylvite.bias_act(X, b))(X[0, :, 0, 0])
