"""Prefix sums of integers, which have no gradient."""

from torch import Tensor

from sylvite import _scan
from sylvite._torch_place import empty, place_of
from sylvite.torch._custom_op import check_tensor, define

_call = define(
    "scan(Tensor x, bool inclusive) -> Tensor",
    lambda x, inclusive: _scan.run(place_of(x), x, inclusive),
    lambda x, inclusive: empty(x, x.shape),
    lambda ctx, inputs, output: None,
    lambda ctx, dy: (),
)


def scan(x: Tensor, *, inclusive: bool = False) -> Tensor:
    """`sylvite.scan`."""
    check_tensor(x, "x")
    sums: Tensor = _call(x, bool(inclusive))
    return sums
