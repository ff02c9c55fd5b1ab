"""Starts the `sylvite` and `sylvite-tune` programs, which are in a prefix beside this file."""

import os
import signal
import sys
from importlib.util import find_spec
from pathlib import Path

PREFIX = Path(__file__).parent / "prefix"


def environment() -> dict[str, str]:
    """For the tuner. It links with Zig's linker, unless the user has named another."""
    zig = find_spec("ziglang")
    if zig is None or zig.origin is None:
        return dict(os.environ)
    program = str(Path(zig.origin).with_name("zig")).replace("\\", "\\\\").replace('"', '\\"')
    return {"SYLVITE_LINKER": f'"{program}" ld.lld', **os.environ}


def _become(name: str) -> None:
    # Python ignores these signals, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execve(PREFIX / "bin" / name, [name, *sys.argv[1:]], environment())


def run_sylvite() -> None:
    _become("sylvite")


def run_tuner() -> None:
    _become("sylvite-tune")
