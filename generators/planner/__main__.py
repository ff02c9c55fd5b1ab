"""The planner's command line. Lists are separated by semicolons, as CMake writes them."""

import argparse
import re
import sys
from pathlib import Path

from . import emit, library, tuned
from .errors import PlanError
from .manifest import Manifest
from .text import write_if_changed


def _cmake_list(text: str) -> list[str]:
    return [item for item in text.split(";") if item]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m generators.planner")
    commands = parser.add_subparsers(dest="step", required=True)

    configure = commands.add_parser("configure", help="list libsylvite's generator runs")
    configure.add_argument("folder", type=Path)
    for name in ["--operators", "--backends", "--cpu-levels", "--tuning-files"]:
        configure.add_argument(name, type=_cmake_list, required=True)
    configure.add_argument("--halide", required=True)

    emitted = commands.add_parser("emit", help="list the generator runs of sylvite_emit")
    emitted.add_argument("operator")
    emitted.add_argument("backend")
    emitted.add_argument("file", type=Path)
    emitted.add_argument("--tuning", default="")
    emitted.add_argument("--workload", default="")

    for command in [configure, emitted]:
        command.add_argument("--variants", default="")
        command.add_argument("--full", choices=["none", "sample", "all"], default="none")

    arguments = commands.add_parser("headers", help="write an operator's headers")
    catalog = commands.add_parser("catalog", help="write the table of an operator's kernels")
    for command in [arguments, catalog]:
        command.add_argument("operator")
        command.add_argument("generator", type=Path)
    arguments.add_argument("folder", type=Path)
    for command in [configure, arguments]:
        command.add_argument("--project", default="")
    catalog.add_argument("folders", type=Path, nargs="+")

    generate = commands.add_parser("tuned", help="run a generator with a tuning's knobs")
    generate.add_argument("--knobs", required=True)
    generate.add_argument("--library", type=Path, nargs=3, metavar=("PREFIX", "DEFAULT", "EMPTY"))
    generate.add_argument("command", nargs="+")
    return parser


def _run(given: argparse.Namespace) -> int:
    if given.step == "configure":
        fields = {name: getattr(given, name) for name in library.Options.__dataclass_fields__}
        library.configure(library.Options(**fields), given.folder)
    elif given.step == "emit":
        variants = Manifest(given.operator).variants(given.full, given.variants)
        tuning = Path(given.tuning) if given.tuning else None
        write_if_changed(
            given.file, emit.emit_calls(variants, given.backend, tuning, given.workload)
        )
    elif given.step == "headers":
        manifest = Manifest(given.operator, given.project)
        library.write_headers(manifest, given.generator, given.folder)
    elif given.step == "catalog":
        library.write_catalog(given.operator, given.generator, given.folders)
    elif given.library:
        tuned.generate_for_library(given.command, given.knobs, *given.library)
    else:
        return tuned.generate_or_use_defaults(given.command, given.knobs)
    return 0


try:
    sys.exit(_run(_parser().parse_args()))
except PlanError as error:
    sys.exit(str(error))
except re.error as error:
    sys.exit(f"'{error.pattern!s}' is not a regular expression: {error}")
