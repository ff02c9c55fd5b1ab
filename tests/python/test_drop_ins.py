"""The calls that other projects already make."""

import importlib
import sys

import numpy as np
import pytest
import torch
from PIL import Image
from torch.nn import functional

import sylvite
import sylvite.torch as ours

COMPILES = "raise RuntimeError('compiling the plugin')\n"
PORT = {
    "__init__.py": "from .fused_act import FusedLeakyReLU\nfrom .upfirdn2d import upfirdn2d\n",
    "fused_act.py": "class FusedLeakyReLU: pass\ndef fused_leaky_relu(input, bias): pass\n",
    "upfirdn2d.py": "def upfirdn2d(input, kernel, up=1, down=1, pad=(0, 0)): pass\n",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    (tmp_path / "gan/op").mkdir(parents=True)
    (tmp_path / "gan/model.py").write_text("from .op import FusedLeakyReLU, upfirdn2d")
    (tmp_path / "gan/upfirdn2d.py").write_text("def upfirdn2d(x, f): return 'another kind'")
    yield tmp_path / "gan/op"
    for name in [name for name in sys.modules if name.partition(".")[0] == "gan"]:
        del sys.modules[name]


@pytest.mark.parametrize("patched_first", [True, False])
def test_patch_stylegan2_replaces_a_port_under_any_package(project, patched_first):
    for name, text in PORT.items():
        compiles = patched_first and name != "__init__.py"
        (project / name).write_text(COMPILES * compiles + text)
    if not patched_first:
        importlib.import_module("gan.model")
    ours.patch_stylegan2()
    model = importlib.import_module("gan.model")
    assert model.upfirdn2d is ours.stylegan2.upfirdn2d
    assert model.FusedLeakyReLU is ours.stylegan2.FusedLeakyReLU
    assert importlib.import_module("gan.upfirdn2d").upfirdn2d(0, 0) == "another kind"


@pytest.mark.operator("upfirdn2d")
@pytest.mark.parametrize(("pad", "sides"), [((2, 1), (2, 1, 2, 1)), ((1, 2, 3, -1), (1, 2, 3, -1))])
def test_stylegan2s_upfirdn2d_convolves(device, pad, sides):
    x, kernel = torch.randn(2, 3, 5, 6, device=device), torch.randn(3, 4, device=device)
    spread = x.new_zeros(6, 1, 10, 12)
    spread[..., ::2, ::2] = x.view(6, 1, 5, 6)
    expected = functional.conv2d(
        functional.pad(spread, sides).double(), kernel.flip(0, 1)[None, None].double()
    )
    for _ in ["a new kernel", "one that is known"]:
        y = ours.stylegan2.upfirdn2d(x, kernel, up=2, pad=pad)
        torch.testing.assert_close(
            y.flatten(0, 1).double(), expected[:, 0], atol=1e-2 if x.is_cuda else 1e-5, rtol=0
        )


@pytest.mark.operator("bias_act")
@pytest.mark.parametrize(
    ("settings", "has_bias"), [((0.1, 2), True), ((True, 0.1, 2), True), ((False, 0.1, 2), False)]
)
def test_fused_leaky_relu_takes_both_orders_of_arguments(settings, has_bias):
    module, x = ours.stylegan2.FusedLeakyReLU(3, *settings), torch.randn(2, 3)
    assert list(module.state_dict()) == ["bias"] * has_bias
    torch.testing.assert_close(module(x), 2 * functional.leaky_relu(x, 0.1))


@pytest.mark.operator("jpeg_distort")
def test_torchvisions_jpeg_has_the_same_types_draws_and_bytes(device):
    v2 = pytest.importorskip("torchvision.transforms.v2")
    kinds = pytest.importorskip("torchvision.tv_tensors")
    pixels = torch.randint(0, 256, (2, 2, 3, 19, 30), dtype=torch.uint8)
    picture = Image.fromarray(pixels[0, 0].permute(1, 2, 0).numpy())
    samples = [
        pixels,
        pixels[0, 0, :1],
        pixels[:0],
        (picture, picture.convert("L"), picture.convert("CMYK"), 7),
        {
            "a": kinds.Image(pixels[0]),
            "b": [kinds.Video(pixels), kinds.Mask(pixels[0])],
            "c": pixels,
        },
    ]
    leaves = torch.utils._pytree.tree_leaves
    for sample in samples:
        torch.manual_seed(1)
        expected, state = v2.JPEG((5, 95))(sample), torch.get_rng_state()
        moved = torch.utils._pytree.tree_map_only(
            torch.Tensor, lambda each: each.to(device), sample
        )
        torch.manual_seed(1)
        found = sylvite.torchvision.JPEG((5, 95))(moved)
        assert torch.equal(torch.get_rng_state(), state)
        for got, wanted in zip(leaves(found), leaves(expected), strict=True):
            assert type(got) is type(wanted)
            assert np.array_equal(got.cpu() if isinstance(got, torch.Tensor) else got, wanted)


@pytest.mark.operator("jpeg_distort")
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_diffjpeg_truncates_each_images_quality(device, dtype):
    levels = torch.randint(0, 256, (2, 3, 20, 20), dtype=torch.uint8, device=device)
    x = (levels / 255).to(dtype).requires_grad_()
    quality = torch.tensor([30.9, 77.2], device=device)
    y = ours.DiffJPEG(differentiable=False)(x, quality=quality)
    assert (y.dtype, y.requires_grad, quality[0].item()) == (dtype, False, pytest.approx(30.9))
    expected = ours.jpeg_distort(levels, [30, 77], layout="NCHW")
    assert torch.equal((y.float() * 255).round().byte(), expected)
    assert torch.equal(sylvite.jpeg_distort(x.detach(), quality, layout="NCHW"), y)
    ours.DiffJPEG()(x, 50.5).sum().backward()
    assert (x.grad == 1).all()


@pytest.mark.operator("jpeg_distort")
@pytest.mark.parametrize(
    ("distort", "array"), [(sylvite.jpeg_distort, np.asarray), (ours.jpeg_distort, torch.as_tensor)]
)
def test_jpeg_takes_any_leading_dimensions(distort, array):
    images = np.random.default_rng(1).integers(0, 256, (2, 3, 9, 17, 3), np.uint8)
    qualities = np.linspace(10, 90, 6).reshape(2, 3) + 0.5
    expected = sylvite.jpeg_distort(images.reshape(6, 9, 17, 3), qualities.astype(int).ravel())
    found = distort(array(images), array(qualities), out_layout="NCHW")
    assert np.array_equal(found, expected.reshape(images.shape).transpose(0, 1, 4, 2, 3))
    with pytest.raises(ValueError, match=r"quality has the shape \(3, 2\)"):
        distort(array(images), array(qualities.T))


CAT_CASES = {
    "empty first": lambda: [torch.empty(0), torch.ones(2, 3), torch.ones(2, 1)],
    "all empty": lambda: [torch.empty(0), torch.empty(0)],
    "an empty one of a wider type": lambda: [torch.ones(2, 3), torch.empty(0, dtype=torch.float64)],
    "mixed types": lambda: [
        torch.ones(2, 3).bool(),
        torch.ones(2, 1).half(),
        torch.ones(2, 2).long(),
    ],
    "complex128": lambda: [torch.randn(2, 3, dtype=torch.complex128).conj()] * 2,
    "nine dimensions": lambda: [torch.randn((2,) * 9)] * 2,
    "sparse": lambda: [torch.eye(2).to_sparse()] * 2,
}


@pytest.mark.operator("concat")
@pytest.mark.parametrize("case", CAT_CASES)
def test_concat_does_what_cat_does(case):
    arrays = CAT_CASES[case]()
    torch.testing.assert_close(ours.concat(arrays, dim=1), torch.cat(arrays, dim=1), rtol=0, atol=0)


@pytest.mark.operator("concat")
def test_concat_has_cats_other_habits():
    x = torch.randn(2, 3, requires_grad=True)
    ours.concat([torch.empty(0), x, x.double()]).sum().backward()
    assert (x.grad == 2).all()
    out = torch.empty(0)
    assert ours.concat([x.detach()] * 2, out=out) is out
    assert out.shape == (4, 3)
    expected = torch.func.jacfwd(lambda x: torch.cat([x, x * x]))(x)
    torch.testing.assert_close(torch.func.jacfwd(lambda x: ours.concat([x, x * x]))(x), expected)
