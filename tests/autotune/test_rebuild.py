"""From tuning JPEG, through a rebuild, to what another program is given."""

import json
import re

import pytest
from required_backends import missing_backend
from tuner import BUILD, SOURCE, logged, records, run, tune

WORKLOAD = "batch:1,height:96,width:160"
ENCODE = "jpeg_encode_420_u8_strided"


def cached(name):
    return re.search(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M)[1]


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    has_jpeg = (BUILD / "generators/jpeg_generator").exists()
    if not has_jpeg or "cpu" not in cached("SYLVITE_BACKENDS"):
        pytest.skip("this build has no JPEG on the CPU")
    out = tmp_path_factory.mktemp("tuned")
    tune("--op", "jpeg", "--workload", WORKLOAD, "--device", "cpu", "--trials", "3", "--out", out)
    return out


class Rebuild:
    def __init__(self, folder):
        self.build = folder / "build"
        self.tunings = folder / "my [own] tunings"
        self.tunings.mkdir()
        self.file = self.tunings / "mine.json"

    def configure(self, content, backends="cpu", status=0):
        if not isinstance(content, str):
            content = json.dumps({"version": 2, "records": content})
        self.file.write_text(content)
        inherited = ["Halide_DIR", "CMAKE_CXX_COMPILER", "CMAKE_MAKE_PROGRAM"]
        result = run(
            cached("CMAKE_COMMAND"),
            *["-S", SOURCE / "tests/autotune/rebuild", "-B", self.build],
            *["-G", cached("CMAKE_GENERATOR")],
            *[f"-D{name}={cached(name)}" for name in inherited],
            f"-DSYLVITE_BUILD={BUILD}",
            f"-DSYLVITE_BACKENDS={backends}",
            f"-DSYLVITE_TUNINGS={self.tunings}",
            status=status,
        )
        return " ".join((result.stdout + result.stderr).split())

    def compile(self):
        run(cached("CMAKE_COMMAND"), "--build", self.build, "--target", "explain", "-j", "2")

    def explain(self, variant, *posing):
        lines = run(self.build / "explain", *posing).stdout.splitlines()
        (line,) = (line for line in lines if line.startswith(f"using {variant} "))
        return line

    def functions(self, device):
        """The function in each of the device's rows of the catalog."""
        rows = (self.build / "kernels/jpeg/catalog.cpp").read_text().splitlines()
        return [re.search(r"\w+_argv", row)[0] for row in rows if f'{{"{device}"' in row]


@pytest.fixture(scope="module")
def rebuild(tmp_path_factory):
    return Rebuild(tmp_path_factory.mktemp("rebuild"))


@pytest.fixture
def encode(tuned):
    """The tuner's record of the encoder, with knobs that it tried and that are not the default."""
    (record,) = (record for record in records(tuned) if record["variant"] == ENCODE)
    trial = next(
        trial
        for trial in logged(tuned)
        if trial["knobs"].keys() == record["knobs"].keys()
        and trial["knobs"] != record["default_knobs"]
    )
    return record | {"knobs": trial["knobs"], "code": trial["code"]}


def names(line, knobs):
    listed = re.search(r"\[(.*)\]", line)[1]
    return set(listed.split(",")) == {f"{name}:{value}" for name, value in knobs.items()}


def test_another_program_gets_the_tuned_schedules(tuned, rebuild):
    assert {trial["status"] for trial in logged(tuned)} == {"ok"}
    assert len(records(tuned)) == 2
    rebuild.configure(records(tuned))
    rebuild.compile()
    for record in records(tuned):
        line = rebuild.explain(record["variant"])
        assert line.endswith(f"tuned on {record['device']} for workload {WORKLOAD}")
        assert names(line, record["knobs"])


