"""`route` on small maps that are laid out in metres, each about one kind of rule."""

import json
import re
import sys

import pytest
from support import ROOT, read_json, read_lines, rulenav

METRE = 1 / 111_195
# A street from a to d, whose middle can be passed by a loop that is 160 m longer.
BYPASS = {"a": (0, 0), "b": (120, 0), "m": (183, 0), "c": (240, 0), "d": (360, 0)}
BYPASS |= {"p": (120, 80), "q": (240, 80)}
# A crossroads at j. The west arm can also be reached from the north.
CROSS = {
    "s": (0, -150),
    "j": (0, 0),
    "n": (0, 150),
    "w": (-150, 0),
    "e": (150, 0),
    "k": (-150, 150),
}


def escaped(tags):
    return re.sub(r"[ @>]", lambda found: f"%{ord(found[0]):x}%", tags)


class Streets:
    """Nodes are letters, and a way is the letters of its nodes."""

    def __init__(self, folder, nodes, ways, node_tags=None, relations=()):
        self.file, self.ids = folder / "map.opl", {way: i + 1 for i, way in enumerate(ways)}
        lines = [
            f"n{ord(name)} T{escaped((node_tags or {}).get(name, ''))}"
            f" x{x * METRE:.7f} y{y * METRE:.7f}"
            for name, (x, y) in nodes.items()
        ]
        for way, tags in ways.items():
            kind = (
                ""
                if re.search("highway|route|railway|man_made|note", tags)
                else "highway=residential,"
            )
            members = ",".join(f"n{ord(name)}" for name in way)
            lines.append(f"w{self.ids[way]} T{escaped(kind + tags).rstrip(',')} N{members}")
        for i, (tags, *members) in enumerate(relations):
            roles = ["from", *["via"] * (len(members) - 2), "to"] if members[1:] else ["outer"]
            listed = ",".join(
                f"{f'n{ord(each)}' if len(each) == 1 else f'w{self.ids.get(each, 404)}'}@{role}"
                for each, role in zip(members, roles, strict=True)
            )
            kind = "" if "type=" in tags else "type=restriction,"
            lines.append(f"r{i + 1} T{escaped(kind + tags)} M{listed}")
        self.file.write_text("\n".join(lines) + "\n")

    def call(self, start, goal, *options, status=0):
        ends = (f"{y * METRE:.7f},{x * METRE:.7f}" for x, y in (start, goal))
        ends = (f"--{name}={end}" for name, end in zip(("from", "to"), ends, strict=True))
        return rulenav("route", self.file, *ends, *options, status=status)

    def route(self, *arguments):
        return json.loads(self.call(*arguments).stdout)["features"][0]["properties"]

    def metres(self, *arguments):
        return pytest.approx(self.route(*arguments)["metres"], abs=0.3)

    def refusal(self, *arguments):
        return self.call(*arguments, status=1).stderr


def bypass(folder, way="", node=""):
    return Streets(folder, BYPASS, {"ab": "", "bmc": way, "cd": "", "bpqc": ""}, {"m": node})


def cross(folder, *relations, **changes):
    ways = {"sj": "oneway=yes", "jn": "oneway=yes", "jw": "", "je": "oneway=yes", "nkw": ""}
    return Streets(folder, CROSS, ways | changes, relations=relations)


def named(way):
    return " ".join(rule["rule"] for detour in way["detours"] for rule in detour["rules"])


@pytest.mark.parametrize(
    ("traveller", "way", "node"),
    [
        ("car", "oneway=reversible", ""),
        ("car", "access=destination", ""),
        ("pedestrian", "access=yes @ Mo-Fr", ""),
        ("bicycle", "vehicle:conditional=no @ (Sa 08:00-14:00)", ""),
        ("car", "oneway:conditional=-1 @ (07:00-09:00)", ""),
        ("lorry", "maxheight=3.5", ""),
        ("lorry", "maxweight=7.5", ""),
        ("lorry", "", "maxwidth=2.3"),
        ("car", "", "motorcar=no"),
        ("pedestrian", "", "barrier=gate,foot=yes,locked=yes"),
        ("robot", "sidewalk:right=separate,sidewalk:left=separate", ""),
    ],
)
def test_a_rule_is_obeyed_and_its_tag_named(tmp_path, traveller, way, node):
    found = bypass(tmp_path, way, node).route((0, 0), (360, 0), "--traveller", traveller)
    assert found["metres"] == pytest.approx(520, abs=0.3)
    assert [detour["extra_metres"] for detour in found["detours"]] == [pytest.approx(160, abs=0.3)]
    assert (way + node).split(",")[-1] in named(found)
    assert found["not_applied"] == []


