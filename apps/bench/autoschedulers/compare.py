"""Has Halide's GPU autoschedulers schedule sylvite's algorithms, and times them beside ours."""

import argparse
import contextlib
import os
import re
import select
import signal
import subprocess
import time
from pathlib import Path
from subprocess import PIPE, STDOUT
from typing import NamedTuple


class Kernel(NamedTuple):
    title: str
    operator: str
    workload: str  # As sylvite-tune takes it.
    variant: str  # The start of its name.


Libraries = dict[tuple[Kernel, str], Path]  # By kernel and autoscheduler.

KERNELS = [
    Kernel("JPEG's encoder, 16×1080×1920", "jpeg", "batch:16", "jpeg_encode"),
    Kernel("JPEG's decoder, the same", "jpeg", "batch:16", "jpeg_decode"),
    Kernel("filtered_lrelu, T8, 256 planes", "filtered_lrelu", "layer:8,planes:256", "filtered"),
    Kernel("upfirdn2d, 2× up to 256×512×512", "upfirdn2d", "up:2,planes:256", "upfirdn2d"),
    Kernel("bias_act, lrelu, 2²⁶ float16", "bias_act", "channels:1024", "bias_act"),
    Kernel("Concat, two of 16,384×1,024", "concat", "rows:16384", "concat"),
    Kernel("Sort's count, 2²⁴ keys", "sort", "length:16777216", "sort_count"),
    Kernel("Sort's scatter, the same", "sort", "length:16777216", "sort_scatter"),
    Kernel("Scan's sums, 2²⁵", "scan", "length:33554432", "scan_reduce"),
    Kernel("Scan's tiles, the same", "scan", "length:33554432", "scan_tiles"),
    Kernel("LATCH's corners, 1080p", "latch", "detect:yes,points:4000", "latch_corners"),
    Kernel("LATCH, 10,000 points", "latch", "points:10000", "latch_pyramid"),
    Kernel("Match's search, 20,000×20,000", "match", "queries:20000,rows:20000", "match_search"),
]
# Each one's parameters, to try in turn. A beam of 1 is a greedy search, and much quicker.
AUTOSCHEDULERS = {
    "Anderson2021": [["parallelism=132"], ["parallelism=132", "beam_size=1"]],
    "Mullapudi2016": [["experimental_gpu_schedule=1"]],
}
MEMORY_BYTES = 8 << 30
OUT_OF_TIME = "out of time"


def reason(status: int, errors: str) -> str:
    """The last message without Halide's headings, or the signal."""
    if -status in (signal.SIGXCPU, signal.SIGKILL):
        return OUT_OF_TIME
    if status < 0 and status != -signal.SIGABRT:
        return signal.Signals(-status).name
    message = errors.split("Unhandled exception:")[-1]
    return " ".join(re.sub(r"\w+ error at \S+|Error:", "", message).split())[:160]


def generate(command: list[str], library: Path, seconds: int) -> str:
    """Returns why there is no library, or nothing."""
    limits = [f"--cpu={seconds}:{seconds + 1}", f"--as={MEMORY_BYTES}", "--core=0"]
    output = ["-e", "object,schedule", "-n", library.stem, "-o", str(library.parent)]
    # Without debugging on, a failed assertion does not say which it is.
    settings = {"HL_DEBUG_CODEGEN": "1", "HL_DEBUG_AUTOSCHEDULE": "0", "HL_NUM_THREADS": "1"}
    environment = os.environ | settings
    result = subprocess.run(
        ["prlimit", *limits, *command, *output], capture_output=True, text=True, env=environment
    )
    library.with_suffix(".log").write_text(result.stderr)
    if result.returncode:
        return reason(result.returncode, result.stderr) or "failed"
    subprocess.run(["c++", "-shared", "-s", "-o", library, library.with_suffix(".o")], check=True)
    return ""


def generate_all(options: argparse.Namespace, libraries: Libraries) -> None:
    """Leaves a library for each kernel that gets a schedule, and a note on how it went."""
    options.folder.mkdir(parents=True, exist_ok=True)
    for (kernel, name), library in libraries.items():
        query = [options.program, options.device.split(":")[0], *kernel[1:]]
        command = subprocess.check_output(query, text=True).splitlines()
        library.unlink(missing_ok=True)
        for parameters in AUTOSCHEDULERS[name]:
            chosen = [f"autoscheduler.{parameter}" for parameter in [f"with={name}", *parameters]]
            failure = generate(command + chosen, library, options.seconds)
            if failure != OUT_OF_TIME:
                break
        note = failure or " ".join(parameters[1:])
        library.with_suffix(".txt").write_text(note)
        print(f"{library.stem}: {note or 'scheduled'}", flush=True)


def check_all(
    options: argparse.Namespace, libraries: Libraries, stack: contextlib.ExitStack
) -> dict[Path, subprocess.Popen[str]]:
    """Checks all at once. A run that passes in time then waits to be timed."""
    runs = {}
    for (kernel, _), library in libraries.items():
        if library.exists():
            command = [options.program, options.device, *kernel[1:], library.resolve()]
            run = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, text=True)
            runs[library] = stack.enter_context(run)
            stack.callback(run.kill)
    deadline = time.monotonic() + options.seconds
    for run in runs.values():
        wait = max(0, deadline - time.monotonic())
        if run.stdout and not select.select([run.stdout], [], [], wait)[0]:
            run.kill()
    return runs


def measure_all(options: argparse.Namespace, libraries: Libraries) -> None:
    """Prints a Markdown table of microseconds, timing one kernel at a time."""
    with contextlib.ExitStack() as stack:
        runs = check_all(options, libraries, stack)
        device = "No kernel ran"
        print(f"| Kernel | Ours | {' | '.join(AUTOSCHEDULERS)} |")
        print("|---|--:|" + "--:|" * len(AUTOSCHEDULERS))
        for kernel in dict.fromkeys(kernel for kernel, _ in libraries):
            ours, cells = "", []
            for library in (libraries.get((kernel, name)) for name in AUTOSCHEDULERS):
                notes = [library.with_suffix(".txt").read_text()] if library else []
                if library in runs:
                    output, _ = runs[library].communicate()
                    if status := runs[library].returncode:
                        notes.append("when run: " + reason(status, output))
                    else:
                        *_, device, times = output.splitlines()
                        own, theirs = map(float, times.split())
                        ours = f"{own:,.1f}"
                        notes.insert(0, f"{theirs:,.1f} ({theirs / own:,.2f}×)")
                cells.append("; ".join(filter(None, notes)).replace("|", r"\|"))
            print(f"| {kernel.title} | {ours} | {' | '.join(cells)} |", flush=True)
        print(f"\n{device}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["generate", "measure"], help="only measuring needs a GPU")
    parser.add_argument("folder", type=Path, help="for the kernels and their schedules")
    parser.add_argument("--device", default="cuda", help="cuda or opencl")
    parser.add_argument("--only", default="", metavar="REGEX", help="of VARIANT-AUTOSCHEDULER")
    parser.add_argument("--seconds", type=int, default=60, help="the limit for each attempt")
    parser.add_argument("--program", default="build/bin/sylvite-autoschedule")
    options = parser.parse_args()
    libraries = {
        (kernel, name): options.folder / f"{kernel.variant}-{name}.so"
        for kernel in KERNELS
        for name in AUTOSCHEDULERS
        if re.search(options.only, f"{kernel.variant}-{name}")
    }
    (generate_all if options.step == "generate" else measure_all)(options, libraries)


if __name__ == "__main__":
    main()
