"""The parts of the benchmark about sited signs and real conditions."""

import json
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import quantiles
from typing import Any

from measuring import PROGRAM, ROOT, SHARED, Data, header, measure, row, rulenav, trials
from scipy.spatial import KDTree
from scipy.stats import binomtest

# Of each benchmark, from pixels.
EPISODES = int(os.environ.get("RULENAV_STREET_EPISODES", "100"))
REAL = ("--conditions", "real")
STYLES = ("us", "europe", "uk", "east-asia", "latin-america", "mixed")

# A benchmark's name, folder and hardest level.
World = tuple[str, Path, int]
Options = tuple[str | float, ...]


def make(*words: str | Path, by: Path = PROGRAM) -> None:
    """Runs a command that ends with its `--out`, and keeps what it says beside that."""
    Path(f"{words[-1]}.txt").write_text(measure(by, *words).output)


def town(scratch: Path, *options: str | Path, by: Path = PROGRAM) -> None:
    graph, episodes = scratch / "town", scratch / "town.jsonl"
    measure(by, "town", "--out", graph, "--overwrite")
    measure(by, "episodes", "--graph", graph, "--out", episodes)
    make("build", "--graph", graph, "--episodes", episodes, *options, by=by)


def cities(data: Data, scratch: Path, by: Path = PROGRAM) -> Iterator[World]:
    junctions = ("--mix", "junctions", "--u-turns", "junctions")
    for name, mix in (("Touchdown", ()), ("Touchdown, junctions", junctions)):
        make("build", *data.inputs(), *mix, "--out", scratch / name, by=by)
        yield name, scratch / name, 4
    for name, file, *siting in (
        ("Lower East Side", "manhattan-lower-east-side"),
        ("Helsinki", "helsinki", "--siting", "surveyed"),
        ("Monaco", "monaco"),
    ):
        make("import-osm", SHARED / f"osm/{file}.osm.pbf", *siting, "--out", scratch / name, by=by)
        yield name, scratch / name, 1
    town(scratch, "--siting", "uk", "--out", scratch / "uk", by=by)
    yield "Town", scratch / "uk", 4


@dataclass
class Tally:
    """The episodes of one or several runs."""

    episodes: list[Any] = field(default_factory=list)

    def play(self, bench: Path, *options: str | int | float, by: Path = PROGRAM) -> "Tally":
        """Adds a run, and returns that one's own tally."""
        measure(by, "run", bench, *options, "--out", bench / "run", "--overwrite")
        lines = (bench / "run/episodes.jsonl").read_text().splitlines()
        own = Tally([json.loads(line) for line in lines])
        self.episodes += own.episodes
        return own

    def mean(self, key: str) -> float:
        return 100 * sum(float(each[key]) for each in self.episodes) / len(self.episodes)

    def share(self, key: str) -> str:
        """Of the episodes in which it is not 0."""
        test = binomtest(sum(bool(each[key]) for each in self.episodes), len(self.episodes))
        low, high = test.proportion_ci(method="wilson")
        return f"{100 * test.statistic:.1f} ({100 * low:.0f} to {100 * high:.0f})"

    def __str__(self) -> str:
        broken = sum(bool(each["violated_at"]) for each in self.episodes) / len(self.episodes)
        return f"{self.mean('legal_tc'):.1f} / {self.mean('cvr'):.1f} / {100 * broken:.0f}"


def compare(worlds: Iterable[World], episodes: int, runs: dict[str, Options]) -> dict[str, Tally]:
    """Prints a table of those runs under real conditions, and returns them pooled."""
    print("\nThe agent is `follower`, which knows the route.")
    header("Legal TC / CVR / episodes with a violation (%)", "Benchmark", *runs)
    pooled = {name: Tally() for name in runs}
    for name, bench, level in worlds:
        common = ("--level", level, "--sample", episodes, *REAL)
        row(name, *(pooled[run].play(bench, *common, *options) for run, options in runs.items()))
    row("Pooled", *pooled.values())
    return pooled


def causes(tally: Tally) -> None:
    counts = Counter(each["cause"] for each in tally.episodes if "cause" in each)
    header(f"Causes of loss, in {len(tally.episodes)} episodes", *counts)
    row(*counts.values())


def streets(data: Data, scratch: Path) -> None:
    runs: dict[str, Options] = {
        "`off`": ("--shield", "off", "--sight", "oracle"),
        "`explore`, oracle": ("--sight", "oracle"),
        "`explore`, from pixels": ("--sight", "builtin"),
    }
    pooled = compare(cities(data, scratch), EPISODES, runs)
    *_, pixels = pooled.values()
    causes(pixels)
    header("Pooled, with 95% intervals", "Run", "Legal TC", "Episodes with a violation")
    for name, tally in pooled.items():
        row(name, tally.share("legal_tc"), tally.share("violations"))


def mapped(data: Data, scratch: Path) -> None:
    shield = ("--shield", "mapped")
    runs: dict[str, Options] = {"Oracle": (*shield, "--sight", "oracle"), "From pixels": shield}
    compare(cities(data, scratch), EPISODES, runs)


