"""Writes the tables of sylvite/sdk/function.hpp, the C functions, and the table of references."""

from __future__ import annotations

import math

from .functions import Function, Parameter, reference_of
from .headers import c_prototype
from .manifest import Manifest
from .signatures import Signatures
from .text import Arrays, camel_case, cpp_string, generated_declarations


def _number(value: float) -> str:
    return repr(float(value)) if math.isfinite(value) else "-HUGE_VAL" if value < 0 else "HUGE_VAL"


def _flag(value: bool) -> str:
    return str(value).lower()


def _parameter(parameter: Parameter, arrays: Arrays) -> str:
    takes = "[[maybe_unused]] const double* sizes, [[maybe_unused]] const double* scalars"
    extents = [
        f"{{{cpp_string(e.text)}, {e.size}, []({takes}) {{ return {e.cpp}; }}}}"
        for e in parameter.shape
    ]
    return (
        f'{{"{parameter.name}", Role::{parameter.role}, {parameter.slot}, '
        f"{arrays.add('Extent', extents)}, {_flag(parameter.optional)}, "
        f"{_flag(parameter.any_strides)}, {_number(parameter.least)}, {_number(parameter.most)}, "
        f"{_flag(parameter.default is not None)}, {_number(parameter.default or 0)}}}"
    )


def _driver(function: Function, operator: str) -> str:
    if not function.has_own_driver:
        return "nullptr"
    values = ", ".join(
        f"{'' if p.optional else '*'}given[{i}].tensor"
        if p.is_tensor
        else f"static_cast<{p.c_type}>(given[{i}].scalar)"
        for i, p in enumerate(function.parameters)
    )
    drive = f"{operator}::drive(call, {operator}::{camel_case(function.name)}Call{{{values}}});"
    return (
        "[](RunningCall* running, const Argument* given) { "
        f"return run_driver(running, [&](sdk::Call& call) {{ {drive} }}); }}"
    )


def function_row(function: Function, operator: str, built: set[str], arrays: Arrays) -> str:
    """`built` has the names of the variants in this build."""
    forms = []
    for form in function.forms:
        if form.variant.name not in built and not function.has_own_driver:
            continue
        types = arrays.add("DType", [f"SYLVITE_{name.upper()}" for name in form.types])
        fixed = arrays.add("FixedScalar", [f"{{{i}, {_number(v)}}}" for i, v in form.fixed])
        forms.append(
            f'{{"{form.variant.name}", {cpp_string(form.variant.spec)}, {types}, {fixed}}}'
        )
    members = [
        cpp_string(function.name),
        arrays.add("Parameter", [_parameter(each, arrays) for each in function.parameters]),
        arrays.add("char*", list(map(cpp_string, function.sizes))),
        arrays.add("Form", forms),
        _driver(function, operator),
        cpp_string(function.backward),
        arrays.add("char*", list(map(cpp_string, function.checked))),
        _number(function.tolerance),
    ]
    return "{" + ", ".join(members) + "}"


def c_definition(function: Function, operator: str, index: int) -> str:
    def argument(parameter: Parameter) -> str:
        if parameter.is_tensor:
            return f"{{{parameter.name}, 0}}"
        test = " != 0" if parameter.role == "flag" else ""
        return f"{{nullptr, static_cast<double>({parameter.name}{test})}}"

    arguments = ", ".join(map(argument, function.parameters))
    return f"""
extern "C" {c_prototype(function)} {{
  const sylvite::sdk::Argument sylvite_arguments[]{{{arguments}}};
  return sylvite_sdk_host()->call_function(sylvite::detail::{operator}_catalog(), {index},
                                           sylvite_arguments, context, call);
}}
"""


def operator_with_references(manifest: Manifest, signatures: Signatures) -> str:
    """Defines `<operator>_operator`, which the checker and the operator's pack link."""
    operator = manifest.operator
    arrays = Arrays()
    rows, symbols = [], []
    for variant in manifest.variants():
        if variant.generator not in manifest.functions:
            continue
        symbol, spec = reference_of(manifest, variant)
        slots = arrays.add("ArgumentSlot", list(map(str, signatures.slots_of(variant))))
        symbols.append(symbol)
        rows.append(
            f'{{"{variant.name}", {cpp_string(spec)}, SYLVITE_CPU, "", '
            f'{{"{variant.generator}", {slots}}}, "", {symbol}_argv, {symbol}_metadata, '
            '"", {}, {}}'
        )
    references = arrays.add("Kernel", rows)
    return f"""// Generated from the manifest of {operator}.
#include "sylvite/sdk/catalog.hpp"

{generated_declarations(symbols)}
namespace sylvite::detail {{

using namespace sdk;

{arrays.text}
const Catalog& {operator}_catalog();

const Operator& {operator}_operator() {{
  static const Operator made{{&{operator}_catalog(), {references}}};
  return made;
}}

}}  // namespace sylvite::detail
"""
