"""Every command reads pipes, and leaves read-only files alone."""

import os
from pathlib import Path

import numpy as np
import pytest
from pictures import encoded, noise, npy

KEYS = npy(np.array([3, 1, 2], "f4"))
INPUTS = {
    "a.npy": KEYS,
    "a.png": encoded(noise(80, 80, 3), "PNG"),
    "a.csv": b"1,2,3,4,5,6\n" * 512,
}


def case(command, name):
    return pytest.param(command, name, marks=pytest.mark.command(command.split()[0]))


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def _inputs(sylvite):
    for name, data in INPUTS.items():
        Path(name).write_bytes(data)


@pytest.mark.parametrize(
    ("command", "piped"),
    [
        case("jpeg {} out.png -q 50", "a.png"),
        case("lrelu {} out.npy", "a.npy"),
        case("concat a.npy {} -o out.npy", "a.npy"),
        case("sort a.npy out.npy --values {} --values-output moved.npy", "a.npy"),
        case("match a.png a.png --table {} --npy .", "a.csv"),
    ],
)
def test_a_pipe_gives_what_its_file_does(sylvite, command, piped):
    assert sylvite(*command.format(piped).split(), "-d", "cpu").returncode == 0
    expected = contents()
    for path in expected.keys() - set(map(Path, INPUTS)):
        path.unlink()
    reader, writer = os.pipe()
    os.write(writer, INPUTS[piped])
    os.close(writer)
    result = sylvite(*command.format("/dev/stdin").split(), "-d", "cpu", stdin=reader)
    os.close(reader)
    assert result.returncode == 0, result.stderr
    assert contents() == expected


@pytest.mark.command("sort")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("/dev/stdin out.npy", "/dev/stdin: the pipe is empty"),
        ("/dev/zero out.npy", "/dev/zero: cannot read: it is not a regular file or a pipe"),
        ("a.npy /dev/stdout", "/dev/stdout: cannot write: it is not a regular file"),
        ("loop out.npy", "loop: cannot read: Too many levels"),
        ("a.npy loop", "loop: cannot write: Too many levels"),
        ("a.npy out.npy --values a.npy --values-output a.png/b", "a.png/b: cannot write"),
    ],
)
def test_what_is_not_a_file_is_named(sylvite, arguments, cause):
    Path("loop").symlink_to("loop")
    before = contents()
    result = sylvite("sort", *arguments.split(), "-d", "cpu", input="")
    assert (result.returncode, cause in result.stderr) == (1, True), result.stderr
    assert contents() == before


@pytest.mark.parametrize(
    ("command", "protected"),
    [
        case("jpeg a.png out.png -q 50", "out.png"),
        case("lrelu a.npy out.npy", "out.npy"),
        case("concat a.npy -o out.npy", "out.npy"),
        case("sort a.npy out.npy --values a.npy --values-output moved.npy", "moved.npy"),
        case("match a.png a.png -o out.png --npy .", "matches.npy"),
        case("match a.png a.png -o out.png --npy new", "out.png"),
    ],
)
def test_a_read_only_output_is_refused_and_no_other_is_written(sylvite, command, protected):
    Path(protected).write_bytes(b"precious")
    Path(protected).chmod(0o444)
    before = contents()
    result = sylvite(*command.split(), "-d", "cpu", as_a_user=True)
    assert result.returncode == 1
    assert f"{protected}: cannot write: Permission denied" in result.stderr
    assert contents() == before


@pytest.mark.command("sort")
def test_an_outputs_name_cannot_control_the_terminal(sylvite):
    assert sylvite("sort", "a.npy", "\x1b[2J.npy", "-d", "cpu").stdout.startswith("wrote ?[2J.npy")
