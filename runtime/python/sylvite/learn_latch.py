"""Learns a LATCH table from your pictures: `python -m sylvite.learn_latch photos/*.jpg -o my.csv`.

It warps each picture at random, pairs the keypoints that both views share, and picks the triplets
that best tell those pairs from others. It needs Pillow.
"""

import argparse
import io
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

import sylvite
from sylvite._latch import MAX_OFFSET, MODES

Array = NDArray[Any]

HEADER = "# sylvite latch table, version 1"
BITS = 512
# A GPU thread makes a byte, and keeps the window in shared memory with this pitch. If the patches
# of byte n all start in bank n % BANKS, the threads of a warp never wait for each other.
BANKS, PITCH = 32, 57
CANDIDATES_PER_BANK = 1024
MAX_SIDE = 1024  # Larger pictures are shrunk.
WARPS = 96  # In all, but at least one for each picture.
MIN_PAIRS = 256


class View(NamedTuple):
    image: Array
    keypoints: Array


def _rotation(angle: float) -> Array:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _random_homography(size: tuple[int, int], upright: bool, random: np.random.Generator) -> Array:
    """About the centre, between positions that count from the picture's corner."""
    turn, zoom = (0.05, 0.9) if upright else (np.pi, 0.5)
    axis = _rotation(random.uniform(0, np.pi))
    tilt = axis @ np.diag([random.uniform(0.65, 1), 1]) @ axis.T
    warp, centre = np.eye(3), np.eye(3)
    warp[:2, :2] = random.uniform(zoom, 1) * _rotation(random.uniform(-turn, turn)) @ tilt
    warp[2, :2] = random.uniform(-0.2, 0.2, 2) / max(size)
    centre[:2, 2] = np.divide(size, 2)
    homography: Array = centre @ warp @ np.linalg.inv(centre)
    return homography


def _photograph(picture: Image.Image, homography: Array, random: np.random.Generator) -> Array:
    """The warped picture, with other focus, exposure, noise and compression."""
    back = np.linalg.inv(homography) @ np.diag(
        [0.5, 0.5, 1]
    )  # At twice the size, against aliasing.
    warped = picture.transform(
        (2 * picture.width, 2 * picture.height),
        Image.Transform.PERSPECTIVE,
        (back / back[2, 2]).ravel()[:8].tolist(),
        Image.Resampling.BICUBIC,
        fillcolor=128,
    )
    blurred = warped.reduce(2).filter(ImageFilter.GaussianBlur(2.5 * random.uniform() ** 2))
    light = 255 * random.uniform(0.5, 1) * (np.asarray(blurred) / 255) ** random.uniform(0.7, 1.5)
    noisy = (light + random.normal(0, 2.5, light.shape)).clip(0, 255).astype(np.uint8)
    saved = io.BytesIO()
    Image.fromarray(noisy).save(saved, "JPEG", quality=int(random.integers(20, 95)))
    return np.asarray(Image.open(saved))


def _shared_keypoints(before: Array, after: Array, homography: Array) -> tuple[Array, Array]:
    """The rows of each that the detector found in both views, with its own errors."""

    def moved(points: Array) -> Array:
        x, y, w = homography @ np.stack(
            [points.real + 0.5, points.imag + 0.5, np.ones(len(points))]
        )
        return np.asarray(x / w - 0.5 + 1j * (y / w - 0.5))

    def as_complex(keypoints: Array) -> tuple[Array, Array]:
        x, y, size, angle = keypoints.astype(np.float64).T
        return x + 1j * y, size * np.exp(1j * np.radians(angle))

    (at, arm), (seen_at, seen_arm) = as_complex(before), as_complex(after)
    expected_at, expected_arm = moved(at), (moved(at + arm / 100) - moved(at)) * 100
    rows, seen = np.nonzero(np.abs(expected_at[:, None] - seen_at) < np.abs(seen_arm) / 16)
    agree = np.abs(np.log(seen_arm[seen] / expected_arm[rows])) < 0.35  # In scale and angle.
    return before[rows[agree]], after[seen[agree]]


