"""Calls that the released Python package took still bind, and mean the same."""

import importlib
import json

import numpy as np
import pytest
from release import RELEASED, require_option

API = json.loads((RELEASED / "python.json").read_text())


@pytest.fixture(scope="module")
def today():
    require_option("SYLVITE_PYTHON")
    return importlib.import_module("python_api")


@pytest.mark.parametrize("name", API["signatures"])
def test_a_signature_has_only_gained_optional_parameters(today, name):
    released, current = API["signatures"][name], today.signatures()[name]
    positional = [each for each in released if each.startswith("POSITIONAL")]
    assert current[: len(positional)] == positional
    assert set(released) <= set(current)
    added = set(current) - set(released)
    assert [each for each in added if "=" not in each and not each.startswith("VAR_")] == []


@pytest.mark.parametrize("schema", API["ops"], ids=lambda schema: schema.split("(")[0])
def test_a_pytorch_op_takes_what_saved_programs_pass(today, schema):
    released = today.torch._C.parse_schema(schema)
    assert today.schemas()[released.name].is_backward_compatible_with(released)


def test_a_table_opens_whole(today):
    expected = np.loadtxt(RELEASED / "table.csv", delimiter=",")
    assert expected.shape == (512, 6)
    np.testing.assert_array_equal(today.sylvite.latch_table(RELEASED / "table.csv"), expected)
