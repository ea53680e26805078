"""`watch`, on a short rendered drive past a closure that the map lacks."""

import json
import math
import shutil
import subprocess
import sys

import pytest
from PIL import Image
from support import ROOT, contents, kill_when, read_json, read_lines, rulenav

sys.path.append(str(ROOT / "bench"))
import recordings
from drive_scores import closures, score


@pytest.fixture(scope="module")
def drive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drive")
    # A stored benchmark keeps its signs where they are, whatever becomes of siting.
    bench = ROOT / "tests/stored/format-5/map"
    trial = [ROOT / "build/rulenav_trials", "drive", bench, folder, "40", "2", "640", "flat"]
    (folder / "truth.json").write_bytes(subprocess.check_output(trial))
    recordings.record(folder)
    return folder


@pytest.fixture(scope="module")
def watched(drive):
    rulenav("watch", *video(drive), "--map", drive / "map", "--out", drive / "out")
    return drive / "out"


@pytest.fixture
def out(watched, tmp_path):
    """It has the video's readings, so that no frame is read again."""
    return shutil.copytree(watched, tmp_path / "out")


def video(drive, **changes):
    words = read_json(drive / "options.json")
    options = dict(zip(words[::2], words[1::2], strict=True))
    options |= {"--" + name.replace("_", "-"): value for name, value in changes.items()}
    return [drive / "drive.mp4", *(w for pair in options.items() if pair[1] for w in pair)]


def signs(out):
    return [each["properties"] for each in read_json(out / "signs.geojson")["features"]]


def states(out):
    return [line["state"] for line in read_lines(out / "timeline.jsonl")]


def assert_mapped(drive, out):
    own = score(drive, out)
    assert own.passed == len(own.errors) > 0
    assert max(own.errors) < 1
    assert not own.invented

    def route(*arguments):
        return json.loads(rulenav("route", *arguments).stdout)

    lacking, listed, avoided = closures(drive, out, route)
    assert lacking == listed == avoided > 0


def test_a_video_is_mapped_and_a_new_closure_is_listed_and_avoided(drive, watched):
    assert_mapped(drive, watched)
    assert "forbidden" in states(watched)
    assert "unknown" not in states(watched)
    assert Image.open(watched / "signs.jpg").width > 400


@pytest.mark.parametrize(("storage", "raw"), [("MCAP", False), ("SQLITE3", True)])
def test_a_bag_brings_its_calibration_mount_odometry_and_fixes(drive, tmp_path, storage, raw):
    frames, truth = sorted((drive / "frames").iterdir()), read_json(drive / "truth.json")
    recordings.write_bag(tmp_path / "bag", frames, truth, storage, raw)
    rulenav("watch", tmp_path / "bag", "--map", drive / "map", "--out", tmp_path / "out")
    assert_mapped(drive, tmp_path / "out")


def test_without_poses_signs_are_followed_and_not_placed(drive, watched, out):
    said = rulenav("watch", drive / "drive.mp4", "--out", out).stderr
    assert "cannot be placed" in said
    assert {each["geometry"] for each in read_json(out / "signs.geojson")["features"]} == {None}
    restrictions = [[s["category"] for s in signs(o) if s["restricts"]] for o in (out, watched)]
    assert restrictions[0] == restrictions[1]
    assert not (out / "comparison.geojson").exists()
    ends = ("--from", "0,0", "--to", "0,0")
    assert (
        "no place on Earth"
        in rulenav("route", drive / "map", *ends, "--signs", out, status=1).stderr
    )


def planar_poses(drive):
    rows = [
        [*map(float, row.split())] for row in (drive / "poses.txt").read_text().splitlines()[1:]
    ]
    return [(time, x, y, 2 * math.atan2(qz, qw)) for time, x, y, *_, qz, qw in rows]


POSE_FILES = {
    "radians": ("time,x,y,yaw", lambda t, x, y, yaw: f"{t},{x},{y},{yaw}"),
    "spreadsheet": (
        "\ufeffYaw Deg;Time;X;Y",
        lambda t, x, y, yaw: f"{math.degrees(yaw)};{t};{x};{y}\r\n".replace(".", ","),
    ),
    "unix clock": (
        "timestamp,x,y,yaw",
        lambda t, x, y, yaw: f"{18e17 + t * 1e9:.0f},{x},{y},{yaw}",
    ),
    "frames": ("frame,x,y,yaw", lambda t, x, y, yaw: f"{round(10 * t)},{x},{y},{yaw}"),
    "optical": (
        "# TUM",
        lambda t, x, y, yaw: f"{t} {-y} 0 {x} 0 {-math.sin(yaw / 2)} 0 {math.cos(yaw / 2)}",
    ),
}


@pytest.mark.parametrize("kind", POSE_FILES)
def test_poses_in_any_form_place_the_signs_alike(drive, watched, out, kind):
    header, row = POSE_FILES[kind]
    file = out.parent / "poses.csv"
    file.write_text("\n".join([header, *(row(*pose) for pose in planar_poses(drive))]))
    said = rulenav("watch", *video(drive, poses=file), "--out", out).stderr
    assert ("different clocks" in said) == (kind == "unix clock")
    for own, before in zip(signs(out), signs(watched), strict=True):
        assert (own["x"], own["y"]) == pytest.approx((before["x"], before["y"]), abs=0.05)


