"""Records and logs that outlive an edit: resuming, `retime`, and dropping small gains."""

import json
import shutil
import sys

import pytest
from tuner import BUILD, SOURCE, TUNER, logged, records, run, tune, tuning_file

SCAN = ["--op", "scan", "--workload", "length:50000", "--variants", "scan_tiles"]
OTHER = "0" * 16


def tune_or_skip(*arguments):
    result = tune(*arguments, status=None)
    for words in ["there is no operator", "is unavailable", "this build of sylvite has no"]:
        if words in result.stderr:
            pytest.skip(result.stderr)
    assert result.returncode == 0, result.stderr


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    """A folder in which every candidate of the scan has been tried."""
    out = tmp_path_factory.mktemp("tuned")
    tune_or_skip(*SCAN, "--device", "cpu", "--out", out)
    return out


@pytest.fixture(scope="module")
def shipped():
    """The knobs of the scan's tunings for CPUs, which need no generator."""
    files = (SOURCE / "schedules/tuned").glob("*.json")
    every = [record for file in files for record in json.loads(file.read_text())["records"]]
    return [r for r in every if (r["variant"], r["backend"]) == ("scan_tiles", "cpu")]


@pytest.fixture
def trial(tuned, shipped):
    """A trial of a candidate that had to be compiled."""
    built = [records(tuned)[0]["default_knobs"], *(record["knobs"] for record in shipped)]
    return next(trial for trial in logged(tuned) if trial["knobs"] not in built)


@pytest.fixture
def old(tuned, trial):
    """A version 1 record of that candidate."""
    record = records(tuned)[0] | {"knobs": trial["knobs"], "sources": OTHER}
    record |= {"microseconds": 1e6, "default_microseconds": 2e6}
    return {key: value for key, value in record.items() if not key.endswith("code")}


def write(file, content):
    file.write_text(json.dumps({"version": 1, "records": content}))
    return file


def read(file):
    return json.loads(file.read_text())["records"]


def tuner_apart(folder, arguments="{}", facts="{}"):
    """A copy of the tuner, whose generator has these replacements in its arguments and facts."""
    for name in ["bin", "libexec/sylvite"]:
        (folder / name).mkdir(parents=True)
    for file in [*BUILD.glob("generators/*.o"), *BUILD.glob("generators/*.map")]:
        shutil.copy(file, folder / "libexec/sylvite")
    script = folder / "libexec/sylvite/scan_generator"
    script.write_text(f"""#!{sys.executable}
import pathlib, re, subprocess, sys
def edited(text, replacements):
    for pattern, new in replacements.items():
        text = re.sub(pattern, new, text)
    return text
words = [edited(word, {arguments}) for word in sys.argv[1:]]
subprocess.run([{str(BUILD / "generators/scan_generator")!r}, *words], check=True)
file = pathlib.Path(dict(w.split("=", 1) for w in words if "=" in w)["side_files"] + ".facts")
file.write_text(edited(file.read_text(), {facts}))
""")
    script.chmod(0o755)
    return shutil.copy(TUNER, folder / "bin")


def test_records_and_trials_hold_the_hash_of_their_code(tuned):
    codes = {trial["knobs"]["items"]: trial["code"] for trial in logged(tuned)}
    assert len(set(codes.values())) == 3
    (record,) = records(tuned)
    assert record["code"] == codes[record["knobs"]["items"]]
    assert record["default_code"] == codes[record["default_knobs"]["items"]]
    assert "sources" not in record


@pytest.mark.parametrize("facts", [{}, {r"code \w+": f"code {OTHER}"}])
def test_resuming_with_a_new_generator_repeats_only_trials_of_other_code(
    tuned, trial, tmp_path, facts
):
    out = shutil.copytree(tuned, tmp_path / "out")
    tuner = tuner_apart(tmp_path, facts=facts)
    said = run(tuner, *SCAN, "--device", "cpu", "--out", out).stderr
    repeated = [again["knobs"] for again in logged(out)[3:]]
    assert ("not known to be of this code" in said) == bool(facts)
    assert (trial["knobs"] in repeated) == bool(facts)
    assert records(tuned)[0]["default_knobs"] not in repeated


