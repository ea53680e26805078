"""Scores what `watch` found on a rendered drive against the signs that stood there."""

import cmath
import json
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# Metres, within which a sign that was found is a true one.
NEAR = 3
# Metres, within which one that counts as invented is taken for a true one that was placed badly.
FAR = 10


def kind_of(category: str, facing: float) -> tuple[str, complex]:
    """With the way that it faces; or, of a one-way arrow, that it points."""
    turn = {"one-way-left": 90, "one-way-right": -90}.get(category, 0)
    return "arrow" if turn else category, cmath.rect(1, math.radians(facing + turn))


def was_in_sight(true: Any) -> bool:
    return bool(true["passed"] and not true["hidden"])


@dataclass
class Score:
    passed: int = 0
    in_sight: int = 0
    errors: list[float] = field(default_factory=list)  # Of those in sight that were mapped.
    found: int = 0
    invented: list[Any] = field(default_factory=list)
    misplaced: int = 0  # Of those invented.


def score(drive: Path, out: Path, lever: float = 1.2) -> Score:
    """Each sign is placed by the true pose of the frame in which it was seen best."""
    truth = json.loads((drive / "truth.json").read_text())
    lines = (drive / "poses.txt").read_text().splitlines()[1:]
    odometry = [[float(word) for word in line.split()] for line in lines]
    result, errors = Score(), dict[int, float]()
    for feature in json.loads((out / "signs.geojson").read_text())["features"]:
        sign = feature["properties"]
        if not sign["restricts"]:
            continue
        _, x, y, *_, qz, qw = odometry[sign["best_frame"]]
        east, north, heading, *_ = truth["track"][sign["best_frame"]]
        seen = complex(sign["x"] - x, sign["y"] - y) / cmath.rect(1, 2 * math.atan2(qz, qw)) - lever
        place = complex(east, north) + seen * cmath.rect(1, math.radians(90 - heading))
        kind, way = kind_of(sign["category"], sign["facing"])
        near, misplaced = {}, False
        for index, true in enumerate(truth["signs"]):
            true_kind, true_way = kind_of(true["category"], true["facing"])
            error = abs(place - complex(true["x"], true["y"]))
            if kind == true_kind and error < NEAR and abs(way - true_way) < math.sqrt(2):
                near[index] = error
            misplaced |= kind == true_kind and error < FAR
        result.found += 1
        if not near:
            result.invented.append(sign)
            result.misplaced += misplaced
        # Two arrows that stand back to back are one sign.
        for index in near if kind == "arrow" else sorted(near, key=near.__getitem__)[:1]:
            errors[index] = min(errors.get(index, NEAR), near[index])
    for index, true in enumerate(truth["signs"]):
        result.passed += true["passed"]
        result.in_sight += was_in_sight(true)
        if was_in_sight(true) and index in errors:
            result.errors.append(errors[index])
    return result


def closures(drive: Path, out: Path, route: Callable[..., Any]) -> tuple[int, int, int]:
    """Of those passed that the map lacks: all, those listed, and those that a route goes round.

    `route` takes the command's arguments, and gives its GeoJSON, or None if there is no legal way.
    """
    lacking = json.loads((drive / "truth.json").read_text())["closures"]
    compared = [
        each["properties"]
        for each in json.loads((out / "comparison.geojson").read_text())["features"]
    ]
    missing = [each for each in compared if each["verdict"] == "missing-from-map"]
    listed = avoided = 0
    for closure in lacking:
        start, end = closure["nodes"]
        listed += any(each["junction"] == start and end in each["to"] for each in missing)
        ends = [f"--{end}={closure[end][1]},{closure[end][0]}" for end in ("from", "to")]
        way = route(drive / "map", *ends, "--signs", out)
        avoided += way is None or bool(way["features"][0]["properties"]["detours"])
    return len(lacking), listed, avoided