ROS_YAML = """image_width: {}
image_height: 360
camera_matrix: {{rows: 3, cols: 3, data: [384, 0, 319.5, 0, 384, 179.5, 0, 0, 1]}}
distortion_model: {}
distortion_coefficients: {{rows: 1, cols: 5, data: [-0.25, 0.06, 0, 0, 0]}}
"""


def test_a_calibration_from_ros_is_as_one_from_opencv(drive, watched, out):
    file = out.parent / "ost.yaml"
    file.write_text(ROS_YAML.format(640, "plumb_bob"))
    rulenav("watch", *video(drive, calibration=file), "--map", drive / "map", "--out", out)
    assert contents(out) == contents(watched)


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("calibration", ROS_YAML.format(1280, "plumb_bob"), "is for 1280 by 360 pixels"),
        ("calibration", ROS_YAML.format(640, "fov"), "file:4: this model"),
        ("calibration", "camera_matrix: [1, 2\n", "not YAML"),
        ("poses", "time,x,y\n0,0,0\n2,1,0\n1,2,0\n", "file:4: the clock goes back"),
        ("poses", "0,60.1,24.9\n1,60.2,24.9\n", "Add a header"),
        ("poses", "time,x,y,yaw\n0,0,0,180\n1,-5,0,180\n2,-9,0,180\n", "radians"),
        ("poses", "time,x,y\n500,0,0\n900,9,0\n", "--start-time"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_lost(drive, watched, out, option, text, message):
    (out.parent / "file").write_text(text)
    arguments = video(drive, **{option: out.parent / "file"})
    assert message in rulenav("watch", *arguments, "--out", out, status=1).stderr
    assert contents(out) == contents(watched)


def test_a_track_off_the_map_is_refused(drive, out):
    arguments = [*video(drive, origin="10,10"), "--map", drive / "map", "--out", out]
    assert "off this map" in rulenav("watch", *arguments, status=1).stderr


def test_a_truncated_video_keeps_what_it_has_and_says_so(drive, tmp_path):
    whole = (drive / "drive.mp4").read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: len(whole) // 2])
    said = rulenav("watch", tmp_path / "cut.mp4", "--rate", 2, "--out", tmp_path / "out", status=1)
    assert "cut short" in said.stderr
    assert read_json(tmp_path / "out/signs.geojson")["complete"] is False
    assert states(tmp_path / "out")[-1] == "unknown" != states(tmp_path / "out")[0]


def test_dropped_and_useless_frames_are_never_safe(drive, tmp_path):
    for number in (0, 1, 2, 3, 4, 9, 10):
        shutil.copy(drive / f"frames/{number:05}.jpg", tmp_path / f"frame{number}.jpg")
    Image.new("RGB", (640, 360)).save(tmp_path / "frame2.jpg")
    said = rulenav("watch", tmp_path, "--fps", 10, "--out", tmp_path / "out").stderr
    assert "4 frames were dropped" in said
    gaps = [line for line in read_lines(tmp_path / "out/timeline.jsonl") if "unseen" in line]
    assert [(gap["from"], gap["to"]) for gap in gaps] == [(0.1, 0.3), (0.4, 0.9)]
    assert "black" in gaps[0]["unseen"]


def test_after_a_kill_it_has_results_and_resumes(drive, watched, tmp_path):
    arguments = ["watch", *video(drive), "--map", drive / "map", "--out", tmp_path]
    kill_when((tmp_path / "signs.geojson").exists, *arguments)
    assert read_json(tmp_path / "signs.geojson")["complete"] is False
    assert states(tmp_path)[-1] == "unknown"
    with (tmp_path / "readings.jsonl").open("a") as log:
        log.write('{"frame":')
    rulenav(*arguments)
    assert contents(tmp_path) == contents(watched)


def test_it_replaces_no_file_of_anothers(drive, out):
    assert "--overwrite" in rulenav("watch", drive / "frames", "--out", out, status=1).stderr
    (out / "signs.geojson").write_text('{"type": "FeatureCollection"}')
    said = rulenav("watch", *video(drive), "--out", out, "--overwrite", status=1).stderr
    assert "would be overwritten" in said


def test_a_real_one_way_plate_forbids_the_turn_against_it_on_the_approach(data, tmp_path):
    drive = data.parent / "street-data/drives/kitti-00"
    options = ("--calibration", drive / "camera.yaml", "--poses", drive / "poses.csv", "--fps", 10)
    rulenav("watch", drive / "frames", *options, "--out", tmp_path)
    first = next(line for line in read_lines(tmp_path / "timeline.jsonl") if line["forbidden"])
    assert first["forbidden"] == ["left"]


def test_a_real_walk_has_one_stop_one_warning_and_no_restriction(data, tmp_path):
    for number in range(16, 24):
        shutil.copy(data / f"lund-walk/{number}.jpg", tmp_path)
    rulenav("watch", tmp_path, "--out", tmp_path / "out")
    warning, stop = signs(tmp_path / "out")
    assert stop["category"] == "stop"
    assert warning["category"] == "uneven-road"
    assert min(warning["frames"], stop["frames"]) >= 6
    assert states(tmp_path / "out") == ["none-seen"]
