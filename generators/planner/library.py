"""The steps of building libsylvite. The first saves the options that the later ones read."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from . import catalog, manifest, tunings
from .errors import PlanError
from .manifest import Manifest
from .plan import Row, functions_of, plan_rows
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

    def records(self) -> list[tunings.Record]:
        return [record for file in self.tuning_files for record in tunings.read_file(Path(file))]

    def rows(self, operator: str, records: list[tunings.Record]) -> list[Row]:
        variants = Manifest(operator).variants(self.full, self.variants)
        return plan_rows(variants, self.backends, self.cpu_levels, records)


def configure(options: Options, folder: Path) -> None:
    """Writes CMake's list of the operators, and of each one's generator runs."""
    if not options.backends:
        raise PlanError("SYLVITE_BACKENDS is empty")
    operators = manifest.with_needs(options.operators)
    records = options.records()
    write_if_changed(folder / "options.json", json.dumps(asdict(options), indent=1))
    write_if_changed(folder / "operators.cmake", cmake_call("set", "SYLVITE_OPERATORS", *operators))
    write_if_changed(
        folder / "catalogs.cpp", catalog.library_catalogs(operators, options.backends, records)
    )
    for operator in operators:
        calls = [
            cmake_call(
                "sylvite_generate",
                *[f.symbol, f.variant.generator, f.variant.spec, f.knobs],
                *[f.backend, f.instruction_set, f.default],
            )
            for f in functions_of(options.rows(operator, records))
        ]
        write_if_changed(folder / operator / "functions.cmake", "".join(calls))
        write_if_changed(folder / operator / "manifest.cmake", _checker_rows(options, operator))


def _checker_rows(options: Options, operator: str) -> str:
    """The operator's variants and workloads, as runtime/check/build_info.h declares them."""
    read = Manifest(operator)
    variants = ""
    for v in read.variants(options.full, options.variants):
        on_metal = "true" if "metal" in v.backends else "false"
        variants += f'{{"{v.name}", {{"{v.generator}", {on_metal}}}}},\n'
    workloads = "".join(f'{{"{w.name}", "{w.on}", "{w.call}"}},\n' for w in read.workloads)
    return cmake_call("set", "variant_rows", variants) + cmake_call(
        "set", "workload_rows", workloads
    )


def write_arguments(operator: str, generator: Path, header: Path) -> None:
    write_if_changed(header, Signatures(generator, Manifest(operator).variants()).header(operator))


def write_catalog(operator: str, generator: Path, folders: list[Path]) -> None:
    """`folders` are this build's kernels/, and then that of a build whose kernels it reuses."""
    options = Options(**json.loads((folders[0] / "options.json").read_bytes()))
    text = catalog.operator_catalog(
        operator,
        options.rows(operator, options.records()),
        Signatures(generator, Manifest(operator).variants()),
        [folder / operator for folder in folders],
        options.halide,
    )
    write_if_changed(folders[0] / operator / "catalog.cpp", text)
