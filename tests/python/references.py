"""The operators from Pillow and from plain PyTorch ops, in float64."""

import io

import numpy as np
import torch
from PIL import Image
from torch.nn import functional

ACTIVATIONS = {
    "linear": lambda x: x,
    "relu": torch.relu,
    "lrelu": lambda x: functional.leaky_relu(x, 0.2),
    "tanh": torch.tanh,
    "sigmoid": torch.sigmoid,
    "elu": functional.elu,
    "selu": functional.selu,
    "softplus": functional.softplus,
    "swish": functional.silu,
}
TOLERANCES = {torch.float16: 2e-3, torch.bfloat16: 2e-2, torch.float32: 1e-5, torch.float64: 1e-12}


def photos(*shape):
    return np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8)


def jpeg(images, quality, subsampling="420"):
    """Of uint8 images with their channels last."""
    if images.ndim == 4:
        qualities = np.broadcast_to(quality, len(images))
        return np.stack([jpeg(*pair, subsampling) for pair in zip(images, qualities, strict=True)])
    file = io.BytesIO()
    options = {"subsampling": ":".join(subsampling)} if images.ndim == 3 else {}
    Image.fromarray(images).save(file, "JPEG", quality=int(quality), **options)
    return np.array(Image.open(file))


def bias_act(x, b=None, dim=1, act="linear", gain=None, clamp=None):
    x = x.double()
    if b is not None:
        x = (x.movedim(dim, -1) + b.double()).movedim(-1, dim)
    usual_gain = 2**0.5 if act in ("relu", "lrelu", "swish") else 1
    y = ACTIVATIONS[act](x) * (usual_gain if gain is None else gain)
    return y if clamp is None else y.clamp(-clamp, clamp)


def upfirdn2d(x, f, up=1, down=1, padding=0, flip_filter=False, gain=1):
    (up_x, up_y), (down_x, down_y) = np.broadcast_to(up, 2), np.broadcast_to(down, 2)
    f = torch.ones(1) if f is None else f
    f = f.to(x.device, torch.float64)
    f = torch.outer(f, f) if f.ndim == 1 else f
    planes = x.double().flatten(0, 1)[:, None]
    spread = planes.new_zeros(len(planes), 1, x.shape[2] * up_y, x.shape[3] * up_x)
    spread[..., ::up_y, ::up_x] = planes
    padded = functional.pad(spread, np.repeat(padding, 4 // np.size(padding)).tolist())
    filtered = functional.conv2d(padded, (f if flip_filter else f.flip(0, 1))[None, None])
    return gain * filtered[:, 0, ::down_y, ::down_x].unflatten(0, x.shape[:2])


def filtered_lrelu(
    x, fu, fd, b, up=1, down=1, padding=0, gain=2**0.5, slope=0.2, clamp=None, flip_filter=False
):
    upsampled = upfirdn2d(bias_act(x, b), fu, up, 1, padding, flip_filter, gain * up**2)
    activated = bias_act(functional.leaky_relu(upsampled, slope), clamp=clamp)
    return upfirdn2d(activated, fd, 1, down, 0, flip_filter)


def taps(*shape, device="cpu"):
    f = torch.rand(shape) + 0.1
    return (f / f.sum()).to(device)


def assert_close(actual, expected, tolerance=None):
    """Within the rounding of `actual`'s type, relative to the whole."""
    actual = torch.as_tensor(actual)
    assert actual.shape == expected.shape
    error = (actual.double().cpu() - expected.double().cpu()).norm()
    assert error <= (tolerance or TOLERANCES[actual.dtype]) * expected.double().norm().cpu()
