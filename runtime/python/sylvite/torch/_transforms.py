"""What lets a custom op work under torch.func and forward-mode differentiation."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor


class Transforms(NamedTuple):
    """How an op is batched and linearised."""

    # The arguments that are tensors with a first dimension of independent items. Under vmap those
    # are joined into one call. If any other argument is mapped, there is a call for each item.
    itemwise: Sequence[int] = ()
    # Takes the joined arguments and the number of mapped items, and adjusts the other arguments.
    joined: Callable[[list[Any], int], None] | None = None
    # Takes the context and the tangent of each tensor, any of which may be None.
    tangent: Callable[..., Any] | None = None
    # Whether the mapped dimension becomes a new first one, and is not merged with the first.
    adds_dimension: bool = False


def _each_output(function: Callable[..., Tensor], *results: Any) -> Any:
    if isinstance(results[0], tuple):
        return tuple(function(*each) for each in zip(*results, strict=True))
    return function(*results)


def vmap_rule(op: Callable[..., Any], transforms: Transforms) -> Callable[..., Any]:
    def rule(info: Any, dims: Sequence[Any], *inputs: Any) -> Any:
        count = info.batch_size
        mapped = [
            i for i, each in enumerate(inputs) if isinstance(each, Tensor) and dims[i] is not None
        ]
        arguments = [
            each.movedim(dims[i], 0) if i in mapped else each for i, each in enumerate(inputs)
        ]
        if not set(mapped) <= set(transforms.itemwise):
            results = [
                op(*(each[item] if i in mapped else each for i, each in enumerate(arguments)))
                for item in range(count)
            ]
            output = _each_output(lambda *parts: torch.stack(parts), *results)
        else:
            output = _in_one_call(op, transforms, arguments, mapped, count)
        return output, (0,) * len(output) if isinstance(output, tuple) else 0

    return rule


def _in_one_call(
    op: Callable[..., Any],
    transforms: Transforms,
    arguments: list[Any],
    mapped: list[int],
    count: int,
) -> Any:
    for i in transforms.itemwise:
        whole = arguments[i] if i in mapped else arguments[i].expand(count, *arguments[i].shape)
        items = whole.shape[1:2]
        arguments[i] = whole if transforms.adds_dimension else whole.flatten(0, 1)
    if transforms.joined:
        transforms.joined(arguments, count)
    output = op(*arguments)
    if transforms.adds_dimension:
        return output
    return _each_output(lambda each: each.unflatten(0, (count, *items)), output)


class _SavingForBoth:
    """A context whose saved tensors serve the tangent too."""

    def __init__(self, ctx: Any) -> None:
        object.__setattr__(self, "_ctx", ctx)

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        self._ctx.save_for_backward(*tensors)
        self._ctx.save_for_forward(*tensors)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._ctx, name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._ctx, name, value)


class _Whole(tuple[Any, ...]):
    """PyTorch's generated vmap rule loses count of tangents if it can take an argument apart."""


def transformable(
    name: str,
    op: Callable[..., Any],
    save: Callable[[Any, Sequence[Any], Any], None],
    backward: Callable[..., Any],
    transforms: Transforms,
) -> Callable[..., Any]:
    """The op inside the kind of autograd.Function that torch.func takes."""

    def setup_context(ctx: Any, inputs: Sequence[Any], output: Any) -> None:
        save(_SavingForBoth(ctx), inputs, output)
        ctx.output_shape = (output[0] if isinstance(output, tuple) else output).shape

    def jvp(ctx: Any, *tangents: Any) -> Any:
        if transforms.tangent is None:
            raise NotImplementedError(f"{name} has no forward-mode derivative")
        return transforms.tangent(ctx, *tangents)

    methods = {"forward": lambda *inputs: op(*inputs), "setup_context": setup_context}
    methods |= {"backward": backward, "jvp": jvp}
    members = {key: staticmethod(method) for key, method in methods.items()}
    function: Any = type(name, (torch.autograd.Function,), {**members, "generate_vmap_rule": True})
    return lambda *inputs: function.apply(
        *(_Whole(each) if isinstance(each, (tuple, list)) else each for each in inputs)
    )


def tangent_with_bias(x: Tensor | None, b: Tensor | None, shape: Sequence[int], dim: int) -> Tensor:
    """The tangent of x + b, where b runs along `dim`. At least one of the two is given."""
    if b is None:
        assert x is not None
        return x
    wide = b.reshape([-1 if each == dim else 1 for each in range(len(shape))])
    return wide.expand(shape) if x is None else x + wide