def test_a_vehicle_has_the_size_that_is_given(tmp_path):
    streets, lorry = bypass(tmp_path, "maxheight=3.5"), ("--traveller", "lorry")
    low = streets.route((0, 0), (360, 0), *lorry, "--height", 3.2)
    assert (low["metres"], low["vehicle"]["height"], low["vehicle"]["weight"]) == (360, 3.2, 40)
    assert streets.metres((0, 0), (360, 0)) == 360
    assert streets.metres((0, 0), (360, 0), "--height", 3.6) == 520


def test_a_trip_may_begin_or_end_in_a_street_for_destination_traffic(tmp_path):
    ways = {"ab": "", "bmc": "access=destination", "cd": "", "bpqc": "", "my": "highway=service"}
    streets = Streets(tmp_path, BYPASS | {"y": (183, -130)}, ways)
    assert streets.metres((0, 0), (230, 0)) == 230
    assert streets.metres((130, 0), (360, 0)) == 230
    assert streets.metres((0, 0), (183, -130)) == 313
    assert streets.metres((0, 0), (240, 0)) == 400
    assert streets.route((0, 0), (230, 0))["detours"] == []


@pytest.mark.parametrize(("kind", "status"), [("residential", 0), ("tertiary", 1)])
def test_a_street_for_destination_traffic_serves_the_back_streets_behind_it(tmp_path, kind, status):
    ways = {"abp": "", "bc": "access=destination", "cd": f"highway={kind}"}
    Streets(tmp_path, BYPASS, ways).call((0, 0), (360, 0), status=status)


def test_a_benchmark_has_the_same_rules_and_a_route_on_it_keeps_out_of_closed_streets(tmp_path):
    for tags in ("access=destination", "oneway=reversible", "access:conditional=no @ Su"):
        streets, bench = bypass(tmp_path, tags), tmp_path / tags[-3:]
        rulenav("import-osm", streets.file, "--count", 2, "--min-moves", 3, "--out", bench)
        closed = {each["node"] for each in read_lines(bench / "level-1/regulations.jsonl")}
        assert closed == {f"n{ord('b')}", f"n{ord('c')}"}
        streets.file = bench
        assert streets.metres((0, 0), (360, 0)) == 520
        assert streets.route((150, 0), (0, 0))["metres_from_start"] == 30


@pytest.mark.parametrize(
    ("traveller", "closed", "open_"),
    [("car", "highway=pedestrian", ""), ("robot", "highway=motorway", "highway=footway")],
)
def test_an_end_lies_on_an_open_street_though_a_closed_one_is_nearer(
    tmp_path, traveller, closed, open_
):
    nodes = {"a": (0, 0), "b": (400, 0), "c": (0, 14), "d": (400, 14), "e": (400, 200)}
    streets = Streets(tmp_path, nodes, {"abde": open_, "cd": closed})
    for ends in (((80, 11), (400, 200)), ((400, 200), (80, 11))):
        way = streets.route(*ends, "--traveller", traveller)
        assert (way["metres"], way["metres_from_start"] + way["metres_from_goal"]) == (520, 11)
        assert closed in way["nearer_streets"]


def test_an_end_lies_on_a_street_that_is_joined_to_the_other(tmp_path):
    nodes = {"a": (0, 0), "b": (400, 0), "c": (330, 20), "d": (360, 20)}
    way = Streets(tmp_path, nodes, {"ab": "", "cd": ""}).route((0, 0), (345, 17))
    assert (way["metres"], way["metres_from_goal"]) == (345, 17)


def test_a_start_keeps_to_its_own_carriageway(tmp_path):
    nodes = {"a": (0, 0), "b": (300, 0), "c": (305, 3), "d": (-5, 3)}
    assert Streets(tmp_path, nodes, {"abcda": "oneway=yes"}).metres((155, 0), (204, 1)) == 49


def test_a_start_just_before_a_junction_heeds_the_ban_on_its_approach(tmp_path):
    streets = cross(tmp_path, ("restriction=no_left_turn", "sj", "j", "jw"))
    assert streets.metres((0, -1.5), (-150, 0)) == 451.5
    assert streets.metres((0, 0), (-150, 0)) == 150


