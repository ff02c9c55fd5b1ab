import json
import re

import pytest
from generators.planner import headers
from generators.planner.errors import PlanError
from generators.planner.functions import functions_of
from generators.planner.manifest import Manifest
from generators.planner.signatures import Signatures

SIGNATURE = "x=input:uint16:2 factor=scalar:int32_t:0 y=output:uint16:2"
ARGUMENTS = {
    "x": {"shape": ["rows", "columns"], "type": "{type}"},
    "y": {"shape": ["rows", "(columns + 1) // 2 * factor"], "type": "{type}"},
    "factor": {"range": [1, 4]},
}
VARIANTS = [
    {"name": "zoom_{type}_2", "spec": {"type": ["f16", "bf16"], "factor": 2}},
    {"name": "zoom_{type}", "spec": {"type": "f16"}},
]


@pytest.fixture
def read(tmp_path):
    generator = tmp_path / "generator"
    generator.write_text(f"#!/bin/sh\nfor _ in 1 2 3; do echo {SIGNATURE}; done\n")
    generator.chmod(0o755)

    def read(doc="", **changes):
        variants = [entry | {"generator": "zoom", "backends": ["cpu"]} for entry in VARIANTS]
        function = {"doc": doc, "arguments": ARGUMENTS | changes}
        content = {"functions": {"zoom": function}, "variants": variants}
        (tmp_path / "variants.json").write_text(json.dumps(content))
        manifest = Manifest("zoom", str(tmp_path))
        return functions_of(manifest, Signatures(generator, manifest.variants()))

    return read


def test_a_function_has_its_tensors_first_and_a_form_for_each_variant(read):
    (zoom,) = read()
    assert [each.name for each in zoom.parameters] == ["x", "y", "factor"]
    assert zoom.parameters[1].shape[1].cpp == "(std::floor((sizes[1] + 1.0) / 2.0) * scalars[2])"
    assert [(form.types, form.fixed) for form in zoom.forms] == [
        (["float16"] * 2, [(2, 2)]),
        (["bfloat16"] * 2, [(2, 2)]),
        (["float16"] * 2, []),
    ]


def test_the_users_text_stays_inside_its_comment(read):
    header = headers.c_header("zoom", read(doc="Ends */ early"))
    assert "early" not in re.sub(r"(?s)/\*.*?\*/", "", header)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"x": {"shape": ["rows"]}}, "x has rank 2, and its 'shape' has 1"),
        ({"y": {"shape": ["rows", "depth"]}}, "depth is neither an integer scalar nor"),
        ({"y": {"shape": ["rows", "abort()"]}}, "may have only names"),
        ({"y": {"shape": ["rows", "2 *"]}}, "is not an expression"),
        ({"z": {}}, "cannot have 'z'"),
        ({"factor": {"rang": [1, 2]}}, "factor cannot have 'rang'"),
        ({"factor": {"range": [1, 2], "default": 3}}, "default of factor is outside"),
        ({"x": ARGUMENTS["x"] | {"type": "f8"}}, "cannot have the type 'f8'"),
        ({"x": 5}, "in the function zoom"),
    ],
)
def test_a_fault_is_named_with_the_manifest(read, changes, words):
    with pytest.raises(PlanError, match=r"variants\.json is damaged: .*" + re.escape(words)):
        read(**changes)
