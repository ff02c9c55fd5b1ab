"""Times filtered_snake beside its steps composed from PyTorch operators, in one process.

The shape is that of BigVGAN's fourth stage. Usage: filtered_snake_torch.py [DEVICE [THREADS]]
"""

import sys
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.benchmark import Timer

import sylvite.torch

Snake = Callable[[Tensor, Tensor, Tensor], Tensor]


def composed(x: Tensor, alpha: Tensor, beta: Tensor) -> Tensor:
    channels = x.shape[1]
    taps = x.new_full((channels, 1, 12), 1 / 12)
    x = functional.pad(x, (5, 5), "replicate")
    v = 2 * functional.conv_transpose1d(x, taps, stride=2, groups=channels)[..., 15:-15]
    v = v + torch.sin(alpha[:, None] * v) ** 2 / (beta[:, None] + 1e-9)
    return functional.conv1d(
        functional.pad(v, (5, 6), "replicate"), taps, stride=2, groups=channels
    )


def milliseconds(snake: Snake, inputs: list[Tensor], training: bool) -> float:
    def call() -> None:
        with torch.set_grad_enabled(training):
            y = snake(*inputs)
        if training:
            torch.autograd.grad(y, inputs, y)

    timer = Timer("call()", globals={"call": call}, num_threads=torch.get_num_threads())
    return float(1000 * timer.blocked_autorange(min_run_time=2).median)


def main() -> None:
    device = sys.argv[1] if len(sys.argv) > 1 else "cpu"
    if len(sys.argv) > 2:
        torch.set_num_threads(int(sys.argv[2]))
    name = next(each.name for each in sylvite.devices() if each.id.startswith(device))
    print(f"{name}, PyTorch {torch.__version__}, {torch.get_num_threads()} threads")
    inputs = [
        torch.rand(shape, device=device).add_(0.5).requires_grad_()
        for shape in [(1, 96, 60032), (96,), (96,)]
    ]
    for training in (False, True):
        theirs = milliseconds(composed, inputs, training)
        ours = milliseconds(sylvite.torch.filtered_snake, inputs, training)
        work = "forward and backward" if training else "forward"
        print(f"{work}: PyTorch {theirs:.3g} ms, sylvite {ours:.3g} ms")


if __name__ == "__main__":
    main()
