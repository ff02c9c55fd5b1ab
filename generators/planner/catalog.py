"""Writes the tables of runtime/core/catalog.h."""

from pathlib import Path

from .facts import read_facts
from .manifest import Manifest, assignments
from .plan import Row
from .signatures import Signatures
from .text import cpp_string
from .tunings import Record

# Release 0.1 shipped tunings from these devices. Programs may name them to set_tunings, even
# if none of a device's tunings gains enough to be shipped any more.
RELEASED_DEVICES = [
    ("NVIDIA H100 80GB HBM3", "cuda"),
    ("NVIDIA H100 80GB HBM3", "opencl"),
    ("NVIDIA H200", "cuda"),
    ("Intel(R) Xeon(R) Processor", "cpu"),
]

# The members of KernelNeeds, in order.
NEEDS = ["block_threads", "shared_bytes", "float64", "cuda_capability", "warps"]


def operator_catalog(
    operator: str, rows: list[Row], signatures: Signatures, folders: list[Path], halide: str
) -> str:
    """The facts of each row's function are in the first of `folders` that has them."""
    symbols: dict[str, None] = {}
    slots: dict[str, str] = {}
    lines = []
    tuned: set[tuple[str, ...]] = set()
    for row in rows:
        function, variant, record = row.function, row.function.variant, row.record
        folder = next(f for f in folders if (f / f"{function.symbol}.facts").exists())
        facts = read_facts(folder / function.symbol)
        if record and "refusal" not in facts:
            # The first usable record of a device and a call stands, and a user's come first.
            key = (function.default, record.device, record.call)
            if key in tuned:
                continue
            tuned.add(key)

        code = 'nullptr, nullptr, "", {}'
        if "refusal" not in facts:
            symbol = facts.get("alias", function.symbol)
            symbols[symbol] = None
            needs = [facts[name] for name in NEEDS]
            code = f'{symbol}_argv, {symbol}_metadata, "{facts["code"]}", {{{", ".join(needs)}}}'
        slots[variant.name] = ", ".join(map(str, signatures.slots_of(variant)))
        knobs = assignments(record.knobs) if record else function.knobs
        lines.append(
            f'    {{"{variant.name}", "{variant.spec}", SYLVITE_{function.backend.upper()}, '
            f'"{function.instruction_set}", {{"{variant.generator}", {variant.name}_slots}}, '
            f'"{knobs}", {code}, {{{_tuning(record, facts, halide) if record else ""}}}}},\n'
        )

    return (
        f"// Generated from generators/{operator}/variants.json and the tuning files.\n"
        '#include "runtime/core/catalog.h"\n\nextern "C" {\n'
        + "".join(
            f"int {s}_argv(void**);\nconst halide_filter_metadata_t* {s}_metadata();\n"
            for s in symbols
        )
        + "}\n\nnamespace sylvite::detail {\n\n"
        + "".join(f"constexpr ArgumentSlot {v}_slots[] = {{{s}}};\n" for v, s in slots.items())
        + f"\nconst Catalog& {operator}_catalog() {{\n"
        + f'  static const auto* catalog = new Catalog{{"{operator}", {{\n{"".join(lines)}  }}}};\n'
        + "  return *catalog;\n}\n\n}  // namespace sylvite::detail\n"
    )


def _tuning(record: Record, facts: dict[str, str], halide: str) -> str:
    other_code = record.code != facts.get("code") or record.halide != halide
    texts = ", ".join(map(cpp_string, [record.device, record.architecture, record.workload]))
    refusal = cpp_string(facts.get("refusal", ""))
    return f"{texts}, {record.size!r}, {str(other_code).lower()}, {refusal}"


def library_catalogs(operators: list[str], backends: list[str], records: list[Record]) -> str:
    devices = dict.fromkeys(RELEASED_DEVICES + [(r.device, r.backend) for r in records])
    tuned = "".join(
        f"      {{{cpp_string(name)}, SYLVITE_{backend.upper()}}},\n"
        for name, backend in devices
        if backend in backends
    )
    declarations = "".join(f"const Catalog& {operator}_catalog();\n" for operator in operators)
    addresses = ", ".join(f"&{operator}_catalog()" for operator in operators)
    retired = "".join(f'      "{name}",\n' for each in operators for name in Manifest(each).retired)
    is_built = " || ".join(f"backend == SYLVITE_{backend.upper()}" for backend in backends)
    return f"""// Generated from SYLVITE_OPERATORS, SYLVITE_BACKENDS and the tuning files.
#include "runtime/core/catalog.h"

namespace sylvite::detail {{

{declarations}
const std::vector<const Catalog*>& catalogs() {{
  static const auto* all = new std::vector<const Catalog*>{{{addresses}}};
  return *all;
}}

bool is_built(Backend backend) {{ return {is_built}; }}

const std::vector<std::string_view>& retired_variants() {{
  static const auto* all = new std::vector<std::string_view>{{
{retired}  }};
  return *all;
}}

const std::vector<TunedDevice>& tuned_devices() {{
  static const auto* all = new std::vector<TunedDevice>{{
{tuned}  }};
  return *all;
}}

}}  // namespace sylvite::detail
"""
