import subprocess
import xml.etree.ElementTree as ElementTree
from itertools import pairwise

import pytest
from support import ROOT, contents, inputs, read_json, read_lines, rulenav, write_lines

CROSSING = ROOT / "tests/maps/crossing.opl"
SHORT = ("--count", 30, "--min-moves", 4, "--max-moves", 12)
EXTRACTS = {"manhattan-lower-east-side": 38, "helsinki": 45, "monaco": 27}


def osmium(*arguments):
    return subprocess.run(["osmium", *arguments], stdout=subprocess.PIPE, check=True).stdout


def set_routes(bench, paths):
    episodes = [{"route_id": i, "route_panoids": path} for i, path in enumerate(paths)]
    write_lines(bench / "episodes.jsonl", [each | {"start_heading": 0} for each in episodes])


def violations(bench, paths, tmp_path):
    """Of each path, by `score`."""
    set_routes(bench, paths)
    runs = write_lines(tmp_path / "runs", [{"id": i, "path": path} for i, path in enumerate(paths)])
    rulenav("score", "--bench", bench, "--level", 1, "--runs", runs, "--out", tmp_path / "scored")
    return [line["violations"] for line in read_lines(tmp_path / "scored/episodes.jsonl")]


def through(bench, *junctions):
    """The path that joins these nodes of the map, each straight to the next."""
    exits = {}
    for start, _, end in (
        row.split(",") for row in (bench / "graph/links.txt").read_text().split()
    ):
        exits.setdefault(start, []).append(end)
    path = [f"n{junctions[0]}"]
    for goal in junctions[1:]:
        tries = [[path[-1], end] for end in exits[path[-1]]]
        for each in tries:
            while each[-1].startswith("w"):
                each.append(next(end for end in exits[each[-1]] if end != each[-2]))
        path += next(each for each in tries if each[-1] == f"n{goal}")[1:]
    return path


# Each way through the crossing, and who of car, lorry, bicycle and pedestrian may not take it.
WAYS = {
    (2, 5, 4): "cl",
    (2, 5, 6): "",
    (6, 5, 4): "",
    (6, 5, 8): "clb",
    (6, 5, 6): "clb",
    (1, 2, 5, 8): "clb",
    (3, 2, 5, 8): "",
    (1, 2, 5, 6): "",
    (8, 5, 4): "l",
    (4, 5, 8): "",
    (7, 8): "cl",
    (8, 7): "",
    (9, 11): "clb",
}


@pytest.mark.parametrize("traveller", ["car", "lorry", "bicycle", "pedestrian"])
def test_each_traveller_is_held_to_its_own_rules(traveller, tmp_path):
    bench = tmp_path / "bench"
    rulenav("import-osm", CROSSING, "--traveller", traveller, *SHORT, "--out", bench)
    counts = violations(bench, [through(bench, *way) for way in WAYS], tmp_path)
    broken = {way for way, count in zip(WAYS, counts, strict=True) if count}
    assert broken == {way for way, who in WAYS.items() if traveller[0] in who}


def test_what_is_not_used_is_listed_and_outputs_give_credit(tmp_path):
    bench, run = tmp_path / "bench", tmp_path / "run"
    told = [rulenav("import-osm", CROSSING, *SHORT, "--out", bench).stdout]
    account = read_json(bench / "osm.json")
    reasons = {each["id"]: each.get("reason") for each in account["restrictions"]}
    assert [reasons[number] for number in (1, 2, 3)] == [None] * 3
    for number, word in {4: "not apply", 5: "conditional", 6: "clipped", 7: "end to end"}.items():
        assert word in reasons[number]
    assert {each["object"] for each in account["unused"]} == {"w58", "w91", "n10"}
    assert account["other_ways"] == {"footway": 1}
    signs = {
        (each["category"], each["node"]) for each in read_lines(bench / "level-1/postings.jsonl")
    }
    assert {("no-left", "n5"), ("straight-only", "n5"), ("no-entry", "n7")} <= signs
    assert "onto Töölönkatu" in (bench / "episodes.jsonl").read_text()
    told.append(rulenav("run", bench, "--level", 1, "--sight", "oracle", "--out", run).stdout)
    told += [file.read_text() for file in (bench / "benchmark.json", run / "summary.json")]
    assert all("OpenStreetMap contributors" in text for text in told)


