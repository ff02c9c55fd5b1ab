"""An operator's public functions, from its generators' signatures and the manifest's `functions`.

docs/adding-an-operator.md gives the keys.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from .extents import cpp_extent
from .manifest import Manifest, Variant, assignments, fields_of
from .signatures import Argument, Signatures

MAX_PARAMETERS = 32  # As in sylvite/sdk/function.hpp.
MAX_RANK = 8

_TYPES = {
    **{name: name for bits in (8, 16, 32, 64) for name in (f"int{bits}", f"uint{bits}")},
    **{name: name for name in ("float16", "bfloat16", "float32", "float64")},
    # The names that specs use.
    **{"f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64"},
}
# The role and the widest range of each C type that a scalar may have.
_SCALARS = {
    "bool": ("flag", 0, 1),
    "int32_t": ("integer", -(2**31), 2**31 - 1),
    "uint32_t": ("integer", 0, 2**32 - 1),
    "float": ("real", -math.inf, math.inf),
    "double": ("real", -math.inf, math.inf),
}
_FUNCTION_KEYS = {"doc", "arguments", "backward", "checked", "tolerance", "reference"}
_TENSOR_KEYS = {"shape", "type", "strides", "optional", "range"}
_SCALAR_KEYS = {"range", "default"}


@dataclass(frozen=True)
class Extent:
    text: str
    size: int  # The index of the size that the text names, or -1.
    cpp: str


@dataclass(frozen=True)
class Parameter:
    name: str
    role: str  # An enumerator of sdk::Role.
    c_type: str  # Of a scalar.
    slot: int
    shape: list[Extent]
    optional: bool
    any_strides: bool
    least: float
    most: float
    default: float | None

    @property
    def is_tensor(self) -> bool:
        return self.role in ("input", "output")


@dataclass(frozen=True)
class Form:
    variant: Variant
    types: list[str]
    fixed: list[tuple[int, float]]  # The index of a scalar parameter, and its value.


def reference_of(manifest: Manifest, variant: Variant) -> tuple[str, str]:
    """The symbol and the spec of the variant's unscheduled algorithm, which forms may share."""
    spec = fields_of(variant.spec) | manifest.functions[variant.generator].get("reference", {})
    words = [variant.generator, *(str(spec[name]) for name in sorted(spec)), "reference"]
    return "_".join(words).replace("-", "minus"), assignments(spec)


def _check_keys(what: str, given: dict[str, Any], known: set[str]) -> None:
    for key in given.keys() - known:
        raise ValueError(f"{what} cannot have '{key}'; it may have {', '.join(sorted(known))}")


