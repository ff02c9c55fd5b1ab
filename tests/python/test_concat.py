import numpy as np
import pytest
import torch

import sylvite
import sylvite.torch

pytestmark = pytest.mark.operator("concat")


@pytest.mark.parametrize("dtype", ["u1", "?", "f2", "i4", "c8", "f8", "M8[s]"])
def test_numpy_arrays_of_any_type_and_strides(backend, dtype):
    base = np.random.default_rng(0).integers(0, 3, (6, 9, 4)).astype(dtype)
    arrays = [base, base[:, :0], base[::-1, ::2], np.broadcast_to(base[:1, :1], (6, 2, 4))]
    joined = sylvite.concat(arrays, -2, device=backend)
    np.testing.assert_array_equal(joined, np.concatenate(arrays, 1), strict=True)


@pytest.mark.parametrize(
    ("arrays", "error", "words"),
    [
        ([], ValueError, "no arrays"),
        ([np.ones((2, 3)), np.ones((2, 4))], ValueError, r"arrays\[1\] is float64\[2, 4\]"),
        ([np.ones(2), np.ones(2, "f4")], ValueError, r"arrays\[1\] is float32"),
        ([np.ones(2, "?"), np.ones(2, "u1")], ValueError, r"arrays\[1\] must be bool"),
        ([np.ones(2, "c16")], TypeError, "1, 2, 4 or 8 bytes"),
        ([np.ones(())], ValueError, "rank 0"),
    ],
)
def test_bad_arrays_are_named(arrays, error, words):
    with pytest.raises(error, match=words):
        sylvite.concat(arrays)


@pytest.mark.parametrize("dtype", [torch.bool, torch.bfloat16, torch.int64, torch.complex64])
def test_tensors_match_torch_cat(device, dtype):
    arrays = [torch.randint(2, (2, n, 3, 5), device=device).to(dtype) for n in (3, 0, 2)]
    assert torch.equal(sylvite.torch.concat(arrays, dim=1), torch.cat(arrays, 1))
    arrays = [array.contiguous(memory_format=torch.channels_last) for array in arrays]
    joined = sylvite.torch.concat(arrays, 1)
    assert torch.equal(joined, torch.cat(arrays, 1))
    assert joined.is_contiguous(memory_format=torch.channels_last)


def test_gradients_of_two_orders(device):
    arrays = [
        torch.randn(2, n, dtype=torch.float64, device=device, requires_grad=n != 1)
        for n in (3, 1, 2)
    ]

    def squared(*arrays):
        return sylvite.torch.concat(arrays, -1) ** 2

    assert torch.autograd.gradcheck(squared, arrays)
    assert torch.autograd.gradgradcheck(squared, arrays)


def test_compiles_into_one_graph(device):
    a, b = (torch.randn(2, n, device=device, requires_grad=True) for n in (3, 1))
    compiled = torch.compile(sylvite.torch.concat, backend="aot_eager", fullgraph=True)
    weights = torch.randn(2, 4, device=device)
    joined = compiled([a, b], 1)
    (joined * weights).sum().backward()
    assert torch.equal(joined, torch.cat([a, b], 1))
    assert torch.equal(torch.cat([a.grad, b.grad], 1), weights)
