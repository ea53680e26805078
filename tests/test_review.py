"""Findings as edits to OpenStreetMap, and the page on which they are checked."""

import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from browsing import browsing
from drives import on_earth, watch_from_origin, write_map, write_poses, write_video
from support import ROOT, read_json, rulenav

NAME = "&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt; {{data}} &amp; &quot;"
# Where each stands, and the way that it faces, at a junction at (20, 0).
NO_ENTRY = ("no-entry", 27, -4, 270)
NO_LEFT = ("no-left", 10, -4, 270)
ARROW_WEST = ("one-way-left", 27, 4, 180)


@pytest.fixture
def page(browser, tmp_path):
    with browsing(browser, tmp_path) as page:
        yield page


def crossroads(folder, east=(), west=(), whole=False):
    """w1 comes from the west, w2 goes on east, w3 north and w4 south."""
    ways = [(dict(west), (-60, 0), (20, 0)), ({"name": NAME, **dict(east)}, (20, 0), (120, 0))]
    ways += [({}, (20, 0), (20, 90)), ({}, (20, -90), (20, 0))]
    if whole:
        ways[2:] = [({}, (20, -90), (20, 0), (20, 90))]
    return write_map(folder / "map.osm", *ways)


def write_signs(file, *signs, **more):
    features = [
        {
            "type": "Feature",
            "geometry": {"type": "Point", "coordinates": on_earth(east, north)[::-1]},
            "properties": {"category": category, "facing": facing, **more},
        }
        for category, east, north, facing in signs
    ]
    file.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return file


def review(streets, *drives):
    """MapRoulette's tasks, each as its features' properties."""
    out = streets.with_name("review")
    rulenav("review", *drives, "--map", streets, "--out", out)
    if not (out / "edits.osm").exists():
        return []
    subprocess.run(["osmium", "check-refs", "-r", out / "edits.osm"], check=True)
    tasks = (out / "maproulette.geojson").read_text().split("\x1e")[1:]
    return [[each["properties"] for each in json.loads(task)["features"]] for task in tasks]


def mended(streets):
    file = streets.with_name("mended.osm")
    subprocess.run(
        [
            "osmium",
            "apply-changes",
            streets,
            streets.with_name("review") / "edits.osm",
            "-Oo",
            file,
        ],
        check=True,
    )
    return file


def tags_of(file, way):
    return {
        tag.get("k"): tag.get("v")
        for tag in ElementTree.parse(file).findall(f"way[@id='{way}']/tag")
    }


@pytest.mark.parametrize("sign", [NO_ENTRY, ARROW_WEST])
@pytest.mark.parametrize(
    ("tags", "verdict"), [({}, "missing-from-map"), ({"oneway": "yes"}, "contradicts")]
)
def test_an_edit_restores_a_one_way_street(tmp_path, sign, tags, verdict):
    streets, signs = crossroads(tmp_path, east=tags), write_signs(tmp_path / "signs.geojson", sign)
    ((task,),) = review(streets, signs)
    assert (task["@id"], task["verdict"], task["edit"]) == ("way/2", verdict, "w2: oneway=-1")
    assert tags_of(mended(streets), 2) == tags_of(streets, 2) | {"oneway": "-1"}
    assert review(mended(streets), signs) == []


@pytest.mark.parametrize("whole", [False, True])
def test_a_turn_sign_gives_a_relation_and_says_what_to_split(tmp_path, whole):
    streets, signs = (
        crossroads(tmp_path, whole=whole),
        write_signs(tmp_path / "signs.geojson", NO_LEFT),
    )
    ((task,),) = review(streets, signs)
    assert task["edit"] == "new relation: restriction=no_left_turn, from w1, via n2, to w3"
    assert ("split w3 at n2" in task["check"]) == whole
    assert whole or review(mended(streets), signs) == []


def test_a_sign_that_may_be_misread_gives_no_edit_until_a_drive_bears_it_out(tmp_path):
    streets = crossroads(tmp_path)
    unsure = write_signs(tmp_path / "a.geojson", NO_ENTRY, probability=0.7)
    assert review(streets, unsure) == []
    assert "it may be another sign" in (tmp_path / "review/review.html").read_text()
    ((task,),) = review(streets, unsure, write_signs(tmp_path / "b.geojson", NO_ENTRY))
    assert task["verdict"] == "missing-from-map"


def test_several_drives_give_one_finding(tmp_path):
    first = write_signs(tmp_path / "a.geojson", NO_ENTRY, ARROW_WEST, error=2)
    second = write_signs(tmp_path / "b.geojson", ("no-entry", 30, -6, 260), error=2.4, plate=True)
    (task,) = review(crossroads(tmp_path), first, second)
    assert [(each["sign"], each["drives"]) for each in task] == [
        ("no-entry", 2),
        ("one-way-left", 1),
    ]
    assert "plate" in task[0]["check"]
    assert "plate" in tags_of(tmp_path / "review/edits.osm", 2)["fixme"]


@pytest.mark.parametrize("tags", [{}, {"oneway": "yes"}])
def test_signs_that_differ_propose_nothing(tmp_path, tags):
    signs = write_signs(tmp_path / "a.geojson", ARROW_WEST, ("one-way-right", 70, 4, 180))
    assert review(crossroads(tmp_path, east=tags), signs) == []


