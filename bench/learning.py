"""The parts of the benchmark about training: teachers, and the example."""

import json
from pathlib import Path
from statistics import fmean

from measuring import (
    LEVEL_EPISODES,
    ROOT,
    SHARED,
    Data,
    header,
    measure,
    percent,
    row,
    rulenav,
    summary,
)
from sight import ORACLE


def share_visited(bench: Path) -> float:
    """Of each route's nodes, by the latest run."""
    scene = json.loads((bench / "run/map.json").read_text())
    routes = [{scene["nodes"][i][0] for i in each["route"]} for each in scene["episodes"]]
    lines = map(json.loads, (bench / "run/episodes.jsonl").read_text().splitlines())
    return fmean(
        len(route & set(map(str, line["path"]))) / len(route)
        for route, line in zip(routes, lines, strict=True)
    )


def teachers(data: Data, scratch: Path) -> None:
    titles = ("Route's nodes visited", "nDTW", "Legal TC", "Violations")
    header("Agents that know the rules", "Episodes", "Level", "Agent", *titles)
    for name in data.episodes:
        rulenav("build", *data.inputs(name), "--out", scratch)
        for level in range(1, 5):
            for agent in ("legal-reference", "legal-optimal"):
                result = summary(
                    scratch, "--level", level, "--agent", agent, "--shield", "off", *ORACLE
                )
                figures = (
                    f"{100 * share_visited(scratch):.1f}",
                    percent(result, "ndtw"),
                    percent(result),
                )
                row(name, level, f"`{agent}`", *figures, result["totals"]["violations"])


def trained_agent(data: Data, scratch: Path) -> None:
    files = ("--train", SHARED / "map2seq/train-subset.json", "--dev", data.episodes["map2seq"])
    rulenav("build", "--graph", data.graph, *files, "--out", scratch / "bench")
    python = ("env", f"PYTHONPATH={ROOT / 'python'}", ROOT / ".pixi/envs/rl/bin/python")
    options = (scratch / "bench", "--limit", LEVEL_EPISODES, "--out", scratch / "trained")
    print("\n## examples/train_agent.py on map2seq\n")
    print(measure(*python, ROOT / "examples/train_agent.py", *options).output)