def test_every_format_gives_the_same_benchmark(tmp_path):
    rulenav("import-osm", CROSSING, *SHORT, "--out", tmp_path / "first")
    for name in ("a.osm.pbf", "a.osm", "a.osm.gz", "a.osm.bz2"):
        osmium("cat", CROSSING, "-o", tmp_path / name)
        file = (tmp_path / name).rename(tmp_path / f"-{name.upper()}")
        rulenav("import-osm", file, *SHORT, "--out", tmp_path / "other")
        assert contents(tmp_path / "other") == contents(tmp_path / "first")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.osm", "<osm version='0.6'><node", "line 1"),
        ("a.osm.pbf", "not a map", "osmium cannot read it"),
        ("a.osm", "<osm version='0.6'/>", "no street"),
        ("a.txt", "", ".osm.pbf"),
        ("a.opl", "n1 x0 y0\nn1 x1 y0\n", "n1 twice"),
    ],
)
def test_a_bad_map_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    told = rulenav("import-osm", tmp_path / name, "--out", tmp_path / "bench", status=1).stderr
    assert name in told
    assert message in told
    assert not (tmp_path / "bench").exists()


def test_rules_are_carried_onto_a_shifted_graph(tmp_path):
    first, bench = tmp_path / "first", tmp_path / "bench"
    rulenav("import-osm", CROSSING, *SHORT, "--out", first)
    nodes = [row.split(",") for row in (first / "graph/nodes.txt").read_text().split()]
    shifted = (f"{name},0,{float(lat) + 3e-5},{float(lng) - 2e-5}\n" for name, _, lat, lng in nodes)
    (first / "graph/nodes.txt").write_text("".join(shifted))
    set_routes(first, [through(first, *way) for way in WAYS])
    rulenav("match-osm", CROSSING, *inputs(first), "--out", bench)
    illegal = [i for i, who in enumerate(WAYS.values()) if "c" in who]
    assert read_json(bench / "osm.json")["routes"]["mostly"]["illegal"] == illegal


@pytest.mark.parametrize("name", EXTRACTS)
def test_a_real_map_is_accounted_for_and_solvable(data, name, tmp_path):
    file, bench = data / f"osm/{name}.osm.pbf", tmp_path / "bench"
    rulenav("import-osm", file, "--count", 100, "--out", bench)
    root = ElementTree.fromstring(osmium("cat", file, "-f", "osm"))
    relations = {
        int(each.get("id")): each
        for each in root.iter("relation")
        if each.find("tag[@k='type'][@v='restriction']") is not None
    }
    account = read_json(bench / "osm.json")["restrictions"]
    assert sorted(each["id"] for each in account) == sorted(relations)
    assert len(account) == EXTRACTS[name]
    assert all(each["enforced"] != bool(each.get("reason")) for each in account)

    signed = {
        each["node"] for each in read_lines(bench / "level-1/postings.jsonl") if "from" in each
    }
    ways = {
        way.get("id"): [f"n{nd.get('ref')}" for nd in way.iter("nd")] for way in root.iter("way")
    }
    for each in (each for each in account if each["enforced"]):
        to = relations[each["id"]].find("member[@role='to']").get("ref")
        assert signed & {ways[to][0], ways[to][-1]}

    for agent, shield, least in (("legal-optimal", "off", 1), ("follower", "mapped", 0.8)):
        options = ("--agent", agent, "--shield", shield, "--sight", "oracle", "--overwrite")
        rulenav("run", bench, "--level", 1, *options, "--out", tmp_path / "run")
        summary = read_json(tmp_path / "run/summary.json")
        assert summary["totals"]["violations"] == 0
        assert summary["metrics"]["legal_tc"] >= least
    routes = (each["route_panoids"] for each in read_lines(bench / "episodes.jsonl"))
    rows = (bench / "level-1/forbidden.tsv").read_text().splitlines()
    closed = {tuple(row.split("\t")[1:]) for row in rows if row.startswith("*")}
    assert any(closed & set(pairwise(route)) for route in routes)
