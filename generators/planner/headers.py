"""Writes an operator's headers: the one for its driver, and the public ones for C and C++."""

from __future__ import annotations

import textwrap

from .functions import Function, Parameter
from .manifest import Manifest
from .signatures import Signatures
from .text import camel_case


def _notice(operator: str) -> str:
    return f"Generated from the manifest and the generators of {operator}."


def driver_header(manifest: Manifest, signatures: Signatures, functions: list[Function]) -> str:
    """An operator with `functions` is driven through the SDK, and any other from the inside."""
    operator = manifest.operator
    if functions:
        base, space, variants = "sylvite/sdk/driver.hpp", operator, "sdk::VariantsOf"
    else:
        base, space, variants = "runtime/core/variants.h", "detail", "Variants"
    own = f"sylvite::{operator}"
    catalog = f"{'&' if functions else ''}detail::{operator}_catalog()"
    drivers = "".join(_driver_declaration(f) for f in functions if f.has_own_driver)
    return f"""// {_notice(operator)}
#pragma once

#include "{manifest.knobs_header}"
#include "{base}"

// NOLINTBEGIN
namespace sylvite::detail {{
const sdk::Catalog& {operator}_catalog();
}}

namespace sylvite::{space} {{

inline auto {operator}_variants() {{
  return {variants}<{own}::Spec, {own}::Knobs>{{{catalog}}};
}}

{signatures.declarations()}{drivers}
}}  // namespace sylvite::{space}
// NOLINTEND
"""


def _driver_declaration(function: Function) -> str:
    def member(parameter: Parameter) -> str:
        tensor = "const Tensor*" if parameter.optional else "const Tensor&"
        return f"  {tensor if parameter.is_tensor else parameter.c_type} {parameter.name};\n"

    name = camel_case(function.name) + "Call"
    members = "".join(map(member, function.parameters))
    return f"\nstruct {name} {{\n{members}}};\nvoid drive(sdk::Call& call, const {name}& given);\n"


def c_prototype(function: Function) -> str:
    def declared(parameter: Parameter) -> str:
        scalar = "int" if parameter.role == "flag" else parameter.c_type
        return f"{'const sylvite_tensor*' if parameter.is_tensor else scalar} {parameter.name}"

    all_of_them = ["sylvite_context* context", *map(declared, function.parameters)]
    return f"sylvite_status sylvite_{function.name}({', '.join(all_of_them)}, sylvite_call* call)"


def _c_comment(function: Function) -> str:
    lines = textwrap.wrap(function.doc, 94)
    for index, parameter in enumerate(function.parameters):
        if parameter.is_tensor:
            types = " or ".join(dict.fromkeys(form.types[index] for form in function.forms))
            shape = ", ".join(extent.text for extent in parameter.shape)
            strides = ", with any strides" if parameter.any_strides else ""
            optional = ", or NULL" if parameter.optional else ""
            lines.append(
                f"{parameter.name}: {parameter.role}, {types} [{shape}]{strides}{optional}"
            )
        else:
            lines.append(f"{parameter.name}: from {parameter.least:.10g} to {parameter.most:.10g}")
    return "/* " + "\n   ".join(lines).replace("*/", "* /").replace("/*", "/ *") + " */"


def c_header(operator: str, functions: list[Function]) -> str:
    declarations = "".join(f"{_c_comment(f)}\n{c_prototype(f)};\n\n" for f in functions)
    return f"""/* {_notice(operator)} */
#ifndef SYLVITE_{operator.upper()}_H
#define SYLVITE_{operator.upper()}_H

#include "sylvite/core.h"

#ifdef __cplusplus
extern "C" {{
#endif

{declarations}#ifdef __cplusplus
}}
#endif

#endif
"""


def _cpp_form(function: Function) -> str:
    members, passed = "", ""
    for parameter in function.parameters:
        name = parameter.name
        if parameter.optional:
            members += f"  std::optional<Tensor> {name}{{}};\n"
            passed += f"{name} ? &*{name} : nullptr, "
        elif parameter.is_tensor:
            members += f"  Tensor {name}{{}};\n"
            passed += f"&{name}, "
        else:
            members += f"  {parameter.c_type} {name} = {parameter.default or 0:.17g};\n"
            passed += f"{name}, "
    return f"""struct {camel_case(function.name)} {{
{members}
  sylvite_status operator()(sylvite_context* context, sylvite_call* call) const {{
    return sylvite_{function.name}(context, {passed}call);
  }}
}};

"""


def cpp_header(operator: str, functions: list[Function]) -> str:
    return f"""// {_notice(operator)}
// Each struct is a function of {operator}.h with its arguments, for `context.run`.
#pragma once

#include <optional>

#include "sylvite/core.hpp"
#include "sylvite/{operator}.h"

// NOLINTBEGIN
namespace sylvite {{

{"".join(map(_cpp_form, functions))}}}  // namespace sylvite
// NOLINTEND
"""
