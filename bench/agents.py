"""The parts of the benchmark about agents that read instructions."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measuring import LEVEL_EPISODES, ROOT, Data, header, percent, row, rulenav, summary
from sight import ORACLE


def orar_sited(data: Data, scratch: Path) -> None:
    rulenav("build", *data.inputs("map2seq"), "--out", scratch)
    header(
        f"ORAR on {LEVEL_EPISODES} episodes of map2seq dev",
        "Level",
        "Shield",
        "Sight",
        "Legal TC",
        "CVR",
    )
    for level, shield, sight in (
        (0, "off", "oracle"),
        (4, "off", "oracle"),
        (4, "explore", "oracle"),
        (4, "explore", "builtin"),
    ):
        options = (
            "--level",
            level,
            "--shield",
            shield,
            "--sight",
            sight,
            "--sample",
            LEVEL_EPISODES,
        )
        result = summary(scratch, "--agent", "orar", *options)
        row(level, f"`{shield}`", sight, percent(result), percent(result, "cvr"))


@contextmanager
def small_vlm() -> Iterator[str]:
    rulenav("models", "pull", "smolvlm")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    python = os.environ.get("RULENAV_PYTHON") or str(ROOT / ".pixi/envs/ml/bin/python")
    worker = ROOT / "python/rulenav/_worker"
    command = [python, "-m", "rulenav_ml.serve", "small", "--port", str(port)]
    with subprocess.Popen(command, cwd=worker, stdout=subprocess.DEVNULL) as server:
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


def llm(data: Data, scratch: Path) -> None:
    rulenav("build", *data.inputs("map2seq"), "--out", scratch)
    with small_vlm() as url:
        agent = ("--agent", "llm", "--llm-url", url, "--llm-timeout", 600, "--sample", 5)
        # VELMA's limit. A small model may never stop, and each action takes it seconds.
        result = summary(
            scratch, *agent, "--max-actions", 55, "--level", 0, "--shield", "off", *ORACLE
        )
    header("SmolVLM as the agent, on 5 episodes of map2seq dev", "TC", "SPD", "Totals")
    row(percent(result, "tc"), f"{result['metrics']['spd']:.1f}", json.dumps(result["totals"]))
