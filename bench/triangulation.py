"""Finds an injected level's signs again from its labels alone."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

METRES_PER_DEGREE = math.radians(6_371_008.8)


def read_lines(file: Path) -> list[Any]:
    return [json.loads(line) for line in file.read_text().splitlines()]


def ray(label: Any, sign: Any, yaw: float) -> Any:
    """East, north and up, through the middle of the sign's box."""
    x, y, width, height = sign["box"]
    heading = math.radians(yaw + 360 * ((x + width / 2) / label["width"] - 0.5))
    pitch = math.pi * (0.5 - (y + height / 2) / label["height"])
    level = math.cos(pitch)
    return np.array([level * math.sin(heading), level * math.cos(heading), math.sin(pitch)])


def misses(bench: Path, eye_height: float) -> Iterator[float]:
    """Metres from each posting to where the rays of its own node and a linked one meet. The linked
    node is the nearest to the sign that sees all of it, from either side."""
    rows = (line.split(",") for line in (bench / "graph/nodes.txt").read_text().splitlines())
    nodes = {name: tuple(map(float, numbers)) for name, *numbers in rows}
    links = {tuple(row.split(",")[::2]) for row in (bench / "graph/links.txt").read_text().split()}
    labels = read_lines(bench / "level-1/labels.jsonl")
    for index, posting in enumerate(read_lines(bench / "level-1/postings.jsonl")):
        seen = sorted(
            (label["node"] != posting["node"], sign["distance"], label["node"], label, sign)
            for label in labels
            for sign in label["signs"]
            if sign["posting"] == index and sign["visible"] > 0.98
            if label["node"] == posting["node"] or (posting["node"], label["node"]) in links
        )[:2]
        if len(seen) < 2:
            continue
        across, eyes = [], []
        for *_, name, label, sign in seen:
            yaw, lat, lng = nodes[name]
            east = (lng - posting["position"]["lng"]) * math.cos(math.radians(lat))
            north = lat - posting["position"]["lat"]
            up = eye_height - posting["height"]
            eyes.append(np.array([east * METRES_PER_DEGREE, north * METRES_PER_DEGREE, up]))
            direction = ray(label, sign, yaw)
            across.append(np.eye(3) - np.outer(direction, direction))
        offset = np.linalg.solve(sum(across), across[0] @ eyes[0] + across[1] @ eyes[1])
        yield float(np.linalg.norm(offset))
