"""Which functions `sylvite_emit` generates, and with which knobs."""

from __future__ import annotations

from pathlib import Path

from . import tunings
from .manifest import Variant, assignments
from .text import cmake_call


def emit_calls(variants: list[Variant], backend: str, tuning: Path | None, workload: str) -> str:
    """Each variant gets its first record in the tuning file, or its first for the workload."""
    records = tunings.read_file(tuning) if tuning else []
    records = [r for r in records if r.backend == backend and workload in ("", r.workload)]
    calls = ""
    for variant in variants:
        if backend not in variant.backends:
            continue
        record = next((record for record in records if record.variant == variant.name), None)
        knobs = assignments(record.knobs) if record else ""
        if record:
            said = f"{variant.name} is tuned for workload {record.workload}: [{knobs}]"
            calls += cmake_call("message", "STATUS", said)
        calls += cmake_call(
            "sylvite_emit_variant", variant.name, variant.generator, variant.spec, knobs
        )
    return calls
