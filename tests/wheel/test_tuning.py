"""Tuning an installed sylvite, with no checkout and no rebuild."""

import pytest

SCAN = """
x = np.arange(5000, dtype=np.int32)
assert (sylvite.scan(x, inclusive=True, device=DEVICE) == x.cumsum()).all()
print(sylvite.explain(sylvite.scan, x, device=DEVICE))
"""


@pytest.mark.usefixtures("needs_opencl")
def test_the_next_process_uses_what_was_tuned(user):
    tuned = user.opencl(
        """if True:
        x = np.arange(5000, dtype=np.int32)
        code = lambda: [sylvite.scan(x, device="opencl") for _ in range(3)]
        (call,) = sylvite.tune(code, budget="12s")
        assert call[:3] == ("scan", "length:5000", "opencl:0") and call.calls == 3, call
        assert call.gain > 0
        print(sylvite.explain(code))"""
    )
    origin = f"for workload length:5000 (from {user.home}/data/sylvite/tunings/tunings.pack)"
    assert "tuning on opencl:0" in tuned
    assert origin in tuned
    assert origin in user.opencl(SCAN.replace("DEVICE", "'opencl'"))


def test_tuning_needs_no_compiler_or_linker_of_the_system(user):
    arguments = ["--op", "scan", "--workload", "length:5000", "--device", "cpu", "--trials", "2"]
    user.run("sylvite-tune", *arguments, "--out", "cpu")
    trials = (user.home / "cpu/trials.jsonl").read_text()
    assert trials.count('"status":"ok"') >= 2
    assert '"status":"compile"' not in trials
    explained = user.python(SCAN.replace("DEVICE", "'cpu'"), SYLVITE_TUNINGS="cpu")
    assert f"(from {user.home}/cpu/tunings.pack)" in explained
