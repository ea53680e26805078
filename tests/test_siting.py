"""Signs stand as road authorities put them, and are seen under real conditions."""

import json
import math
import shutil
import statistics

import numpy as np
import pytest
from support import ROOT, contents, inputs, read_json, read_lines, rulenav, write_lines

import rulenav as package


@pytest.fixture(scope="module")
def build(bench, tmp_path_factory):
    def call(*options, status=0):
        out = tmp_path_factory.mktemp("sited")
        result = rulenav("build", *inputs(bench.parent), *options, "--out", out, status=status)
        return result if status else out

    return call


@pytest.fixture(scope="module")
def sited(build):
    return build()


@pytest.fixture
def editable(sited, tmp_path):
    return shutil.copytree(sited, tmp_path / "editable")


def levels_of(bench):
    return json.loads(rulenav("audit", bench, "--json").stdout)["levels"]


def summary_of(bench, out, *options):
    rulenav("run", bench, "--level", 4, *options, "--out", out)
    return read_json(out / "summary.json")


def stands(bench):
    """Metres right of and beyond its node, for each sign, as its readers face."""
    rows = (line.split(",") for line in (bench / "graph/nodes.txt").read_text().splitlines())
    nodes = {name: (float(lat), float(lng)) for name, _, lat, lng in rows}
    for level in range(1, 5):
        for sign in read_lines(bench / f"level-{level}/postings.jsonl"):
            lat, lng = nodes[sign["node"]]
            north = (sign["position"]["lat"] - lat) * 111_195
            east = (sign["position"]["lng"] - lng) * 111_195 * math.cos(math.radians(lat))
            ahead = math.radians(sign["facing"] + 180)
            sine, cosine = math.sin(ahead), math.cos(ahead)
            yield sign, east * cosine - north * sine, east * sine + north * cosine


def test_a_town_is_sited_in_every_way_and_the_seed_decides(sited, build):
    assert read_json(sited / "benchmark.json")["siting"] == "mixed"
    signs, right, beyond = zip(*stands(sited), strict=True)
    assert {sign.get("mount", "pole") for sign in signs} == {"pole", "overhead", "barrier"}
    assert len({sign.get("scale") for sign in signs}) > 3
    assert min(right) < -3.8 < 3.8 < max(right)
    assert min(beyond) < -8 < 8 < max(beyond)
    assert len({json.dumps(sign["position"]) for sign in signs}) < len(signs)
    assert contents(build("--threads", 5)) == contents(sited) != contents(build("--seed", 1))


def test_the_side_of_the_road_follows_the_style(build):
    def usual_side(*options):
        return statistics.median(np.sign(right) for _, right, _ in stands(build(*options)))

    assert usual_side("--siting", "uk") == -1
    assert usual_side("--siting", "europe") == 1
    assert usual_side("--siting", "east-asia", "--traffic-side", "left") == -1


def test_only_sited_streets_have_widths_of_their_own(bench, sited, build):
    def widths(folder):
        rows = (folder / "graph/roadways.txt").read_text().splitlines()[1:]
        return {float(row.split(",")[2]) for row in rows}

    assert [read_json(each / "benchmark.json")["format"] for each in (bench, sited)] == [1, 6]
    assert not (bench / "graph/roadways.txt").exists()
    assert 5 <= min(widths(sited)) < 7 < 13 < max(widths(sited)) <= 20
    assert widths(build("--width", 9)) == {9}


def test_a_benchmark_without_its_roadways_is_refused(editable):
    (editable / "graph/roadways.txt").unlink()
    assert "roadways.txt: it is missing" in rulenav("audit", editable, status=1).stderr


def test_a_barrier_closes_the_street_that_it_stands_in(sited):
    binding = rulenav("rules", "--restricting", "car", "--json").stdout.splitlines()
    barriers = {sign["category"] for sign, *_ in stands(sited) if sign.get("mount") == "barrier"}
    assert barriers <= {json.loads(line)["name"] for line in binding}


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (("--siting", "surveyed"), "import-osm"),
        (("--siting", "fixed", "--traffic-side", "left"), "another --siting"),
    ],
)
def test_a_siting_that_cannot_be_is_refused(build, options, remedy):
    assert remedy in build(*options, status=1).stderr


def test_the_audit_names_rules_whose_signs_cannot_be_read(editable):
    assert levels_of(editable)[3]["unknowable"] == []
    file = editable / "level-4/postings.jsonl"
    write_lines(file, [sign | {"height": 30} for sign in read_lines(file)])
    assert levels_of(editable)[3]["unknowable"]
    assert "without passing a legible sign" in rulenav("audit", editable).stderr


