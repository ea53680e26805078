"""The parts of the benchmark about training: teachers, the example, and speed from pixels."""

import json
from pathlib import Path
from statistics import fmean

from measuring import (
    BUILDS,
    FIXED,
    LEVEL_EPISODES,
    PROGRAM,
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
from streets import REAL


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


def level_speed(data: Data, scratch: Path) -> None:
    own, other = PROGRAM, BUILDS.get("baseline")
    titles = (
        "Seconds",
        "MB",
        "Steps",
        "ms a step",
        "Views",
        "Seconds of each stage",
        "Legal TC / CVR",
    )
    header(f"Touchdown at Level 4, from pixels, {LEVEL_EPISODES} episodes", "Run", *titles)

    def time_run(name: str, program: str | Path, bench: Path, *options: str | int) -> None:
        cache, out = f"RULENAV_CACHE={scratch / 'cache'}", scratch / name
        job = measure("env", cache, program, "run", bench, "--level", 4, *options, "--out", out)
        result = json.loads((out / "summary.json").read_text())
        sight = result["sight"]
        row(
            name,
            f"{job.seconds:.1f}",
            f"{job.megabytes:.0f}",
            sight["steps"],
            f"{1000 * job.seconds / sight['steps']:.1f}",
            sight["views"],
            sight["seconds"],
            f"{percent(result)} / {percent(result, 'cvr')}",
        )

    # One that is in the first format opens in every build.
    if other:
        measure(other, "build", *data.inputs(), "--out", scratch / "bench")
        time_run("baseline, `explore`", other, scratch / "bench", "--limit", LEVEL_EPISODES)
    else:
        rulenav("build", *data.inputs(), *FIXED, "--out", scratch / "bench")
    for shield in ("explore", "greedy", "mapped"):
        time_run(
            f"`{shield}`", own, scratch / "bench", "--limit", LEVEL_EPISODES, "--shield", shield
        )
    rulenav("build", *data.inputs(), "--out", scratch / "sited")
    time_run("real conditions, 10 episodes", own, scratch / "sited", "--limit", 10, *REAL)
