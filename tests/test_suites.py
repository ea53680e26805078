"""Suites never change, and every result says which one it is of."""

import hashlib
import json
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from support import ROOT, digest, read_json, read_lines, rulenav, write_lines

import rulenav as package

# Published results rest on these. To change a suite, add one with a new name.
DIGESTS = {
    "town-v1": "5eb131cb01f76cc4",
    "touchdown-v1": "6dc115d2de110869",
    "map2seq-v1": "81c4288d201b9aaa",
    "cities-v1": "09cc20dedf8b9f65",
}
# If the renderer changes on purpose, raise kPicturesVersion and add its line.
PICTURES = {1: "e0ca82aeb9aedc8f"}
EXTRACTS = {"lower-east-side": "manhattan-lower-east-side"}
ORACLE = ("--sight", "oracle", "--level", 4)


def given(data, name):
    files = ("--graph", data / "touchdown/graph", "--pois", data / "map2seq/pois.txt")
    return (*files, "--episodes", data / name.removesuffix("-v1") / "dev.json")


def standing(bench, out, *options):
    said = rulenav("run", bench, *ORACLE, *options, "--out", out, "--overwrite").stdout
    return read_json(out / "summary.json")["benchmark"]["suite"], said


def test_the_town_needs_no_download_and_has_not_changed(tmp_path):
    assert {name.split("/")[0] for name in package.suites()} == DIGESTS.keys()
    assert all(name in rulenav("suite").stdout for name in package.suites())
    bench = package.suite("town-v1", tmp_path, base_url="http://127.0.0.1:1")
    assert digest(tmp_path) == DIGESTS["town-v1"]
    for level in bench.audit()[-4:]:
        assert (level["unsolvable"], level["ambiguous"], level["trapped"]) == ([], 0, 0)
        assert "turn" in {each["extent"] for each in bench.regulations(level["level"])}


@pytest.mark.parametrize("name", ["touchdown-v1", "map2seq-v1"])
def test_those_of_manhattan_have_not_changed(name, data, tmp_path):
    rulenav("suite", name, *given(data, name), "--out", tmp_path / "bench")
    assert digest(tmp_path / "bench") == DIGESTS[name]
    assert read_json(tmp_path / "bench/benchmark.json")["pois"] > 5000
    for level in range(1, 5):
        regulations = read_lines(tmp_path / f"bench/level-{level}/regulations.jsonl")
        assert sum(each["extent"] == "turn" for each in regulations) > 20
    _, said = standing(tmp_path / "bench", tmp_path / "run", "--limit", 1)
    assert ("cannot be followed" in said) == (name == "touchdown-v1")


def test_the_cities_are_downloaded_and_have_not_changed(data, tmp_path, own_cache):
    for suite in read_json(ROOT / "src/rulenav/benchmark/suites/suites.json"):
        if "extract" in suite:
            city, file = suite["name"].split("/")[1], tmp_path / "mirror" / suite["extract"]
            file.parent.mkdir(parents=True)
            shutil.copy(data / f"osm/{EXTRACTS.get(city, city)}.osm.pbf", file)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        mirror = ("--base-url", f"http://127.0.0.1:{server.server_port}")
        rulenav("suite", "cities-v1", *mirror, "--out", tmp_path / "cities")
        server.shutdown()
    assert digest(tmp_path / "cities") == DIGESTS["cities-v1"]
    assert "cities/helsinki" in rulenav("audit", tmp_path / "cities", status=1).stderr


def test_other_files_make_no_suite(data, tmp_path):
    wrong = {
        "episodes": ("touchdown-v1", *given(data, "map2seq-v1")),
        "streets": ("cities-v1/monaco", "--extract", data / "osm/helsinki.osm.pbf"),
    }
    for part, words in wrong.items():
        assert f"not the {part}" in rulenav("suite", *words, "--out", tmp_path, status=1).stderr
    assert not list(tmp_path.iterdir())


def test_the_pictures_are_those_of_their_version(town_suite, tmp_path):
    pixels = hashlib.sha256()

    def look(seen):
        pixels.update(seen.view(320, 180).tobytes())
        return "stop"

    version = package.evaluate(look, town_suite, 4, shield="off").summary["benchmark"]
    bench = package.Benchmark(town_suite)
    for sign in bench.postings(4)[::4]:
        view = bench.pictures(4).view(sign["node"], sign["facing"] + 180, 320, 180)
        pixels.update(view.tobytes())
    assert pixels.hexdigest()[:16] == PICTURES[version["pictures_version"]]


def test_a_run_takes_the_suites_settings_and_names_it(town_suite, bench, tmp_path):
    suite, said = standing(town_suite, tmp_path)
    assert suite == {"name": "town-v1", "mini": True, "departures": []}
    assert "suite town-v1 mini, " in said
    assert "conditions real" in said
    assert "suite town-v1 mini" in rulenav("table", tmp_path, "--format", "latex").stdout
    assert "pictures version 1" in str(
        package.evaluate(lambda _: "stop", town_suite, 0, shield="off")
    )
    assert ", no suite, " in standing(bench, tmp_path, "--limit", 1)[1]


@pytest.mark.parametrize(
    ("options", "departure"),
    [
        (("--conditions", "ideal"), "conditions ideal"),
        (("--sample", 3), "only 3 of its episodes"),
        (("--seed", 1), "seed 1"),
        (("--max-actions", 55), "max actions 55"),
        (("--start-heading", "route"), "start heading route"),
    ],
)
def test_a_run_says_how_it_departs(town_suite, tmp_path, options, departure):
    suite, said = standing(town_suite, tmp_path, *options)
    assert suite["departures"] == [departure]
    assert departure in said


def test_an_edit_is_a_departure_and_saving_again_is_none(town_suite, tmp_path):
    copy = shutil.copytree(town_suite, tmp_path / "copy")
    postings = copy / "level-4/postings.jsonl"
    postings.write_bytes(postings.read_bytes().replace(b"\n", b"\r\n"))
    assert standing(copy, tmp_path / "run")[0]["departures"] == []
    write_lines(postings, [each | {"scale": 3} for each in read_lines(postings)])
    write_lines(copy / "episodes.jsonl", read_lines(copy / "episodes.jsonl")[1:])
    assert standing(copy, tmp_path / "run")[0]["departures"] == [
        "edited episodes",
        "edited level-4",
    ]


def test_shards_and_other_tools_name_it_too(town_suite, tmp_path):
    for shard in ("0/2", "1/2"):
        standing(town_suite, tmp_path / "shards" / shard[0], "--shard", shard)
    rulenav("merge", tmp_path / "shards", "--out", tmp_path / "all")
    assert read_json(tmp_path / "all/summary.json")["benchmark"]["suite"]["departures"] == []
    runs = ("--runs", tmp_path / "all/episodes.jsonl", "--out", tmp_path / "scored")
    said = rulenav("score", "--bench", town_suite, "--level", 4, *runs).stdout
    assert "town-v1 mini (departing from it: played by another tool" in said


def test_the_citation_names_this_version():
    assert f"version: {json.dumps(package.__version__)}" in (ROOT / "CITATION.cff").read_text()
