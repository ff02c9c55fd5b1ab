"""An operator of the user's own as a PyTorch custom op."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from sylvite._operator import SCALAR_TYPES, Operator, type_name
from sylvite._torch_place import place_of
from sylvite.torch._custom_op import check_tensor, define


def _free_name(name: str) -> str:
    """An op cannot be defined again, so an operator that is loaded twice gets a number."""
    names = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(2)))
    return next(each for each in names if not hasattr(torch.ops.sylvite, each))


def _schema(operator: Operator) -> str:
    inputs = [f"Tensor{'?' if each.optional else ''} {each.name}" for each in operator.inputs]
    scalars = [f"{SCALAR_TYPES[each.role].__name__} {each.name}" for each in operator.scalars]
    results = ", ".join(["Tensor"] * len(operator.outputs))
    return f"{_free_name(operator.name)}({', '.join(inputs + scalars)}) -> ({results})"


def _symbolic_shapes(operator: Operator, arguments: Sequence[Any]) -> list[list[Any]]:
    """The manifest's expressions are evaluated on PyTorch's own sizes, which may be symbols."""
    names = [each.name for each in operator.inputs + operator.scalars]
    values = dict(zip(names, arguments, strict=True))
    for each in operator.inputs:
        if values[each.name] is not None:
            for text, extent in zip(each.shape, values[each.name].shape, strict=False):
                values.setdefault(text, extent)
    # The build has let through only names, whole numbers and arithmetic.
    return [[eval(text, {}, values) for text in each.shape] for each in operator.outputs]


def _fake(operator: Operator, arguments: Sequence[Any]) -> list[Tensor]:
    inputs = arguments[: len(operator.inputs)]
    types = operator.native.output_types(
        [None if each is None else type_name(each) for each in inputs]
    )
    like = next(each for each in inputs if each is not None)
    return [
        like.new_empty(shape, dtype=getattr(torch, dtype))
        for dtype, shape in zip(types, _symbolic_shapes(operator, arguments), strict=True)
    ]


def _gradients(operator: Operator, ctx: Any, given: Sequence[Tensor | None]) -> list[Tensor | None]:
    backward = operator.backward
    if backward is None:
        raise RuntimeError(f"{operator.name} has no gradient; give load_operator its backward")
    known = ctx.scalars | dict(zip(ctx.saved_names, ctx.saved_tensors, strict=True))
    known |= {f"d_{each.name}": dy for each, dy in zip(operator.outputs, given, strict=True)}
    wanted = [each.name for each in backward.inputs + backward.scalars]
    results = backward.torch(**{name: known[name] for name in wanted if name in known})
    names = [each.name for each in backward.outputs]
    found = dict(zip(names, results if isinstance(results, tuple) else [results], strict=True))
    gradients = []
    for each, needed in zip(operator.inputs, ctx.needs_input_grad, strict=False):
        if needed and f"d_{each.name}" not in found:
            raise RuntimeError(f"{each.name} requires a gradient, and {backward.name} gives none")
        gradients.append(found[f"d_{each.name}"] if needed else None)
    return gradients


def as_torch_op(operator: Operator) -> Callable[..., Any]:
    count = len(operator.inputs)

    def one_or_all(outputs: list[Tensor]) -> Any:
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def kernel(*arguments: Any) -> Any:
        place = place_of(next(each for each in arguments if each is not None))
        return one_or_all(operator.run(place, arguments[:count], arguments[count:]))

    def save(ctx: Any, inputs: Sequence[Any], output: Any) -> None:
        results = output if isinstance(output, tuple) else (output,)
        names = [each.name for each in operator.inputs + operator.scalars + operator.outputs]
        values = dict(zip(names, [*inputs, *results], strict=True))
        needed = operator.backward.inputs if operator.backward else []
        ctx.saved_names = [each.name for each in needed if each.name in values]
        ctx.save_for_backward(*(values[name] for name in ctx.saved_names))
        ctx.scalars = {each.name: values[each.name] for each in operator.scalars}

    call = define(
        _schema(operator),
        kernel,
        lambda *arguments: one_or_all(_fake(operator, arguments)),
        save,
        lambda ctx, *given: _gradients(operator, ctx, given),
        every_gradient=True,
    )

    def function(*args: Any, **kwargs: Any) -> Any:
        inputs, scalars = operator.bind(args, kwargs)
        for each, tensor in zip(operator.inputs, inputs, strict=True):
            if tensor is not None:
                check_tensor(tensor, each.name)
        return call(*inputs, *scalars)

    return function
