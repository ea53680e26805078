"""The parts of the benchmark about the zero-shot sight, with the real `small` models."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from measuring import ROOT, SHARED, Data, header, percent, row, rulenav, summary
from pictures import COLLEGE_COURT, EYE_HEIGHT, has_panoramas

SMALL = ("--models", "small")


def share(figure: Any) -> str:
    return f"{figure['rate']:.1%} of {figure['of']}"


def photos(_: Data, _scratch: Path) -> None:
    if not has_panoramas():
        return
    shares = ("found", "right", "restrictions_read", "restrictions_invented")
    header("`eval-sight --models small`", "Set", *shares, "false_boxes")
    for name, *options in (
        ("gtsrb-crops", "--limit", "430"),
        ("gtsdb-scenes",),
        ("gtsdb-scenes", "--true-boxes"),
        ("indonesia-closeups",),
        ("indonesia-closeups", "--true-boxes"),
    ):
        job = rulenav("eval-sight", SHARED / "signs" / name, *SMALL, *options, "--json")
        score = json.loads(job.output)
        row(
            " ".join([name, *options]), *(share(score[key]) for key in shares), score["false_boxes"]
        )


@contextmanager
def small_vlm() -> Iterator[str]:
    rulenav("models", "pull", "smolvlm")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    python = os.environ.get("RULENAV_PYTHON") or str(ROOT / ".pixi/envs/ml/bin/python")
    command = [python, "-m", "rulenav_ml.serve", "small", "--port", str(port)]
    with subprocess.Popen(command, cwd=ROOT / "python", stdout=subprocess.DEVNULL) as server:
        try:
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                if server.poll() is not None:
                    sys.exit("The VLM's server did not start.")
                time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def closed_loop(_: Data, scratch: Path) -> None:
    if not has_panoramas():
        return
    graph, episodes, bench = COLLEGE_COURT / "graph", scratch / "episodes", scratch / "bench"
    lengths = ("--min-moves", 8, "--max-moves", 15)
    rulenav("episodes", "--graph", graph, "--count", 40, *lengths, "--out", episodes)
    rulenav("build", "--graph", graph, "--episodes", episodes, "--out", bench)
    level = ("--level", 4, "--panoramas", COLLEGE_COURT / "images")
    rulenav("inject", bench, *level, *EYE_HEIGHT)

    print("\nThe agent is `follower`, which knows the route.")
    header("College Court at Level 4", "Shield", "CVR", "Legal TC", "Interventions", "Sight")

    def report(name: str, *options: str | int | Path) -> None:
        result = summary(bench, *options)
        figures = percent(result, "cvr"), percent(result), result["totals"]["interventions"]
        row(name, *figures, json.dumps(result.get("sight", "")))

    report("`off`", "--level", 4, "--shield", "off")
    report("`explore`, oracle sight", "--level", 4)
    report("`explore`, `--verdict rule`", *level, *SMALL, "--sight", "zero-shot")
    with small_vlm() as url:
        vlm = (*level, *SMALL, "--vlm-url", url)
        report("`explore`, `--verdict vlm`", *vlm, "--sight", "zero-shot")
        ablation = rulenav("ablate", bench, *vlm, "--limit", 10, "--out", scratch / "ablation")
        print(f"\n{ablation.output}")
