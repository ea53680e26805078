"""Landmarks: in benchmarks, in pictures, and for agents."""

import json
import os
import random
import shutil
import subprocess

import gymnasium
import numpy as np
import pytest
from chat_server import completion, serving
from conftest import unavailable
from gymnasium.utils.env_checker import check_env
from support import ROOT, inputs, read_json, read_lines, write_lines
from support import rulenav as command

import rulenav
from rulenav.gym import Observer

BARE = ("--level", 0, "--shield", "off", "--sight", "oracle")
TOLD = "agent is told the landmarks in view"
# Along a street that runs north, with a node every 10 m: each one's node, side and tags.
PLACES = [
    (2, 1, {"shop": "bakery", "name": "Audrey's"}),
    (4, -1, {"amenity": "cafe", "name": "<b>A & B</b>"}),
    (6, 1, {"amenity": "restaurant", "name": "金龍大酒樓"}),
    (8, -1, {"highway": "bus_stop"}),
    (12, 0, {"highway": "traffic_signals"}),
]


@pytest.fixture(scope="module")
def ocr():
    if not list(ROOT.glob(".pixi/envs/ocr/lib/python3*/site-packages/rapidocr")):
        unavailable("RapidOCR is not installed: ./run test-models")


@pytest.fixture(scope="module")
def high_street(tmp_path_factory):
    folder = tmp_path_factory.mktemp("street")
    (folder / "graph").mkdir()
    (folder / "graph/nodes.txt").write_text("".join(f"n{i},0,{i / 11120},0\n" for i in range(20)))
    links = (f"n{i},0,n{i + 1}\nn{i + 1},180,n{i}\n" for i in range(19))
    (folder / "graph/links.txt").write_text("".join(links))
    route = {"route_panoids": [f"n{i}" for i in range(16)], "start_heading": 0}
    text = "Pass Audrey's and the bus stop, and go through the light."
    write_lines(folder / "episodes.jsonl", [{"id": 1, "navigation_text": text, **route}])
    rows = (f"1,{i / 11120},{side / 9000},{json.dumps(tags)}\n" for i, side, tags in PLACES)
    (folder / "pois.txt").write_text("".join(rows))
    options = ("--pois", folder / "pois.txt", "--width", 7.6)
    command("build", *inputs(folder), *options, "--out", folder / "bench")
    return folder / "bench"


def walk(bench, out, source, **options):
    seen = {}

    def policy(observation):
        seen[observation.node] = observation.landmarks
        return "forward" if observation.steps < 10 else "stop"

    options = {"shield": "off", "sight": "oracle", "landmark_source": source} | options
    return seen, rulenav.evaluate(policy, bench, 0, out=out, **options).labels


def test_landmarks_are_stored_with_their_credit_and_go_with_a_rebuild(high_street, tmp_path):
    bench = shutil.copytree(high_street, tmp_path / "bench")
    index = read_json(bench / "benchmark.json")
    assert (index["format"], index["pois"]) == (6, 5)
    assert "OpenStreetMap" in index["credit"]
    assert "OpenStreetMap" in command("run", bench, *BARE, "--out", tmp_path / "run").stdout
    build = ("build", *inputs(high_street.parent), "--out", bench)
    command(*build)
    assert not (bench / "pois.jsonl").exists()

    # Some of the same lines are now the user's own file.
    write_lines(bench / "pois.jsonl", read_lines(high_street / "pois.jsonl")[1:])
    command(*build)
    assert "pois.jsonl" in command(*build, "--pois", high_street / "pois.jsonl", status=1).stderr
    assert (bench / "pois.jsonl").exists()


def test_the_places_of_another_city_are_refused(high_street, tmp_path):
    (tmp_path / "p.txt").write_text('1,48.1,11.5,{"amenity": "cafe", "name": "Far"}')
    given = ("--pois", tmp_path / "p.txt", "--out", tmp_path / "b")
    assert "same city" in command("build", *inputs(high_street.parent), *given, status=1).stderr


def test_a_stored_benchmark_keeps_its_landmarks(tmp_path):
    folder = ROOT / "tests/stored/format-4/bench"
    names = {each["name"] for each in read_lines(folder / "pois.jsonl") if "name" in each}
    seen, _ = walk(folder, tmp_path, "map")
    assert set() < {each.name for view in seen.values() for each in view if each.name} <= names


def test_the_map_tells_what_is_in_view_and_the_run_is_labelled(high_street, tmp_path):
    seen, labels = walk(high_street, tmp_path, "map")
    name, kind, turn, metres = seen["n2"][0]
    assert (name, kind, round(turn), round(metres)) == ("Audrey's", "bakery", 90, 8)
    assert [round(each.metres) for each in seen["n9"] if each.kind == "traffic light"] == [30]
    assert TOLD in labels
    with pytest.raises(rulenav.Error, match="landmark_source"):
        walk(high_street, tmp_path / "none", None)


def test_pictures_show_each_name_as_it_is_on_its_side_and_the_light(high_street, ocr, tmp_path):
    seen, labels = walk(high_street, tmp_path, "pictures", no_cache=True)

    def sides(node, text):
        return [round(each.turn / 90) for each in seen[node] if text in each.name.replace(" ", "")]

    assert sides("n2", "Audrey") == sides("n6", "金龍大酒樓") == [1]
    assert sides("n4", "A&B</b>") == sides("n8", "BUSSTOP") == [-1]
    lights = {node: [each.metres for each in view if each.kind] for node, view in seen.items()}
    assert lights["n1"] == []
    assert lights["n10"] == [pytest.approx(25, abs=6)]
    assert TOLD not in labels


