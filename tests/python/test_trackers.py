"""What a tracker needs of detect, latch and match: masks, spread, OpenCV's points and no waits."""

from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

import sylvite
import sylvite.torch as ours

pytestmark = pytest.mark.operator("latch")

IMAGE = np.array(Image.open(Path(__file__).parents[2] / "apps/demo/astronaut.png").convert("L"))


def test_spread_reaches_the_faint_three_quarters():
    texture = np.kron(np.random.default_rng(1).uniform(-120, 120, (96, 128)), np.ones((5, 5)))
    contrast = np.full(texture.shape, 0.4)
    contrast[:240, :320] = 1
    frame = (128 + texture * contrast).astype(np.uint8)

    def faint_share(**options):
        points = sylvite.detect(frame, 500, **options)
        assert len(points) == 500
        return np.mean((points[:, 0] >= 320) | (points[:, 1] >= 240))

    assert faint_share() < 0.1
    assert faint_share(spread=True) >= 0.6


@pytest.mark.parametrize("dtype", [bool, np.uint8])
def test_a_mask_keeps_the_strongest_points_that_lie_on_it(dtype):
    mask = np.random.default_rng(1).random(IMAGE.shape).T < 0.3
    every = sylvite.detect(IMAGE, 100_000)
    x, y = np.floor(every[:, :2].T + 0.5).astype(int)
    found = sylvite.detect(IMAGE, 200, mask=mask.astype(dtype))
    np.testing.assert_array_equal(found, every[mask[y, x]][:200])
    with pytest.raises(ValueError, match="mask must be"):
        sylvite.detect(IMAGE, mask=mask[1:])


def test_latch_takes_opencvs_keypoints():
    cv2 = pytest.importorskip("cv2")
    points = cv2.ORB_create(50).detect(IMAGE)
    rows = np.array([[*point.pt, point.size, point.angle] for point in points], np.float32)
    np.testing.assert_equal(sylvite.latch(IMAGE, points), sylvite.latch(IMAGE, rows))
    assert sylvite.latch(IMAGE, ())[0].shape == (0, 64)


def track(first, second, mask, library=ours, padded=True):
    found = [library.detect(f, 300, mask=mask, spread=True, padded=padded) for f in (first, second)]
    (a, valid_a), (b, valid_b) = map(library.latch, (first, second), found)
    return library.match(a, b, valid_a=valid_a, valid_b=valid_b, padded=padded)


def frames(device, shift):
    arrays = IMAGE, np.roll(IMAGE, shift, 1), IMAGE > 40
    return [torch.from_numpy(array).to(device) for array in arrays]


def test_padded_matches_are_the_same_with_spare_rows(device):
    given = frames(device, 7)
    expected = track(*(each.cpu().numpy() for each in given), sylvite, padded=False)
    assert 100 < len(expected) < 300
    np.testing.assert_array_equal(track(*given, padded=False).cpu(), expected)
    spare = np.full((300 - len(expected), 3), -1)
    for run in (track, torch.compile(track, fullgraph=True, backend="aot_eager")):
        np.testing.assert_array_equal(run(*given).cpu(), np.concatenate([expected, spare]))


@pytest.mark.cuda
def test_a_tracking_step_replays_from_one_graph():
    given, graph = frames("cuda", 7), torch.cuda.CUDAGraph()
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        track(*given)
    with torch.cuda.graph(graph, stream=stream):
        matches = track(*given)
    given[1].copy_(frames("cuda", 20)[1])
    graph.replay()
    assert torch.equal(matches, track(*given))
