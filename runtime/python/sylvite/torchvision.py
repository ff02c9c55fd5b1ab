"""Transforms that take the place of torchvision's."""

from typing import Any

import numpy as np
import PIL.Image
import torch
from torchvision import tv_tensors
from torchvision.transforms import v2

import sylvite
import sylvite.torch

__all__ = ["JPEG"]


class JPEG(v2.JPEG):  # type: ignore[misc]
    """`v2.JPEG`, with the same inputs, random draws and bytes. It takes GPU tensors too."""

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        quality = params["quality"]
        if isinstance(inpt, PIL.Image.Image) and inpt.mode in ("RGB", "L"):
            return PIL.Image.fromarray(sylvite.jpeg_distort(np.asarray(inpt), quality))
        is_wrapped = isinstance(inpt, tv_tensors.Image | tv_tensors.Video)
        is_plain = isinstance(inpt, torch.Tensor) and not isinstance(inpt, tv_tensors.TVTensor)
        if (is_wrapped or is_plain) and _holds_pictures(inpt):
            images = inpt.as_subclass(torch.Tensor)
            distorted = sylvite.torch.jpeg_distort(images, quality, layout="NCHW")
            return tv_tensors.wrap(distorted, like=inpt) if is_wrapped else distorted
        # torchvision passes masks and boxes through, and refuses the rest in its own words.
        return super().transform(inpt, params)


def _holds_pictures(tensor: torch.Tensor) -> bool:
    return tensor.dtype is torch.uint8 and tensor.ndim >= 3 and tensor.shape[-3] in (1, 3)
