"""Stored files: what the tuner makes of them, and what it says of a wrong one."""

import copy
import json

import pytest
from tuner import BUILD, SOURCE, faulty, records, tune

CORPUS = SOURCE / "tests/fuzz/corpus"
KEY = {"operator": "zoom", "variant": "zoom", "device": "A", "architecture": "a", "backend": "cpu"}
KEY |= {"workload": "w", "call": "rows:1", "size": 1.0, "halide": "21.0.0", "sources": "0" * 16}


def log_lines(winner, microseconds):
    """A version 1 log, in which the search saw tile 2 at 1.97 times the default's speed."""
    lines = [
        {"type": "task", **KEY, "knobs": {"tile": [1, 2]}, "default": {"tile": 1}},
        {"type": "trial", "knobs": {"tile": 1}, "status": "ok", "microseconds": [197]},
        {"type": "trial", "knobs": {"tile": 2}, "status": "ok", "microseconds": [100]},
        {"type": "verdict", "incumbent": {"tile": 1}, "winner": {"tile": winner}, "rounds": 9}
        | {"microseconds": microseconds, "default_microseconds": 100, "timestamp": 1},
    ]
    return [{"version": 1, "task": "t"} | line for line in lines]


def write_log(folder, lines):
    log = folder / "trials.jsonl"
    log.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return log


def spoiled(document, path=""):
    """Each path to a value, with a copy of the document in which that value has the wrong type."""
    is_list = isinstance(document, list)
    for key, value in list(enumerate(document))[:1] if is_list else document.items():
        here = f"{path}[{key}]" if is_list else f"{path}.{key}".lstrip(".")
        changes = [(here, None)]
        if isinstance(value, (list, dict)):
            changes += spoiled(value, here)
        for inner, changed in changes:
            whole = copy.copy(document)
            whole[key] = changed
            yield inner, whole


@pytest.mark.parametrize("name", ["space.json", "tuning.json", "plan"])
def test_every_wrongly_typed_key_is_named_with_its_file(name, tmp_path):
    file = tmp_path / {"tuning.json": "a.json"}.get(name, name)
    generator = BUILD / "generators/faulty_generator"
    command = {
        "space.json": ["plan", "--generator", generator, "--space", file, "--out", tmp_path],
        "tuning.json": ["select", write_log(tmp_path, log_lines(1, 100)), "--out", tmp_path],
        "plan": ["build", tmp_path],
    }[name]
    document = json.loads((CORPUS / name).read_text())
    if name == "tuning.json":
        document["records"][0] |= {"code": "1" * 16, "default_code": "2" * 16, "retimed": 1}
    for path, wrong in [("version", document | {"version": "1"}), *spoiled(document)]:
        file.write_text(json.dumps(wrong))
        assert f"{file} is damaged: '{path}' must be" in tune(*command, status=1).stderr


def test_every_wrongly_typed_key_of_a_log_is_named_with_its_line(tmp_path):
    lines = log_lines(1, 100)
    for number, line in enumerate(lines):
        for path, wrong in [("version", line | {"version": "1"}), *spoiled(line)]:
            log = write_log(tmp_path, [*lines[:number], wrong])
            message = tune("select", log, "--out", tmp_path, status=1).stderr
            assert f"{log}, line {number + 1} is damaged: '{path}' must be" in message


def test_a_gain_that_the_contest_did_not_confirm_is_said_and_not_charted(tmp_path):
    tune("select", write_log(tmp_path, log_lines(1, 100)), "--out", tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "saw 1.97×, but the contest of 9 rounds did not confirm it, so the default stays" in page
    assert page.count("1.97") == 1


def test_a_confirmed_gain_is_charted(tmp_path):
    tune("select", write_log(tmp_path, log_lines(2, 50)), "--out", tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "did not confirm" not in page
    assert ">1.97×</text>" in page


def test_a_logged_winner_that_was_slower_than_the_default_is_not_recorded(tmp_path):
    tune("select", write_log(tmp_path, log_lines(2, 104)), "--out", tmp_path)
    (record,) = records(tmp_path)
    assert (record["knobs"], record["microseconds"]) == ({"tile": 1}, 100)


def test_a_log_whose_lines_run_together_is_refused_and_left_whole(tmp_path):
    log = tmp_path / "trials.jsonl"
    content = write_log(tmp_path, log_lines(1, 100)).read_bytes().replace(b"\n", b"\r")
    log.write_bytes(content)
    command = [*faulty(tmp_path, {"repeats": [1]}), "--out", tmp_path]
    assert f"{log}, line 1 is damaged" in tune(*command, status=1).stderr
    assert log.read_bytes() == content


def test_devices_named_in_any_script_get_a_file_each(tmp_path):
    for device in ["显卡", "видеокарта"]:
        lines = [line | {"device": device} for line in log_lines(2, 50)]
        tune("select", write_log(tmp_path, lines), "--out", tmp_path)
    assert len(list(tmp_path.glob("[!.]*.json"))) == 2


def test_a_version_1_record_stays_whole_in_a_version_2_file(tmp_path):
    old = (CORPUS / "tuning.json").read_text()
    (tmp_path / "a.json").write_text(old)
    tune("select", write_log(tmp_path, log_lines(2, 50)), "--out", tmp_path)
    assert json.loads((tmp_path / "a.json").read_text())["version"] == 2
    assert [r for r in records(tmp_path) if r["operator"] != "zoom"] == json.loads(old)["records"]


def test_rewriting_a_tuning_file_keeps_its_link_and_its_mode(tmp_path):
    real = tmp_path / "elsewhere"
    real.write_text('{"version": 1, "records": []}')
    real.chmod(0o640)
    (tmp_path / "a.json").symlink_to(real)
    tune("select", write_log(tmp_path, log_lines(2, 50)), "--out", tmp_path)
    assert len(json.loads(real.read_text())["records"]) == 1
    assert real.stat().st_mode & 0o777 == 0o640
