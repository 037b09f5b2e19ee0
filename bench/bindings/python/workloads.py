"""What both programs share with ../main.c: the data, the method of timing and the checks of results."""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 200, 100
DRAWS = WIDTH * HEIGHT
WRITES, WRITE_WORDS = 10_000, 16
SCATTER = 7919  # shares no factor with WRITES
GROUP_SIZE = 64
ROUND_TRIPS = {"round_trip_4k": 1 << 10, "round_trip_4m": 1 << 20}  # in words
WARM_SECONDS = TIMED_SECONDS = 0.5

now = time.perf_counter


def shader_source(name: str) -> str:
    if len(sys.argv) != 2:
        sys.exit(f"usage: {sys.argv[0]} SHADER_FOLDER")
    return (Path(sys.argv[1]) / name).read_text()


def make_dots() -> NDArray[np.float32]:
    """A row of 64 bytes for each draw: the block of dot.vert."""
    y, x = np.divmod(np.arange(DRAWS), WIDTH)
    dots = np.zeros((DRAWS, 16), np.float32)
    dots[:, :8] = np.stack(np.broadcast_arrays(x, y, WIDTH, HEIGHT, x / 255, y / 255, 0, 1), axis=1)
    return dots


def make_words(count: int) -> NDArray[np.uint32]:
    return np.arange(count, dtype=np.uint32)


def make_writes() -> list[tuple[int, NDArray[np.uint32]]]:
    """The offset and the data of each write."""
    pieces = make_words(WRITES * WRITE_WORDS).reshape(WRITES, WRITE_WORDS)
    places = (i * SCATTER % WRITES for i in range(WRITES))
    return [(place * pieces[place].nbytes, pieces[place]) for place in places]


def report(name: str, frame: Callable[[], float], units: int) -> None:
    """`frame` gives the seconds that count."""
    end = now() + WARM_SECONDS
    while now() < end:
        frame()
    samples: list[float] = []
    end = now() + TIMED_SECONDS
    while len(samples) < 3 or now() < end:
        samples.append(frame())
    print(f"{name} {statistics.median(samples) / units * 1e9:.2f}", flush=True)


def check_pixels(pixels: memoryview) -> None:
    y, x = np.divmod(np.arange(DRAWS), WIDTH)
    if not np.array_equal(np.frombuffer(pixels, np.uint32), 0xFF000000 | y << 8 | x):
        sys.exit("a pixel is wrong")


def check_words(results: memoryview, count: int, added: int) -> None:
    if not np.array_equal(np.frombuffer(results, np.uint32), make_words(count) + added):
        sys.exit("a word is wrong")
