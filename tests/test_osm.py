import json
import subprocess
import xml.etree.ElementTree as ElementTree
from collections import Counter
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
    (2, 5, 6): "l",
    (6, 5, 4): "l",
    (6, 5, 8): "clb",
    (6, 5, 6): "clb",
    (1, 2, 5, 8): "clb",
    (3, 2, 5, 8): "cl",
    (1, 2, 5, 6): "l",
    (8, 5, 4): "cl",
    (4, 5, 8): "clb",
    (7, 8): "cl",
    (8, 7): "",
    (9, 11): "clb",
}


@pytest.mark.parametrize("traveller", ["car", "lorry", "bicycle", "pedestrian"])
@pytest.mark.parametrize("siting", ["fixed", "europe"])
def test_each_traveller_is_held_to_its_own_rules(traveller, siting, tmp_path):
    bench = tmp_path / "bench"
    options = ("--traveller", traveller, "--siting", siting, *SHORT)
    rulenav("import-osm", CROSSING, *options, "--out", bench)
    counts = violations(bench, [through(bench, *way) for way in WAYS], tmp_path)
    broken = {way for way, count in zip(WAYS, counts, strict=True) if count}
    expected = {way for way, who in WAYS.items() if traveller[0] in who}
    if (traveller, siting) == ("bicycle", "europe"):
        # No sign can bind only those who came by two streets, so it is listed instead.
        expected.remove((1, 2, 5, 8))
        listed = read_json(bench / "osm.json")["not_enforced"]
        assert ("turn", "n5") in {(each["extent"], each["node"]) for each in listed}
    assert broken == expected


def test_what_is_not_used_is_listed_and_outputs_give_credit(tmp_path):
    bench, run = tmp_path / "bench", tmp_path / "run"
    told = [rulenav("import-osm", CROSSING, *SHORT, "--siting", "fixed", "--out", bench).stdout]
    account = read_json(bench / "osm.json")
    reasons = {each["id"]: each.get("reason") for each in account["restrictions"]}
    assert [reasons[number] for number in (1, 2, 3, 5, 7)] == [None] * 5
    for number, word in {4: "not apply", 6: "clipped"}.items():
        assert word in reasons[number]
    assert {each["object"] for each in account["unused"]} == {"w91", "n10"}
    assert account["other_ways"] == {"footway": 1}
    signs = {
        (each["category"], each["node"]) for each in read_lines(bench / "level-1/postings.jsonl")
    }
    assert {("no-left", "n5"), ("straight-only", "n5"), ("no-entry", "n7")} <= signs
    assert "onto Töölönkatu" in (bench / "episodes.jsonl").read_text()
    told.append(rulenav("run", bench, "--level", 1, "--sight", "oracle", "--out", run).stdout)
    told += [file.read_text() for file in (bench / "benchmark.json", run / "summary.json")]
    assert all("OpenStreetMap contributors" in text for text in told)


def test_a_map_gives_widths_layers_a_roundabout_and_a_ban_from_arm_to_arm(tmp_path):
    bench = tmp_path / "bench"
    file = ROOT / "tests/maps/roundabout.opl"
    told = rulenav("import-osm", file, *SHORT, "--siting", "europe", "--out", bench).stdout
    rows = [row.split(",") for row in (bench / "graph/roadways.txt").read_text().split()[1:]]
    roadways = {row[0].split("-")[0]: row[2:] for row in rows}
    assert [roadways[way][0] for way in ("w2", "w4", "w8")] == ["14.5", "16", "7.5"]
    assert (roadways["w9"][1], roadways["w1"][2]) == ("1", "1")
    signs = Counter(each["category"] for each in read_lines(bench / "level-1/postings.jsonl"))
    assert signs["roundabout"] >= 4
    assert "1  it would leave no way back" in told
    ways = [(5, 6, 10), (1, 5, 6, 10), (7, 6, 10), (1, 2, 3), (2, 1), (14, 3)]
    counts = violations(bench, [through(bench, *way) for way in ways], tmp_path)
    assert [bool(count) for count in counts] == [False, True, False, False, True, False]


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
        ("a.osm", "<osmChange version='0.6'/>", "changes"),
        ("a.osm", "<osm><remark>runtime error: Query timed out</remark></osm>", "broke"),
        ("a.json", '{"elements": [], "remark": "runtime error: out of memory"}', "broke"),
        ("a.json", '{"elements": [{"type": "way", "id": 1}]}', "(._;>;); out;"),
        ("a.geojson", '{"type": "FeatureCollection", "features": []}', "(._;>;); out;"),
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


def overpass_json(root):
    def element(each):
        fields = {"type": each.tag, "id": int(each.get("id"))} | place(each)
        fields["tags"] = {tag.get("k"): tag.get("v") for tag in each.iter("tag")}
        fields["nodes"] = [int(nd.get("ref")) for nd in each.findall("nd")]
        fields["geometry"] = [place(nd) or None for nd in each.findall("nd")]
        return fields | {
            "members": [m.attrib | {"ref": int(m.get("ref"))} for m in each.iter("member")]
        }

    def place(each):
        return {key: float(each.get(key)) for key in ("lat", "lon") if each.get(key)}

    return json.dumps({"elements": list(map(element, root))})