def test_without_the_ocr_engine_the_remedy_is_named(high_street, tmp_path):
    bare = os.environ | {"RULENAV_PYTHON": str(ROOT / ".pixi/envs/default/bin/python")}
    run = ("run", high_street, *BARE, "--agent", "landmark", "--out", tmp_path)
    assert "rulenav[ocr]" in command(*run, status=1, env=bare).stderr


def test_an_agent_that_cannot_use_landmarks_refuses_them(high_street, tmp_path):
    run = ("run", high_street, *BARE, "--out", tmp_path, "--landmark-source", "map")
    assert "another agent" in command(*run, status=1).stderr


def test_gymnasium_observes_landmarks_as_evaluate_does(high_street, tmp_path):
    env = gymnasium.make(
        "rulenav/Navigate-v1", benchmark=high_street, level=0, landmark_source="map"
    )
    check_env(env.unwrapped, skip_render_check=True)
    first, info = env.reset(seed=0)
    assert TOLD in info["labels"]
    assert env.unwrapped.landmarks()[0].name == "Audrey's"
    assert first["landmarks"][:4] == pytest.approx([1, 0, 21 / 180, 21.4 / 50], abs=0.01)
    assert first["landmark_words"][:4].tolist() == [*Observer().tokens("Audrey's bakery")[:4]]

    def policy(observation):
        own = Observer(landmarks=True)(observation)
        assert own.keys() == first.keys()
        assert all(np.array_equal(own[name], first[name]) for name in own)
        return "stop"

    rulenav.evaluate(policy, high_street, 0, sight="oracle", landmark_source="map", out=tmp_path)


def test_llm_is_told_the_named_landmarks_and_sent_the_views(high_street, tmp_path):
    with serving(completion("forward"), completion("forward"), completion("stop")) as server:
        agent = ("--agent", "llm", "--llm-url", server.options[1], "--llm-model", "scripted")
        eyes = ("--landmark-source", "map", "--llm-views", "--no-cache", "--out", tmp_path)
        variables = os.environ | {"no_proxy": "127.0.0.1"}
        assert TOLD in command("run", high_street, *BARE, *agent, *eyes, env=variables).stdout
    *images, text = server.requests[-1]["messages"][0]["content"]
    assert len({each["image_url"]["url"] for each in images}) == 4
    assert '2. forward\nYou see "Audrey\'s (bakery)" to the right.\nThe ' in text["text"]


def completed(bench, out, *options):
    agent = ("--agent", "landmark", "--landmark-source", "map", *options)
    command("run", bench, *BARE, *agent, "--out", out, "--overwrite")
    return read_json(out / "summary.json")


def test_the_agent_follows_people_by_their_landmarks(data, tmp_path):
    episodes = write_lines(tmp_path / "dev.json", read_lines(data / "map2seq/dev.json")[:60])
    build = ("build", "--graph", data / "touchdown/graph", "--episodes", episodes, "--samples", 10)
    command(*build, "--pois", data / "map2seq/pois.txt", "--out", tmp_path / "bench")
    told = completed(tmp_path / "bench", tmp_path / "run")
    assert told["labels"] == [TOLD]

    places = read_lines(tmp_path / "bench/pois.jsonl")
    spots = random.Random(0).sample(places, len(places))
    moved = [a | {"lat": b["lat"], "lng": b["lng"]} for a, b in zip(places, spots, strict=True)]
    write_lines(tmp_path / "bench/pois.jsonl", moved)
    misled = completed(tmp_path / "bench", tmp_path / "run")
    assert told["metrics"]["tc"] > max(0.45, misled["metrics"]["tc"] + 0.1)


def test_a_map_keeps_its_landmarks_and_its_instructions_can_be_followed(data, tmp_path):
    extract, bench = data / "osm/manhattan-lower-east-side.osm.pbf", tmp_path / "bench"
    command("import-osm", extract, "--count", 40, "--out", bench)
    places = read_lines(bench / "pois.jsonl")
    texts = [each["navigation_text"] for each in read_lines(bench / "episodes.jsonl")]
    assert sum("light" in text for text in texts) > 20
    assert sum(any(each.get("name", "\0") in text for each in places) for text in texts) > 10
    assert completed(bench, tmp_path / "run")["metrics"]["tc"] > 0.3
    command("build", *inputs(bench), "--pois", extract, "--out", tmp_path / "other")
    assert read_lines(tmp_path / "other/pois.jsonl") == places


def test_a_trained_agent_runs_and_training_resumes(train_python, tmp_path):
    bench = ROOT / "tests/stored/format-4/bench"
    train = [train_python, "-m", "rulenav_landmark", *inputs(bench), "--pois", bench / "pois.jsonl"]
    train += ["--rounds", "1", "--batches", "3", "--generated", "40", "--out", tmp_path / "own"]
    printed = [subprocess.check_output(train, cwd=ROOT / "training", text=True) for _ in range(2)]
    assert ["round 1 of 1" in each for each in printed] == [True, False]
    summary = completed(bench, tmp_path / "run", "--landmark-weights", tmp_path / "own")
    assert summary["options"]["weights"].startswith("own")
    assert "agent was trained on 12 of these 12 instructions" in summary["labels"]
