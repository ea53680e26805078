"""What an earlier release stored must open, whole, in this one."""

import csv
import json
import shutil

import pytest
from support import ROOT, pixels, read_json, read_lines, rulenav, write_lines

from rulenav import Questions, Result


def formats_with(name):
    return sorted(path.parent for path in (ROOT / "tests/stored").glob(f"*/{name}"))


@pytest.fixture(params=formats_with("bench"), ids=lambda path: path.name)
def stored(request):
    return request.param


@pytest.mark.parametrize("folder", formats_with("reader"), ids=lambda path: path.name)
def test_a_reader_still_reads(folder, no_entry):
    [sign] = json.loads(rulenav("read", no_entry, "--reader", folder / "reader").stdout)["signs"]
    assert sign["category"] == "no-entry"
    assert ("corners" in sign) == (folder.name != "format-1")


def test_a_benchmark_opens(stored):
    levels = json.loads(rulenav("audit", stored / "bench", "--json").stdout)["levels"]
    for level, before in zip(levels, read_json(stored / "audit.json")["levels"], strict=True):
        assert {key: level[key] for key in before} == before


def test_an_older_catalogue_still_extends_the_built_in_one(tmp_path):
    """It lists designs under the categories that they used to have."""
    moved = {"no-left": "00130", "left-only": "us-left-turn-only"}
    categories = [
        {"name": name, "designs": [{"id": id, "look": "x"}]} for name, id in moved.items()
    ]
    file = write_lines(tmp_path / "catalogue.json", [{"categories": categories}])
    listed = map(json.loads, rulenav("rules", "--catalogue", file, "--json").stdout.splitlines())
    owners = [
        (each["name"], d["id"])
        for each in listed
        for d in each["designs"]
        if d["id"] in moved.values()
    ]
    assert owners == list(moved.items())


def test_a_benchmark_keeps_its_own_catalogue(copy):
    def forbidden():
        rulenav("audit", copy, "--recompile")
        return (copy / "level-4/forbidden.tsv").read_text()

    before, catalogue = forbidden(), read_json(copy / "catalogue.json")
    for category in catalogue["categories"]:
        category["binds"] = []
    write_lines(copy / "catalogue.json", [catalogue])
    assert len(forbidden().splitlines()) == 1 < len(before.splitlines())


def test_a_run_scores_the_same_and_is_reported(stored, tmp_path):
    runs = stored / "run/episodes.jsonl"
    level = ("--bench", stored / "bench", "--level", 4, "--subset")
    rulenav("score", *level, "--runs", runs, "--out", tmp_path)
    before = read_json(stored / "run/summary.json")["metrics"]
    metrics = read_json(tmp_path / "summary.json")["metrics"]
    assert {key: metrics[key] for key in before} == pytest.approx(before)

    rulenav("report", stored / "run", "--out", tmp_path / "report.html")
    reasons = [each["reason"] for line in read_lines(runs) for each in line["interventions"]]
    assert reasons
    assert (tmp_path / "report.html").read_text().count('"reason":') == len(reasons)


def test_a_run_is_tabled_and_compared_with_todays(stored, tmp_path):
    before = read_json(stored / "run/summary.json")
    keys = before["options"].keys() & {"level", "sight", "conditions"}
    options = [f"--{key}={before['options'][key]}" for key in keys]
    rulenav("run", stored / "bench", *options, "--limit", before["episodes"], "--out", tmp_path)
    text = rulenav("table", stored / "run", tmp_path, "--format", "csv").stdout
    old, new = csv.DictReader(text.lstrip("\ufeff").splitlines())
    assert old["table"] == new["table"]
    assert float(old["legal_tc"]) == pytest.approx(before["metrics"]["legal_tc"])
    assert float(old["cvr_high"]) > 0.2
    assert bool(old["legal_ndtw"]) == ("legal_ndtw" in before["metrics"])
    assert new["legal_ndtw"]
    compared = json.loads(rulenav("compare", stored / "run", tmp_path, "--json").stdout)
    assert compared["metrics"].keys() == before["metrics"].keys()
    assert ("unnamed data set" in str(Result.read(stored / "run"))) == ("benchmark" not in before)


def test_one_way_streets_forbid_what_they_did():
    """Opening a level checks it against its forbidden.tsv."""
    folder = ROOT / "tests/stored/format-2/one-way"
    assert "street" in {line["extent"] for line in read_lines(folder / "level-1/regulations.jsonl")}
    assert json.loads(rulenav("audit", folder, "--json").stdout)["levels"][0]["unknowable"] == []


def test_intersections_roundabouts_and_widths_are_as_they_were():
    folder = ROOT / "tests/stored/format-6/roundabout"
    lines = read_lines(folder / "level-1/regulations.jsonl")
    assert {"within", "ring", "street"} <= {key for line in lines for key in line}
    assert (folder / "unsigned.jsonl").exists()
    levels = json.loads(rulenav("audit", folder, "--json").stdout)["levels"]
    assert levels == read_json(folder.with_suffix(".json"))["levels"]


def test_an_injection_is_known_for_our_own(tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/format-1/injected", tmp_path / "injected")
    inject = ["inject", folder / "bench", "--level", 1, "--road-model", "none"]
    panoramas = folder / "bench/level-1/panoramas"
    before = {file.name: pixels(file).astype(int) for file in panoramas.iterdir()}
    assert "--overwrite" in rulenav(*inject, "--signs-only", status=1).stderr
    rulenav(*inject, "--panoramas", folder / "images")
    assert {file.name for file in panoramas.iterdir()} == set(before) != set()
    # Another version draws them again, with the same signs in the same places.
    for name, earlier in before.items():
        assert abs(pixels(panoramas / name) - earlier).max() < 48
    rulenav(*inject, "--signs-only", "--overwrite")
    assert not panoramas.exists()


def test_questions_are_scored_as_they_were(tmp_path):
    """Their pictures are plain JPEGs, and are left out."""
    folder = ROOT / "tests/stored/format-7"
    answers = ("--answers", folder / "answers.jsonl", "--score", tmp_path / "score.json")
    rulenav("answer", folder / "questions", *answers)
    assert read_json(tmp_path / "score.json") == read_json(folder / "score.json")
    stored = read_lines(folder / "questions/questions.jsonl")
    assert [each.text for each in Questions(folder / "questions")] == [
        each["question"] for each in stored
    ]
