"""Registers a custom op, and calls it by the shortest path that is safe."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import torch
from torch import Tensor
from torch._C import (
    _are_functorch_transforms_active,
    _is_torch_function_mode_enabled,
    _is_tracing,
    _len_torch_dispatch_stack,
)
from torch._C._autograd import _profiler_enabled
from torch._C._functorch import is_legacy_batchedtensor
from torch.autograd import forward_ad
from torch.compiler import is_compiling

from sylvite.torch._transforms import Transforms, transformable, vmap_rule

_library = torch.library.Library("sylvite", "DEF")  # type: ignore[no-untyped-call]
_FILTERS = ("Tensor? f", "Tensor? fu", "Tensor? fd")
PLAIN_TYPES = (Tensor, torch.nn.Parameter)


def register(
    schema: str,
    kernel: Callable[..., Any],
    fake: Callable[..., Any],
    save: Callable[[Any, Sequence[Any], Any], None],
    backward: Callable[..., Any],
    tags: Sequence[torch.Tag] = (),
) -> Any:
    """Returns the op in `torch.ops.sylvite`."""
    name = schema.split("(", 1)[0]
    _library.define(schema, tags=[torch.Tag.pt2_compliant_tag, *tags])  # type: ignore[no-untyped-call]
    _library.impl(name, kernel, "CompositeExplicitAutograd")  # type: ignore[no-untyped-call]
    op = getattr(torch.ops.sylvite, name).default
    torch.library.register_fake(op, fake, lib=_library)
    torch.library.register_autograd(op, backward, setup_context=save, lib=_library)
    return op


def is_watched() -> bool:
    """Whether a mode, a transform, a tracer or the profiler must see the op."""
    return bool(
        _len_torch_dispatch_stack()
        or _is_torch_function_mode_enabled()
        or _are_functorch_transforms_active()
        or _is_tracing()
        or _profiler_enabled()
    )


def is_transformed() -> bool:
    """Whether torch.func or forward-mode differentiation is at work."""
    return bool(forward_ad._current_level >= 0 or _are_functorch_transforms_active())


def define(
    schema: str,
    kernel: Callable[..., Any],
    fake: Callable[..., Any],
    save: Callable[[Any, Sequence[Any], Any], None],
    gradients: Callable[..., Sequence[Tensor | None]],
    every_gradient: bool = False,
    transforms: Transforms | None = None,
) -> Callable[..., Any]:
    """Returns a function that takes the schema's arguments, of which the tensors come first.

    `save(ctx, inputs, output)` keeps what `gradients(ctx, dy)` needs to return one for each tensor.
    With `every_gradient`, that takes the gradient of each output, and not only of the first.
    With `transforms`, the function works under torch.func too.
    """
    name, signature = schema.split("(", 1)
    parameters = signature.split(")")[0].split(", ")
    tensors = [i for i, parameter in enumerate(parameters) if parameter.startswith("Tensor")]
    operands = [i for i in tensors if every_gradient or parameters[i] not in _FILTERS]

    def backward(ctx: Any, dy: Tensor | None, *more: object) -> tuple[Tensor | None, ...]:
        found = () if dy is None else gradients(ctx, dy, *(more if every_gradient else ()))
        return (*found, *[None] * (len(parameters) - len(found)))

    def forward(ctx: Any, *inputs: Any) -> Any:
        output = kernel(*inputs)
        save(ctx, inputs, output)
        return output

    # Taps are part of a launch, so a graph that the compiler replays would keep stale ones.
    tags = [torch.Tag.cudagraph_unsafe] if operands != tensors else []
    op = register(schema, kernel, fake, save, backward, tags)
    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    function: Any = type(name.title().replace("_", ""), (torch.autograd.Function,), methods)
    # Function.apply itself only prepares for torch.func, which does not come this way.
    apply = super(torch.autograd.Function, function).apply

    transformed = None
    if transforms is not None:
        torch.library.register_vmap(op, vmap_rule(op, transforms), lib=_library)
        transformed = transformable(name, op, save, backward, transforms)

    # A round trip through the dispatcher to Python costs more than all the rest of a call, so
    # eager calls on plain tensors go straight to the kernel, unless something is watching.
    def call(*inputs: Any) -> Any:
        if is_compiling():
            return op(*inputs)
        if forward_ad._current_level >= 0:
            # The op would drop a tangent, and the plain function refuses one.
            return (transformed or function.apply)(*inputs)
        if is_watched() or getattr(inputs[0], "is_meta", False):
            return (transformed if transformed and _are_functorch_transforms_active() else op)(
                *inputs
            )
        tracked = False
        for index in operands:
            tensor = inputs[index]
            if tensor is not None:
                if (
                    type(tensor) not in PLAIN_TYPES
                    or tensor.is_neg()
                    or is_legacy_batchedtensor(tensor)
                ):
                    return op(*inputs)
                tracked = tracked or tensor.requires_grad
        if tracked and torch.is_grad_enabled():
            return apply(*inputs)
        return kernel(*inputs)

    return call


def define_without_gradient(
    schema: str, kernel: Callable[..., Any], fake: Callable[..., Any], function: str
) -> Callable[..., Any]:
    """`function` is the public one, which keeps tensors that need a gradient away from the op."""

    def refuse(ctx: Any, dy: Tensor) -> NoReturn:
        raise NotImplementedError(
            f"this op has no gradient of its own; call sylvite.torch.{function}"
        )

    return define(schema, kernel, fake, lambda ctx, inputs, output: None, refuse)


def check_tensor(value: object, name: str) -> None:
    if not isinstance(value, Tensor):
        raise TypeError(f"{name} must be a tensor, not {type(value).__name__}")


def check_impl(impl: str) -> None:
    if impl not in ("cuda", "ref"):
        raise ValueError(f"impl must be 'cuda' or 'ref', not {impl!r}")


def check_filter(f: Tensor | None, name: str) -> None:
    if f is None:
        return
    check_tensor(f, name)
    if f.requires_grad and torch.is_grad_enabled():
        raise ValueError(f"{name} requires a gradient, which filters do not get; detach it")


def matched_bias(b: Tensor | None, x: Tensor) -> Tensor | None:
    """Under autocast, x is often half precision while the bias is a float32 parameter."""
    if b is None:
        return None
    check_tensor(b, "b")
    return b if b.dtype == x.dtype else b.to(x.dtype)
