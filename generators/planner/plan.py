"""Which generated functions libsylvite has for an operator, and which rows of its catalog."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .manifest import Variant, assignments
from .tunings import Record

# These leave the generated code as it is. generators/shared/knobs.h has the same list.
LAUNCH_KNOBS = ("registers", "run_steps")


@dataclass(frozen=True)
class Function:
    """One run of a generator."""

    symbol: str
    variant: Variant
    backend: str
    instruction_set: str  # For the CPU. It is empty for a GPU.
    knobs: str = field(default="", compare=False)
    # For a tuning's function, the symbol of the default schedule's.
    default: str = ""


@dataclass(frozen=True)
class Row:
    """A function as dispatch sees it. Records with the same knobs share one function."""

    function: Function
    record: Record | None = None


def plan_rows(
    variants: list[Variant], backends: list[str], cpu_levels: list[str], records: list[Record]
) -> list[Row]:
    """`cpu_levels` has the best instruction set first, and `records` the preferred ones first."""
    rows = []
    for variant in variants:
        own = [record for record in records if record.variant == variant.name]
        for default in _defaults(variant, backends, cpu_levels):
            rows.append(Row(default))
            if variant.fallback_knobs and default.backend == "opencl":
                symbol = f"{default.symbol}_fallback"
                rows.append(Row(Function(symbol, variant, "opencl", "", variant.fallback_knobs)))
            rows.extend(_tuned(default, own))
    return rows


def functions_of(rows: list[Row]) -> list[Function]:
    return list(dict.fromkeys(row.function for row in rows))


def _defaults(variant: Variant, backends: list[str], cpu_levels: list[str]) -> Iterator[Function]:
    for backend in variant.backends:
        if backend not in backends:
            continue
        if backend != "cpu":
            yield Function(f"{variant.name}_{backend}", variant, backend, "")
            continue
        for level in cpu_levels if variant.generic else cpu_levels[:1]:
            yield Function(re.sub(r"\W", "_", f"{variant.name}_{level}"), variant, backend, level)


def _tuned(default: Function, records: list[Record]) -> Iterator[Row]:
    for record in records:
        if record.backend != default.backend:
            continue
        if record.backend == "cpu" and record.architecture != default.instruction_set:
            continue
        in_code = assignments({k: v for k, v in record.knobs.items() if k not in LAUNCH_KNOBS})
        knobs = assignments(record.knobs)
        symbol = f"{default.symbol}_{hashlib.sha256(in_code.encode()).hexdigest()[:10]}"
        function = Function(
            symbol, default.variant, default.backend, default.instruction_set, knobs, default.symbol
        )
        yield Row(function, record)
