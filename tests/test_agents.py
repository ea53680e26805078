import json
import os
import subprocess

from chat_server import completion, serving
from support import ROOT, inputs, read_json, read_lines, rulenav, write_lines

from rulenav import ACTIONS

# These tests play no level with signs.
ROUGHLY = ("--samples", 10)
BARE = ("--level", 0, "--shield", "off", "--sight", "oracle")


def test_orar_reads_its_instructions(data, tmp_path):
    episodes = read_lines(data / "map2seq/dev.json")[:200]
    texts = [each["navigation_text"] for each in episodes]
    completed = []
    for shift in (0, 1):
        given = [each | {"navigation_text": texts[i - shift]} for i, each in enumerate(episodes)]
        file, bench = write_lines(tmp_path / "dev.json", given), tmp_path / "bench"
        rulenav(
            "build",
            "--graph",
            data / "touchdown/graph",
            "--episodes",
            file,
            *ROUGHLY,
            "--out",
            bench,
        )
        rulenav("run", bench, *BARE, "--agent", "orar", "--out", tmp_path / "run", "--overwrite")
        summary = read_json(tmp_path / "run/summary.json")
        completed.append(summary["metrics"]["tc"])
    assert completed[0] > 0.15 > 0.05 > completed[1]
    assert "agent knows the route" not in summary["labels"]


def test_a_trained_orar_runs_and_training_resumes(bench, train_python, tmp_path):
    command = [train_python, "-m", "rulenav_orar", *inputs(bench), "--out", tmp_path / "orar"]
    command += ["--epochs", "1", "--generated", "20"]
    printed = [subprocess.check_output(command, cwd=ROOT / "training", text=True) for _ in range(2)]
    assert ["epoch 1 of 1" in each for each in printed] == [True, False]
    agent = ("--agent", "orar", "--orar", tmp_path / "orar")
    rulenav("run", bench, *BARE, *agent, "--out", tmp_path / "run")
    assert read_json(tmp_path / "run/summary.json")["options"]["weights"].startswith("own")
    (tmp_path / "orar/decoder.onnx").write_bytes(b"broken")
    assert "decoder.onnx" in rulenav("run", bench, *BARE, *agent, "--out", "x", status=1).stderr


def ask(server, bench, out, status=0, level=0, limit=2):
    agent = ("--agent", "llm", "--llm-url", server.options[1], "--llm-model", "scripted")
    options = ("--no-cache", "--level", level, "--limit", limit, "--threads", 1, "--out", out)
    variables = os.environ | {"no_proxy": "127.0.0.1"}
    return rulenav("run", bench, *BARE[2:], *agent, *options, status=status, env=variables)


def test_an_answer_that_names_no_action_is_counted_and_asked_again(bench, tmp_path):
    script = ("Forward is barred.", "The sign forbids going forward, so I choose turn_around.")
    with serving(*map(completion, (*script, "stop"))) as server:
        ask(server, bench, tmp_path)
    first, again, following = (each["messages"][0]["content"][0] for each in server.requests[:3])
    assert again["text"].startswith(first["text"] + "\n")
    assert "1. turn_around\n" in following["text"]
    assert len(read_lines(tmp_path / "episodes.jsonl")[0]["path"]) == 1
    assert read_json(tmp_path / "summary.json")["totals"]["unusable_answers"] == 1


def test_a_model_that_never_names_an_action_makes_no_move(bench, tmp_path):
    with serving(completion("I am lost")) as server:
        ask(server, bench, tmp_path)
    assert [len(line["path"]) for line in read_lines(tmp_path / "episodes.jsonl")] == [1, 1]
    assert read_json(tmp_path / "summary.json")["totals"]["unusable_answers"] == 6


def test_llm_has_room_for_the_longest_legal_route(bench, tmp_path):
    lines = map(json.loads, rulenav("demonstrations", bench, "--level", 4).stdout.splitlines())
    shown = list(lines)[:12]
    assert max(len(line["actions"]) for line in shown) > 60
    script = [completion(ACTIONS[action]) for line in shown for action in line["actions"]]
    with serving(*script) as server:
        ask(server, bench, tmp_path, level=4, limit=len(shown))
    assert read_json(tmp_path / "summary.json")["metrics"]["legal_tc"] == 1


def test_a_failing_server_ends_the_run_and_loses_nothing(bench, tmp_path):
    with serving(completion("stop"), (401, {}, "no")) as server:
        assert "did not answer" in ask(server, bench, tmp_path, status=1).stderr
    with serving(completion("stop")) as server:
        ask(server, bench, tmp_path)
    assert len(server.requests) == 1


def test_a_run_on_what_orar_learnt_from_is_labelled(data, tmp_path):
    learnt, fresh = (read_lines(data / f"map2seq/{name}.json") for name in ("train-subset", "dev"))
    episodes = write_lines(tmp_path / "mixed", [*fresh[:2], *learnt[:3]])
    rulenav(
        "build",
        "--graph",
        data / "touchdown/graph",
        "--episodes",
        episodes,
        *ROUGHLY,
        "--out",
        tmp_path / "b",
    )
    run = ["run", tmp_path / "b", "--level", 0, "--agent", "orar", "--sight", "oracle", "--out"]
    assert "trained" not in rulenav(*run, tmp_path / "fresh", "--limit", 2).stdout
    told = [rulenav(*run, tmp_path / "run").stdout]
    rulenav("report", tmp_path / "run", "--out", tmp_path / "report.html")
    told += [
        (tmp_path / name).read_text()
        for name in ("run/summary.json", "run/episodes.jsonl", "report.html")
    ]
    assert all("agent was trained on 3 of these 5 instructions" in text for text in told)


def test_the_releases_protocol_brings_its_start_heading(bench, tmp_path):
    for protocol, start in (("strict", "nearest"), ("release", "release")):
        rulenav("run", bench, *BARE, "--protocol", protocol, "--out", tmp_path / protocol)
        assert read_json(tmp_path / protocol / "summary.json")["options"]["start_heading"] == start
