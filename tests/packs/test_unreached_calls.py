"""A call that the budget does not reach must not inherit the tuning of another size unchecked."""

import json

from manual import BUILD, run

SEARCHED, UNREACHED = 70_000, 900_000


def tune_scans(folder, lengths, *options):
    variants = ["scan_reduce", "scan_tiles"]
    calls = [
        {"operator": "scan", "workload": f"length:{length}", "variants": variants, "seconds": 1}
        for length in lengths
    ]
    file = folder.with_suffix(".calls")
    file.write_text(json.dumps({"version": 1, "calls": calls}))
    run(BUILD / "bin/sylvite-tune", "--device", "cpu", "--calls", file, "--out", folder, *options)


def variants_with_a_record(folder, length):
    (file,) = folder.glob("*.json")
    records = json.loads(file.read_text())["records"]
    return {record["variant"] for record in records if record["call"] == f"length:{length}"}


def test_a_call_that_the_search_did_not_reach_gets_its_own_record(tmp_path):
    folder = tmp_path / "tunings"
    tune_scans(folder, [SEARCHED], "--trials", "2")
    searched = variants_with_a_record(folder, SEARCHED)
    assert searched

    # This budget is spent before the search can start.
    tune_scans(folder, [SEARCHED, UNREACHED], "--budget", "0.001s")
    assert variants_with_a_record(folder, UNREACHED) == searched