def _matching_views(
    pictures: Sequence[Image.Image],
    pairs: int,
    mode: str,
    device: str,
    random: np.random.Generator,
) -> Iterator[tuple[View, View]]:
    warps = max(1, WARPS // len(pictures))
    for picture in pictures:
        image = np.asarray(picture)
        keypoints = sylvite.detect(image, device=device)
        for _ in range(warps):
            homography = _random_homography(picture.size, mode == "upright", random)
            warped = _photograph(picture, homography, random)
            shared = _shared_keypoints(keypoints, sylvite.detect(warped, device=device), homography)
            views = View(image, shared[0]), View(warped, shared[1])
            valid = [sylvite.latch(*view, mode=mode, nbytes=1, device=device)[1] for view in views]
            usable = random.permutation(np.flatnonzero(valid[0] & valid[1]))
            kept = usable[: -(-pairs // (warps * len(pictures)))]
            yield View(image, shared[0][kept]), View(warped, shared[1][kept])


def _candidates(random: np.random.Generator) -> Array:
    """[bank, candidate, 6]: three different patches that start in that bank."""
    offsets = np.arange(-MAX_OFFSET, MAX_OFFSET + 1)
    patches = np.stack(np.meshgrid(offsets, offsets), axis=-1).reshape(-1, 2)
    banks = []
    for bank in range(BANKS):
        choices = patches[patches @ [1, PITCH] % BANKS == bank]
        order = random.random((CANDIDATES_PER_BANK, len(choices))).argsort()
        banks.append(choices[order[:, :3]].reshape(-1, 6))
    return np.array(banks, np.int8)


def _bits(views: Sequence[View], triplets: Array, mode: str, device: str) -> Array:
    """A row for each triplet: its bit for each keypoint, packed into uint64."""
    rows = []
    for table in triplets.reshape(-1, BITS, 6):
        described = [sylvite.latch(*view, mode=mode, table=table, device=device) for view in views]
        bits = np.unpackbits(np.concatenate([descriptors for descriptors, _ in described]), axis=1)
        rows.append(np.packbits(bits[: len(bits) // 64 * 64].T, axis=1))
    return np.ascontiguousarray(np.concatenate(rows)).view(np.uint64)


def _share_set(bits: Array) -> Array:
    return np.asarray(np.bitwise_count(bits).sum(axis=-1) / (64 * bits.shape[-1]))


def _select(first: Array, second: Array) -> list[int]:
    """Greedily widens the gap between the distances of matching and of unrelated pairs, measured
    in standard deviations of the unrelated ones. Correlated bits add to that deviation."""
    ones = _share_set(first)
    unrelated = 2 * ones * (1 - ones)
    gap = unrelated - _share_set(first ^ second)
    # The variance that each candidate would add: its own, and twice its covariances.
    added = np.maximum(unrelated * (1 - unrelated), 1e-6)
    total_gap = variance = 0.0
    chosen = [0] * BITS
    # Each bank in turn, so that the first 32 bytes are a whole table too.
    for half, bit, bank in np.ndindex(BITS // (8 * BANKS), 8, BANKS):
        pool = slice(bank * CANDIDATES_PER_BANK, (bank + 1) * CANDIDATES_PER_BANK)
        best = pool.start + int(
            np.argmax((total_gap + gap[pool]) / np.sqrt(variance + added[pool]))
        )
        chosen[8 * (half * BANKS + bank) + bit] = best
        total_gap += gap[best]
        variance += added[best]
        added += 8 * (_share_set(first & first[best]) - ones * ones[best]) ** 2
        gap[best] = -np.inf
    return chosen


def learn(
    pictures: Sequence[Image.Image],
    *,
    seed: int = 1,
    pairs: int = 16000,
    mode: str = "pyramid",
    device: str = "auto",
) -> Array:
    """512 rows for `sylvite.latch(table=...)`, from about that many pairs of keypoints.

    The same pictures and seed give the same table on every device.
    """
    if not pictures:
        raise ValueError("there are no pictures to learn from")
    random = np.random.default_rng(seed)
    greys = [_grey(picture) for picture in pictures]
    firsts, seconds = zip(*_matching_views(greys, pairs, mode, device, random), strict=True)
    found = sum(len(view.keypoints) for view in firsts)
    if found < MIN_PAIRS:
        raise ValueError(
            f"the pictures gave {found} pairs of keypoints; learning needs {MIN_PAIRS}"
        )
    triplets = _candidates(random).reshape(-1, 6)
    return triplets[_select(*(_bits(views, triplets, mode, device) for views in (firsts, seconds)))]


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I;16"):  # Pillow would clip these.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    grey = ImageOps.exif_transpose(picture).convert("L")
    grey.thumbnail((MAX_SIDE, MAX_SIDE))
    return grey


def main() -> None:
    parser = argparse.ArgumentParser("python -m sylvite.learn_latch", description=__doc__)
    parser.add_argument("pictures", nargs="+", type=Path)
    parser.add_argument("-o", "--output", required=True, type=Path, help="the table file to write")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pairs", type=int, default=16000, help="of keypoints to learn from")
    parser.add_argument("--mode", choices=MODES, default="pyramid")
    parser.add_argument("-d", "--device", default="auto")
    options = vars(parser.parse_args())
    paths, output = options.pop("pictures"), options.pop("output")
    try:
        if output.is_dir() or not output.parent.is_dir():
            raise ValueError(f"{output}: this must name a file, in a folder that exists")
        if output.exists() and any(output.samefile(path) for path in paths):
            raise ValueError(f"{output}: the output would replace an input")
        table = learn([_grey(Image.open(path)) for path in paths], **options)
        partial = output.with_name(f".{output.name}.partial")
        np.savetxt(partial, table, "%d", ",", header=HEADER, comments="")
        partial.replace(output)
    except (OSError, ValueError, RuntimeError, Image.DecompressionBombError) as error:
        sys.exit(f"learn_latch: {error}")
    print(f"wrote {output}")


if __name__ == "__main__":
    main()
