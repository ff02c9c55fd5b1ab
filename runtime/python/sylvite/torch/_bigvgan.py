"""BigVGAN's Activation1d on filtered_snake, and a way to put it into a model that has its own."""

import copy
import math
import warnings
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from sylvite.torch._filtered_snake import filtered_snake

_TAPS = 12


def kaiser_sinc() -> Tensor:
    """A cutoff of 0.25 and a half-width of 0.3, in the shape that checkpoints have."""
    attenuation = 2.285 * (_TAPS // 2 - 1) * math.pi * 4 * 0.3 + 7.95
    window = torch.kaiser_window(_TAPS, periodic=False, beta=0.1102 * (attenuation - 8.7))
    taps = window * torch.sinc((torch.arange(_TAPS) - (_TAPS - 1) / 2) / 2)
    return (taps / taps.sum()).view(1, 1, _TAPS)


def _holding_a_filter() -> nn.Module:
    holder = nn.Module()
    holder.register_buffer("filter", kaiser_sinc())
    return holder


def _filters_of(module: Any) -> tuple[Any, Any]:
    """Some copies of BigVGAN have no `lowpass` between."""
    return module.upsample.filter, getattr(module.downsample, "lowpass", module.downsample).filter


class Activation1d(nn.Module):
    """Takes the arguments of BigVGAN's module, and has the same state.

    `activation` is its Snake or SnakeBeta: a module with `alpha`, perhaps `beta`, and
    `alpha_logscale`. `fused`, which NVIDIA's CUDA version takes, has no effect.
    """

    def __init__(
        self,
        activation: nn.Module,
        up_ratio: int = 2,
        down_ratio: int = 2,
        up_kernel_size: int = _TAPS,
        down_kernel_size: int = _TAPS,
        fused: bool = True,
    ) -> None:
        super().__init__()
        if (up_ratio, down_ratio, up_kernel_size, down_kernel_size) != (2, 2, _TAPS, _TAPS):
            raise ValueError("up_ratio and down_ratio must be 2, and both kernel sizes 12")
        if not isinstance(getattr(activation, "alpha", None), Tensor):
            raise TypeError(
                f"activation must be a snake, and {type(activation).__name__} has no alpha"
            )
        self.up_ratio, self.down_ratio = up_ratio, down_ratio
        self.act: Any = activation
        self.logscale = bool(getattr(activation, "alpha_logscale", False))
        self.upsample = _holding_a_filter()
        self.downsample = nn.Module()
        self.downsample.lowpass = _holding_a_filter()
        self._widened: dict[str, tuple[Tensor, int, Tensor]] = {}

    def forward(self, x: Tensor) -> Tensor:
        fu, fd = _filters_of(self)
        return filtered_snake(
            x,
            self.act.alpha,
            getattr(self.act, "beta", None),
            logscale=self.logscale,
            fu=self._in_float32(fu, "fu"),
            fd=self._in_float32(fd, "fd"),
        )

    def _in_float32(self, f: Tensor, name: str) -> Tensor:
        """In a 16-bit model, converting the filters at each call would triple the launches."""
        if f.dtype is torch.float32 or torch.compiler.is_compiling() or f.is_inference():
            return f
        known = self._widened.get(name)
        if known is not None and known[0] is f and known[1] == f._version:
            return known[2]
        # While a graph is captured, the conversion is only recorded, and has no result yet.
        if f.is_cuda and torch.cuda.is_current_stream_capturing():
            return f
        with torch.inference_mode(False):
            self._widened[name] = (f, f._version, f.detach().flatten().float())
        return self._widened[name][2]


class PatchReport(NamedTuple):
    """Modules, by their names in the model."""

    replaced: list[str]
    left_alone: dict[str, str]  # With the reason.


def _logscale_of(module: Any) -> bool:
    """Tries a copy of the module's own steps, since copies of BigVGAN differ in what they store.

    Raises ValueError, with the reason, if they are not filtered_snake.
    """
    try:
        fu, fd = _filters_of(module)
    except AttributeError:
        raise ValueError("it does not have BigVGAN's filters") from None
    if not isinstance(getattr(module.act, "alpha", None), Tensor):
        raise ValueError(f"its activation is {type(module.act).__name__}")
    ratios = [getattr(step, "ratio", 2) for step in (module.upsample, module.downsample)]
    if (*ratios, fu.numel(), fd.numel()) != (2, 2, _TAPS, _TAPS):
        raise ValueError(f"its ratios are {ratios}, with {fu.numel()} and {fd.numel()} taps")
    if fu.requires_grad or fd.requires_grad:
        raise ValueError("its filters are trained")

    steps = nn.Sequential(module.upsample, module.act, module.downsample)
    trial: Any = copy.deepcopy(steps).to_empty(device="cpu").float()
    random = torch.Generator().manual_seed(0)
    with torch.no_grad(), torch.autocast("cpu", enabled=False):
        for tensor in [*trial.parameters(), *trial.buffers()]:
            tensor.copy_(0.1 + 0.3 * torch.rand(tensor.shape, generator=random, device="cpu"))
        up, act, down = trial
        x = torch.randn(
            1, act.alpha.numel(), 20, generator=random, device="cpu", dtype=torch.float32
        )
        taps = {"fu": up.filter, "fd": getattr(down, "lowpass", down).filter}
        expected = trial(x)
        for logscale in (False, True):
            ours = filtered_snake(
                x, act.alpha, getattr(act, "beta", None), logscale=logscale, **taps
            )
            if ours.shape == expected.shape and torch.allclose(ours, expected, atol=1e-3):
                return logscale
    raise ValueError("it computes something else, as with other padding")


def patch_bigvgan(model: nn.Module) -> PatchReport:
    """Replaces each anti-aliased snake in the model with `Activation1d`, in place.

    It finds them by their parts, `upsample`, `act` and `downsample`, so it works on the copies of
    BigVGAN in other projects too. The new modules keep those parts, so checkpoints and optimisers
    go on working. It warns of any that it leaves alone.
    """
    report = PatchReport([], {})
    for name, module in list(model.named_modules(remove_duplicate=False)):
        parts = dict(module.named_children())
        if isinstance(module, Activation1d) or parts.keys() != {"upsample", "act", "downsample"}:
            continue
        try:
            if module is model:
                raise ValueError("it is the model itself; put it in an nn.Sequential")
            if module._forward_hooks or module._forward_pre_hooks:
                raise ValueError("it has hooks, which would be lost")
            logscale = _logscale_of(module)
        except (ValueError, RuntimeError) as reason:
            report.left_alone[name] = str(reason)
            continue
        ours = Activation1d(parts["act"])
        ours.upsample, ours.downsample = parts["upsample"], parts["downsample"]
        ours.logscale, ours.training = logscale, module.training
        parent, _, child = name.rpartition(".")
        setattr(model.get_submodule(parent), child, ours)
        report.replaced.append(name)
    if report.left_alone:
        name, why = next(iter(report.left_alone.items()))
        count = len(report.left_alone)
        warnings.warn(f"{count} activations are left alone, such as '{name}': {why}", stacklevel=2)
    return report