@pytest.mark.parametrize("split", [False, True])
def test_an_end_stays_on_its_own_side_of_a_bollard(tmp_path, split):
    ways = {"ab": "", "cd": "", "bpqc": ""} | ({"bm": "", "mc": ""} if split else {"bmc": ""})
    streets = Streets(tmp_path, BYPASS, ways, {"m": "barrier=bollard"})
    assert streets.metres((182, 0), (360, 0)) == 62 + 400
    assert streets.metres((360, 0), (182, 0)) == 62 + 400
    assert streets.metres((184, 0), (360, 0)) == 176
    assert streets.metres((182, 0), (184, 0)) == 62 + 280 + 56
    assert streets.route((0, 0), (182, 0))["detours"] == []
    assert "barrier=bollard" in named(streets.route((182, 0), (184, 0)))


def test_a_route_follows_the_bends_of_a_street(tmp_path):
    nodes = {name: (3 * i, 4 * (i % 2)) for i, name in enumerate("abcdefghi")}
    assert Streets(tmp_path, nodes, {"abcdefghi": ""}).metres((0, 0), (24, 0)) == 40


def test_a_car_turns_round_only_at_a_junction_or_dead_end_and_says_where(tmp_path):
    streets = cross(tmp_path, ("restriction=no_left_turn", "sj", "j", "jw"), je="", jn="access=no")
    way = streets.route((0, -150), (-150, 0))
    assert way["metres"] == pytest.approx(600, abs=0.3)
    assert [turn["junction"] for turn in way["u_turns"]] == [f"n{ord('e')}"]
    assert streets.metres((0, -150), (-150, 0), "--u-turns", "anywhere") == 320
    assert streets.metres((0, -150), (-150, 0), "--traveller", "bicycle") == 320


@pytest.mark.parametrize("u_turns", ["junctions", "anywhere"])
def test_no_shuttling_beats_a_ban_by_a_via_way(tmp_path, u_turns):
    nodes = {
        "a": (0, 0),
        "b": (120, 0),
        "c": (270, 0),
        "d": (270, 40),
        "e": (120, 40),
        "f": (0, 40),
    }
    ways = {"ab": "oneway=yes", "bcde": "oneway=yes", "ef": "oneway=yes", "be": ""}
    streets = Streets(
        tmp_path, nodes, ways, relations=[("restriction=no_u_turn", "ab", "be", "ef")]
    )
    assert streets.metres((0, 0), (0, 40), "--u-turns", u_turns) == 580


@pytest.mark.parametrize(
    ("tags", "metres"),
    [
        ("restriction:conditional=no_left_turn @ (Mo-Fr 16:00-19:00)", 600),
        ("restriction=no_left_turn,hour_on=7,hour_off=9", 600),
        ("restriction=no_leftturn", 600),
        ("restriction=no_left_turn_on_red", 300),
        ("restriction=no_left_turn,restriction:conditional=none @ Su", 600),
        ("restriction:conditional=no_left_turn @ weight>3.5", 300),
    ],
)
def test_a_turn_ban_that_holds_at_some_times_holds(tmp_path, tags, metres):
    assert cross(tmp_path, (tags, "sj", "j", "jw")).metres((0, -150), (-150, 0)) == metres


def test_a_restriction_on_a_way_that_was_not_split_goes_by_its_name(tmp_path):
    ways = {"sj": "oneway=yes", "ejw": "", "enkw": ""}
    for kind in ("no_left_turn", "only_right_turn"):
        streets = Streets(
            tmp_path, CROSS, ways, relations=[(f"restriction={kind}", "sj", "j", "ejw")]
        )
        assert named(streets.route((0, -150), (-150, 0))) == "turn restriction r1"
        assert streets.metres((0, -150), (150, 0)) == 300


@pytest.mark.parametrize("onward", ["jn", "clipped"])
def test_the_only_way_on_bans_the_others_though_it_cannot_be_taken(tmp_path, onward):
    streets = cross(
        tmp_path, ("restriction=only_straight_on", "sj", "j", onward), jn="highway=track"
    )
    assert "turn restriction r1" in streets.refusal((0, -150), (-150, 0))


def test_what_cannot_be_applied_is_named_on_the_routes_that_meet_it(tmp_path):
    streets = cross(tmp_path, ("restriction=dawdling", "sj", "j", "jw"), jw="maxheight=lowish")
    result = streets.call((0, -150), (-150, 0))
    unapplied = json.loads(result.stdout)["features"][0]["properties"]["not_applied"]
    assert [each["rule"] for each in unapplied] == ["r1", "w3: maxheight=lowish"]
    assert result.stderr.count("is not applied") == 2
    assert streets.route((0, 10), (-150, 150))["not_applied"] == []


