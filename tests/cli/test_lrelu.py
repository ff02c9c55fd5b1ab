from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.command("lrelu")


def correlate(planes, taps):
    windows = np.lib.stride_tricks.sliding_window_view(planes, taps.shape, axis=(-2, -1))
    return np.einsum("...ij,ij", windows, taps)


def test_no_filters_in_a_read_only_home_with_no_compiler(sylvite):
    np.save("x.npy", [-1, 0.5, 4])
    Path("home").mkdir(mode=0o555)
    options = ["--gain", 2, "--slope", 0.25, "--clamp", 3, "--device", "cpu"]
    result = sylvite("lrelu", "x.npy", "y.npy", *options, env={"HOME": "home", "PATH": ""})
    assert result.returncode == 0, result.stderr
    assert np.load("y.npy").tolist() == [-0.5, 1, 3]
    assert not list(Path("home").iterdir())


@pytest.mark.parametrize(("dtype", "tolerance"), [("f2", 1e-3), ("f4", 1e-5), (">f8", 1e-12)])
def test_matches_the_steps_in_numpy(sylvite, device, dtype, tolerance):
    random = np.random.default_rng(0)
    x = random.normal(size=(2, 9, 11)).astype(dtype)
    fu, fd = random.normal(size=12).astype("f4"), random.normal(size=(5, 4)).astype("f4")
    bias = np.array([0.5, -0.25])
    for name, array in {"x": np.asfortranarray(x), "fu": fu, "fd": fd, "b": bias}.items():
        np.save(name, array)

    files = "x.npy y.npy --fu fu.npy --fd fd.npy -b b.npy"
    options = "--up 2 --down 2 --padding -1,8,7,6 --clamp 9 --flip-filter --explain"
    result = sylvite("lrelu", *files.split(), *options.split(), "--device", device)
    assert result.returncode == 0, result.stderr
    assert "using filtered_lrelu_" in result.stdout

    padded = np.zeros((2, 7 + 18 + 6, 22 + 8))
    padded[:, 7:25:2, :22:2] = x + bias[:, None, None]
    upsampled = correlate(padded[..., 1:], np.outer(fu.astype("f8"), fu)) * 4 * np.sqrt(2)
    activated = np.maximum(upsampled, 0.2 * upsampled).clip(-9, 9)
    expected = correlate(activated, fd)[:, ::2, ::2]
    y = np.load("y.npy")
    assert (y.shape, y.itemsize) == (expected.shape, x.itemsize)
    assert np.linalg.norm(y - expected) <= tolerance * np.linalg.norm(expected)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("x.npy y.npy --up 0", "up is 0"),
        ("x.npy y.npy --padding -3", "would be empty"),
        ("x.npy y.npy --padding 1,2,3", "--padding"),
        ("x.npy y.npy --fu x.npy", "x.npy: taps is float32[2, 4, 4]"),
        ("x.npy y.npy --bias x.npy", "b is"),
        ("missing.npy y.npy", "missing.npy"),
        ("x.npy x.npy", "would replace an input"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(sylvite, arguments, words):
    np.save("x.npy", np.ones((2, 4, 4)))
    result = sylvite("lrelu", *arguments.split(), "--device", "cpu")
    assert result.returncode != 0
    assert words in result.stderr
    assert [path.name for path in Path().iterdir()] == ["x.npy"]
    assert (np.load("x.npy") == 1).all()
