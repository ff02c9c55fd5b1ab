"""A missing back end is a skip that shows, or a failure if it is required."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from required_backends import KNOWN, required

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ.get("SYLVITE_BUILD", SOURCE / "build")).resolve()

# Each suite's command, and its status when every case skips.
SUITES = {
    "C++": ([BUILD / "tests/bin/scan_test", "--gtest_filter=*/opencl"], 77),
    "Python": (
        [sys.executable, "-m", "pytest", SOURCE / "tests/cli/test_sort.py", "-k", "opencl"],
        0,
    ),
}


def test_every_required_name_is_known():
    assert set(required()) <= set(KNOWN), "SYLVITE_REQUIRE_BACKENDS has a misspelt name"


@pytest.mark.parametrize("suite", SUITES)
@pytest.mark.parametrize("listed", ["cpu", "cpu,opencl"])
def test_a_suite_without_opencl(suite, listed, tmp_path):
    command, skipped_status = SUITES[suite]
    environment = os.environ | {
        "OCL_ICD_VENDORS": f"{tmp_path}/",
        "OCL_ICD_FILENAMES": "",
        "SYLVITE_PROGRAM": str(BUILD / "bin/sylvite"),
        "SYLVITE_REQUIRE_BACKENDS": listed,
    }
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    is_required = "opencl" in listed
    assert result.returncode == (1 if is_required else skipped_status), result.stdout
    assert ("SYLVITE_REQUIRE_BACKENDS has opencl, but" in result.stdout) == is_required
    assert is_required or "SKIPPED" in result.stdout
