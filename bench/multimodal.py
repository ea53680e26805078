"""The parts of the benchmark that test a multimodal model, and the shield beside it."""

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

from baselines import benchmarks_of
from measuring import ROOT, Data, header, measure, percent, row, rulenav, summary

MODEL = os.environ.get("RULENAV_BENCH_MODEL", "HuggingFaceTB/SmolVLM-500M-Instruct")
EPISODES = 3
HARNESS = ROOT / ".pixi/envs/harness/bin/python"


@contextmanager
def served() -> Iterator[tuple[str, ...]]:
    """The options that name it, its address second."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    python = os.environ.get("RULENAV_PYTHON") or str(ROOT / ".pixi/envs/ml/bin/python")
    worker = ROOT / "python/rulenav/_worker"
    command = [python, "-m", "rulenav_ml.serve", MODEL, "--port", str(port)]
    with subprocess.Popen(command, cwd=worker, stdout=subprocess.DEVNULL) as server:
        try:
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                if server.poll() is not None:
                    sys.exit("The VLM's server did not start.")
                time.sleep(1)
            url = f"http://127.0.0.1:{port}/v1"
            yield (
                "--llm-url",
                url,
                "--llm-model",
                MODEL,
                "--llm-timeout",
                "600",
                "--llm-requests",
                "1",
            )
        finally:
            server.terminate()


def score_of(questions: Path, *options: str | int | Path) -> Any:
    rulenav("answer", questions, *options, "--score", questions / "score.json")
    return json.loads((questions / "score.json").read_text())


def accuracy(score: Any) -> str:
    low, high = score["interval"]
    return f"{100 * score['accuracy']:.1f} ({100 * low:.0f} to {100 * high:.0f})"


def shield_questions(data: Data, scratch: Path) -> None:
    header("200 questions of the hardest level", "Suite", "The shield", "Baselines", "Kinds")
    for family in ("town-v1", "touchdown-v1", "map2seq-v1", "cities-v1"):
        for name, files in benchmarks_of(family, data):
            bench, questions = scratch / name / "bench", scratch / name / "questions"
            rulenav("suite", name, *files, "--out", bench)
            rulenav("questions", bench, "--level", 1 if "/" in name else 4, "--out", questions)
            score = score_of(questions)
            kinds = (f"{kind} {n['right']}/{n['questions']}" for kind, n in score["kinds"].items())
            row(name, accuracy(score), score["baselines"], ", ".join(kinds))


def model_questions(_: Data, scratch: Path) -> None:
    questions, answers = scratch / "questions", scratch / "answers.jsonl"
    rulenav("suite", "town-v1", "--out", scratch / "bench")
    rulenav("questions", scratch / "bench", "--level", 4, "--out", questions)
    header(f"{MODEL}, on 200 questions of town-v1", "Asked", "Accuracy", "Details")
    with served() as server:
        score = score_of(questions, *server, "--out", answers)
        row(
            "Directly", accuracy(score), {key: score[key] for key in ("unclear", "kinds", "tokens")}
        )
        harness = ("env", f"PYTHONPATH={ROOT / 'python'}", HARNESS, ROOT / "bench/harness.py")
        found = json.loads(measure(*harness, questions, server[1], MODEL).output.splitlines()[-1])
    direct = map(json.loads, answers.read_text().splitlines())
    same = sum(found["answers"][each["id"]] == each["answer"] for each in direct)
    row("Through Inspect", f"{100 * found['accuracy']:.1f}", f"{same} replies are the same")


def llm(_: Data, scratch: Path) -> None:
    rulenav("suite", "town-v1", "--mini", "--out", scratch)
    header(f"{MODEL}, on {EPISODES} episodes of town-v1", "Shield", "Legal TC", "Totals")
    with served() as server:
        agent = ("--agent", "llm", *server, "--llm-views")
        # VELMA's limit. A small model may never stop, and each action takes it seconds.
        limits = ("--limit", EPISODES, "--max-actions", 55)
        for shield in ("off", "veto", "explore"):
            result = summary(scratch, *agent, *limits, "--level", 4, "--shield", shield)
            row(f"`{shield}`", percent(result), json.dumps(result["totals"]))


def ablation(_: Data, scratch: Path) -> None:
    """What it costs. A whole episode takes too long with a VLM that makes the shield wander."""
    bench, out = scratch / "bench", scratch / "ablation"
    rulenav("suite", "town-v1", "--mini", "--out", bench)
    with served() as server:
        models = ("--models", "small", "--vlm-url", server[1], "--vlm-model", MODEL)
        steps = ("--level", 4, "--limit", 1, "--max-moves", 10)
        rulenav("ablate", bench, *steps, *models, "--out", out)
    stages = ("detector", "grounding", "vlm")
    header("Seconds a step, at the start of an episode of town-v1", "Set-up", "Steps", *stages)
    for file in sorted(out.glob("runs/*/episodes.jsonl")):
        if sight := json.loads(file.read_text()).get("sight"):
            seconds = (f"{sight['seconds'][stage] / sight['steps']:.1f}" for stage in stages)
            row(file.parent.name, sight["steps"], *seconds)