def test_a_line_of_the_first_format_is_still_a_rule_and_a_rule_goes_with_its_signs(editable):
    start, second, *_ = read_lines(editable / "episodes.jsonl")[0]["route_panoids"]
    own = {"node": start, "category": "no-entry", "closes": [second]}
    write_lines(editable / "level-4/postings.jsonl", [own])
    rulenav("audit", editable, "--recompile")
    rows = (editable / "level-4/forbidden.tsv").read_text().splitlines()
    assert rows[1:] == [f"*\t{start}\t{second}"]


def test_a_sign_without_its_regulation_is_an_error(editable):
    file = editable / "level-4/regulations.jsonl"
    write_lines(file, read_lines(file)[1:])
    error = rulenav("audit", editable, status=1).stderr
    assert "postings.jsonl:" in error
    assert "has no regulation 1" in error


def test_an_edited_sign_is_drawn_exactly_there_also_after_injection(editable):
    opened = package.Benchmark(editable)
    node, second, *_ = opened.episodes[0].route
    lat, lng = opened.graph.locations[opened.graph.index(node)]
    position = {"lat": lat + 5 / 111_195, "lng": lng}
    own = {"node": node, "category": "no-entry", "closes": [second], "position": position}
    write_lines(editable / "level-4/postings.jsonl", [own | {"height": 3.5, "facing": 180}])
    rulenav("audit", editable, "--recompile")
    rulenav("inject", editable, "--level", 4, "--signs-only")
    assert read_lines(editable / "level-4/postings.jsonl")[0]["position"] == position

    with_it, without = (
        package.Benchmark(editable).pictures(level).view(node, 0, 400, 400, 90) for level in (4, 0)
    )
    red = (with_it != without).any(2) & (with_it[..., 0] > 1.5 * with_it[..., 2])
    assert np.argwhere(red).mean(0) == pytest.approx((160, 200), abs=2)


def test_injection_keeps_sited_signs_and_their_rules(editable):
    files = [editable / "level-4" / name for name in ("postings.jsonl", "forbidden.tsv")]
    before = [file.read_text() for file in files]
    printed = rulenav("inject", editable, "--level", 4, "--signs-only").stdout
    assert "as it is rendered" in printed
    assert [file.read_text() for file in files] == before


def test_quality_is_measured_where_a_sited_sign_is_read(editable):
    opened = package.Benchmark(editable)
    route = opened.episodes[0].route
    lat, lng = opened.graph.locations[opened.graph.index(route[0])]
    sign = {"node": route[-1], "read_from": route[0], "category": "stop", "regulation": 0}
    pose = {"position": {"lat": lat + 5 / 111_195, "lng": lng}, "facing": 180}
    write_lines(editable / "level-4/postings.jsonl", [sign | pose])
    rulenav("audit", editable, "--recompile")
    assert json.loads(rulenav("quality", editable, "--level", 4, "--json").stdout)["psnr"]


def test_under_real_conditions_no_two_visits_look_alike_and_a_run_repeats(sited):
    def views(conditions):
        options = {"level": 4, "shield": "off", "limit": 1, "conditions": conditions}
        actions, taken = iter(["forward", "turn_around"] * 2 + ["stop"]), []

        def policy(seen):
            taken.append((seen.node, seen.view(96, 64, turn=-seen.heading).tobytes()))
            return next(actions)

        package.evaluate(policy, sited, **options)
        assert taken[0][0] == taken[-1][0]
        return taken[0][1], taken[-1][1]

    assert len(set(views("ideal"))) == 1
    assert len(set(real := views("real"))) == 2
    assert views("real") == real


def test_a_shield_reads_pixels_under_real_conditions(bench, tmp_path):
    views = {}
    for camera in ("panorama", "forward"):
        options = ("--conditions", "real", "--camera", camera, "--limit", 2, "--max-moves", 3)
        summary = summary_of(bench, tmp_path / camera, *options)
        assert summary["options"]["conditions"] == "real"
        assert summary["sight"]["unreadable"] == 0
        views[camera] = summary["sight"]["views"] / summary["sight"]["steps"]
    assert 4 < views["panorama"] < views["forward"]


