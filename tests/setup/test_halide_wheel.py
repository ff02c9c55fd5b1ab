"""Getting Halide where pip cannot install it. A small wheel of our own stands in for Halide's."""

import os
import re
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

SOURCE = Path(__file__).parents[2]
CMAKE = os.environ.get("CMAKE_COMMAND", "cmake")
(PINNED,) = re.findall(r"^halide==.*", (SOURCE / "requirements/build.txt").read_text(), re.M)
VERSION = str(Requirement(PINNED).specifier).removeprefix("==")

# What pip's build of sylvite does first.
PROJECT = f"""
cmake_minimum_required(VERSION 3.28)
project(probe NONE)
include({SOURCE}/cmake/Halide.cmake)
message(STATUS "Found ${{Halide_DIR}}")
"""


def offer_wheel(folder: Path) -> None:
    tag = "cp313-cp313-" + re.sub("[-.]", "_", sysconfig.get_platform())
    info, package = f"halide-{VERSION}.dist-info", "halide/lib/cmake/Halide/HalideConfig"
    files = {
        "halide/include/Halide.h": "",
        f"{package}.cmake": "",
        f"{package}Version.cmake": "set(PACKAGE_VERSION 21)\nset(PACKAGE_VERSION_COMPATIBLE ON)",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: halide\nVersion: {VERSION}\n",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n",
        f"{info}/RECORD": "",
    }
    with zipfile.ZipFile(folder / f"halide-{VERSION}-{tag}.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)


def configure(folder: Path, *options: str, **variables: str) -> tuple[int, str]:
    (folder / "CMakeLists.txt").write_text(PROJECT)
    environment = {name: value for name, value in os.environ.items() if name != "Halide_ROOT"}
    environment |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder)} | variables
    hidden = [
        f"-DCMAKE_FIND_USE_{place}_PATH=OFF" for place in ("CMAKE_SYSTEM", "SYSTEM_ENVIRONMENT")
    ]
    tools = [f"-DPython_EXECUTABLE={sys.executable}", "-DCMAKE_MAKE_PROGRAM=make"]
    command = [CMAKE, "-S", folder, "-B", folder / "build", *hidden, *tools, *options]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    return result.returncode, " ".join((result.stdout + result.stderr).split())


def test_a_build_under_pip_unpacks_the_wheel_of_another_python(tmp_path):
    offer_wheel(tmp_path)
    status, log = configure(tmp_path, "-DSKBUILD=2")
    assert (status, f"Found {tmp_path}/build/halide-wheel/" in log) == (0, True), log


@pytest.mark.parametrize("options", [["-DSKBUILD=2"], []])
def test_without_halide_it_says_what_to_install_and_that_works(tmp_path, options):
    status, log = configure(tmp_path, *options)
    assert status == 1
    assert "Install Halide 21's C++ library" in log
    assert "Halide_ROOT" in log

    offer_wheel(tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "own")
    status, log = configure(tmp_path, *options, Halide_ROOT=str(tmp_path / "own/halide"))
    assert (status, f"Found {tmp_path}/own/" in log) == (0, True), log


@pytest.mark.parametrize(
    ("python", "machine", "has_wheel"),
    [("3.10", "x86_64", True), ("3.14", "x86_64", False), ("3.12", "aarch64", False)],
)
def test_pip_is_asked_for_halide_only_where_it_has_a_wheel(python, machine, has_wheel):
    system = {"python_version": python, "platform_machine": machine, "sys_platform": "linux"}
    project = (SOURCE / "pyproject.toml").read_text()
    assert f'"{PINNED}"' in project
    assert Requirement(PINNED).marker.evaluate(system) == has_wheel
    (pip,) = re.findall(r'"(pip>=.*)"', project)
    assert Requirement(pip).marker.evaluate(system) != has_wheel
