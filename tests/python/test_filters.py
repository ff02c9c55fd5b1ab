"""Values and gradients of bias_act, upfirdn2d and filtered_lrelu."""

import numpy as np
import pytest
import references
import torch
from references import assert_close, taps
from torch.autograd import gradcheck, gradgradcheck

import sylvite
import sylvite.torch as ours

pytestmark = [pytest.mark.operator("filtered_lrelu"), pytest.mark.operator("bias_act")]

# The shapes of fu and fd, then the options.
LAYERS = {
    "separable": ((12,), (12,), {"up": 2, "down": 2, "padding": [9, 8, 9, 8], "clamp": 0.8}),
    "dense": ((24,), (12, 12), {"up": 4, "down": 2, "padding": [15, 12, 14, 17]}),
    "pointwise": (None, None, {"gain": 1, "slope": 1, "clamp": 1.5}),
    "generic": ((5, 4), (7,), {"up": 3, "down": 2, "padding": [6, -1], "flip_filter": True}),
}
RESAMPLINGS = [
    ((4, 4), {"up": 2, "padding": [2, 1, 2, 1], "gain": 4}),
    ((4, 4), {"down": 2, "padding": 1}),
    ((9,), {"up": [3, 2], "down": [2, 3], "padding": [4, -1, 5, 2], "flip_filter": True}),
    (None, {"up": 2, "padding": [-1, 2]}),
]


def leaves(device, dtype=torch.float64, shape=(2, 3, 7, 6)):
    x, b = torch.randn(shape), torch.randn(shape[1])
    return x.to(device, dtype).requires_grad_(), b.to(device, dtype).requires_grad_()


def filters(device, *shapes):
    return [shape and taps(*shape, device=device) for shape in shapes]


def check_against(function, reference, inputs):
    result, expected = function(*inputs), reference(*inputs)
    assert result.dtype == inputs[0].dtype
    assert_close(result, expected)
    dy = torch.rand_like(result)
    gradients = torch.autograd.grad(result, inputs, dy)
    for pair in zip(gradients, torch.autograd.grad(expected, inputs, dy), strict=True):
        assert_close(*pair)


def check_numerically(function, inputs):
    assert gradcheck(function, inputs, fast_mode=True)
    assert gradgradcheck(function, inputs, fast_mode=True)


@pytest.mark.parametrize("act", references.ACTIVATIONS)
@pytest.mark.parametrize("options", [{}, {"gain": 0.7, "clamp": 0.5}, {"gain": -2}], ids=str)
def test_bias_act(device, act, options):
    def function(x, b):
        return ours.bias_act(x, b, act=act, **options)

    def reference(x, b):
        return references.bias_act(x, b, act=act, **options)

    check_against(function, reference, leaves(device, torch.float32))
    check_numerically(function, leaves(device))


@pytest.mark.parametrize(("shape", "dim"), [((4,), 0), ((2, 4), -1), ((2, 3, 4, 1, 5), 2)])
def test_bias_act_of_any_rank(device, shape, dim):
    inputs = [torch.randn(s, device=device, requires_grad=True) for s in (shape, 4)]
    check_against(
        lambda x, b: ours.bias_act(x, b, dim, "swish"),
        lambda x, b: references.bias_act(x, b, dim, "swish"),
        inputs,
    )


def test_the_result_of_a_linear_bias_act_may_be_changed_in_place(device):
    x, _ = leaves(device)
    ours.bias_act(x, gain=0.5).add_(x).sum().backward()
    assert (x.grad == 1.5).all()


def test_a_third_derivative_of_bias_act_is_refused():
    x, _ = leaves("cpu")
    value = ours.bias_act(x, act="tanh")
    for _ in range(2):
        (value,) = torch.autograd.grad(value.sum(), x, create_graph=True)
    with pytest.raises(RuntimeError, match="no third"):
        value.sum().backward()


@pytest.mark.parametrize(("shape", "options"), RESAMPLINGS)
def test_upfirdn2d(device, shape, options):
    (f,) = filters(device, shape)

    def function(x):
        return ours.upfirdn2d(x, f, **options)

    inputs = leaves(device, torch.float32)[:1]
    check_against(function, lambda x: references.upfirdn2d(x, f, **options), inputs)
    check_numerically(function, leaves(device)[:1])


