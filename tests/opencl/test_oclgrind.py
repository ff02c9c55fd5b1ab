"""Kernels under Oclgrind, a simulator that reports races and accesses out of bounds."""

import re
from pathlib import Path

import pytest
from required_backends import missing_backend
from runtimes import built_variants, check, only_runtime

LIBRARY = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")

# For each device, the variants that take every way through every schedule. Checking one runs the
# other kernels of its call too: latch_corners runs latch_octave and latch_keypoints, for example.
# An operator that is not named runs its first variant.
SAMPLES = {
    "usual": {
        "bias_act": "flat_f16_order1",
        "concat": "slots2_unit16 slots4_unit1 strided_unit2",
        "filter_each": "tiles_f16",
        "filtered_lrelu": "u2d2t6_f16_write",
        "filtered_snake": "forward_tiles_f16",
        "jpeg": "encode_444_f16_strided decode_422_u8_packed",
        "latch": "pyramid_u8 upright_f32 turns",
        "match": "search_words8",
        "scan": "tiles wide_tiles",
        "sort": "count scan merge_1",
        "upfirdn2d": "u2d1t4_f16",
    },
    "small": {
        "bias_act": "strided_bf16_order2",
        "concat": "slots2_unit16",
        "filter_each": "tiles_f32",
        "filtered_lrelu": "u2d2t6_down_rank2_f16_none u2d2t6_down_dense_f32_none"
        " u2d2t6_up_dense_f32_read u2d4t6_f16_read",
        "filtered_snake": "backward_tiles_bf16",
        "jpeg": "encode_420_u8_packed",
        "latch": "corners opencv_u8",
        "match": "search_words8",
        "scan": "tiles wide_tiles",
        "sort": "scatter_3 histogram merge_2 pieces_scatter_2",
        "upfirdn2d": "any_f32",
    },
}

# The threads and the KiB of shared memory that a block may have.
LIMITS = {"usual": (1024, 32), "small": (128, 16)}

# These need 256 threads. They have no fallback, because a small device can count with atomics.
TOO_LARGE = {"usual": set(), "small": {"sort_count", "sort_pieces_count"}}

# A block of these takes seconds, so Oclgrind runs only the first and the last of each launch.
SLOW_OPERATORS = {"filtered_lrelu", "jpeg", "latch", "match", "sort"}


def sampled(variants, sample):
    by_name = {each.name: each for each in variants}
    first = {each.operator: each for each in reversed(variants)}
    for operator in sorted(first):
        if operator in sample:
            yield from (by_name[f"{operator}_{end}"] for end in sample[operator].split())
        else:
            yield first[operator]


def pytest_generate_tests(metafunc):
    variants = built_variants()
    every_variant = metafunc.config.getoption("--every-variant", False)
    cases = [
        pytest.param(device, variant, id=f"{device}-{variant.name}")
        for device, sample in SAMPLES.items()
        for variant in (variants if every_variant else sampled(variants, sample))
        if variant.name not in TOO_LARGE[device]
    ]
    metafunc.parametrize(("device", "variant"), cases)


def test_no_race_and_no_stray_access(device, variant, tmp_path, pytestconfig):
    if not LIBRARY.exists():
        missing_backend("oclgrind", "Oclgrind is not installed; `./dev runtimes` installs it")
    threads, kibibytes = LIMITS[device]
    every_block = pytestconfig.getoption("--every-block", False)
    whole_grid = every_block or variant.operator not in SLOW_OPERATORS
    # With only some of sort_scan's sums, the scatter after it sends several keys to one place.
    stores_collide = variant.operator == "sort" and not whole_grid
    environment = only_runtime(LIBRARY, tmp_path) | {
        "OCLGRIND_MAX_WGSIZE": str(threads),
        "OCLGRIND_LOCAL_MEM_SIZE": str(kibibytes * 1024),
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_QUICK": str(int(not whole_grid)),
        "OCLGRIND_MAX_ERRORS": "5000" if stores_collide else "1",
        # The optimiser can remove a stray load that another compiler would keep.
        "OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable",
    }
    options = ["--no-guards", "--variants", f"^{variant.name}$"]
    if device == "usual":
        options += ["--shard", "1/2"]  # This leaves the fallback to the small device.

    # A kernel that races is many times slower, so running out of time is a failure too.
    seconds = 3600 if every_block else 240
    report = check(environment, *options, cpu_seconds=seconds, stop_at="suppressing further errors")
    assert f"a block has {threads} threads and {kibibytes} KiB" in report.stdout, (
        report.stdout + report.stderr
    )
    # Oclgrind's findings go to standard error, and leave the exit status 0.
    findings = report.stderr.removesuffix("sylvite: some kernels failed the check\n")
    if stores_collide:
        findings = re.sub(r"Write-write data race at global memory.*\n(\t.*\n)+", "", findings)
    if findings.strip():
        pytest.fail(findings.strip()[:2000], pytrace=False)
    assert report.checked.get(variant.operator, 0) > 0, report.stdout
    assert "OpenCL failed" not in report.stdout, report.stdout + report.stderr
    # The result of a part of the grid cannot match the reference.
    assert report.status == 0 or (report.status == 1 and not whole_grid), report.stdout
