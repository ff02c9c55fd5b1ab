import copy
import json
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

import sylvite
import sylvite.torch

pytestmark = pytest.mark.operator("filtered_snake")

VECTORS = Path(__file__).parents[3] / "shared/vectors/snake.npz"


class Snake(nn.Module):
    def __init__(self, channels, logscale=True, with_beta=True):
        super().__init__()
        self.alpha_logscale = logscale
        self.alpha = nn.Parameter(torch.rand(channels) + 0.5)
        self.beta = nn.Parameter(torch.rand(channels) + 0.5) if with_beta else None

    def forward(self, v):
        pair = torch.stack([self.alpha, self.alpha if self.beta is None else self.beta])[..., None]
        alpha, beta = pair.exp() if self.alpha_logscale else pair
        return v + torch.sin(alpha * v) ** 2 / (beta + 1e-9)


class Resampling(nn.Module):
    def __init__(self, up, taps=12, mode="replicate"):
        super().__init__()
        self.up, self.mode = up, mode
        self.register_buffer("filter", (torch.rand(1, 1, taps) / 6))

    def forward(self, x):
        weights = self.filter.expand(x.shape[1], -1, -1)
        x = functional.pad(x, (5, 5 if self.up else 6), self.mode)
        if not self.up:
            return functional.conv1d(x, weights, stride=2, groups=x.shape[1])
        return 2 * functional.conv_transpose1d(x, weights, stride=2, groups=x.shape[1])[..., 15:-15]


class Plain(nn.Module):
    """The three steps of docs/filtered_snake.md, under BigVGAN's names."""

    def __init__(self, act, **options):
        super().__init__()
        self.upsample, self.act = Resampling(True, **options), act
        self.downsample = Resampling(False, **options)

    def forward(self, x):
        return self.downsample(self.act(self.upsample(x)))


def error(got, wanted):
    return ((got.double() - wanted).norm() / wanted.norm()).item()


def results(module, x, dy):
    x = x.detach().requires_grad_()
    y = module(x)
    return y, *torch.autograd.grad(y, [x, *module.parameters()], dy)


def patched(module):
    model = nn.Sequential(copy.deepcopy(module))
    assert sylvite.torch.patch_bigvgan(model) == (["0"], {})
    return model


@pytest.mark.parametrize("with_beta", [False, True])
@pytest.mark.parametrize(
    ("dtype", "parameters", "bound"),
    [
        (torch.float16, torch.float32, 1e-3),
        (torch.bfloat16, torch.bfloat16, 8e-3),
        (torch.float32, torch.float32, 1e-4),
        (torch.float64, torch.float64, 1e-12),
    ],
)
def test_a_patched_module_has_the_plain_results(device, dtype, parameters, bound, with_beta):
    plain = Plain(Snake(5, logscale=with_beta, with_beta=with_beta)).to(device, parameters)
    x, dy = torch.randn(2, 2, 70, 5, device=device).to(dtype).transpose(2, 3)
    ours = results(patched(plain), x, dy)
    assert [each.dtype for each in ours] == [dtype] * 2 + [parameters] * (1 + with_beta)
    for got, wanted in zip(ours, results(plain.double(), x.double(), dy.double()), strict=True):
        assert error(got, wanted) < bound


def test_numpy_takes_parameters_of_any_type(backend):
    plain = Plain(Snake(3)).double()
    x = torch.randn(2, 3, 33, dtype=torch.float64)
    alpha, beta = plain.act.alpha.tolist(), plain.act.beta.detach().numpy()
    taps = {"fu": plain.upsample.filter.flatten(), "fd": plain.downsample.filter.flatten().tolist()}
    y = sylvite.filtered_snake(
        x.float().numpy(), alpha, beta, logscale=True, device=backend, **taps
    )
    assert y.dtype == np.float32
    assert error(torch.from_numpy(y), plain(x)) < 1e-5


@pytest.mark.skipif(not VECTORS.exists(), reason="BigVGAN's vectors are not beside the checkout")
def test_bigvgans_own_results(device):
    vectors = np.load(VECTORS)
    module = sylvite.torch.Activation1d(Snake(1))
    assert np.allclose(module.upsample.filter.flatten(), vectors["filter"], atol=1e-7)
    for case in json.loads(str(vectors["cases"])):
        prefix = case["name"] + "."
        given = {
            name.removeprefix(prefix): torch.tensor(vectors[name], device=device)
            for name in vectors
            if name.startswith(prefix)
        }
        names = [name for name in ["x", "alpha", "beta"] if name in given]
        inputs = [given[name].requires_grad_() for name in names]
        y = sylvite.torch.filtered_snake(*inputs, logscale=case["logscale"])
        assert error(y, given["y"]) < 1e-5
        for name, got in zip(names, torch.autograd.grad(y, inputs, given["dy"]), strict=True):
            assert error(got, given["d" + name]) < 1e-4


