"""An operator of the user's own, from the pack that `sylvite_add_operator` made."""

import operator
import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sylvite import _native
from sylvite._arrays import is_a
from sylvite._places import Place, place_of

# The file of each operator that has been loaded, for the tuner.
packs: dict[str, Path] = {}

SCALAR_TYPES: dict[str, type] = {"flag": bool, "integer": int, "real": float}


class Parameter(NamedTuple):
    name: str
    role: str  # "input", "output", or a key of SCALAR_TYPES.
    shape: list[str]
    optional: bool
    any_strides: bool
    default: float | None

    def scalar(self, value: Any) -> Any:
        """The value as the scalar's own type."""
        try:
            if isinstance(value, str | bytes):
                raise TypeError
            return (operator.index if self.role == "integer" else SCALAR_TYPES[self.role])(value)
        except TypeError:
            kind = SCALAR_TYPES[self.role].__name__
            raise TypeError(f"{self.name} must be {kind}, not {type(value).__name__}") from None


def type_name(array: Any) -> str:
    if isinstance(array, _native.Array):
        return array.type
    return str(getattr(array.dtype, "name", array.dtype)).removeprefix("torch.")


def _with_dense_rows(array: Any) -> Any:
    """The library refuses, by name, the array of a library that this cannot copy."""
    if is_a(array, "torch", "Tensor"):
        return array if array.ndim == 0 or array.stride(-1) == 1 else array.contiguous()
    has_strides = isinstance(array, np.ndarray) or is_a(array, "cupy", "ndarray")
    if has_strides and array.ndim > 0 and array.strides[-1] != array.itemsize:
        return array.copy(order="C")
    return array


class Operator:
    """A function for NumPy and any DLPack array.

    It takes the inputs, then the scalars, and `device`. It returns the output, or a tuple of them.
    """

    def __init__(self, function: _native.Function) -> None:
        self.name = function.name
        self.backward: Operator | None = None
        self.native = function
        parameters = [Parameter(*row) for row in function.parameters()]
        self.inputs = [each for each in parameters if each.role == "input"]
        self.outputs = [each for each in parameters if each.role == "output"]
        self.scalars = [each for each in parameters if each.role in SCALAR_TYPES]

    def __repr__(self) -> str:
        names = ", ".join(each.name for each in self.inputs + self.scalars)
        return f"<sylvite operator {self.name}({names})>"

    def __call__(self, *args: Any, device: str | None = None, **kwargs: Any) -> Any:
        inputs, scalars = self.bind(args, kwargs)
        first = next(index for index, each in enumerate(inputs) if each is not None)
        place, inputs[first] = place_of(inputs[first], device, self.inputs[first].name)
        for index in range(first + 1, len(inputs)):
            if inputs[index] is not None:
                inputs[index] = place.operand(inputs[index], self.inputs[index].name)
        outputs = self.run(place, inputs, scalars)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    @cached_property
    def torch(self) -> Callable[..., Any]:
        """The same function as a PyTorch op, with the gradients of its backward operator."""
        from sylvite.torch._operator import as_torch_op

        return as_torch_op(self)

    def bind(self, args: Sequence[Any], kwargs: dict[str, Any]) -> tuple[list[Any], list[Any]]:
        """Returns the values of the inputs, and those of the scalars."""
        parameters = self.inputs + self.scalars
        if len(args) > len(parameters):
            raise TypeError(f"{self.name} takes {len(parameters)} arguments, not {len(args)}")
        for name in kwargs:
            if name not in [each.name for each in parameters[len(args) :]]:
                raise TypeError(f"{self.name} got an unknown or repeated argument, {name}")
        values = list(args)
        for each in parameters[len(args) :]:
            default = None if each.default is None else SCALAR_TYPES[each.role](each.default)
            values.append(kwargs.get(each.name, default))
        for each, value in zip(parameters, values, strict=True):
            if value is None and not each.optional:
                raise TypeError(f"{self.name} needs {each.name}")
        given = zip(self.scalars, values[len(self.inputs) :], strict=True)
        return values[: len(self.inputs)], [each.scalar(value) for each, value in given]

    def run(self, place: Place, inputs: Sequence[Any], scalars: Sequence[Any]) -> list[Any]:
        """The inputs are in the form that the place takes."""
        arrays = [
            array if each.any_strides else _with_dense_rows(array)
            for each, array in zip(self.inputs, inputs, strict=True)
        ]
        layouts = [None if each is None else (type_name(each), each.shape) for each in arrays]
        like = next(each for each in arrays if each is not None)
        outputs = [
            place.empty_of(dtype, like, shape)
            for dtype, shape in self.native.output_layouts(layouts, scalars)
        ]
        self.native.run(place.runner, [place.view(each) for each in arrays + outputs], scalars)
        return [place.result(each) for each in outputs]

    def set_backward(self, backward: "Operator") -> None:
        tensors = [each.name for each in self.inputs + self.outputs]
        allowed = [
            (backward.inputs, tensors + [f"d_{each.name}" for each in self.outputs]),
            (backward.outputs, [f"d_{each.name}" for each in self.inputs]),
            (backward.scalars, [each.name for each in self.scalars]),
        ]
        for parameters, names in allowed:
            for each in parameters:
                if each.name not in names and each.default is None:
                    raise ValueError(
                        f"{backward.name} cannot be the backward operator of {self.name}: it has "
                        f"{each.name}, which is none of {names}"
                    )
        self.backward = backward


def load_operator(
    path: str | os.PathLike[str],
    function: str | None = None,
    *,
    backward: "Operator | str | None" = None,
) -> Operator:
    """Loads the pack that `sylvite_add_operator` made. A pack is native code, so trust it first.

    Args:
        function: Which of the pack's functions; by default the manifest's first.
        backward: What gives the gradients of `.torch`: another loaded operator, or the name of a
            function in this pack. By default it is the one that the manifest names. Its inputs are
            among this one's arguments and `d_<output>`, and its outputs are each `d_<input>`.
    """
    functions = {each.name: each for each in _native.load_functions(Path(path))}

    def operator_named(name: str, chain: dict[str, Operator]) -> Operator:
        if name not in functions:
            raise ValueError(f"{path} has no function {name}; it has {', '.join(functions)}")
        if name not in chain:
            # It is listed first, because a function may be its own backward's backward.
            made = chain[name] = Operator(functions[name])
            if functions[name].backward:
                made.set_backward(operator_named(functions[name].backward, chain))
        return chain[name]

    loaded = operator_named(function or next(iter(functions)), {})
    if backward is not None:
        loaded.set_backward(operator_named(backward, {}) if isinstance(backward, str) else backward)
    packs[loaded.native.operator] = Path(path).resolve()
    return loaded
