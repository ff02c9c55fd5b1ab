"""Turns each generator's own arguments into a C++ class with a setter for each.

Numbered arguments share a setter: `tap_3` becomes `tap(3, value)`, and `up1_row_5` becomes
`up_row(1, 5, value)`. One class serves all of a generator's variants, so it has the union of their
arguments. sylvite/sdk/arguments.hpp has the base class.
"""

import math
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from .errors import PlanError
from .manifest import Variant
from .text import camel_case


@dataclass(frozen=True)
class Argument:
    """One of a generated function's, as generators/compiler/main.cpp prints it."""

    role: str  # "input", "output" or "scalar".
    type: str  # A scalar's C type, or a buffer's type as Halide names it.
    rank: int = 0

    @staticmethod
    def parse(text: str) -> "Argument":
        role, kind, rank = text.split(":")
        return Argument(role, kind, int(rank))


@dataclass
class Setter:
    name: str
    type: str  # "buffer", or a scalar's C type.
    extents: list[int] = field(default_factory=list)  # One for each index that it takes.
    first_slot: int = 0


class ArgumentClass:
    def __init__(self, generator: str, signatures: list[dict[str, Argument]]) -> None:
        self.generator = generator
        self.setters: dict[str, Setter] = {}
        for signature in signatures:
            for name, argument in signature.items():
                self._add(name, argument.type if argument.role == "scalar" else "buffer")
        # Buffers and scalars are stored apart, and each kind numbers its slots from zero.
        self.buffers = self.scalars = 0
        for setter in self.setters.values():
            if setter.type == "buffer":
                setter.first_slot = self.buffers
                self.buffers += math.prod(setter.extents)
            else:
                setter.first_slot = self.scalars
                self.scalars += math.prod(setter.extents)

    def _add(self, argument: str, kind: str) -> None:
        name, indices = _split(argument)
        setter = self.setters.setdefault(name, Setter(name, kind))
        if {kind, setter.type} == {"float", "double"}:
            setter.type = "double"  # The launch rounds it for the variants that take a float.
        elif kind != setter.type:
            raise PlanError(f"{self.generator} takes {name} as both {setter.type} and {kind}")
        setter.extents += [1] * (len(indices) - len(setter.extents))
        for axis, index in enumerate(indices):
            setter.extents[axis] = max(setter.extents[axis], index + 1)

    def slot_of(self, argument: str) -> int:
        name, indices = _split(argument)
        setter = self.setters[name]
        offset = 0
        for axis, extent in enumerate(setter.extents):
            offset = offset * extent + (indices[axis] if axis < len(indices) else 0)
        return setter.first_slot + offset

    def declaration(self) -> str:
        name = camel_case(self.generator) + "Arguments"
        text = f"class {name} : public sdk::NamedArguments<{self.buffers}, {self.scalars}> {{\n"
        text += f' public:\n  {name}() : NamedArguments("{self.generator}") {{}}\n\n'
        for setter in self.setters.values():
            axes = "ijk"[: len(setter.extents)]
            indices = "".join(f"std::size_t {axis}, " for axis in axes)
            offset = "0"
            for position, axis in enumerate(axes):
                extent = setter.extents[position]
                offset = f"({offset} * {extent} + NamedArguments::checked({axis}, {extent}))"
            kind = "const Tensor&" if setter.type == "buffer" else f"sdk::Exactly<{setter.type}>"
            text += f"  {name}& {setter.name}({indices}{kind} value) {{\n"
            text += f"    NamedArguments::set({setter.first_slot} + {offset}, value);\n"
            text += "    return *this;\n  }\n"
        return text + "};\n"


class Signatures:
    """Of every variant in a manifest, so that a driver compiles whichever of them are built."""

    def __init__(self, program: Path, variants: list[Variant]) -> None:
        pairs = [word for variant in variants for word in (variant.generator, variant.spec)]
        result = subprocess.run(
            [str(program), "--signatures", *pairs], capture_output=True, text=True, check=False
        )
        if result.returncode != 0:
            raise PlanError(f"{program} cannot list its arguments: {result.stderr}")
        lines = iter(result.stdout.splitlines())
        self._arguments: dict[str, dict[str, Argument]] = {}
        for variant in variants:
            words = (word.split("=") for word in next(lines).split())
            self._arguments[variant.name] = {name: Argument.parse(text) for name, text in words}
        self._classes = {
            generator: ArgumentClass(
                generator, [self._arguments[v.name] for v in variants if v.generator == generator]
            )
            for generator in dict.fromkeys(variant.generator for variant in variants)
        }

    def slots_of(self, variant: Variant) -> list[int]:
        """For each parameter of the variant's function, in order."""
        return [self._classes[variant.generator].slot_of(a) for a in self._arguments[variant.name]]

    def arguments_of(self, variant: Variant) -> dict[str, Argument]:
        return self._arguments[variant.name]

    def declarations(self) -> str:
        return "\n".join(each.declaration() for each in self._classes.values())


def _split(argument: str) -> tuple[str, list[int]]:
    return re.sub(r"_?\d+", "", argument), [int(n) for n in re.findall(r"\d+", argument)]
