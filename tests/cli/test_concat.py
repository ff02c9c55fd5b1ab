from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.command("concat")


def test_matches_numpy(sylvite, device):
    random = np.random.default_rng(0)
    arrays = [random.normal(size=(4, extent, 3)).astype("f4") for extent in (2, 0, 5)]
    np.save("a", np.asfortranarray(arrays[0]))
    np.save("b", arrays[1])
    np.save("c", arrays[2].astype(">f4"))
    result = sylvite("concat", "a.npy", "b.npy", "c.npy", "-o", "y.npy", "--axis", -2, "-d", device)
    assert result.returncode == 0, result.stderr
    np.testing.assert_array_equal(np.load("y.npy"), np.concatenate(arrays, 1), strict=True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("a.npy b.npy -o y.npy", "b.npy: "),
        ("a.npy a.npy -o y.npy --axis 2", "axis is 2"),
        ("a.npy missing.npy -o y.npy", "missing.npy"),
        ("a.npy b.npy -o b.npy --axis 1", "would replace an input"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(sylvite, arguments, words):
    np.save("a", np.ones((2, 3)))
    np.save("b", np.ones((2, 4)))
    result = sylvite("concat", *arguments.split(), "--device", "cpu")
    assert result.returncode != 0
    assert words in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["a.npy", "b.npy"]
    assert np.load("b.npy").shape == (2, 4)
