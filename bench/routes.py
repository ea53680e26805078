"""The part of the benchmark about `route`."""

import json
import random
import statistics
from collections import Counter
from pathlib import Path
from typing import Any

from map_tags import MODES
from maps import EXTRACTS, OSMIUM, extract
from measuring import Data, header, measure, row, trials
from route_check import Checker, Map

TRIPS = 1000
SHORT_WALK = 50
FAULTS = ("closed metres", "barriers passed", "banned turns", "refused wrongly")


def check_trips(file: Path, city: Map, who: str, count: int, scratch: Path) -> dict[str, Any]:
    """Between random shops and addresses."""
    chance, places = random.Random(0), city.shops_and_addresses()
    trips = [chance.sample(places, 2) for _ in range(count)]
    (scratch / "trips").write_text("".join(f"{a[0]} {a[1]} {b[0]} {b[1]}\n" for a, b in trips))
    checker, answers = Checker(city, who), trials("routes", file, who, scratch / "trips")
    figures: Counter[str] = Counter()
    for (start, goal), answer in zip(trips, answers, strict=True):
        if "route" in answer:
            [feature] = json.loads(answer["route"])["features"]
            figures.update({"routes": 1, **checker.faults(feature["geometry"]["coordinates"])})
        else:
            figures["refused wrongly"] += checker.has_a_way(start, goal, SHORT_WALK)
    times = sorted(answer["ms"] for answer in answers)
    return {name: figures[name] for name in ("routes", *FAULTS)} | {
        "median ms": statistics.median(times),
        "99th percentile": times[len(times) * 99 // 100],
    }


def routes(_: Data, scratch: Path) -> None:
    columns = ("Map", "Traveller", "routes", *FAULTS, "median ms", "99th percentile")
    header(f"{TRIPS} trips between shops and addresses", *columns)
    for name in EXTRACTS:
        measure(OSMIUM, "cat", extract(name), "-o", scratch / f"{name}.osm")
        city = Map(scratch / f"{name}.osm")
        for who in MODES:
            figures = check_trips(extract(name), city, who, TRIPS, scratch)
            row(name, who, *(f"{round(value, 1):g}" for value in figures.values()))
