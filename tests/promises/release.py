"""Where the release's files and today's build are."""

import os
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RELEASED = HERE / "released"
BUILD = Path(os.environ.get("SYLVITE_BUILD", HERE.parents[1] / "build")).resolve()


def cached(name: str) -> str:
    return re.findall(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M)[0]


def require_option(name: str) -> None:
    if cached(name).upper() in {"OFF", "FALSE", "NO", "0"}:
        pytest.skip(f"this build has {name} off")


def run(program: str, *arguments: object) -> str:
    """Runs a program of the build, which must succeed, and returns what it printed."""
    command = [str(word) for word in (BUILD / program, *arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