@pytest.mark.parametrize("camera", ["panorama", "forward"])
def test_detections_are_labelled_repeat_and_guard_the_fixed_stand(bench, tmp_path, camera):
    options = ("--sight", "detections", "--camera", camera, "--limit", 20)
    seen = summary_of(bench, tmp_path / "a", *options)
    assert "detections simulated from the true signs" in seen["labels"]
    blind = summary_of(bench, tmp_path / "off", *options, "--shield", "off")
    assert seen["totals"]["violations"] < blind["totals"]["violations"] / 2
    summary_of(bench, tmp_path / "b", *options, "--threads", 1)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_detections_and_the_forward_camera_are_refused_where_they_mean_nothing(
    bench, no_entry, tmp_path
):
    assert "no picture" in rulenav("read", no_entry, "--sight", "detections", status=1).stderr
    run = ("run", bench, "--level", 4, "--out", tmp_path)
    assert "--camera" in rulenav(*run, "--sight", "oracle", "--camera", "forward", status=1).stderr


def test_turns_are_half_of_what_the_junction_mix_blocks_on_touchdown(data, tmp_path):
    touchdown = ("--graph", data / "touchdown/graph", "--episodes", data / "touchdown/dev.json")
    rulenav("build", *touchdown, "--mix", "junctions", "--u-turns", "junctions", "--out", tmp_path)
    assert read_json(tmp_path / "benchmark.json")["siting"] == "us"
    for level in levels_of(tmp_path):
        assert level["blocked_turns"] >= 0.5
        assert level["unsolvable"] == level["unknowable"] == []
    assert summary_of(tmp_path, tmp_path / "run", "--sight", "oracle")["totals"]["violations"] == 0


@pytest.mark.parametrize("name", ["manhattan-lower-east-side", "helsinki", "monaco"])
def test_a_real_map_is_fair_and_its_routes_still_keep_all_its_rules(data, tmp_path, name):
    def import_to(out, *options):
        rulenav("import-osm", data / f"osm/{name}.osm.pbf", *options, "--count", 40, "--out", out)
        signs = read_lines(out / "level-1/postings.jsonl")
        return sum(sign["category"] == "no-entry" for sign in signs)

    fixed, sited = tmp_path / "fixed", tmp_path / "sited"
    assert import_to(sited) < import_to(fixed, "--siting", "fixed") / 3
    [level] = levels_of(sited)
    assert (level["unknowable"], level["ambiguous"], level["trapped"]) == ([], 0, 0)
    assert levels_of(fixed)[0]["trapped"] > 0

    # `route` obeys even what the level leaves out.
    rows = (line.split(",") for line in (sited / "graph/nodes.txt").read_text().splitlines())
    places = {node: f"{lat},{lng}" for node, _, lat, lng in rows}
    for episode in read_lines(sited / "episodes.jsonl")[:3]:
        start, *_, goal = (places[node] for node in episode["route_panoids"])
        metres = [
            json.loads(rulenav("route", bench, "--from", start, "--to", goal).stdout)["features"][
                0
            ]["properties"]["metres"]
            for bench in (fixed, sited)
        ]
        assert metres[1] >= metres[0]


def test_helsinkis_signs_stand_where_they_were_surveyed(data, tmp_path):
    osm = data / "osm"
    rulenav("import-osm", osm / "helsinki.osm.pbf", "--siting", "surveyed", "--out", tmp_path)
    signs = read_lines(tmp_path / "level-1/postings.jsonl")
    places = {tuple(sign["position"].values()) for sign in signs if sign.get("pinned")}
    rows = (line.split(",") for line in (osm / "helsinki-signs.csv").read_text().splitlines()[1:])
    surveyed = {(float(lat), float(lng)) for _, lat, lng, *_ in rows}
    assert places <= surveyed
    counts = read_json(tmp_path / "osm.json")["surveyed"]
    assert counts["binding"] >= 190
    assert counts["standing"] + counts["left_out"] == 308
    [level] = levels_of(tmp_path)
    assert (level["unknowable"], level["ambiguous"]) == ([], 0)


def test_a_sign_code_is_read_in_any_letter_case_with_its_direction(tmp_path):
    sign = "n20 Ttraffic_sign=fr:AB3a;B2A,direction=170 x0.00044 y0.0003\n"
    (tmp_path / "map.opl").write_text(sign + (ROOT / "tests/maps/crossing.opl").read_text())
    lengths = ("--count", 3, "--min-moves", 5, "--max-moves", 9)
    out = tmp_path / "bench"
    rulenav("import-osm", tmp_path / "map.opl", "--siting", "surveyed", *lengths, "--out", out)
    (found,) = (each for each in read_lines(out / "level-1/postings.jsonl") if each.get("pinned"))
    assert (found["category"], found["facing"]) == ("no-left", 170)
    nodes = {each["id"]: each["node"] for each in read_lines(out / "level-1/regulations.jsonl")}
    assert nodes[found["regulation"]] == "n5"