def test_a_traffic_circle_is_one_way(tmp_path):
    nodes = {
        "a": (0, -130),
        "s": (0, -30),
        "e": (40, 0),
        "n": (0, 30),
        "w": (-40, 0),
        "b": (-140, 0),
    }
    streets = Streets(tmp_path, nodes, {"as": "", "senws": "junction=circular", "wb": ""})
    assert streets.metres((0, -130), (-140, 0)) == 350


@pytest.mark.parametrize(
    ("tags", "relations"),
    [
        ("highway=pedestrian,area=yes", ()),
        ("railway=platform", ()),
        ("man_made=pier", ()),
        ("note=outline", [("type=multipolygon,highway=pedestrian", "bpcqb")]),
    ],
)
def test_squares_platforms_and_piers_are_walkable(tmp_path, tags, relations):
    nodes = {
        "a": (0, 0),
        "b": (120, 0),
        "p": (160, 30),
        "c": (200, 0),
        "q": (160, -90),
        "d": (320, 0),
    }
    streets = Streets(tmp_path, nodes, {"ab": "", "bpcqb": tags, "cd": ""}, relations=relations)
    assert streets.metres((0, 0), (320, 0), "--traveller", "robot") == 340
    assert "no street for a car joins" in streets.refusal((0, 0), (320, 0))


def test_a_refusal_names_the_ferry_or_the_rule(tmp_path):
    ways = {"ab": "", "bc": "route=ferry,name=Gull", "cd": ""}
    assert "the ferry w2" in Streets(tmp_path, BYPASS, ways).refusal((0, 0), (360, 0))
    streets = Streets(tmp_path, BYPASS, ways | {"bc": "access=private"})
    assert "no access to w2 (access=private)" in streets.refusal((0, 0), (360, 0))


def test_every_surveyed_sign_stands_or_is_counted(tmp_path):
    codes = ["FI:C20", "FR:B21c1", "US:R6-2[right]", "DE:253", "XX:9", "DE:274-30"]
    nodes = {chr(ord("A") + i): (30 + 50 * i, 5) for i in range(len(codes))}
    tags = {
        name: f"traffic_sign={code},direction=WSW" for name, code in zip(nodes, codes, strict=True)
    }
    far = {"Z": (0, 900)}
    streets = Streets(
        tmp_path, BYPASS | nodes | far, {"abcd": "", "bpqc": ""}, tags | {"Z": tags["A"]}
    )
    options = ("--siting", "surveyed", "--count", 2, "--min-moves", 3, "--out", tmp_path / "bench")
    told = rulenav("import-osm", streets.file, *options).stdout
    signs = [
        each for each in read_lines(tmp_path / "bench/level-1/postings.jsonl") if each.get("pinned")
    ]
    # The map bears out none of the others, and this one does not bind a car.
    assert {each["category"] for each in signs} == {"no-lorries"}
    assert {each["facing"] for each in signs} == {247.5}
    assert "4 fit none of the level's rules, and are left out. 2 have a code that" in told
    assert read_json(tmp_path / "bench/osm.json")["unknown_sign_codes"] == {
        "XX:9": 1,
        "DE:274-30": 1,
    }


def test_trips_through_a_real_city_pass_an_independent_check(data, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [str(ROOT / "bench"), *sys.path])
    from route_check import Checker, Map
    from routes import FAULTS, OSMIUM, check_trips, measure

    file = data / "osm/helsinki.osm.pbf"
    measure(OSMIUM, "cat", file, "-o", tmp_path / "city.osm")
    city = Map(tmp_path / "city.osm")
    figures = check_trips(file, city, "car", 100, tmp_path)
    assert figures["routes"] > 50
    assert [figures[fault] for fault in FAULTS] == [0] * len(FAULTS)

    # The check itself can fail: a car must not go where a pedestrian does.
    ends = (",".join(map(str, place)) for place in city.shops_and_addresses()[::400])
    walk = rulenav(
        "route", file, "--from", next(ends), "--to", next(ends), "--traveller", "pedestrian"
    )
    line = json.loads(walk.stdout)["features"][0]["geometry"]["coordinates"]
    assert Checker(city, "car").faults(line)["closed metres"] > 0
