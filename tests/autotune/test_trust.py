"""Candidates that misbehave, and runs that are cut short."""

import json
import signal
import subprocess
import time

import pytest
from tuner import TUNER, faulty, logged, records, tune

FAULTS = {
    "compile": "compile",
    "crash": "crash",
    "error": "error",
    "hang": "hang",
    "wrong_tail": "wrong",
    "no_tail": "wrong",
}


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    return tmp_path_factory.mktemp("kernels")


@pytest.fixture(autouse=True)
def _compile_each_kernel_once(survived, kernels, tmp_path):
    (tmp_path / "kernels").symlink_to(kernels)


def statuses(folder):
    return {trial["knobs"].get("fault"): trial["status"] for trial in logged(folder)}


@pytest.fixture(scope="module")
def survived(tmp_path_factory, kernels):
    out = tmp_path_factory.mktemp("faults")
    (out / "kernels").symlink_to(kernels)
    tune(*faulty(out, {"fault": list(FAULTS)}), "--deadline", "3s", "--out", out)
    return out


def test_each_failure_is_logged_by_kind(survived):
    assert statuses(survived) == {None: "ok", **FAULTS}
    details = {trial["knobs"].get("fault"): trial.get("detail") for trial in logged(survived)}
    assert "no such schedule" in details["compile"]
    assert "Segmentation fault" in details["crash"]
    assert "refused" in details["error"]


def test_a_candidate_that_is_wrong_only_past_its_last_tile_is_never_saved(survived, tmp_path):
    assert [record["knobs"] for record in records(survived)] == [{}]

    # Only the awkward size tells: at multiples of 16 it passes.
    whole_tiles = [{"input": [48], "output": [48]}]
    tune(*faulty(tmp_path, {"fault": ["no_tail"]}, checked=whole_tiles), "--out", tmp_path)
    assert statuses(tmp_path)["no_tail"] == "ok"


def test_the_timed_size_is_checked_too(tmp_path):
    sizes = {
        "timed": {"input": [1000003], "output": [1000003]},
        "checked": [{"input": [48], "output": [48]}],
    }
    tune(*faulty(tmp_path, {"fault": ["no_tail"]}, **sizes), "--out", tmp_path)
    assert statuses(tmp_path)["no_tail"] == "wrong"


def test_the_report_stands_alone_and_keeps_text_as_text(survived):
    page = (survived / "report.html").read_text()
    for part in ["Speed-up", "Progress over trials", "knob's effect", "Failures by kind", "<svg"]:
        assert part in page
    assert "no such schedule" in page
    for markup in ["<b>", "<script", "src=", "href=", "http"]:
        assert markup not in page


def test_t4_sorts_the_failures_its_own_way(survived):
    (file,) = (survived / "t4").iterdir()
    results = {r["configuration"].get("fault"): r for r in json.loads(file.read_text())["results"]}
    assert {fault: r["invalidity"] for fault, r in results.items()} == {
        None: "correct",
        "compile": "compile",
        "crash": "runtime",
        "error": "runtime",
        "hang": "timeout",
        "wrong_tail": "correctness",
        "no_tail": "correctness",
    }
    (default,) = (trial for trial in logged(survived) if not trial["knobs"])
    milliseconds = [sample / 1000 for sample in default["microseconds"]]
    assert results[None]["times"]["runtimes"] == pytest.approx(milliseconds, rel=1e-3)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes_and_repeats_no_trial(tmp_path, stop):
    knobs = {"fault": ["hang", "crash", "none"]}
    command = [*faulty(tmp_path, knobs), "--deadline", "2s", "-j", "1", "--out", tmp_path]
    with subprocess.Popen([TUNER, *command], stderr=subprocess.DEVNULL) as first:
        while len(logged(tmp_path)) < 2:
            assert first.poll() is None
            time.sleep(0.01)
        first.send_signal(stop)
    assert first.returncode == (130 if stop == signal.SIGINT else -signal.SIGKILL)
    before = logged(tmp_path)
    assert len(before) < 4
    with (tmp_path / "trials.jsonl").open("a") as log:
        log.write('{"version":1,"type":"tri')

    tune(*command)
    assert logged(tmp_path)[: len(before)] == before
    assert len(logged(tmp_path)) == 4
    assert statuses(tmp_path) == {None: "ok", "hang": "hang", "crash": "crash", "none": "ok"}


def test_a_version_1_log_of_the_same_generator_resumes(survived, tmp_path):
    lines = [json.loads(line) for line in (survived / "trials.jsonl").read_text().splitlines()]
    with (tmp_path / "trials.jsonl").open("w") as log:
        for line in lines:
            line.pop("code", None)
            print(json.dumps(line | {"version": 1}).replace("default_code", "sources"), file=log)
    tune(*faulty(tmp_path, {"fault": list(FAULTS)}), "--out", tmp_path)
    assert len(logged(tmp_path)) == len(logged(survived))


def test_the_budget_outranks_a_hang_and_does_not_blame_it(tmp_path):
    arguments = [*faulty(tmp_path, {"fault": ["hang"]}), "--deadline", "1h", "--out", tmp_path]
    start = time.monotonic()
    tune(*arguments, "--budget", "8s", "-j", "2")
    assert time.monotonic() - start < 30  # Loose: the machine may be busy.
    assert statuses(tmp_path) == {None: "ok"}
    assert len(records(tmp_path)) == 1


def test_a_default_that_fails_is_an_error_and_writes_no_tuning(tmp_path):
    arguments = faulty(tmp_path, {"repeats": [1]}, fixed={"fault": "error"})
    assert "refused" in tune(*arguments, "--out", tmp_path, status=1).stderr
    assert not list(tmp_path.glob("*.json"))
