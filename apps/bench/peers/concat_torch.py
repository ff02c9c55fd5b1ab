"""Times torch.cat and sylvite.torch.concat on a CUDA GPU, on sylvite-bench's workloads."""

import statistics
import time
from collections.abc import Callable, Sequence

import torch

import sylvite.torch

LARGE = 1 << 25
# The type, the rows, and each array's width.
WORKLOADS = {
    "two_large": (torch.float32, 1, [LARGE, LARGE]),
    "two_wide": (torch.float32, LARGE // 1024, [1024, 1024]),
    "many_small": (torch.float32, 256, [64] * 64),
    "rgba_u8": (torch.uint8, LARGE, [3, 1]),
    "rgba_f16": (torch.float16, LARGE, [3, 1]),
}
Join = Callable[[list[torch.Tensor], int], torch.Tensor]


def microseconds(join: Join, sets: Sequence[list[torch.Tensor]]) -> float:
    calls, rounds = 64, []
    for _ in range(10):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for call in range(calls):
            join(sets[call % len(sets)], 1)
        torch.cuda.synchronize()
        rounds.append(1e6 * (time.perf_counter() - start) / calls)
    return statistics.median(rounds[1:])


def main() -> None:
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")
    for name, (dtype, rows, widths) in WORKLOADS.items():
        copies = max(1, 2**27 // (rows * sum(widths) * dtype.itemsize))
        sets = [
            [torch.randint(256, (rows, width), dtype=dtype, device="cuda") for width in widths]
            for _ in range(copies)
        ]
        theirs, ours = microseconds(torch.cat, sets), microseconds(sylvite.torch.concat, sets)
        print(f"{name}: torch.cat {theirs:.1f} us, sylvite.torch.concat {ours:.1f} us")


if __name__ == "__main__":
    main()
