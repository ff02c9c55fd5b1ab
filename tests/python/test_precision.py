"""`set_precision`, which chooses between tensor cores and float32 arithmetic."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

import sylvite
import sylvite.torch as ours

pytestmark = pytest.mark.operator("filtered_lrelu")


@pytest.fixture(autouse=True)
def _restore_precision():
    yield
    sylvite.set_precision("high")


def layer(x):
    taps = torch.kaiser_window(12, periodic=False, beta=6.0) * torch.sinc(
        (torch.arange(12) - 5.5) / 2.5
    )
    taps = (taps / taps.sum()).to(x.device)
    return ours.filtered_lrelu(x, taps, taps, up=2, down=2, padding=[11, 10, 11, 10], clamp=256)


def test_the_setting_holds_in_every_thread():
    assert sylvite.get_precision() == "high"
    sylvite.set_precision("fast")
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(sylvite.get_precision).result() == "fast"


def test_an_unknown_name_is_refused_and_changes_nothing():
    with pytest.raises(ValueError, match=r"precision must be .*, not 'medium'"):
        sylvite.set_precision("medium")
    assert sylvite.get_precision() == "high"


@pytest.mark.parametrize(
    ("precision", "bound"), [("highest", 2e-3), ("high", 2e-3), ("fast", 2e-2)]
)
def test_gradients_keep_the_bound(device, precision, bound):
    sylvite.set_precision(precision)
    x = torch.randn(2, 3, 70, 86, device=device).half().requires_grad_()
    exact = x.detach().double().requires_grad_()
    dy = torch.randn_like(layer(x))
    (ours_dx,) = torch.autograd.grad(layer(x), x, dy)
    (exact_dx,) = torch.autograd.grad(layer(exact), exact, dy.double())
    assert (ours_dx - exact_dx).norm() <= bound * exact_dx.norm()


@pytest.mark.cuda
def test_the_setting_chooses_the_kernel():
    if torch.cuda.get_device_capability() < (8, 0):
        pytest.skip("this GPU's tensor cores are too old")
    x = torch.randn(2, 3, 70, 86, device="cuda").half().requires_grad_()
    for precision, variant in [
        ("highest", "filtered_lrelu_u2d2t6_f16_write"),
        ("high", "filtered_lrelu_mma_u2d2_rank1x1_f16_write"),
        ("fast", "filtered_lrelu_mma_u2d2_rank1x1_f16_write_fast"),
    ]:
        sylvite.set_precision(precision)
        assert f"using {variant} " in sylvite.explain(layer, x)
