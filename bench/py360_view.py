"""Prints, as JSON, how fast py360convert makes a view, and how far it is from rulenav's."""

import json
import random
import sys
import time
from collections.abc import Callable
from typing import Any

import cv2
import py360convert

panorama = cv2.imread(sys.argv[1])


def view(heading: float) -> Any:
    return py360convert.e2p(panorama, 120, heading, 0, (1024, 1024), mode="bilinear")


def milliseconds(heading: Callable[[], float]) -> float:
    view(heading())
    start = time.perf_counter()
    for _ in range(30):
        view(heading())
    return 1000 * (time.perf_counter() - start) / 30


figures = {
    "version": py360convert.__version__,
    "new heading": milliseconds(lambda: random.uniform(-180, 180)),
    "same heading": milliseconds(lambda: 10),
    "psnr": cv2.PSNR(view(170), cv2.imread(sys.argv[2])),
}
print(json.dumps(figures))
