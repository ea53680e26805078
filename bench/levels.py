"""The parts of the benchmark about levels, and the planners with oracle sight."""

import json
import sys
from pathlib import Path
from typing import Any

from measuring import FIXED, ROOT, Data, header, measure, percent, row, rulenav, summary, trials
from sight import ORACLE

SHIELDS = ("off", "stop", "greedy", "explore", "mapped")


def column(tsv: str, index: int) -> dict[str, float]:
    return {row[0]: float(row[index]) for row in map(str.split, tsv.splitlines()[1:])}


def speed(data: Data, scratch: Path) -> None:
    header("Speed on the Touchdown graph", "What", "Measured")
    built = rulenav("build", *data.inputs(), "--out", scratch / "bench")
    row("`build`", f"{built.seconds:.1f} s, {built.megabytes:.0f} MB")
    figures = trials("steps", scratch / "bench")
    for dialect, steps in figures["steps_per_second"].items():
        row(f"Steps on one core, `{dialect}`", f"{steps / 1e6:.0f} million a second")
    for agent, milliseconds in figures["metrics_ms"].items():
        row(f"All metrics, `{agent}` with `explore`", f"{milliseconds:.3f} ms an episode")
    row("`demo`", f"{rulenav('demo', '--out', scratch / 'demo').seconds:.1f} s")

    peer = json.loads(
        measure(sys.executable, ROOT / "bench/igraph_betweenness.py", data.graph).output
    )
    row(f"igraph {peer['version']}, betweenness alone", f"{peer['seconds']:.1f} s")
    for name, threads in (("all cores", 0), ("one core", 1)):
        own = rulenav("criticality", *data.inputs(), "--threads", threads)
        row(f"`criticality`, {name}", f"{own.seconds:.2f} s, {peer['seconds'] / own.seconds:.0f}x")
    gap = max(abs(peer["values"][node] - value) for node, value in column(own.output, 2).items())
    row("Largest difference from igraph's betweenness", f"{gap:.0e}")


def quartiles(tsv: str) -> dict[str, int]:
    nodes = list(column(tsv, 5))
    return {node: 4 * rank // len(nodes) for rank, node in enumerate(nodes)}


def scaling(_: Data, scratch: Path) -> None:
    header(
        "Growth on generated towns",
        *("Nodes", "Episodes", "`build`", "`build --samples 1000`", "Same quartile", "`run`"),
    )
    for blocks, count in ((39, 800), (126, 8000)):
        graph, episodes, bench = (scratch / f"{name}{blocks}" for name in ("g", "e", "b"))
        rulenav("town", "--blocks", blocks, "--out", graph)
        rulenav("episodes", "--graph", graph, "--count", count, "--out", episodes)
        inputs: list[str | Path] = ["--graph", graph, "--episodes", episodes]
        sampled = rulenav("build", *inputs, "--samples", 1000, "--out", bench)
        exact = rulenav("build", *inputs, "--out", bench)
        run = rulenav("run", bench, *ORACLE, "--level", 4, "--out", bench / "run")
        true, rough = (
            quartiles(rulenav("criticality", *inputs, "--samples", n).output) for n in (0, 1000)
        )
        costs = [f"{each.seconds:.1f} s, {each.megabytes:.0f} MB" for each in (exact, sampled, run)]
        agreement = sum(true[node] == rough[node] for node in true) / len(true)
        nodes = len((graph / "nodes.txt").read_text().splitlines())
        row(f"{nodes:,}", f"{count:,}", costs[0], costs[1], f"{agreement:.1%}", costs[2])


def levels(bench: Path, name: str) -> None:
    header(
        f"Levels on {name}", "Level", "Signs", "Restricting", "Meet a sign", "Illegal", "Unsolvable"
    )
    for level in json.loads(rulenav("audit", bench, "--json").output)["levels"]:
        shares = ("restricting_signs", "routes_meeting_sign", "illegal_routes")
        row(
            level["level"],
            level["signs"],
            *(f"{level[key]:.2%}" for key in shares),
            len(level["unsolvable"]),
        )


def gap_closed(results: dict[str, Any]) -> str:
    greedy, explore, mapped = (results[shield]["metrics"]["legal_tc"] for shield in SHIELDS[2:])
    return f"{(explore - greedy) / (mapped - greedy):.0%}"


def shields(data: Data, scratch: Path) -> None:
    print("\nThe agent is `follower`, which knows the route. The sight is the oracle.")
    for name in data.episodes:
        bench = scratch / name
        rulenav("build", *data.inputs(name), *FIXED, "--out", bench)
        levels(bench, name)
        header(
            f"Legal TC (%) on {name}",
            *("Shield", "Level 1", "Level 2", "Level 3", "Level 4", "Legal SPL at 4", "Violations"),
        )
        for shield in SHIELDS:
            results = [
                summary(bench, *ORACLE, "--level", n, "--shield", shield) for n in range(1, 5)
            ]
            violations = sum(result["totals"]["violations"] for result in results)
            row(
                f"`{shield}`", *map(percent, results), percent(results[-1], "legal_spl"), violations
            )

        header(f"Level 4 on {name} with imperfect sensors: legal TC (CVR)", "Option", *SHIELDS[2:])
        for option, value in (
            ("--odometry-noise", 0.01),
            ("--odometry-noise", 0.05),
            ("--miss-rate", 0.1),
            ("--confusion-rate", 0.1),
        ):
            results = [
                summary(bench, *ORACLE, "--level", 4, "--shield", s, option, value)
                for s in SHIELDS[2:]
            ]
            row(f"`{option} {value}`", *(f"{percent(r)} ({percent(r, 'cvr')})" for r in results))

        header(f"Level 4 on {name} by build seed: legal TC", "Seed", *SHIELDS[1:], "Gap closed")
        for seed in range(5):
            rulenav("build", *data.inputs(name), "--seed", seed, "--out", bench)
            by_shield = {
                s: summary(bench, *ORACLE, "--level", 4, "--shield", s) for s in SHIELDS[1:]
            }
            row(seed, *map(percent, by_shield.values()), gap_closed(by_shield))
