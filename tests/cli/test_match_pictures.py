from pathlib import Path

import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.command("match")

PHOTO = Image.open(Path(__file__).parents[2] / "apps/demo/astronaut.png").convert("RGB")


def test_matches_a_phone_photo_with_a_transparent_crop(sylvite, device):
    exif = Image.Exif()
    exif[0x0112] = 6  # Stored on its side.
    PHOTO.rotate(90).save("a.jpg", quality=90, exif=exif)
    PHOTO.crop((100, 40, 400, 300)).convert("RGBA").save("b.png")
    result = sylvite("match", "a.jpg", "b.png", "-o", "m.png", "--npy", "out", "-d", device)
    assert result.returncode == 0, result.stderr

    a, b, matches = (
        np.load(f"out/{name}.npy") for name in ("keypoints_a", "keypoints_b", "matches")
    )
    assert result.stdout.startswith(f"{len(matches)} matches between {len(a)} and {len(b)} ")
    errors = np.hypot(*(a[matches[:, 0], :2] - b[matches[:, 1], :2] - [100, 40]).T)
    assert len(matches) > 200
    assert (errors < 3).mean() > 0.9
    differing = (
        np.load("out/descriptors_a.npy")[matches[:, 0]]
        ^ np.load("out/descriptors_b.npy")[matches[:, 1]]
    )
    np.testing.assert_array_equal(np.unpackbits(differing, axis=1).sum(axis=1), matches[:, 2])

    drawn = np.asarray(Image.open("m.png"))
    assert drawn.shape == (512, 812, 3)
    changed = (drawn[:260, 512:] != np.asarray(Image.open("b.png"))[..., :3]).any(axis=2)
    x, y = b[matches[:, 1], :2].round().astype(int).T
    assert changed[y, x].all()
    assert not changed[:, -10:].any()


def test_keypoints_keep_to_a_mask_and_spread_over_it(sylvite, device):
    PHOTO.save("a.png")
    Image.fromarray(np.broadcast_to(np.arange(512) >= 256, (512, 512))).save("right.png")
    options = ["--mask-a", "right.png", "--spread", "-n", "24", "--npy", ".", "-d", device]
    assert sylvite("match", "a.png", "a.png", *options).returncode == 0
    a, b = (np.floor(np.load(f"keypoints_{side}.npy")[:, :2] + 0.5) for side in "ab")
    assert a[:, 0].min() >= 256 > b[:, 0].min()
    assert len(np.unique(a // 64, axis=0)) == 24

    PHOTO.resize((40, 30)).save("right.png")
    refusal = sylvite("match", "a.png", "a.png", *options)
    assert refusal.returncode != 0
    assert "mask must be like the image" in refusal.stderr


def test_flat_and_tiny_pictures_have_no_matches(sylvite):
    Image.new("L", (200, 100), 9).save("flat.png")
    Image.new("RGB", (1, 1)).save("dot.ppm")
    result = sylvite("match", "flat.png", "dot.ppm", "-o", "m.png", "--npy", ".", "-d", "cpu")
    assert result.stdout.startswith("0 matches between 0 and 0 ")
    assert np.load("matches.npy").shape == (0, 3)
    assert Image.open("m.png").size == (201, 100)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--table", "bad.csv", "-o", "m.png"], 1, "bad.csv: table, line 2"),
        (["--table", "short.csv", "-o", "m.png"], 1, "table has 1 rows"),
        (["-o", "a.png"], 1, "would replace an input"),
        (["-o", "m.gif"], 1, "must end in"),
        (["-o", "m.npy"], 1, "--npy FOLDER"),
        (["--bytes", "65"], 2, "--bytes"),
    ],
)
def test_refusals_write_nothing(sylvite, arguments, status, words):
    Image.new("L", (80, 80)).save("a.png")
    Path("bad.csv").write_text("1,2,3,4,5,6\n1,2,3\n")
    Path("short.csv").write_text("1,2,3,4,5,6\n")
    result = sylvite("match", "a.png", "a.png", "--npy", "out", "-d", "cpu", *arguments)
    assert (result.returncode, words in result.stderr) == (status, True), result.stderr
    assert len(list(Path().iterdir())) == 3
