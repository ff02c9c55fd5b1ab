"""filter2d with a filter for each image, and with reflected or repeated edges."""

import numpy as np
import pytest
import torch

import sylvite
import sylvite.torch as ours

pytestmark = [pytest.mark.operator("filter_each"), pytest.mark.operator("upfirdn2d")]

EDGES = {"zeros": "constant", "reflect": "reflect", "repeat": "edge"}


def expected(x, filters, edges):
    rows, columns = filters.shape[1:]
    sides = [(0, 0), (0, 0), (rows // 2, (rows - 1) // 2), (columns // 2, (columns - 1) // 2)]
    padded = np.pad(np.asarray(x, np.float64), sides, EDGES[edges])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (rows, columns), (2, 3))
    return np.einsum("nchwij,nij->nchw", windows, np.asarray(filters)[:, ::-1, ::-1])


@pytest.mark.parametrize("edges", EDGES)
@pytest.mark.parametrize("needs_gradient", [False, True])
@pytest.mark.parametrize("taps", [(21, 21), (4, 7), (2, 35)])
def test_each_image_gets_its_filter(device, edges, needs_gradient, taps):
    x, filters = torch.randn(3, 2, 19, 40), torch.randn(3, *taps) / 10
    given = x.to(device).clone().requires_grad_(needs_gradient)
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        y = ours.filter2d(given, filters.flip(1, 2), flip_filter=True, gain=2, edges=edges)
    assert y.requires_grad == needs_gradient
    np.testing.assert_allclose(y.detach().cpu(), 2 * expected(x, filters, edges), atol=1e-4)


@pytest.mark.parametrize("where", ["cpu", "auto"])
def test_one_filter_is_shared_and_placed_as_with_zero_edges(where):
    x, line = np.random.default_rng(1).random((2, 1, 9, 8), np.float32), np.array([1, 2, 4, -3])
    square = np.outer(line, line)[None].repeat(2, 0)
    for f in (line, square[0], square[:1], square.tolist()):
        y = sylvite.filter2d(x, f, edges="repeat", device=where)
        np.testing.assert_allclose(y, expected(x, square, "repeat"), atol=1e-5)
    np.testing.assert_allclose(sylvite.filter2d(x, square), sylvite.filter2d(x, line), atol=1e-5)


def test_it_has_gradients_and_compiles_and_exports():
    class Blur(torch.nn.Module):
        def forward(self, x, filters):
            return ours.filter2d(x, filters, edges="reflect")

    x, filters = torch.randn(2, 1, 4, 5), torch.randn(2, 3, 3)
    assert torch.autograd.gradcheck(Blur(), (x.double().requires_grad_(), filters))
    exported = torch.export.export(Blur(), (x, filters))
    standard = exported.run_decompositions(ours.decompositions())
    assert "sylvite" not in standard.graph_module.code
    for each in (torch.compile(Blur(), fullgraph=True, backend="aot_eager"), standard.module()):
        np.testing.assert_allclose(each(x, filters), expected(x, filters, "reflect"), atol=1e-5)
    with pytest.raises(NotImplementedError, match="no gradient of its own"):
        exported.module()(x.requires_grad_(), filters).sum().backward()


@pytest.mark.parametrize("library", [sylvite, ours])
def test_bad_arguments_are_named(library):
    x, f = torch.ones(2, 1, 4, 4), torch.ones(2, 3, 3)
    for arguments, words in [
        ({"x": x, "f": f, "edges": "wrap"}, "edges"),
        ({"x": x, "f": f, "padding": 1}, "padding must be 0"),
        ({"x": x, "f": torch.ones(3, 3, 3)}, "one for each image"),
        ({"x": x[0], "f": f}, r"x must be \[N, C, H, W\]"),
        ({"x": x, "f": torch.ones(9), "edges": "reflect"}, "too many to reflect"),
    ]:
        with pytest.raises(ValueError, match=words):
            library.filter2d(**arguments)
