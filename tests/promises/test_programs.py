"""The programs keep the release's flags, and the tuner opens its files whole."""

import json
import re
import shutil

import pytest
from release import BUILD, RELEASED, require_option, run

FLAGS = json.loads((RELEASED / "flags.json").read_text())
OPTIONS = {
    "sylvite": "SYLVITE_APPS",
    "sylvite-tune": "SYLVITE_TUNER",
    "sylvite-bench": "SYLVITE_BENCH",
}
LOG = [json.loads(line) for line in (RELEASED / "trials.jsonl").read_text().splitlines()]


def tune(*arguments: object) -> str:
    require_option("SYLVITE_TUNER")
    return run("bin/sylvite-tune", *arguments)


def logged(kind: str) -> list[dict]:
    return [entry for entry in LOG if entry["type"] == kind]


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(command):
    program, *words = command.split()
    require_option(OPTIONS[program])
    offered = re.findall(r"(?<![\w-])--?[a-z][a-z-]*", run(f"bin/{program}", *words, "--help"))
    assert set(FLAGS[command]) <= set(offered)


def test_every_trial_and_the_verdict_of_a_log_are_read(tmp_path):
    tune("select", RELEASED / "trials.jsonl", "--out", tmp_path)
    (t4,) = tmp_path.glob("t4/*.json")
    assert len(json.loads(t4.read_text())["results"]) == len(logged("trial"))
    (file,) = tmp_path.glob("*.json")
    (record,) = json.loads(file.read_text())["records"]
    verdict = logged("verdict")[-1]
    assert record["knobs"] == verdict["winner"]
    assert record["microseconds"] == pytest.approx(verdict["microseconds"], abs=0.01)


def test_a_tuning_file_keeps_every_record_when_the_tuner_adds_one(tmp_path):
    (released,) = RELEASED.glob("tunings/*.json")
    shutil.copy(released, tmp_path)
    tune("select", RELEASED / "trials.jsonl", "--out", tmp_path)
    before = json.loads(released.read_text())["records"]
    after = json.loads((tmp_path / released.name).read_text())["records"]
    assert len(after) == len(before) + 1
    for record in before:
        del record["sources"]  # How a record names its code is the format's own affair.
        assert any(record.items() <= kept.items() for kept in after), record


def test_a_space_gives_the_same_candidates(tmp_path):
    generator = ["--generator", BUILD / "generators/blur_generator"]
    options = ["--device", "cuda", "--remote", "--exhaustive", "--out", tmp_path]
    printed = tune("plan", *generator, "--space", RELEASED / "space.json", *options)
    assert "240 of 240 candidates" in printed
