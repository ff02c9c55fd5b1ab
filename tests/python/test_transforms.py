"""torch.func, forward-mode and batched gradients, export and the profiler."""

import pytest
import torch
from torch import func, nn
from torch.autograd import forward_ad
from torch.autograd.functional import jacobian

import sylvite.torch as ours

pytestmark = [pytest.mark.operator("filtered_lrelu"), pytest.mark.operator("bias_act")]

TAPS = torch.tensor([0.1, 0.5, 0.3, -0.2])
SQUARE = torch.outer(TAPS, TAPS.flip(0))
OPERATORS = {
    "upfirdn2d": lambda x, b: ours.upfirdn2d(
        x * b[:, None, None], SQUARE, [2, 1], [1, 2], [3, -1, 2, 2]
    ),
    "filtered_lrelu": lambda x, b: ours.filtered_lrelu(x, TAPS, SQUARE, b, 2, 2, 3, clamp=0.9),
    "lrelu": lambda x, b: ours.bias_act(x, b, act="lrelu", clamp=1.5),
    "linear": lambda x, b: ours.bias_act(x, b),
    "swish": lambda x, b: ours.bias_act(x, b, act="swish"),
}


@pytest.fixture(params=OPERATORS)
def operator(request):
    return OPERATORS[request.param]


@pytest.fixture
def inputs(device):
    return tuple(
        torch.randn(shape, dtype=torch.float64, device=device) for shape in [(2, 2, 3, 4), 2]
    )


def test_every_way_to_a_jacobian_agrees(operator, inputs):
    expected = jacobian(operator, inputs)
    torch.testing.assert_close(func.jacrev(operator, (0, 1))(*inputs), expected)
    torch.testing.assert_close(func.jacfwd(operator, (0, 1))(*inputs), expected)
    torch.testing.assert_close(jacobian(operator, inputs, vectorize=True), expected)


def test_a_hessian_is_forward_over_reverse(operator, inputs):
    x, b = inputs

    def loss(b):
        return operator(x, b).sin().sum()

    torch.testing.assert_close(func.hessian(loss)(b), torch.autograd.functional.hessian(loss, b))


@pytest.mark.parametrize("mapped", [(2, None), (None, 0), (2, 0)])
def test_vmap_of_grad_is_a_loop(operator, inputs, mapped):
    many = [
        each if dim is None else torch.stack([each, -each, 2 * each], dim)
        for each, dim in zip(inputs, mapped, strict=True)
    ]
    both = func.grad_and_value(lambda x, b: operator(x, b).square().sum(), (0, 1))
    (dx, db), value = func.vmap(both, mapped)(*many)
    for item in range(3):
        one = [
            t if dim is None else t.select(dim, item) for t, dim in zip(many, mapped, strict=True)
        ]
        one = [each.detach().requires_grad_() for each in one]
        loss = operator(*one).square().sum()
        expected = (*torch.autograd.grad(loss, one), loss)
        torch.testing.assert_close((dx[item], db[item], value[item]), expected)


def test_a_dual_number_carries_its_tangent(operator, inputs):
    x, b = inputs
    tangent, step = torch.randn_like(x), 1e-7
    with forward_ad.dual_level():
        found = forward_ad.unpack_dual(operator(forward_ad.make_dual(x, tangent), b)).tangent
    expected = (operator(x + step * tangent, b) - operator(x, b)) / step
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=1e-5)


@pytest.mark.operator("filtered_snake")
def test_the_snake_has_gradients_for_each_item():
    x, alpha = torch.randn(3, 1, 2, 9), torch.rand(2) + 1
    gradient = func.grad(lambda x, alpha: ours.filtered_snake(x, alpha).square().sum(), 1)
    expected = torch.stack([gradient(item, alpha) for item in x])
    torch.testing.assert_close(func.vmap(gradient, (0, None))(x, alpha), expected)


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.convolution = nn.Conv2d(2, 2, 3)
        self.bias = nn.Parameter(torch.randn(2))
        self.register_buffer("taps", TAPS)
        self.register_buffer("square", SQUARE)

    def forward(self, x):
        x = ours.filtered_lrelu(
            self.convolution(x), self.taps, self.square, self.bias, 2, 2, 3, clamp=1
        )
        x = ours.upfirdn2d(x, self.square, [2, 1], [1, 2], [3, -1, 2, 2], flip_filter=True, gain=2)
        x = ours.upfirdn2d(x, None, 1, 2)
        curves = ["linear", "relu", "lrelu", "tanh", "sigmoid", "elu", "selu", "softplus", "swish"]
        x = ours.concat([ours.bias_act(x, self.bias, act=act, clamp=1.2) for act in curves], 2)
        return ours.filtered_snake(x.flatten(2), self.bias, logscale=True)


@pytest.mark.operator("concat")
@pytest.mark.operator("filtered_snake")
def test_an_exported_network_runs_in_onnxruntime(tmp_path):
    onnxruntime = pytest.importorskip("onnxruntime")
    network, x = Network().eval(), torch.randn(2, 2, 9, 11)
    program = torch.export.export(network, (x,)).run_decompositions(ours.decompositions())
    assert "sylvite" not in program.graph_module.code
    torch.onnx.export(program, f=tmp_path / "network.onnx", dynamo=True, verbose=False)
    (y,) = onnxruntime.InferenceSession(tmp_path / "network.onnx").run(None, {"x": x.numpy()})
    torch.testing.assert_close(torch.from_numpy(y), network(x), atol=1e-5, rtol=1e-5)


def test_a_profile_names_each_call(inputs):
    x, b = inputs
    with torch.profiler.profile() as profile:
        OPERATORS["filtered_lrelu"](x, b)
        OPERATORS["swish"](x.requires_grad_(), b).sum().backward()
    names = {event.name for event in profile.events()}
    assert {"sylvite::filtered_lrelu", "sylvite::bias_act", "sylvite::bias_act_backward"} <= names
