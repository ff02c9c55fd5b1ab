"""Keypoints, descriptors and matches. Their results are integers or positions, with no gradient."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from sylvite import _latch, _match
from sylvite.torch._custom_op import check_tensor, define


def _define(schema: str, kernel: Callable[..., Any], fake: Callable[..., Any]) -> Any:
    return define(schema, kernel, fake, lambda ctx, inputs, output: None, lambda ctx, dy: ())


_detect_op = _define(
    "detect(Tensor image, Tensor? mask, int max_keypoints, int threshold, bool spread) -> Tensor",
    lambda image, mask, most, threshold, spread: _latch.detect(
        image, most, threshold=threshold, mask=mask, spread=spread, padded=True
    ),
    lambda image, mask, most, *_: image.new_empty((most, 4), dtype=torch.float32),
)
_latch_op = _define(
    "latch(Tensor image, Tensor keypoints, str mode, int nbytes) -> (Tensor, Tensor)",
    lambda image, keypoints, mode, nbytes: _latch.latch(image, keypoints, mode=mode, nbytes=nbytes),
    lambda image, keypoints, mode, nbytes: (
        image.new_empty((keypoints.shape[0], nbytes), dtype=torch.uint8),
        image.new_empty(keypoints.shape[0], dtype=torch.bool),
    ),
)
_match_op = _define(
    "match(Tensor a, Tensor b, Tensor? valid_a, Tensor? valid_b, float ratio, bool cross_check)"
    " -> Tensor",
    lambda a, b, valid_a, valid_b, ratio, cross_check: _match.match(
        a, b, valid_a=valid_a, valid_b=valid_b, ratio=ratio, cross_check=cross_check, padded=True
    ),
    lambda a, *_: a.new_empty((a.shape[0], 3), dtype=torch.int32),
)


def detect(
    image: Tensor,
    max_keypoints: int = 2000,
    *,
    threshold: int = 8,
    mask: Tensor | None = None,
    spread: bool = False,
    padded: bool = False,
) -> Tensor:
    """`sylvite.detect`. With `padded` it is one op, which never waits for the GPU."""
    check_tensor(image, "image")
    keypoints: Tensor = _detect_op(image, mask, max_keypoints, threshold, bool(spread))
    return keypoints if padded else keypoints[~keypoints[:, 0].isnan()]


def latch(
    image: Tensor, keypoints: Any, *, mode: str = "pyramid", table: Any = None, nbytes: int = 64
) -> tuple[Tensor, Tensor]:
    """`sylvite.latch`. It is one op if `keypoints` is a tensor and the table is sylvite's own."""
    check_tensor(image, "image")
    keypoints = keypoints.detach() if isinstance(keypoints, Tensor) else keypoints
    if table is not None or not isinstance(keypoints, Tensor):
        return _latch.latch(image.detach(), keypoints, mode=mode, table=table, nbytes=nbytes)
    descriptors, valid = _latch_op(image.detach(), keypoints, mode, nbytes)
    return descriptors, valid


def match(
    a: Tensor,
    b: Tensor,
    *,
    ratio: float = 0.8,
    cross_check: bool = False,
    valid_a: Tensor | None = None,
    valid_b: Tensor | None = None,
    padded: bool = False,
) -> Tensor:
    """`sylvite.match`. With `padded` it is one op, which never waits for the GPU."""
    check_tensor(a, "a")
    check_tensor(b, "b")
    matches: Tensor = _match_op(a, b, valid_a, valid_b, float(ratio), bool(cross_check))
    return matches if padded else matches[matches[:, 0] >= 0]