@pytest.mark.parametrize(("way", "tasks"), [(1, 0), (-1, 1)])
def test_a_closure_that_the_track_drove_through_is_not_proposed(tmp_path, way, tasks):
    write_signs(tmp_path / "signs.geojson", NO_ENTRY)
    line = {"coordinates": [on_earth(east, -1)[::-1] for east in range(0, 80, 4)][::way]}
    (tmp_path / "track.geojson").write_text(json.dumps({"features": [{"geometry": line}]}))
    assert len(review(crossroads(tmp_path), tmp_path)) == tasks


@pytest.mark.parametrize("kind", ["osm", "osm.pbf"])
def test_objects_keep_their_versions_and_tags(tmp_path, kind):
    streets, signs = crossroads(tmp_path), write_signs(tmp_path / "a.geojson", NO_ENTRY)
    review(streets, signs)
    assert ElementTree.parse(tmp_path / "review/edits.osm").getroot().get("upload") == "never"
    tree = ElementTree.parse(streets)
    for each in tree.getroot():
        each.set("version", {"node": "3", "way": "7"}[each.tag])
    ElementTree.SubElement(tree.find("node[@id='2']"), "tag", k="highway", v="traffic_signals")
    tree.write(streets)
    subprocess.run(["osmium", "cat", streets, "-o", tmp_path / f"full.{kind}"], check=True)
    review(tmp_path / f"full.{kind}", signs)
    edits = ElementTree.parse(tmp_path / "review/edits.osm").getroot()
    assert edits.get("upload") == "false"
    assert [(each.get("version"), each.get("action")) for each in edits] == [
        ("3", None),
        ("3", None),
        ("7", "modify"),
    ]
    assert edits.find("node[@id='2']/tag").get("v") == "traffic_signals"


def test_edits_that_were_saved_from_josm_are_kept(tmp_path):
    streets, signs = crossroads(tmp_path), write_signs(tmp_path / "a.geojson", NO_ENTRY)
    review(streets, signs)
    (tmp_path / "review/edits.osm").write_text("mine")
    assert "edits.osm" in rulenav("review", signs, "--out", tmp_path / "review", status=1).stderr
    assert (tmp_path / "review/edits.osm").read_text() == "mine"


def test_findings_are_decided_in_the_page_and_saved_for_route(tmp_path, page):
    streets = crossroads(tmp_path)
    watch_from_origin(write_video(tmp_path / "drive.mp4"), write_poses(tmp_path), "--map", streets)
    others = write_signs(tmp_path / "a.geojson", ("stop", 0, -4, 270), NO_LEFT)
    review(streets, others, tmp_path / "out")
    page.open(tmp_path / "review/review.html")
    name = tags_of(streets, 2)["name"]
    assert page.each(".finding h2") == [
        "no-left missing-from-map",
        f"no-entry, {name} missing-from-map",
        "stop no-restriction",
    ]
    assert name in page.each("#map text")
    assert page.each("img", "naturalWidth") == [416]
    assert len(page.each("#map .mark")) == 3

    page.each(
        ".finding:nth-child(1) [value=rejected], .finding:nth-child(2) [value=accepted]", "click()"
    )
    page.open(tmp_path / "review/review.html")
    assert page.each("[aria-pressed=true]", "value") == ["rejected", "accepted"]
    saved = tmp_path / "saved.geojson"
    saved.write_text(page.saved("reviewed.geojson"))
    assert [each["properties"].get("review") for each in read_json(saved)["features"]] == [
        None,
        "accepted",
    ]
    assert [task[0]["edit"] for task in review(streets, saved)] == ["w2: oneway=-1"]

    def route(*goal, status):
        ends = ("--from={},{}".format(*on_earth(-40, 0)), "--to={},{}".format(*on_earth(*goal)))
        return rulenav("route", streets, *ends, "--signs", saved, status=status)

    assert not json.loads(route(20, 80, status=0).stdout)["features"][0]["properties"]["detours"]
    assert "no legal way" in route(110, 0, status=1).stderr


def test_thousands_of_signs_are_listed_a_few_at_a_time(tmp_path, page):
    signs = [("no-entry", 40 * (i % 100), 40 * (i // 100), 270) for i in range(5000)]
    rulenav("review", write_signs(tmp_path / "a.geojson", *signs), "--out", tmp_path)
    page.open(tmp_path / "review.html")
    assert "5000 findings" in page.each("#tally")[0]
    first = len(page.each(".finding"))
    page.each("#more", "click()")
    assert len(page.each(".finding")) == 2 * first < 200
    assert len(json.loads(page.saved("reviewed.geojson"))["features"]) == 5000


@pytest.mark.parametrize("stored", ["format-5", "format-8"])
def test_a_stored_drive_is_reviewed(tmp_path, page, stored):
    drive = shutil.copytree(ROOT / "tests/stored" / stored / "watch", tmp_path / "drive")
    rulenav("review", drive, "--out", tmp_path)
    page.open(tmp_path / "review.html")
    assert len(page.each(".finding button[value=accepted]")) == len(
        read_json(drive / "signs.geojson")["features"]
    )
    assert bool(page.each("img")) == (stored == "format-8")