def test_a_record_of_other_code_is_named_and_defends_its_place(tuned, old, tmp_path):
    write(tmp_path / tuning_file(tuned).name, [old])
    said = tune(*SCAN, "--device", "cpu", "--trials", "1", "--out", tmp_path).stderr
    assert "its record was timed on other code" in said
    assert logged(tmp_path, "verdict")[0]["incumbent"] == old["knobs"]


def test_a_candidate_whose_code_exceeds_the_device_is_never_run(tmp_path):
    tune_or_skip("plan", *SCAN, "--device", "opencl", "--out", tmp_path / "plan")
    tuner = tuner_apart(tmp_path, facts={r"shared_bytes \d+": "shared_bytes 2000000000"})
    run(tuner, *SCAN, "--device", "opencl", "--trials", "3", "--out", tmp_path / "out")
    failed = [trial for trial in logged(tmp_path / "out") if trial["status"] != "ok"]
    assert {trial["status"] for trial in failed} == {"limits"}
    assert "needs 2000000000 bytes of shared memory" in failed[0]["detail"]


def test_retime_renews_this_devices_records_and_no_others(tuned, old, trial, tmp_path):
    others = [old | {"device": "another"}, old | {"backend": "cuda"}]
    file = write(tmp_path / "mine.json", [old, *others])
    assert "timed on other code" in tune("retime", file, "--device", "cpu").stderr
    new, *rest = read(file)
    assert rest == others
    # Which of the two is faster depends on the machine.
    default_code = records(tuned)[0]["default_code"]
    outcomes = [(old["knobs"], trial["code"]), (old["default_knobs"], default_code)]
    assert (new["knobs"], new["code"]) in outcomes
    assert new["default_code"] == default_code
    assert new["microseconds"] <= new["default_microseconds"] < 1e6

    tune("retime", write(file, [old, *others]), "--device", "cpu", "--min-gain", "10000")
    assert read(file)[-1] == others[1]
    assert all(record["knobs"] == record["default_knobs"] for record in read(file)[:-2])


def test_retime_times_the_kernels_of_one_workload_together(tmp_path):
    options = ["--op", "jpeg", "--workload", "height:96,width:160", "--device", "cpu"]
    tune_or_skip("plan", *options, "--out", tmp_path)
    content = []
    for task in json.loads((tmp_path / "plan").read_text())["tasks"]:
        # Knobs that a record leaves out take their defaults.
        record = task | {"knobs": {"task_rows": 4}, "default_knobs": task["default"]}
        content.append(record | {"microseconds": 1e6, "default_microseconds": 2e6})
    file = write(tmp_path / "mine.json", content)
    assert "timing 1 workloads" in tune("retime", file, "--device", "cpu").stderr
    decode, encode = read(file)
    assert decode["microseconds"] == encode["microseconds"] < 1e6
    assert encode["knobs"].keys() == encode["default_knobs"].keys()


def test_an_earlier_log_does_not_undo_retime(tuned, old, tmp_path):
    file = write(tmp_path / tuning_file(tuned).name, [old])
    tune("retime", file, "--device", "cpu")
    retimed = read(file)
    tune("select", tuned, "--out", tmp_path)
    assert read(file) == retimed


def test_retime_needs_no_generator_for_built_in_kernels(old, shipped, tmp_path):
    built = [record for record in shipped if record["architecture"] == old["architecture"]]
    if not built:
        pytest.skip("no shipped tuning of the scan is for this architecture")
    tuner = shutil.copy(TUNER, tmp_path)
    unbuilt = old | {"call": "length:60000"}
    file = write(tmp_path / "mine.json", [old | {"knobs": built[0]["knobs"]}, unbuilt])
    assert "which is missing" in run(tuner, "retime", file, "--device", "cpu", status=1).stderr
    renewed, kept = read(file)
    assert renewed["default_microseconds"] < 1e6
    assert kept == unbuilt


