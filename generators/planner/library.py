"""The steps of building libsylvite, or an operator outside it.

The first saves the options that the later ones read.
"""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from . import catalog, headers, manifest, plan, tunings
from .errors import PlanError
from .function_tables import operator_with_references
from .functions import functions_of, reference_of
from .manifest import GENERATORS, Manifest, Variant
from .signatures import Signatures
from .text import cmake_call, write_if_changed


@dataclass(frozen=True)
class Options:
    operators: list[str]
    backends: list[str]
    cpu_levels: list[str]
    variants: str
    full: str
    tuning_files: list[str]
    halide: str
    project: str  # The folder of an operator that is outside sylvite's sources, or empty.

    def records(self) -> list[tunings.Record]:
        return [record for file in self.tuning_files for record in tunings.read_file(Path(file))]

    def variants_of(self, read: Manifest) -> list[Variant]:
        return read.variants(self.full, self.variants)

    def rows(self, read: Manifest, records: list[tunings.Record]) -> list[plan.Row]:
        return plan.plan_rows(self.variants_of(read), self.backends, self.cpu_levels, records)


def configure(options: Options, folder: Path) -> None:
    """Writes CMake's list of the operators, and of each one's generator runs."""
    if not options.backends:
        raise PlanError("SYLVITE_BACKENDS is empty")
    operators = options.operators if options.project else manifest.with_needs(options.operators)
    manifests = [Manifest(operator, options.project) for operator in operators]
    records = options.records()
    write_if_changed(folder / "options.json", json.dumps(asdict(options), indent=1))
    write_if_changed(folder / "operators.cmake", cmake_call("set", "SYLVITE_OPERATORS", *operators))
    for read in manifests:
        calls = [
            cmake_call(
                "sylvite_generate",
                *[f.symbol, f.variant.generator, f.variant.spec, f.knobs],
                *[f.backend, f.instruction_set, f.default],
            )
            for f in plan.functions_of(options.rows(read, records))
        ]
        write_if_changed(folder / read.operator / "functions.cmake", "".join(calls))
        write_if_changed(folder / read.operator / "references.cmake", _reference_calls(read))
    if options.project:
        if not manifests[0].functions:
            raise manifests[0].damaged("it has no 'functions'")
        return

    write_if_changed(
        folder / "catalogs.cpp", catalog.library_catalogs(operators, options.backends, records)
    )
    checks = GENERATORS.parent / "runtime/check"
    with_problems = [name for name in operators if (checks / name / "problems.cpp").exists()]
    write_if_changed(folder / "checker.cpp", catalog.checker_operators(manifests, with_problems))


def _reference_calls(read: Manifest) -> str:
    calls = {}
    for variant in read.variants():
        if variant.generator in read.functions:
            symbol, spec = reference_of(read, variant)
            calls[symbol] = cmake_call(
                "sylvite_generate_reference", symbol, variant.generator, spec
            )
    return "".join(calls.values())


def write_headers(read: Manifest, generator: Path, folder: Path) -> None:
    """For an operator with `functions`, this also writes the table of its references."""
    operator = read.operator
    signatures = Signatures(generator, read.variants())
    functions = functions_of(read, signatures)
    files = {f"{operator}_arguments.h": headers.driver_header(read, signatures, functions)}
    if functions:
        files[f"include/sylvite/{operator}.h"] = headers.c_header(operator, functions)
        files[f"include/sylvite/{operator}.hpp"] = headers.cpp_header(operator, functions)
        files[f"{operator}_references.cpp"] = operator_with_references(read, signatures)
    for name, text in files.items():
        write_if_changed(folder / name, text)


def write_catalog(operator: str, generator: Path, folders: list[Path]) -> None:
    """`folders` are this build's kernels/, and then that of a build whose kernels it reuses."""
    options = Options(**json.loads((folders[0] / "options.json").read_bytes()))
    read = Manifest(operator, options.project)
    text = catalog.operator_catalog(
        read,
        options.variants_of(read),
        options.rows(read, options.records()),
        Signatures(generator, read.variants()),
        [folder / operator for folder in folders],
        options.halide,
    )
    write_if_changed(folders[0] / operator / "catalog.cpp", text)