def forward_camera(data: Data, scratch: Path) -> None:
    """As `streets`. It takes six frames a move, so it plays a third as many episodes."""
    runs: dict[str, Options] = {"All round": (), "Forward camera": ("--camera", "forward")}
    compare(cities(data, scratch), EPISODES // 3, runs)


def junction_distances(bench: Path, level: int) -> list[float]:
    """Metres from each sign of a restriction to the nearest junction."""

    def point(lat: float, lng: float) -> tuple[float, float]:
        return 111_195 * lat, 111_195 * lng * math.cos(math.radians(lat))

    def rows(name: str) -> list[list[str]]:
        return [line.split(",") for line in (bench / "graph" / name).read_text().splitlines()]

    exits = Counter(start for start, *_ in rows("links.txt"))
    nodes = [point(float(lat), float(lng)) for n, _, lat, lng in rows("nodes.txt") if exits[n] > 2]
    catalogue = json.loads((bench / "catalogue.json").read_text())["categories"]
    binding = {"roundabout"} | {
        each["name"] for each in catalogue if "car" in each["binds"] and len(each["allows"]) < 4
    }
    signs = map(json.loads, (bench / f"level-{level}/postings.jsonl").read_text().splitlines())
    places = [point(**each["position"]) for each in signs if each["category"] in binding]
    return list(KDTree(nodes).query(places)[0])


def fairness(data: Data, scratch: Path) -> None:
    columns = ("Regulations", "Ambiguous", "Unknowable", "Trapped", "Left out", "Signs moved")
    header("The hardest level", "Benchmark", *columns, "Quartiles of metres to a junction")
    for name, bench, level in cities(data, scratch):
        audit = json.loads(rulenav("audit", bench, "--json").output)["levels"][-1]
        account = bench / "osm.json"
        left_out = len(json.loads(account.read_text())["not_enforced"]) if account.exists() else ""
        [(moved, drawn)] = re.findall(
            r"(\d+) of (\d+) signs were", Path(f"{bench}.txt").read_text()
        )
        counts = audit["ambiguous"], len(audit["unknowable"]), audit["trapped"], left_out
        quartiles = ", ".join(f"{each:.0f}" for each in quantiles(junction_distances(bench, level)))
        row(name, audit["regulations"], *counts, f"{int(moved) / int(drawn):.1%}", quartiles)


def tangles(data: Data, scratch: Path) -> None:
    """Draws the most tangled intersections of three cities, to be looked at."""
    for name, bench, _ in cities(data, scratch):
        if (bench / "osm.json").exists():
            folder = ROOT / "build/tangles" / name
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "truth.json").write_text(json.dumps(trials("tangles", bench, 10, folder)))
            print(f"Wrote {folder}")


def shares(rates: Any, sky: str) -> list[str]:
    """Of restrictions of 8 pixels or more, and then of all views."""
    things = right = wrong = invented = 0
    for key, (count, readings) in rates["cells"].items():
        kind, its_sky, size = key.split()
        others = sum(
            tally[0] for name, tally in readings.items() if name not in ("right", "unknown", "back")
        )
        if its_sky != sky:
            continue
        if kind in ("harmless", "back", "decoy"):
            invented += others
        elif size not in ("0px", "4px", "5px", "6px"):
            things, right, wrong = (
                things + count,
                right + readings.get("right", [0])[0],
                wrong + others,
            )
    invented += len(rates["strays"].get(sky, ()))
    return [
        f"{right / things:.1%}",
        f"{wrong / things:.1%}",
        f"{invented / rates['views'][sky]:.3f}",
    ]


def detections(data: Data, scratch: Path) -> None:
    compared = trials("agreement", 1800)
    header("1,800 views of another town", "Sky", "Sight", "Read", "Misread", "Invented a view")
    for sky in ("day", "night", "rain"):
        for name, rates in compared.items():
            row(sky, name, *shares(rates, sky))
    header("The share of views in which a sign's own luck recurs", *compared)
    row(*(rates["recurrence"] for rates in compared.values()))

    bench = scratch / "bench"
    rulenav("build", *data.inputs(), "--out", bench)
    header("Touchdown at Level 4, real conditions", "Sight", "Episodes", "Seconds", "ms a step")
    for sight, limit in (("builtin", 10), ("detections", 800)):
        out = scratch / sight
        options = ("--sight", sight, "--sample", limit, "--no-cache")
        job = rulenav("run", bench, "--level", 4, *REAL, *options, "--out", out)
        steps = json.loads((out / "summary.json").read_text())["sight"]["steps"]
        row(sight, limit, f"{job.seconds:.1f}", f"{1000 * job.seconds / steps:.3f}")


def fit_detections(_: Data, _scratch: Path) -> None:
    """Run it when the reader or the renderer changes, and build again."""
    rates = trials("rates", 6000)
    cells = ",\n".join(
        f"{json.dumps(key)}: {json.dumps(cell)}" for key, cell in rates.pop("cells").items()
    )
    file = ROOT / "src/rulenav/sensors/reader_rates.json"
    file.write_text(f'{json.dumps(rates)[:-1]},\n"cells": {{\n{cells}}}}}\n')
    print(f"\nWrote {file}")


def siting_sheets(_: Data, scratch: Path) -> None:
    """Writes the pictures of docs/siting.md."""
    bench, sheets = scratch / "bench", ROOT / "docs/siting"
    for style in STYLES:
        town(scratch, "--siting", style, "--out", bench)
        trials("sheet", bench, sheets / f"{style}.jpg")
    rulenav("import-osm", SHARED / "osm/helsinki.osm.pbf", "--siting", "surveyed", "--out", bench)
    trials("sheet", bench, sheets / "surveyed.jpg")
    print(f"\nWrote {sheets}")