@pytest.mark.parametrize("n", [4, 5])
@pytest.mark.parametrize("package", [sylvite, ours])
def test_the_helpers_pad_as_documented(package, n):
    x, f = torch.randn(1, 2, 12, 9), taps(n)
    padding = [n // 2, (n - 1) // 2] * 2
    assert_close(package.filter2d(x, f), references.upfirdn2d(x, f, padding=padding))
    padding = [(n + 2) // 2 + 1, (n - 3) // 2 + 1] * 2
    assert_close(package.upsample2d(x, f, 3, 1), references.upfirdn2d(x, f, 3, 1, padding, gain=9))
    padding = [(n - 1) // 2, (n - 2) // 2] * 2
    assert_close(package.downsample2d(x, f), references.upfirdn2d(x, f, 1, 2, padding))


@pytest.mark.parametrize("package", [sylvite, ours])
def test_setup_filter(package):
    given = np.float32([1, 3])
    square = package.setup_filter(given, flip_filter=True, gain=16)
    assert square.tolist() == [[9, 3], [3, 1]]
    assert given.tolist() == [1, 3]
    assert package.setup_filter([1] * 8, "cpu", gain=4).tolist() == [0.25] * 8
    assert package.setup_filter([1, 2], normalize=False, separable=True).tolist() == [1, 2]
    assert package.setup_filter(None).tolist() == [[1]]
    assert str(square.dtype).endswith("float32")


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize("dtype", references.TOLERANCES, ids=str)
def test_filtered_lrelu(device, layer, dtype):
    *shapes, options = LAYERS[layer]
    fu, fd = filters(device, *shapes)

    def function(x, b):
        return ours.filtered_lrelu(x, fu, fd, b, **options)

    inputs = leaves(device, dtype)
    check_against(function, lambda x, b: references.filtered_lrelu(x, fu, fd, b, **options), inputs)
    assert_close(function(*(t.detach() for t in inputs)), function(*inputs))
    if dtype == torch.float64:
        check_numerically(function, inputs)


def test_filtered_lrelu_has_a_third_derivative():
    *shapes, options = LAYERS["generic"]
    fu, fd = filters("cpu", *shapes)
    x, b = leaves("cpu")
    derivatives = []
    for function in (ours.filtered_lrelu, references.filtered_lrelu):
        value = function(x, fu, fd, b, **options).sin()
        for _ in range(3):
            (value,) = torch.autograd.grad(value.square().sum(), x, create_graph=True)
        derivatives.append(value)
    assert_close(*derivatives)


def test_channels_last_stays_so(device):
    x = torch.randn(2, 3, 9, 8, device=device).to(memory_format=torch.channels_last)
    f = taps(4, device=device)
    for name, arguments in [
        ("bias_act", ()),
        ("upfirdn2d", (f,)),
        ("filtered_lrelu", (f, f, None)),
    ]:
        y = getattr(ours, name)(x, *arguments)
        assert y.is_contiguous(memory_format=torch.channels_last)
        assert_close(y, getattr(references, name)(x, *arguments))


def test_numpy_arrays_on_each_backend(backend):
    x, b, f = torch.randn(2, 3, 7, 6), torch.randn(3), taps(12)
    options = LAYERS["separable"][2]
    y = sylvite.filtered_lrelu(
        x.numpy(), f.numpy(), f.tolist(), b.tolist(), **options, device=backend
    )
    assert_close(y, references.filtered_lrelu(x, f, f, b, **options))
    y = sylvite.upfirdn2d(
        x.numpy(), f.numpy(), np.int64(3), padding=np.array([2, 3]), device=backend
    )
    assert_close(y, references.upfirdn2d(x, f, 3, padding=[2, 3]))
    y = sylvite.bias_act(x.numpy(), b.numpy(), act="elu", device=backend)
    assert_close(y, references.bias_act(x, b, act="elu"))
    assert type(y) is np.ndarray


X = torch.ones(1, 2, 4, 4)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ours.bias_act(X, act="gelu"), ValueError, "act must be one of"),
        (lambda: ours.bias_act(X, torch.ones(3)), ValueError, r"\bb\b"),
        (lambda: ours.bias_act(X, torch.ones(2), dim=-5), ValueError, "dim"),
        (lambda: ours.bias_act(X, clamp=-1), ValueError, "clamp"),
        (lambda: ours.bias_act(X.int()), ValueError, "int32"),
        (lambda: ours.bias_act(X.bool()), TypeError, "x must hold"),
        (lambda: ours.bias_act(X.numpy()), TypeError, "x must be a tensor"),
        (lambda: ours.bias_act(X, impl="fast"), ValueError, "impl"),
        (lambda: ours.upfirdn2d(X[0], None), ValueError, "N, C, H, W"),
        (lambda: ours.upfirdn2d(X, None, down=0), ValueError, "down is 0"),
        (lambda: ours.upfirdn2d(X, None, up=1.5), TypeError, "up must be an integer"),
        (lambda: ours.upfirdn2d(X, None, padding=[1, 2, 3]), ValueError, "padding"),
        (lambda: ours.upfirdn2d(X, taps(5)), ValueError, "empty"),
        (lambda: ours.upfirdn2d(X, taps(2) / 0), ValueError, "finite"),
        (lambda: ours.upfirdn2d(X, taps(2).requires_grad_()), ValueError, "detach"),
        (lambda: ours.filtered_lrelu(X, fd=taps(1, 1, 1)), ValueError, "fd must have"),
        (lambda: ours.filtered_lrelu(X, slope=-1), ValueError, "slope"),
        (lambda: ours.setup_filter([1, -1]), ValueError, "sums to 0"),
    ],
)
def test_errors_name_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    "name",
    [
        "bias_act",
        "bias_act_backward",
        "bias_act_backward_from_output",
        "upfirdn2d",
        "upfirdn2d_backward",
        "filtered_lrelu",
        "filtered_lrelu_with_signs",
        "filtered_lrelu_derivative",
    ],
)
def test_opcheck(device, name):
    (x, b), (other, _) = leaves(device, torch.float32), leaves(device, torch.float32)
    f, ops = taps(12, device=device), torch.ops.sylvite
    lrelu = (2, 2, [11, 10, 11, 10], 1.4, 0.2, 1.0, False)
    resampling = ([2, 2], [2, 2], [6, 5, 6, 5], False, 2.0)
    _, signs = ops.filtered_lrelu_with_signs(x, f, f, b, *lrelu)
    arguments = {
        "bias_act": (x, b, 1, 8, 0.0, 1.4, None),
        "bias_act_backward": (x, b, other, 1, 3, 0.0, 1.0, 0.5),
        "bias_act_backward_from_output": (x.detach(), other, 1, 2, 0.2, 1.4, 1.0),
        "upfirdn2d": (x, f, *resampling),
        "upfirdn2d_backward": (x, f, x.shape, *resampling),
        "filtered_lrelu": (x, f, f, b, *lrelu),
        "filtered_lrelu_with_signs": (x, f, f, b, *lrelu),
        "filtered_lrelu_derivative": (other, f, f, signs, x.shape, True, *lrelu),
    }
    torch.library.opcheck(getattr(ops, name).default, arguments[name])
