"""sylvite beside OpenCV: matches on the Oxford affine set, and one thread's time to describe.

FOLDER holds bark/img1.png, bark/H1to2p.xml and so on, as opencv_extra does under
testdata/cv/detectors_descriptors_evaluation/images_datasets. Run it under `taskset -c 0`.
"""

import argparse
import importlib
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import sylvite

cv2: Any = importlib.import_module("cv2")
Features = tuple[Any, Any]  # Positions, and descriptors.


def orb(image: Any) -> Features:
    keypoints, descriptors = cv2.ORB_create(2000).detectAndCompute(image, None)
    return cv2.KeyPoint_convert(keypoints), descriptors


def ours(nbytes: int) -> Callable[[Any], Features]:
    def features(image: Any) -> Features:
        keypoints = sylvite.detect(image, 2000)
        return keypoints[:, :2], sylvite.latch(image, keypoints, nbytes=nbytes)[0]

    return features


def score(scene: Path, features: Callable[[Any], Features]) -> Any:
    """(correct, kept) over the scene's five pairs: ratio 0.8, correct within 3 pixels."""
    views = [features(cv2.imread(scene / f"img{i}.png", cv2.IMREAD_GRAYSCALE)) for i in range(1, 7)]
    counts = np.zeros(2, int)
    for i, (positions, descriptors) in enumerate(views[1:], 2):
        storage = cv2.FileStorage(str(scene / f"H1to{i}p.xml"), cv2.FILE_STORAGE_READ)
        expected = cv2.perspectiveTransform(views[0][0][None], storage.getFirstTopLevelNode().mat())
        for best, second in cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(views[0][1], descriptors, k=2):
            if best.distance < 0.8 * second.distance:
                counts += np.hypot(*(expected[0, best.queryIdx] - positions[best.trainIdx])) < 3, 1
    return counts


def compare_speed(image: Any, count: int = 10000) -> None:
    height, width = image.shape
    points = np.random.default_rng(1).uniform(
        [30, 30, 31, 0], [width - 30, height - 30, 31, 360], (count, 4)
    )
    keypoints = [cv2.KeyPoint(*point) for point in points]
    for nbytes in 32, 64:
        calls = {
            "OpenCV": partial(cv2.xfeatures2d.LATCH_create(nbytes).compute, image, keypoints),
            "sylvite": partial(sylvite.latch, image, points, mode="opencv", nbytes=nbytes),
        }
        for name, call in calls.items():
            seconds = min(timeit.repeat(call, timer=time.process_time, number=1, repeat=7))
            print(f"{name}, {nbytes} bytes: {1e6 * seconds / count:.2f} µs a point")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("FOLDER", type=Path)
    parser.add_argument("--only", choices=["quality", "speed"])
    options = parser.parse_args()
    scenes = sorted(path.parent for path in options.FOLDER.glob("*/img1.png"))
    cv2.setNumThreads(1)
    print("OpenCV", cv2.__version__)
    if options.only != "speed":
        for name, features in ("ORB", orb), ("64 bytes", ours(64)), ("32 bytes", ours(32)):
            counts = {scene.name: score(scene, features) for scene in scenes}
            counts["all"] = sum(counts.values())
            print(
                name,
                *(f"{scene} {n} {n / kept:.3f}" for scene, (n, kept) in counts.items()),
                sep="; ",
            )
    if options.only != "quality":
        compare_speed(cv2.imread(scenes[0] / "img1.png", cv2.IMREAD_GRAYSCALE))


if __name__ == "__main__":
    main()
