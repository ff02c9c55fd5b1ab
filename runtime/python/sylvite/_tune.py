"""Tunes the calls that the user's code makes, by running `sylvite-tune` on a record of them."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sylvite import _operator, _tunings
from sylvite._recording import TunedCall, record


def tune(
    function: Callable[..., object],
    /,
    *args: Any,
    budget: str | float = "5m",
    folder: str | os.PathLike[str] | None = None,
    **kwargs: Any,
) -> list[TunedCall]:
    """Runs `function(*args, **kwargs)` once, and tunes the calls of sylvite that it makes.

    The result is loaded, and kept for later processes. Returns each distinct call with its gain,
    the slowest first.

    Args:
        budget: For the search, in seconds or as "90s", "5m" or "1h". The calls share it by their
            time. Timing the gains takes a few seconds more for each call that changed.
        folder: Where to keep the result, for `load_tunings`. By default it is in the user's data
            folder, which `import sylvite` loads.
    """
    seconds = _seconds_of(budget)
    tuner, environment = _find_tuner()
    place = _tunings.own_folder() if folder is None else Path(folder).absolute()
    if folder is None:
        place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        place.mkdir(mode=0o700, exist_ok=True)
        _tunings.require_private(place)

    calls = record(lambda: function(*args, **kwargs))
    if not calls:
        raise ValueError("the function called no operator of sylvite, so there is nothing to tune")
    # A call that was captured into a graph has no time.
    weights = {call: max(call.seconds, 1e-9) for call in calls if call.workload}
    gains: dict[TunedCall, float | None] = {}
    for device in dict.fromkeys(call.device for call in weights):
        own = [call for call in weights if call.device == device]
        share = seconds * sum(weights[call] for call in own) / sum(weights.values())
        command = [tuner, "--device", device, "--out", str(place), "--budget", f"{share:g}s"]
        gains.update(zip(own, _run_tuner(command, environment, own), strict=True))
        if (place / "tunings.pack").exists():
            _tunings.load_tunings(place)
    return [call._replace(gain=gains.get(call)) for call in calls]


def _seconds_of(budget: str | float) -> float:
    found = re.fullmatch(r"(\d+\.?\d*)([smh]?)", str(budget))
    if not found or float(found[1]) == 0:
        raise ValueError(f"budget is {budget!r}; it must be a time such as '90s', '5m' or '1h'")
    return float(found[1]) * {"m": 60, "h": 3600}.get(found[2], 1)


def _find_tuner() -> tuple[str, dict[str, str]]:
    if find_spec("sylvite_tune"):
        import sylvite_tune

        return str(sylvite_tune.PREFIX / "bin/sylvite-tune"), sylvite_tune.environment()
    if program := shutil.which("sylvite-tune"):
        return program, dict(os.environ)
    raise RuntimeError("tuning needs sylvite-tune; install it with pip install 'sylvite[tune]'")


def _run_tuner(
    command: list[str], environment: dict[str, str], calls: list[TunedCall]
) -> list[float | None]:
    keys = ["operator", "workload", "variants", "seconds"]
    listed = [{key: getattr(call, key) for key in keys} for call in calls]
    with tempfile.TemporaryDirectory() as scratch:
        asked, answered = Path(scratch, "calls"), Path(scratch, "gains")
        asked.write_text(json.dumps({"version": 1, "calls": listed}))
        command = [*command, "--native", "--calls", str(asked), "--gains", str(answered)]
        for pack in _operator.packs.values():
            command += ["--op", str(pack)]
        _run_with_progress(command, environment)
        gains: list[float | None] = json.loads(answered.read_bytes())["gains"]
    return gains


def _run_with_progress(command: list[str], environment: dict[str, str]) -> None:
    """The output goes through `sys.stderr`, so that a notebook shows it too."""
    line = ""
    with subprocess.Popen(
        command,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as tuner:
        assert tuner.stdout is not None
        try:
            for line in tuner.stdout:
                print(line, end="", file=sys.stderr, flush=True)
        except BaseException:
            # The tuner writes its winners so far, and the next run resumes.
            tuner.send_signal(signal.SIGINT)
            tuner.communicate()
            raise
    if tuner.returncode != 0:
        raise RuntimeError(f"the tuner stopped with status {tuner.returncode}: {line.strip()}")