def test_the_exports_of_josm_and_overpass_give_the_same_benchmark(tmp_path):
    def imported(name, text):
        (tmp_path / name).write_text(text)
        rulenav("import-osm", tmp_path / name, *SHORT, "--out", tmp_path / "bench")
        return contents(tmp_path / "bench")

    plain = osmium("cat", CROSSING, "-f", "osm").decode()
    expected, root = imported("plain.osm", plain), ElementTree.fromstring(plain)
    deleted = """<way id='-1' action='delete'><nd ref='1'/><nd ref='9'/>
        <tag k='highway' v='road'/></way>
        <relation id='-2' visible='false'><tag k='type' v='restriction'/></relation></osm>"""
    assert imported("josm.osm", plain.replace("</osm>", deleted)) == expected
    assert imported("plain.json", overpass_json(root)) == expected

    # With `out geom` the ways hold the places, and only nodes with tags are listed.
    nodes = {node.get("id"): node for node in root.findall("node")}
    for nd in (nd for nd in root.iter("nd") if nd.get("ref") in nodes):
        nd.attrib |= {key: nodes[nd.get("ref")].get(key) for key in ("lat", "lon")}
    for node in (node for node in nodes.values() if len(node) == 0):
        root.remove(node)
    for member in root.iter("member"):
        ElementTree.SubElement(member, "nd", lat="1", lon="1")
    assert imported("geom.osm", ElementTree.tostring(root, "unicode")) == expected
    assert imported("geom.json", overpass_json(root)) == expected


def with_lines(tmp_path, traveller, *lines, without=()):
    kept = [line for line in CROSSING.read_text().splitlines() if not line.startswith(without)]
    (tmp_path / "map.opl").write_text("\n".join([*kept, *lines, ""]))
    options = ("--traveller", traveller, *SHORT, "--out", tmp_path / "bench")
    rulenav("import-osm", tmp_path / "map.opl", *options)
    return tmp_path / "bench"


@pytest.mark.parametrize("traveller", ["car", "bicycle"])
def test_a_bollard_stops_a_car_within_a_way_or_between_two(tmp_path, traveller):
    nodes = ["n20 x-0.001 y0", "n21 Tbarrier=bollard x-0.0004 y0", "n23 x-0.003 y0"]
    nodes.append("n22 Tbarrier=bollard x-0.002 y0")
    ways = [
        f"w{20 + i} Thighway=road N{ids}"
        for i, ids in enumerate(["n1,n21,n20", "n20,n22", "n22,n23"])
    ]
    bench = with_lines(tmp_path, traveller, *nodes, *ways)
    paths = [through(bench, *way) for way in ((1, 20), (20, 1), (20, 22, 23), (23, 22, 20))]
    assert violations(bench, paths, tmp_path) == [int(traveller == "car")] * 4


def test_two_only_relations_leave_both_exits_open(tmp_path):
    relations = [
        f"r{end} Ttype=restriction,restriction={kind} Mw25@from,n5@via,{way}@to"
        for end, way, kind in ((4, "w45", "only_left_turn"), (8, "w58", "only_straight_on"))
    ]
    bench = with_lines(tmp_path, "bicycle", *relations, without="r")
    assert violations(bench, [through(bench, 2, 5, end) for end in (4, 8, 6, 2)], tmp_path) == [
        0,
        0,
        1,
        1,
    ]
    unused = read_json(bench / "osm.json")["unused"]
    assert {each["object"] for each in unused if "conflicts" in each["reason"]} == {"r4", "r8"}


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

    rulenav("import-osm", file, "--siting", "fixed", "--count", 1, "--out", tmp_path / "fixed")
    fixed = read_lines(tmp_path / "fixed/level-1/postings.jsonl")
    signed = {each["node"] for each in fixed if "from" in each}
    ways = {
        way.get("id"): [f"n{nd.get('ref')}" for nd in way.iter("nd")] for way in root.iter("way")
    }
    for each in (each for each in account if each["enforced"]):
        to = relations[each["id"]].find("member[@role='to']").get("ref")
        assert signed & {ways[to][0], ways[to][-1]}

    for agent, shield, least in (("legal-optimal", "off", 1), ("follower", "mapped", 0.9)):
        options = ("--agent", agent, "--shield", shield, "--sight", "oracle", "--overwrite")
        rulenav("run", bench, "--level", 1, *options, "--out", tmp_path / "run")
        summary = read_json(tmp_path / "run/summary.json")
        assert summary["totals"]["violations"] == 0
        assert summary["metrics"]["legal_tc"] >= least
    routes = (each["route_panoids"] for each in read_lines(bench / "episodes.jsonl"))
    rows = (bench / "level-1/forbidden.tsv").read_text().splitlines()
    closed = {tuple(row.split("\t")[1:]) for row in rows if row.startswith("*")}
    assert any(closed & set(pairwise(route)) for route in routes)
