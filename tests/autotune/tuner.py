"""Running sylvite-tune, and reading what it leaves."""

import json
import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ.get("SYLVITE_BUILD", SOURCE / "build")).resolve()
TUNER = BUILD / "bin/sylvite-tune"


def run(*command, status=0, **options):
    result = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=600, **options
    )
    assert status is None or result.returncode == status, result.stdout + result.stderr
    return result


def tune(*arguments, **options):
    return run(TUNER, *arguments, **options)


def faulty(folder, knobs, **fields):
    """The arguments that tune faulty_generator.cpp over these knobs."""
    space = {
        "version": 1,
        "generator": "faulty",
        "knobs": knobs,
        "timed": {"input": [1 << 20], "output": [1 << 20]},
        "checked": [{"input": [37], "output": [37]}],
    }
    file = folder / "faulty.space"
    file.write_text(json.dumps(space | fields))
    generator = BUILD / "generators/faulty_generator"
    return ["--generator", generator, "--space", file, "--device", "cpu"]


def logged(folder, kind="trial"):
    lines = [
        line for log in sorted(folder.glob("*.jsonl")) for line in log.read_text().split("\n")[:-1]
    ]
    return [entry for entry in map(json.loads, lines) if entry["type"] == kind]


def tuning_file(folder):
    (file,) = folder.glob("*.json")
    return file


def records(folder):
    return json.loads(tuning_file(folder).read_text())["records"]