def test_retime_runs_nothing_for_a_record_that_holds_the_default(old, tmp_path):
    file = write(tmp_path / "mine.json", [old | {"knobs": old["default_knobs"]}])
    assert "timing 0 workloads" in tune("retime", file, "--device", "cpu").stderr
    (record,) = read(file)
    assert record["code"] == record["default_code"]
    tune("retime", file, "--device", "cpu", "--min-gain", "0")
    assert read(file) == []


@pytest.mark.parametrize(
    ("knobs", "words"), [({"items": 3}, "items cannot be 3"), ({"gone": 1}, "no knob gone")]
)
def test_retime_takes_out_knobs_that_are_no_longer_declared(old, tmp_path, knobs, words):
    file = write(tmp_path / "mine.json", [old | {"knobs": knobs}])
    assert words in tune("retime", file, "--device", "cpu").stderr
    assert read(file)[0]["knobs"] == old["default_knobs"]


def test_retime_takes_out_knobs_that_now_give_a_wrong_result(old, tmp_path):
    # The driver then cuts its tiles to another size than the kernel does.
    tuner = tuner_apart(tmp_path, arguments={r"items:\d+": "items:256"})
    file = write(tmp_path / "mine.json", [old])
    said = run(tuner, "retime", file, "--device", "cpu").stderr
    assert "goes back to the default: it failed" in said
    assert read(file)[0]["knobs"] == old["default_knobs"]


def made_up(variant, size, speedup, device="A", architecture="a"):
    return {
        "operator": "zoom",
        "variant": variant,
        "device": device,
        "architecture": architecture,
        "backend": "cuda",
        "workload": str(size),
        "call": f"rows:{size}",
        "size": size,
        "halide": "21.0.0",
        "sources": OTHER,
        "knobs": {"tile": 1 if speedup == 1 else 2},
        "default_knobs": {"tile": 1},
        "microseconds": 100,
        "default_microseconds": round(100 * speedup),
    }


def test_a_default_stays_only_where_dispatch_would_otherwise_take_a_tuning(tmp_path):
    beside_a_gain = [made_up("x", 1, 1.03), made_up("x", 2, 1.02), made_up("x", 3, 1)]
    all_small = [made_up("y", 1, 1.02), made_up("y", 2, 1)]
    own = write(tmp_path / "a.json", beside_a_gain + all_small)
    sibling = write(tmp_path / "b.json", [made_up("x", 1, 1.01, "B"), made_up("y", 1, 1.01, "B")])
    stranger = write(tmp_path / "c.json", [made_up("x", 1, 1.01, "C", "c")])
    untouched = write(tmp_path / "d.json", [made_up("y", 1, 2, "D", "d")])
    before = untouched.read_text()

    tune("retime", own, sibling, stranger, untouched, "--stored-times", "--min-gain", "3")
    reverted = beside_a_gain[1] | {"knobs": {"tile": 1}, "microseconds": 102}
    assert read(own) == [beside_a_gain[0], reverted, beside_a_gain[2]]
    assert [(r["variant"], r["knobs"]) for r in read(sibling)] == [("x", {"tile": 1})]
    assert read(stranger) == []
    assert untouched.read_text() == before


def test_a_retired_variant_gains_nothing(tmp_path):
    if not (BUILD / "kernels/filtered_lrelu").exists():
        pytest.skip("this build has no filtered_lrelu")
    kept = made_up("x", 1, 2)
    file = write(tmp_path / "a.json", [kept, made_up("filtered_lrelu_u2d2t6_lag0_f16_none", 1, 2)])
    tune("retime", file, "--stored-times", "--min-gain", "3")
    assert read(file) == [kept]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--stored-times"], 2, "--min-gain"),
        (["--stored-times", "--min-gain", "nan"], 2, "percentage"),
        (["absent.json", "--stored-times", "--min-gain", "3"], 1, "no tuning file absent.json"),
        ([], 1, "no record to time"),
    ],
)
def test_a_bad_retime_says_why_and_changes_nothing(tmp_path, arguments, status, words):
    file = write(tmp_path / "a.json", [made_up("x", 1, 1.01)])
    before = file.read_text()
    assert words in tune("retime", file, *arguments, status=status).stderr
    assert file.read_text() == before