class Function:
    """It has the name of a generator, and the arguments that all its variants share."""

    def __init__(self, name: str, manifest: Manifest, signatures: Signatures) -> None:
        entry = manifest.functions[name]
        _check_keys("it", entry, _FUNCTION_KEYS)
        variants = [variant for variant in manifest.variants() if variant.generator == name]
        if not variants:
            raise ValueError("no variant has a generator of that name")
        self.name = name
        self.doc: str = entry.get("doc", "")
        self.backward: str = entry.get("backward", "")
        self.checked = [assignments(changes) for changes in entry.get("checked", [])]
        self.tolerance = float(entry.get("tolerance", 0))
        # A generator that is built for no back end only states what the driver's kernels compute.
        self.has_own_driver = not any(variant.backends for variant in variants)
        if self.backward and self.backward not in manifest.functions:
            raise ValueError(f"its backward function, {self.backward}, is not among the functions")

        self._described: dict[str, dict[str, Any]] = entry["arguments"]
        self._read_parameters(variants, signatures)
        self.forms = [self._form(v, signatures.arguments_of(v)) for v in variants]

    def _read_parameters(self, variants: list[Variant], signatures: Signatures) -> None:
        arguments = signatures.arguments_of(variants[0])
        if any(list(signatures.arguments_of(v)) != list(arguments) for v in variants):
            raise ValueError("its variants must all take the same arguments")
        _check_keys("'arguments'", self._described, set(arguments))
        if reserved := arguments.keys() & {"context", "call", "device", "function"}:
            raise ValueError(f"an argument cannot be called {reserved.pop()}")
        order = ["input", "output", "scalar"]
        names = sorted(arguments, key=lambda name: order.index(arguments[name].role))
        if arguments[names[0]].role != "input":
            raise ValueError("its generator must have an input buffer")

        # A size is a name that stands alone for a dimension of an input that is always given.
        given = [self._described.get(n, {}) for n in names if arguments[n].role == "input"]
        texts = (
            str(t) for each in given if not each.get("optional") for t in each.get("shape", [])
        )
        self.sizes = list(dict.fromkeys(t for t in texts if t.isidentifier() and t not in names))
        if max(len(names), len(self.sizes)) > MAX_PARAMETERS:
            raise ValueError(f"it has over {MAX_PARAMETERS} arguments or sizes")
        self._variables = {size: f"sizes[{i}]" for i, size in enumerate(self.sizes)}
        for index, name in enumerate(names):
            if arguments[name].role == "scalar" and "int" in arguments[name].type:
                self._variables[name] = f"scalars[{index}]"

        slots = dict(zip(arguments, signatures.slots_of(variants[0])))  # noqa: B905
        self.parameters = [
            (self._scalar if arguments[name].role == "scalar" else self._tensor)(
                name, arguments[name], slots[name]
            )
            for name in names
        ]

    def _scalar(self, name: str, argument: Argument, slot: int) -> Parameter:
        described = self._described.get(name, {})
        _check_keys(name, described, _SCALAR_KEYS)
        if argument.type not in _SCALARS:
            raise ValueError(f"{name} is {argument.type}; a scalar is {', '.join(_SCALARS)}")
        role, lowest, highest = _SCALARS[argument.type]
        least, most = map(float, described.get("range", (lowest, highest)))
        least, most = max(least, lowest), min(most, highest)
        default = float(described["default"]) if "default" in described else None
        if default is not None and not least <= default <= most:
            raise ValueError(f"the default of {name} is outside its range")
        return Parameter(name, role, argument.type, slot, [], False, False, least, most, default)

    def _tensor(self, name: str, argument: Argument, slot: int) -> Parameter:
        described = self._described.get(name, {})
        _check_keys(name, described, _TENSOR_KEYS)
        texts = [str(text) for text in described.get("shape", [])]
        if len(texts) != argument.rank or argument.rank > MAX_RANK:
            raise ValueError(f"{name} has rank {argument.rank}, and its 'shape' has {len(texts)}")
        optional = bool(described.get("optional"))
        if optional and not self.has_own_driver:
            raise ValueError(f"{name} can be optional only with the operator's own driver")
        if described.get("strides", "any") != "any":
            raise ValueError(f"the 'strides' of {name} can only be \"any\"")
        shape = [
            Extent(
                t, self.sizes.index(t) if t in self.sizes else -1, cpp_extent(t, self._variables)
            )
            for t in texts
        ]
        least, most = map(float, described.get("range", (-math.inf, math.inf)))
        any_strides = "strides" in described
        return Parameter(
            name, argument.role, "", slot, shape, optional, any_strides, least, most, None
        )

    def _form(self, variant: Variant, arguments: dict[str, Argument]) -> Form:
        spec = fields_of(variant.spec)
        types, fixed = [], []
        for index, parameter in enumerate(self.parameters):
            name = parameter.name
            if parameter.is_tensor:
                kind = self._described.get(name, {}).get("type", arguments[name].type)
                if kind.format(**spec) not in _TYPES:
                    raise ValueError(f"{name} cannot have the type '{kind.format(**spec)}'")
                types.append(_TYPES[kind.format(**spec)])
            elif name in spec:
                fixed.append((index, float({"no": "0", "yes": "1"}.get(spec[name], spec[name]))))
        return Form(variant, types, fixed)


def functions_of(manifest: Manifest, signatures: Signatures) -> list[Function]:
    functions = []
    for name in manifest.functions:
        try:
            functions.append(Function(name, manifest, signatures))
        except ValueError as error:
            raise manifest.damaged(f"in the function {name}, {error}") from error
        except (KeyError, TypeError, AttributeError) as error:
            raise manifest.damaged(f"in the function {name}, {error!r}") from error
    return functions
