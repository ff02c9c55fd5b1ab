import re


def test_devices_lists_the_automatic_choice_first(sylvite):
    result = sylvite("devices")
    lines = result.stdout.splitlines()
    assert result.returncode == 0
    assert [line.endswith("(auto)") for line in lines] == [True] + [False] * (len(lines) - 1)
    assert all(re.match(r"(cpu|cuda:\d+|opencl:\d+) +\S.* GiB", line) for line in lines)


def test_version(sylvite):
    assert re.fullmatch(r"\d+\.\d+\.\d+\n", sylvite("--version").stdout)


def test_no_subcommand_shows_the_help(sylvite):
    result = sylvite()
    assert result.returncode == 2
    assert "devices" in result.stderr


def test_an_unknown_subcommand_is_named(sylvite):
    result = sylvite("jepg")
    assert result.returncode == 2
    assert "jepg" in result.stderr


def test_check_gives_each_operator_a_row(sylvite):
    result = sylvite("check", "--device", "cpu")
    assert result.returncode == 0, result.stdout + result.stderr
    rows = [line.split("|") for line in result.stdout.splitlines() if line.startswith("|")][2:]
    assert {row[5].strip() for row in rows} == {"ok"}
    assert sylvite("check", "no_such_operator").returncode == 2