def test_only_the_input_and_the_parameters_are_saved(device):
    x = torch.randn(1, 4, 100, device=device, requires_grad=True)
    y = sylvite.torch.filtered_snake(x, torch.ones(4, device=device))
    assert [each.shape for each in y.grad_fn.saved_tensors if each is not None] == [x.shape, (4,)]


def test_autocast_and_the_compiler(device):
    model = nn.Sequential(nn.Conv1d(3, 3, 1), sylvite.torch.Activation1d(Snake(3))).to(device)
    compiled = torch.compile(model, backend="aot_eager", fullgraph=True, dynamic=True)
    x, dy = torch.randn(2, 2, 3, 50, device=device)
    with torch.autocast(device, torch.bfloat16):
        eager = results(model, x, dy.bfloat16())
        assert eager[0].dtype == torch.bfloat16
        torch.testing.assert_close(results(compiled, x, dy.bfloat16()), eager)
    alpha = torch.ones(3, device=device, requires_grad=True)
    torch.library.opcheck(
        torch.ops.sylvite.filtered_snake.default, (x, alpha, None, None, None, True)
    )


@pytest.mark.cuda
def test_a_cuda_graph_replays_both_passes():
    module = sylvite.torch.Activation1d(Snake(3)).to("cuda", torch.bfloat16)
    x, dy = torch.randn(2, 2, 3, 5000, device="cuda").bfloat16()
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        results(module, x, dy)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=side):
        replayed = results(module, x, dy)
    x.normal_()
    graph.replay()
    torch.testing.assert_close(replayed, results(module, x, dy), rtol=0, atol=0)


def test_the_module_has_bigvgans_state_and_follows_it():
    module = sylvite.torch.Activation1d(Snake(2)).half()
    state = module.state_dict()
    assert set(state) == {"act.alpha", "act.beta", "upsample.filter", "downsample.lowpass.filter"}
    x = torch.randn(1, 2, 9).half()
    before = module(x)
    module.load_state_dict(state | {"downsample.lowpass.filter": 2 * state["upsample.filter"]})
    torch.testing.assert_close(module(x), 2 * before)


def test_other_modules_are_left_alone_and_reported():
    model = nn.ModuleDict(
        {
            "usual": Plain(Snake(2)),
            "long": Plain(Snake(2), taps=16),
            "mirrored": Plain(Snake(2), mode="reflect"),
            "relu": Plain(nn.ReLU()),
        }
    )
    keys, parameters, seed = set(model.state_dict()), set(model.parameters()), torch.get_rng_state()
    with pytest.warns(UserWarning, match="3 activations are left alone"):
        report = sylvite.torch.patch_bigvgan(model)
    assert report.replaced == ["usual"]
    assert "16 and 16 taps" in report.left_alone["long"]
    assert "something else" in report.left_alone["mirrored"]
    assert "ReLU" in report.left_alone["relu"]
    assert (set(model.state_dict()), set(model.parameters())) == (keys, parameters)
    assert torch.equal(torch.get_rng_state(), seed)


def test_a_bad_argument_is_named():
    x, alpha = torch.ones(1, 2, 5, requires_grad=True), torch.ones(2)
    with pytest.raises(ValueError, match=r"alpha is float32\[3\]"):
        sylvite.torch.filtered_snake(x, torch.ones(3))
    with pytest.raises(TypeError, match="beta must hold floats"):
        sylvite.torch.filtered_snake(x, alpha, alpha.int())
    with pytest.raises(ValueError, match="fu requires a gradient"):
        sylvite.torch.filtered_snake(x, alpha, fu=torch.ones(12, requires_grad=True))
    with pytest.raises(ValueError, match="up_ratio and down_ratio must be 2"):
        sylvite.torch.Activation1d(Snake(2), up_ratio=4)
    (dx,) = torch.autograd.grad(sylvite.torch.filtered_snake(x, alpha).sum(), x, create_graph=True)
    with pytest.raises(RuntimeError, match="no second derivative"):
        dx.sum().backward()
