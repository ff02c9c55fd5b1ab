"""The system's OpenCL device, less an ability that some GPUs lack."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from required_backends import missing_backend
from runtimes import BUILD, built_variants, check

VARIANTS = built_variants()
SOURCES = "kernels/*/*_opencl*.device_code"

# OpenCV's descriptors are exact only with its float64 arithmetic.
NEEDING_FLOAT64 = {each.name for each in VARIANTS if re.search("_f64|^latch_opencv", each.name)}


def variant_of(source):
    return source.name.partition("_opencl")[0]


@pytest.fixture
def layer():
    devices = subprocess.run([BUILD / "bin/sylvite", "devices"], capture_output=True, text=True)
    if "opencl:" not in devices.stdout:
        missing_backend("opencl", "this machine has no OpenCL device")
    return {"OPENCL_LAYERS": str(BUILD / "tests/opencl/liblesser-device.so")}


def test_no_other_kernels_source_mentions_float64():
    host_build = Path(os.environ.get("SYLVITE_HOST_BUILD") or BUILD)
    sources = [*BUILD.glob(SOURCES), *host_build.glob(SOURCES)]
    asking = [path for path in sources if re.search("cl_khr_fp64|double", path.read_text())]
    built = {each.name for each in VARIANTS}
    assert built <= {variant_of(path) for path in sources}
    assert built & {variant_of(path) for path in asking} == NEEDING_FLOAT64


def test_without_float64_every_operator_runs_and_the_rest_is_listed(layer):
    one_of_each = {each.operator: each.name for each in reversed(VARIANTS)}
    pattern = "|".join(f"^{name}$" for name in {*one_of_each.values(), *NEEDING_FLOAT64})
    report = check(layer | {"LESSER_DEVICE_NO_FLOAT64": "1"}, "--variants", pattern)
    assert report.status == 0, report.stdout + report.stderr
    assert {kernel.split()[0] for kernel in report.skipped} == NEEDING_FLOAT64
    assert all("float64" in reason for reason in report.skipped.values())
    assert {name for name, count in report.checked.items() if count > 0} == one_of_each.keys()


@pytest.mark.parametrize("variant", ["scan_tiles", "sort_scatter_1", "concat_slots2_unit16"])
def test_a_kernels_own_limit_picks_the_fallback(layer, variant):
    if variant not in {each.name for each in VARIANTS}:
        pytest.skip(f"this build has no {variant}")
    report = check(layer | {"LESSER_DEVICE_KERNEL_LIMIT": "128"}, "--variants", f"^{variant}$")
    assert report.status == 0, report.stdout + report.stderr
    assert "allows this kernel 128" in report.skipped[f"{variant} [default]"]