def test_dispatch_goes_by_device_then_architecture_then_size(encode, rebuild):
    odd_name = 'B "quoted"; \\ @rows@ ${x}'
    plain = encode | {"knobs": encode["default_knobs"], "code": encode["default_code"]}
    rebuild.configure(
        [
            plain | {"device": "A", "workload": "wide", "call": "wide", "size": 4000},
            encode | {"device": "A", "workload": "narrow", "size": 160},
            plain | {"device": odd_name, "size": 500},
        ]
    )
    rebuild.compile()
    architecture = encode["architecture"]
    own = rebuild.explain(ENCODE, "A", architecture)
    assert own.endswith("tuned on A for workload narrow")
    assert names(own, encode["knobs"])
    assert f"tuned on {odd_name} for" in rebuild.explain(ENCODE, odd_name, architecture)
    assert "tuned on A, of the same architecture" in rebuild.explain(ENCODE, "C", architecture)
    stranger = rebuild.explain(ENCODE, "C", architecture + "-and-more")
    assert stranger.endswith(
        "default schedule, since no tuning is for this device or its architecture"
    )
    assert names(stranger, encode["default_knobs"])

    borrowed = rebuild.explain(ENCODE, odd_name, architecture, "A")
    assert borrowed.endswith("tuned on A, as the context asks, for workload narrow")
    assert names(borrowed, encode["knobs"])
    untuned = rebuild.explain(ENCODE, "A", architecture, "none")
    assert untuned.endswith("default schedule, as the context asks")
    assert names(untuned, encode["default_knobs"])
    # A has no record of the decoder, and the shipped one of its architecture does not stand in.
    decoder = rebuild.explain(ENCODE.replace("encode", "decode"), "C", architecture, "A")
    assert decoder.endswith("default schedule, since no tuning is for A")


@pytest.mark.parametrize("change", [{"halide": "20.0.0"}, {"code": "0" * 16}])
def test_a_record_of_other_code_stays_in_use(encode, rebuild, change):
    rebuild.configure([encode | change | {"device": "A"}])
    rebuild.compile()
    line = rebuild.explain(ENCODE, "A", encode["architecture"])
    assert line.endswith("but timed on other code")
    assert names(line, encode["knobs"])


def test_a_record_with_a_knob_that_is_gone_gives_the_default_and_the_reason(encode, rebuild):
    rebuild.configure([encode | {"device": "A", "knobs": encode["knobs"] | {"gone": 1}}])
    rebuild.compile()
    line = rebuild.explain(ENCODE, "A", encode["architecture"] + "-and-more")
    assert "since the tuning for A is no longer valid: there is no knob gone" in line
    assert names(line, encode["default_knobs"])


def test_identical_knob_sets_compile_once(encode, rebuild, tmp_path):
    if "cuda" not in cached("SYLVITE_BACKENDS"):
        missing_backend("cuda", "this build has no CUDA back end")
    arguments = ["--op", "jpeg", "--workload", "element:u8,layout:nchw,width:35"]
    tune("plan", *arguments, "--device", "cuda", "--remote", "--out", tmp_path)
    (task,) = (
        t for t in json.loads((tmp_path / "plan").read_text())["tasks"] if t["variant"] == ENCODE
    )
    default = task["default"]
    changed = default | {"tile_rows": default["tile_rows"] * 2}
    common = encode | {key: task[key] for key in ["backend", "default_code"]}
    settings = [default, default | {"registers": 64}, changed, changed | {"registers": 128}]
    rebuild.configure(
        [
            common | {"device": "A", "call": str(knobs), "knobs": knobs, "default_knobs": default}
            for knobs in settings
        ],
        backends="cuda",
    )
    rebuild.compile()
    first, second, third, fourth = rebuild.functions("A")
    assert first == second == f"{ENCODE}_cuda_argv"
    assert third == fourth != first


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:-20], "is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: text.replace('"size"', '"sighs"'), "is damaged"),
        (lambda text: text.replace('"version": 1', '"version": "1"'), "is damaged: 'version'"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "has version 3"),
    ],
)
def test_a_damaged_file_stops_the_build_by_name(encode, rebuild, damage, words):
    content = damage(json.dumps({"version": 1, "records": [encode]}))
    assert f"{rebuild.file} {words}" in rebuild.configure(content, status=1)


def test_a_plan_of_other_code_is_refused(encode, tmp_path):
    tune("plan", "--op", "jpeg", "--device", "cpu", "--out", tmp_path)
    plan = tmp_path / "plan"
    plan.write_text(plan.read_text().replace(encode["default_code"], "0" * 16))
    assert "from another build" in tune("measure", tmp_path, status=1).stderr


@pytest.mark.parametrize(
    ("workload", "words"),
    [("tiny", "no workload 'tiny'"), ("depth:3", "no field depth"), ("width:-1", "positive")],
)
def test_a_bad_workload_says_why(tuned, tmp_path, workload, words):
    arguments = ["--op", "jpeg", "--device", "cpu", "--workload", workload, "--out", tmp_path]
    assert words in tune(*arguments, status=1).stderr
