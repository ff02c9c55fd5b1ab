import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

import sylvite

pytestmark = pytest.mark.operator("latch")

ROOT = Path(__file__).parents[2]
OPENCV_TABLE = ROOT.parent / "shared/data/opencv_latch_triplets.csv"
PICTURE = Image.open(ROOT / "apps/demo/astronaut.png").convert("L")
IMAGE = np.asarray(PICTURE)


def features(image, device=None, **options):
    keypoints = sylvite.detect(image, 1000, device=device)
    descriptors, valid = sylvite.latch(image, keypoints, device=device, **options)
    return keypoints[valid], descriptors[valid]


def correct_matches(degrees, zoom, tilt, device=None, **options):
    """How many matches under this homography are right to 3 pixels, and their share."""
    c, s = zoom * np.cos(np.radians(degrees)), zoom * np.sin(np.radians(degrees))
    centre = np.array([[1, 0, 256], [0, 1, 256], [0, 0, 1]])
    homography = centre @ [[c, -s, 0], [s, c, 0], [tilt, 0, 1]] @ np.linalg.inv(centre)
    back = np.linalg.inv(homography) @ np.diag([0.5, 0.5, 1])
    warped = PICTURE.transform(
        (1024, 1024),
        Image.Transform.PERSPECTIVE,
        (back / back[2, 2]).flat[:8],
        Image.Resampling.BILINEAR,
    )
    before, a = features(IMAGE, device, **options)
    after, b = features(np.asarray(warped.reduce(2)) // 2 + 40, device, **options)
    matches = sylvite.match(a, b, device=device)
    x, y, w = homography @ np.c_[before[matches[:, 0], :2] + 0.5, np.ones(len(matches))].T
    right = np.hypot(*(np.c_[x / w, y / w] - 0.5 - after[matches[:, 1], :2]).T) < 3
    return right.sum(), right.mean()


@pytest.mark.parametrize(
    ("warp", "mode", "least"),
    [
        ((35, 1, 0), "pyramid", 500),
        ((200, 0.55, 0), "pyramid", 250),
        ((-70, 1.3, 6e-4), "pyramid", 250),
        ((3, 1, 1e-4), "upright", 200),
        ((120, 1, 0), "opencv", 200),
    ],
)
def test_matches_follow_a_homography(backend, warp, mode, least):
    count, precision = correct_matches(*warp, device=backend, mode=mode)
    assert count > least
    assert precision > 0.9


def test_the_default_table_beats_a_random_one_and_has_no_bank_conflicts():
    table = sylvite.latch_table()
    random = np.random.default_rng(1).integers(-24, 25, (512, 6))
    assert correct_matches(50, 0.6, 8e-4)[0] > correct_matches(50, 0.6, 8e-4, table=random)[0]
    banks = table.reshape(2, 32, 24, 2) @ [1, 57] % 32
    assert (banks == np.arange(32)[:, None]).all()


@pytest.mark.skipif(not OPENCV_TABLE.exists(), reason=f"there is no {OPENCV_TABLE}")
@pytest.mark.parametrize("nbytes", [1, 32, 64])
def test_equals_opencv(backend, nbytes):
    cv2 = pytest.importorskip("cv2", reason="needs opencv-contrib-python-headless")
    pytest.importorskip("cv2.xfeatures2d", reason="this OpenCV lacks the contrib modules")
    points = np.random.default_rng(nbytes).uniform([20, 20, 1, -1], [492, 492, 90, 360], (3000, 4))
    points[:500, 3] = np.arange(500) * 15 % 360  # Where products fall on whole numbers.
    given = [cv2.KeyPoint(*point, class_id=i) for i, point in enumerate(points)]
    kept, expected = cv2.xfeatures2d.LATCH_create(nbytes).compute(IMAGE, given)
    found, valid = sylvite.latch(
        IMAGE, points, mode="opencv", table=OPENCV_TABLE, nbytes=nbytes, device=backend
    )
    assert list(np.flatnonzero(valid)) == [point.class_id for point in kept]
    np.testing.assert_array_equal(found[valid], expected)
    assert not found[~valid].any()


def test_float_images_follow_float64(backend):
    random = np.random.default_rng(1)
    image = random.normal(0, 1e-3, (64, 64)).astype(np.float32)
    patches = np.lib.stride_tricks.sliding_window_view(image.astype(np.float64), (8, 8))
    a, b, c = (patches[28 + y, 28 + x] for x, y in sylvite.latch_table().T.reshape(3, 2, -1))
    contrast = (abs(a - b) - abs(c - b)).sum(axis=(1, 2))
    found, _ = sylvite.latch(image, [[32, 32, 0, 0]], mode="upright", device=backend)
    assert abs(contrast).min() > 1e-7
    np.testing.assert_array_equal(np.unpackbits(found), contrast < 0)


def test_tensors_stay_on_their_device_and_padding_is_invalid(device):
    image = torch.tensor(IMAGE[100:220, 150:300], device=device)
    keypoints = sylvite.detect(image, padded=True)
    descriptors, valid = sylvite.latch(image, keypoints)
    assert (keypoints.shape, valid.dtype, descriptors.device) == (
        (2000, 4),
        torch.bool,
        image.device,
    )
    assert torch.equal(keypoints[valid], sylvite.detect(image))
    np.testing.assert_array_equal(descriptors[valid].cpu(), features(IMAGE[100:220, 150:300])[1])


def test_a_flat_image_gives_nothing():
    keypoints, descriptors = features(np.full((90, 90), 7, np.uint8))
    assert (keypoints.shape, descriptors.shape) == ((0, 4), (0, 64))
    assert sylvite.latch(IMAGE, [], nbytes=3)[0].shape == (0, 3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"image": np.zeros((9, 9, 3), np.uint8)}, "image must be grey"),
        ({"keypoints": [[1, 2]]}, r"float32\[N, 4\]"),
        ({"nbytes": 65}, "nbytes"),
        ({"mode": "orb"}, "mode"),
        ({"table": np.full((512, 6), 280)}, "280 in row 0"),
        ({"table": np.full((512, 6), 0.5)}, "0.5 in row 0"),
        ({"table": np.zeros((513, 6))}, "513 rows"),
        ({"table": __file__}, "test_latch.py: table, line 1"),
    ],
)
def test_refusals_name_the_cause(options, words):
    with pytest.raises(ValueError, match=words):
        sylvite.latch(**{"image": IMAGE, "keypoints": [[50, 50, 31, 0]], **options})


def test_the_learner_is_seeded_and_writes_a_table_that_works(tmp_path, monkeypatch):
    from sylvite import learn_latch

    monkeypatch.setattr(learn_latch, "CANDIDATES_PER_BANK", 64)
    monkeypatch.setattr(learn_latch, "WARPS", 6)
    monkeypatch.chdir(tmp_path)
    PICTURE.save("photo.png")
    monkeypatch.setattr(
        sys, "argv", ["", "photo.png", "-o", "mine.csv", "--pairs=900", "-d", "cpu"]
    )
    learn_latch.main()
    assert Path("mine.csv").read_text().startswith("# sylvite latch table, version 1\n")
    again = learn_latch.learn([PICTURE], pairs=900, device="cpu")
    np.testing.assert_array_equal(sylvite.latch_table("mine.csv"), again)
    assert len(np.unique(again, axis=0)) == 512
    assert correct_matches(35, 1, 0, table="mine.csv")[0] > 500
    with pytest.raises(ValueError, match="gave 0 pairs"):
        learn_latch.learn([Image.new("L", (80, 80))], device="cpu")
