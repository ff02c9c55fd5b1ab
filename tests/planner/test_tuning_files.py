import json

import pytest
from generators.planner.errors import PlanError
from generators.planner.tunings import Record, read_file

RECORD = {
    "variant": "scan_tiles",
    "backend": "cuda",
    "device": 'A "GPU" of 80 GB, µ',
    "architecture": "sm_90",
    "workload": "64m",
    "call": "length:67108864",
    "size": 67108864,
    "knobs": {"threads": 512, "items": 23},
    "halide": "21.0.0",
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "my tunings.json"


def refusal(file, content):
    file.write_text(content if isinstance(content, str) else json.dumps(content))
    with pytest.raises(PlanError) as raised:
        read_file(file)
    assert str(file) in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(("version", "more"), [(1, {}), (2, {"code": "0123abcd"})])
def test_both_versions_are_read_whole(file, version, more):
    content = {"version": version, "records": [{**RECORD, **more, "microseconds": 1.5}]}
    file.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
    assert read_file(file) == [Record(file=str(file), code=more.get("code", ""), **RECORD)]


def test_a_newer_version_is_refused(file):
    message = refusal(file, {"version": 3, "records": []})
    assert "has version 3, and this sylvite reads up to 2" in message


@pytest.mark.parametrize("key", RECORD)
def test_a_missing_key_is_named(file, key):
    record = {name: value for name, value in RECORD.items() if name != key}
    assert f"'{key}' is missing" in refusal(file, {"version": 2, "records": [record]})


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ({"device": 7}, "'device' must be text"),
        ({"code": None}, "'code' must be text"),
        ({"size": "large"}, "'size' must be a number"),
        ({"size": -1}, "'size' cannot be -1"),
        ({"knobs": [512]}, "'knobs' must be an object"),
        ({"knobs": {"threads": 1.5}}, "'threads' must be a whole number"),
        ({"knobs": {"threads": True}}, "'threads' must be a whole number"),
        ({"knobs": {"two words": 1}}, "'two words' is not a knob's name"),
    ],
)
def test_a_wrong_value_is_named_by_its_key(file, damage, words):
    assert words in refusal(file, {"version": 2, "records": [{**RECORD, **damage}]})


@pytest.mark.parametrize("text", ["", "[]", '{"version": 2, "records": [{"variant": "sc'])
def test_other_text_is_called_damaged(file, text):
    assert "is damaged" in refusal(file, text)


def test_a_missing_file_is_named(file):
    with pytest.raises(PlanError, match=r"my tunings\.json cannot be read"):
        read_file(file)
