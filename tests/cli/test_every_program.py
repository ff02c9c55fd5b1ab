"""What holds for `sylvite`, `sylvite-tune` and `sylvite-bench` alike."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

# For each program, a command that prints its result and then succeeds.
PRINTING = {
    "sylvite": ["check", "--quick", "--device", "cpu", "--shard", "1/99"],
    "sylvite-tune": ["plan", "--device", "cpu", "--kernels", "1", "--out", "bundle"],
    "sylvite-bench": ["--benchmark_list_tests"],
}


def run(*command, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.run(command, **options)


def numeric_options(program):
    """Each as the words that come before its value."""
    if program.name == "sylvite-bench":
        return [["--rounds"], ["--round-ms"]]
    subcommands = run(program, "--help").stdout.partition("Subcommands:")[2]
    commands = [[], *([name] for name in re.findall(r"^  (\w+) ", subcommands, re.M))]
    number = r"(--[\w-]+) (?:U?INT|FLOAT|N|I/N)\b"
    helps = [(words, run(program, *words, "--help").stdout) for words in commands]
    return [[*words, flag] for words, text in helps for flag in re.findall(number, text)]


@pytest.mark.parametrize("asks_for_help", [False, True])
def test_lost_output_is_a_failure(program, tmp_path, asks_for_help):
    arguments = ["--help"] if asks_for_help else PRINTING[program.name]
    with Path("/dev/full").open("w") as full:
        result = run(program, *arguments, stdout=full, cwd=tmp_path)
    assert result.returncode == 1
    assert f"{program.name}: cannot write to standard output" in result.stderr


def test_no_option_takes_a_hexadecimal_number(program, tmp_path):
    options = numeric_options(program)
    assert options
    for words in options:
        value = {"--bits": "0x1,0x1", "--shard": "0x1/0x1"}.get(words[-1], "0x1")
        result = run(program, *words, value, cwd=tmp_path)
        assert result.returncode == 2, words
        assert words[-1] in result.stderr
        assert re.search(r"'0x1' is not a decimal|not '0x1'", result.stderr), result.stderr


@pytest.mark.command("lrelu")
@pytest.mark.parametrize(
    ("options", "shape"),
    [
        (["--padding", "010"], (50, 50)),
        (["--padding", "09,-010,+010, 00"], (40, 29)),
        (["--up", "010", "--down", "09"], (34, 34)),
    ],
)
def test_leading_zeros_do_not_make_a_number_octal(sylvite, options, shape):
    np.save("x.npy", np.ones((30, 30), "f4"))
    result = sylvite("lrelu", "x.npy", "y.npy", "-d", "cpu", *options)
    assert result.returncode == 0, result.stderr
    assert np.load("y.npy").shape == shape


@pytest.mark.parametrize("program", ["sylvite-tune"], indirect=True)
def test_the_tuners_counts_are_decimal(program, tmp_path):
    space = Path(__file__).parents[2] / "autotune/example/blur.json"
    generator = ["--generator", program.parents[1] / "generators/blur_generator", "--space", space]

    def planned(kernels):
        options = ["--device", "cuda", "--remote", "--kernels", kernels, "--seed", "09"]
        return run(program, "plan", *generator, *options, "--out", tmp_path / kernels).stdout

    assert planned("010") == planned("10") != planned("8")
