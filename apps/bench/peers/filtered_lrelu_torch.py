"""Times filtered_lrelu's steps, composed from PyTorch operators, on the CPU.

The layers are those of sylvite-bench on the CPU: batch 1. They run in float32, in which PyTorch's
CPU convolutions are fastest. Usage: filtered_lrelu_torch.py [THREADS]
"""

import sys
import timeit
from functools import partial

import torch
from torch.nn import functional

# Channels, input size, up, whether the downsampling filter is 2-D, leading and trailing padding.
LAYERS = {
    "T3": (512, 54, 2, False, 9, 8),
    "T5": (512, 86, 4, False, -6, -9),
    "T8": (203, 278, 2, False, 9, 8),
    "T12": (32, 1046, 2, False, 9, 8),
    "R3": (1024, 52, 2, True, 11, 10),
    "R5": (1024, 84, 4, True, -2, -5),
}


def depthwise(x: torch.Tensor, height: int, width: int, stride: tuple[int, int]) -> torch.Tensor:
    channels = x.shape[1]
    taps = torch.full((channels, 1, height, width), 1 / (height * width))
    return functional.conv2d(x, taps, stride=stride, groups=channels)


def composed(x: torch.Tensor, up: int, radial: bool, before: int, after: int) -> torch.Tensor:
    batch, channels, size, _ = x.shape
    spread = x.new_zeros(batch, channels, size * up, size * up)
    spread[..., ::up, ::up] = x + torch.ones(channels, 1, 1)
    x = functional.pad(spread, (before, after, before, after))
    x = depthwise(depthwise(x, 1, 6 * up, (1, 1)), 6 * up, 1, (1, 1))
    x = functional.leaky_relu_(x, 0.2).clamp_(-256, 256)
    if radial:
        return depthwise(x, 12, 12, (2, 2))
    return depthwise(depthwise(x, 1, 12, (1, 2)), 12, 1, (2, 1))


def main() -> None:
    if len(sys.argv) > 1:
        torch.set_num_threads(int(sys.argv[1]))
    print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads")
    for name, (channels, size, up, radial, before, after) in LAYERS.items():
        call = partial(composed, torch.randn(1, channels, size, size), up, radial, before, after)
        print(f"{name}_forward {1000 * min(timeit.repeat(call, number=1, repeat=3)):.1f} ms")


if __name__ == "__main__":
    main()
