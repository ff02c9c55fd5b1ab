"""Reads tuning files. docs/tuning.md gives the format."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import PlanError

NEWEST_VERSION = 2


@dataclass(frozen=True)
class Record:
    file: str
    variant: str
    backend: str
    device: str
    architecture: str
    workload: str
    call: str
    size: float
    knobs: dict[str, int]
    halide: str
    code: str  # The hash of the code that was timed. Version 1 has none, so it is empty there.


def read_file(file: Path) -> list[Record]:
    try:
        content = json.loads(file.read_bytes())
        version = _field(content, "version", int)
        if not 1 <= version <= NEWEST_VERSION:
            raise PlanError(
                f"The tuning file {file} has version {version}, "
                f"and this sylvite reads up to {NEWEST_VERSION}"
            )
        return [_record(file, record) for record in _field(content, "records", list)]
    except OSError as error:
        raise PlanError(f"The tuning file {file} cannot be read: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise PlanError(f"The tuning file {file} is damaged: {error}") from error


def _field(parent: Any, key: str, *types: type) -> Any:
    if not isinstance(parent, dict) or key not in parent:
        raise ValueError(f"'{key}' is missing")
    if type(parent[key]) not in types:
        kinds = {int: "a whole number", float: "a number", str: "text", list: "a list"}
        raise ValueError(f"'{key}' must be {kinds.get(types[0], 'an object')}")
    return parent[key]


def _record(file: Path, record: Any) -> Record:
    texts = ["variant", "backend", "device", "architecture", "workload", "call", "halide"]
    knobs = _field(record, "knobs", dict)
    for name in knobs:
        # Knobs reach a generator's command line.
        if not re.fullmatch(r"[A-Za-z0-9_]+", name):
            raise ValueError(f"{name!r} is not a knob's name")
        _field(knobs, name, int)
    size = _field(record, "size", float, int)
    if not 0 <= size < 1e300:
        raise ValueError(f"'size' cannot be {size}")
    return Record(
        file=str(file),
        size=float(size),
        # A library must run on every CPU of its level, so only a pack follows this knob.
        knobs={name: value for name, value in knobs.items() if name != "avx512"},
        code=_field(record, "code", str) if "code" in record else "",
        **{key: _field(record, key, str) for key in texts},
    )
