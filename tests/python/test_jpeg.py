import numpy as np
import pytest
import references
import torch
from PIL import Image

import sylvite
from sylvite.torch import RandomJPEG, jpeg_distort

pytestmark = pytest.mark.operator("jpeg_distort")

IMAGES = references.photos(3, 21, 34, 3)
AT_50 = references.jpeg(IMAGES, 50)
equal = np.testing.assert_array_equal


def planar(device):
    return torch.from_numpy(IMAGES).to(device).permute(0, 3, 1, 2).contiguous() / 255


def levels(planar_floats):
    return (planar_floats.detach() * 255).round().movedim(-3, -1).cpu().numpy()


@pytest.mark.parametrize("subsampling", ["420", "422", "444"])
def test_matches_pillow(backend, subsampling):
    result = sylvite.jpeg_distort(IMAGES, [1, 60, 100], subsampling=subsampling, device=backend)
    assert type(result) is np.ndarray
    equal(result, references.jpeg(IMAGES, [1, 60, 100], subsampling))


@pytest.mark.parametrize(
    "images",
    [
        IMAGES[0],
        IMAGES[0, ..., 0],
        IMAGES[::-1, ::2, ::-1, ::-1],
        np.asfortranarray(IMAGES),
        np.broadcast_to(IMAGES[0], IMAGES.shape),
        Image.fromarray(IMAGES[0]),
    ],
    ids=["one", "grey", "reversed", "fortran", "read-only", "pillow"],
)
def test_takes_any_view(images):
    equal(sylvite.jpeg_distort(images, 50), references.jpeg(np.array(images), 50))


def test_an_empty_batch():
    assert sylvite.jpeg_distort(IMAGES[:0], 50).shape == (0, 21, 34, 3)


@pytest.mark.parametrize("quality", [np.int64(50), 50.0, np.array(50), np.uint8([50] * 3)])
def test_forms_of_quality(quality):
    equal(sylvite.jpeg_distort(IMAGES, quality, subsampling=420), AT_50)


@pytest.mark.parametrize("dtype", ["float16", "float32", ">f4"])
def test_floats_change_layout(dtype):
    result = sylvite.jpeg_distort((IMAGES / 255).astype(dtype), 50, out_layout="NCHW")
    assert result.dtype == np.dtype(dtype).newbyteorder("=")
    equal(levels(torch.from_numpy(result).float()), AT_50)


@pytest.mark.parametrize(
    ("rois", "form"), [([5, 2, 20, 9], "xywh"), ([[5, 2, 25, 11]] * 3, "corners")]
)
def test_regions(rois, form):
    expected = np.zeros_like(IMAGES)
    expected[:, :9, :20] = references.jpeg(IMAGES[:, 2:11, 5:25], 50)
    equal(sylvite.jpeg_distort(IMAGES, 50, rois=rois, roi_format=form), expected)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"quality": 0}, ValueError, "quality is 0"),
        ({"quality": 2**40}, ValueError, "quality"),
        ({"quality": 0.5}, ValueError, "quality is 0.5"),
        ({"quality": [50, 50]}, ValueError, "one for each image"),
        ({"quality": [50, 50, 2**32 + 50]}, ValueError, r"\[2\]"),
        ({"quality": ["50"] * 3}, TypeError, "quality"),
        ({"subsampling": "411"}, ValueError, "subsampling"),
        ({"layout": "NCHW"}, ValueError, "channels"),
        ({"out_layout": "HWC"}, ValueError, "out_layout"),
        ({"rois": [30, 0, 8, 8]}, ValueError, "leaves an image"),
        ({"images": IMAGES / 255}, ValueError, "float64"),
        ({"images": IMAGES > 0}, TypeError, "images"),
        ({"images": "photo.jpg"}, TypeError, "images"),
        ({"device": "tpu"}, ValueError, "tpu"),
        ({"device": "cuda:99"}, RuntimeError, "cuda"),
    ],
)
def test_errors_name_the_cause(arguments, error, message):
    with pytest.raises(error, match=message):
        sylvite.jpeg_distort(**{"images": IMAGES, "quality": 50, **arguments})


def test_tensors_stay_on_their_device(device):
    images = torch.from_numpy(IMAGES).to(device)
    for distort in (sylvite.jpeg_distort, jpeg_distort):
        for quality in (50, [50] * 3, torch.tensor(50), torch.full((3,), 50, device=device)):
            result = distort(images, quality)
            assert result.device == images.device
            equal(result.cpu(), AT_50)


def test_no_gradient_unless_asked_for(device):
    assert not jpeg_distort(planar(device).requires_grad_(), 50, layout="NCHW").requires_grad


@pytest.mark.parametrize("out_layout", ["NCHW", "NHWC"])
def test_the_straight_through_gradient_is_the_identity(device, out_layout):
    images = planar(device).requires_grad_()
    result = jpeg_distort(images, 50, layout="NCHW", out_layout=out_layout, straight_through=True)
    result = result.movedim(-1, 1) if out_layout == "NHWC" else result
    gradient = torch.randn_like(images)
    result.backward(gradient)
    equal(levels(result), AT_50)
    assert torch.equal(images.grad, gradient)


@pytest.mark.parametrize("roi_format", ["xywh", "corners"])
def test_the_gradient_returns_to_the_region(device, roi_format):
    images = planar(device).requires_grad_()
    regions = [(5, 2, 20, 9), (0, 0, 34, 21), (33, 20, 1, 1)]
    corners = [(x, y, x + width, y + height) for x, y, width, height in regions]
    rois = torch.tensor(corners if roi_format == "corners" else regions, device=device)
    gradient, expected = torch.randn_like(images), torch.zeros_like(images)
    for n, (x, y, width, height) in enumerate(regions):
        expected[n, :, y : y + height, x : x + width] = gradient[n, :, :height, :width]
    jpeg_distort(
        images, 50, layout="NCHW", rois=rois, roi_format=roi_format, straight_through=True
    ).backward(gradient)
    assert torch.equal(images.grad, expected)


def test_opcheck(device):
    rois = torch.tensor([[5, 2, 20, 9]] * 3, device=device)
    arguments = (planar(device).requires_grad_(), None, rois, 50, "422", "NCHW", "NHWC", "xywh")
    torch.library.opcheck(torch.ops.sylvite.jpeg_distort.default, arguments)


def test_random_jpeg_draws_each_quality_of_its_range(device):
    candidates = {references.jpeg(IMAGES[0], q).tobytes(): q for q in range(19, 24)}
    batch = planar(device)[0].expand(40, -1, -1, -1)
    results = levels(RandomJPEG((20, 22))(batch)).astype(np.uint8)
    assert {candidates[image.tobytes()] for image in results} == {20, 21, 22}


def test_random_jpeg_refuses_a_bad_range():
    with pytest.raises(ValueError, match="quality"):
        RandomJPEG((90, 30))
