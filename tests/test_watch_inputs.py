"""`watch` on videos, folders and pose files as they come, and what its outputs may claim."""

import math
import os
import subprocess

import numpy as np
import pytest
from drives import (
    EASTS,
    FFMPEG,
    FOV,
    SIGN,
    assert_placed,
    jpeg,
    on_earth,
    picture,
    pictures,
    the_sign,
    timeline,
    watch,
    watch_from_origin,
    write_frames,
    write_map,
    write_poses,
    write_table,
    write_video,
)
from PIL import Image, ImageDraw
from support import contents, read_json


@pytest.fixture
def video(tmp_path):
    return write_video(tmp_path / "drive.mp4")


@pytest.fixture
def frames(tmp_path):
    return write_frames(tmp_path / "frames")


@pytest.mark.parametrize("kind", ["h264", "mjpeg"])
def test_a_bare_stream_needs_its_rate(tmp_path, kind):
    stream, poses = write_video(tmp_path / f"drive.{kind}"), write_poses(tmp_path)
    assert "no times" in watch_from_origin(stream, poses, status=1)
    watch_from_origin(stream, poses, "--fps", 10)
    assert_placed(tmp_path)
    assert timeline(tmp_path)[-1]["to"] == 1.2


def test_frames_that_were_trimmed_off_are_not_counted(tmp_path, video):
    subprocess.run(
        [*FFMPEG, "-ss", "0.4", "-i", video, "-c", "copy", tmp_path / "cut.mp4"], check=True
    )
    rows = [(number, east, 0) for number, east in enumerate(EASTS[4:])]
    watch_from_origin(tmp_path / "cut.mp4", write_table(tmp_path / "p.csv", "frame,x,y", rows))
    assert_placed(tmp_path)


def test_a_time_lapse_is_noticed(tmp_path, video):
    rows = [(2 * number, *on_earth(east, 0)) for number, east in enumerate(EASTS)]
    options = ("--fov", FOV, "--poses", write_table(tmp_path / "p.csv", "time,lat,lng", rows))
    said = watch(video, *options, status=1)
    assert "20 times as long" in said
    assert "--fps 0.5" in said
    watch(video, *options, "--fps", 0.5)
    assert_placed(tmp_path)


def clock(number):
    """Minutes, seconds and milliseconds, which pass a whole minute."""
    return divmod(59_500 + 100 * number, 60_000)[0], *divmod((59_500 + 100 * number) % 60_000, 1000)


# Each with the time of its first frame.
NAMES = {
    "prefixed": (
        lambda n: "cam1_{}.{:09}".format(*divmod(17 * 10**17 + (5 + n) * 10**8, 10**9)),
        17e8 + 0.5,
    ),
    "unpadded": (
        lambda n: "{}_{}".format(*divmod(17 * 10**17 + (5 + n) * 10**8 + 9, 10**9)),
        17e8 + 0.5,
    ),
    "milliseconds": (lambda n: f"img-{17 * 10**11 + 100 * n}-left", 17e8),
    "compact": (lambda n: "IMG_20240229_23{:02}{:02}{:03}".format(*clock(n)), 1709247659.5),
    "iso": (lambda n: "2024-02-29T23-{:02}-{:02}.{:03}".format(*clock(n)), 1709247659.5),
    "time of day": (lambda n: "shot 09.{:02}.{:02}_{:03}".format(*clock(n)), 9 * 3600 + 59.5),
}


@pytest.mark.parametrize("kind", NAMES)
def test_times_are_read_from_the_frames_names(tmp_path, kind):
    name, start = NAMES[kind]
    folder = write_frames(tmp_path / "frames", name=name)
    assert "clock" not in watch_from_origin(folder, write_poses(tmp_path, start))
    assert_placed(tmp_path)
    assert timeline(tmp_path)[0]["from"] == start


@pytest.mark.parametrize(
    "name",
    [
        lambda n: f"{n + 5}_cam0",
        lambda n: f"20240229_230000_{n:03}",
        lambda n: f"take{n // 5}_{n % 5}",
    ],
)
def test_frames_are_put_in_the_order_of_their_numbers(tmp_path, name):
    watch_from_origin(write_frames(tmp_path / "frames", name=name), write_poses(tmp_path))
    assert_placed(tmp_path)
    assert read_json(tmp_path / "out/signs.geojson")["time_unit"] == "frame"


def test_two_cameras_frames_in_one_folder_are_refused(tmp_path):
    folder = write_frames(tmp_path / "frames", name=lambda n: f"{('left', 'right')[n % 2]}{n // 2}")
    assert "right0.jpg" in watch(folder, status=1)


# The odometry's x axis points 40 degrees to the right of the street.
COS, SIN, QW, QZ = (f(math.radians(d)) for d in (40, 20) for f in (math.cos, math.sin))
HEADERS = {
    "#timestamp [ns],p_RS_R_x [m],p_RS_R_y [m],p_RS_R_z [m],"
    "q_RS_w [],q_RS_x [],q_RS_y [],q_RS_z []": lambda t, x, y: (
        round(t * 1e9),
        x,
        y,
        0,
        QW,
        0,
        0,
        QZ,
    ),
    "# A run\n# columns: t x y z qw qx qy qz": lambda t, x, y: (t, x, y, 0, QW, 0, 0, QZ),
    "Time (ms),Yaw [deg],x_mm,y_mm": lambda t, x, y: (1000 * t, 40, 1000 * x, 1000 * y),
    "%time,field.header.stamp,field.twist.linear.x,"
    + ",".join(f"field.pose.position.{a}" for a in "xy")
    + "".join(f",field.pose.orientation.{a}" for a in "xyzw"): lambda t, x, y: (
        t + 0.4,
        t,
        10,
        x,
        y,
        0,
        0,
        QZ,
        QW,
    ),
}


@pytest.mark.parametrize("header", HEADERS, ids=["euroc", "comment", "units", "rostopic"])
def test_a_header_says_what_the_columns_are(tmp_path, video, header):
    rows = [HEADERS[header](n / 10, COS * east, SIN * east) for n, east in enumerate(EASTS)]
    watch_from_origin(video, write_table(tmp_path / "p.csv", header, rows), "--origin-heading", 130)
    assert_placed(tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,x,y\n0,6,0\n#DIV/0!,7,0\n0.2,8,0", "p.csv:3: "),
        ("time,x,y\n0,6,0\n0.1,,0\n0.2,8,0", "p.csv:3: "),
        ("#a,b,c,d,e,f,g,h\n0,6,0,0,1,0,0,0", "p.csv:1: the header"),
        ("time,x [furlong],y\n0,6,0", "furlong"),
        (
            "time,x,y,yaw\n" + "".join(f"{n / 10},{6 + n},{4 * (n > 6)},0\n" for n in range(12)),
            "jumps by 4.0 m",
        ),
    ],
)
def test_poses_that_cannot_be_trusted_are_refused(tmp_path, video, text, message):
    (tmp_path / "p.csv").write_text(text)
    assert message in watch_from_origin(video, tmp_path / "p.csv", status=1)


def long_track(folder, north=lambda east: 0, scale=1):
    """Odometry from well before the frames to well after, with a fix each second."""
    rows = [
        (
            east / 10,
            scale * east,
            0,
            0,
            *(on_earth(east, north(east)) if east % 10 == 0 else ("", "")),
        )
        for east in range(-150, 150)
    ]
    file = write_table(folder / "p.csv", "time,x,y,yaw,lat,lng", rows)
    return "--fov", FOV, "--poses", file, "--start-time", EASTS[0] / 10


def test_one_bad_fix_moves_no_sign(tmp_path, video):
    watch(video, *long_track(tmp_path, north=lambda east: 500 * (east == 20)))
    assert_placed(tmp_path)


def test_odometry_of_another_scale_than_its_fixes_is_refused(tmp_path, video):
    assert "0.4 times as far" in watch(video, *long_track(tmp_path, scale=0.4), status=1)


def test_biased_fixes_are_matched_to_the_carriageway_that_runs_their_way(tmp_path, video):
    one_way = {"oneway": "yes"}
    ways = [
        (one_way, (-200, 0), (21, 0), (200, 0), (200, 11), (-200, 11), (-200, 0)),
        ({}, (21, 0), (21, -60)),
    ]
    options = long_track(tmp_path, north=lambda east: 7)
    watch(video, *options, "--map", write_map(tmp_path / "map.osm", *ways))
    features = read_json(tmp_path / "out/comparison.geojson")["features"]
    verdicts = {each["properties"]["verdict"] for each in features}
    assert verdicts - {"no-sign-seen"} == {"contradicts"}
    assert the_sign(tmp_path)["miss"] < the_sign(tmp_path)["error"]


def test_pitch_is_downwards(tmp_path):
    def tilted(image):
        """By 8 degrees. The homography leads from a tilted pixel to a level one."""
        k = np.array([[400, 0, 240], [0, 400, 160], [0, 0, 1]])
        c, s = math.cos(math.radians(8)), math.sin(math.radians(8))
        h = k @ np.array([[1, 0, 0], [0, c, s], [0, -s, c]]) @ np.linalg.inv(k)
        return image.transform(
            image.size, Image.PERSPECTIVE, (h / h[2, 2]).ravel()[:8], Image.BICUBIC
        )

    folder, poses = (
        write_frames(tmp_path / "frames", list(map(tilted, pictures()))),
        write_poses(tmp_path),
    )
    misses = []
    for degrees in (8, -8):
        watch_from_origin(folder, poses, "--fps", 10, f"{'--camera-pitch-down'}={degrees}")
        misses.append(the_sign(tmp_path)["miss"])
    assert misses[0] < misses[1]


def with_a_clock(image, number):
    stamped = image.copy()
    ImageDraw.Draw(stamped).text((5, 5), f"12:00:{number:02}", fill="black")
    return stamped


def test_a_sign_across_a_wide_street_forbids(tmp_path):
    folder = write_frames(tmp_path / "frames", pictures(sign=(32, -11), yaw=-15))
    watch_from_origin(folder, write_poses(tmp_path), "--fps", 10, "--camera-yaw=-15")
    assert "straight" in timeline(tmp_path)[-1]["forbidden"]


@pytest.mark.parametrize(
    ("right_only", "waits_at", "moves"),
    [(False, 22, {"straight"}), (True, 30, {"straight", "left"})],
)
def test_a_sign_holds_out_of_sight_until_it_is_passed(tmp_path, right_only, waits_at, moves):
    easts = [*range(6, waits_at), *[waits_at] * 40, *range(waits_at, 80, 4)]
    folder = write_frames(tmp_path / "frames", [picture(e, right_only=right_only) for e in easts])
    watch_from_origin(folder, write_poses(tmp_path, easts=easts), "--fps", 10)
    (held,) = (line for line in timeline(tmp_path) if line["state"] == "forbidden")
    assert moves <= {*held["forbidden"]}
    drives_on = (waits_at - 6 + 40) / 10
    assert the_sign(tmp_path)["last_time"] < 2 < drives_on < held["to"] < len(easts) / 10 - 0.1


def test_without_poses_a_turn_sign_holds_while_the_scene_stays_the_same(tmp_path):
    easts = [*range(6, 30), *[30] * 80]
    images = [picture(east, right_only=True) for east in easts]
    watch(write_frames(tmp_path / "frames", images), "--fps", 10)
    assert "left" in timeline(tmp_path)[-1]["forbidden"]


def test_a_sign_in_two_frames_is_not_none_seen(tmp_path):
    images = [picture(east, sign=SIGN if east in (13, 14) else None) for east in EASTS]
    watch_from_origin(write_frames(tmp_path / "frames", images), write_poses(tmp_path), "--fps", 10)
    before, during, after = timeline(tmp_path)
    assert before["state"] == after["state"] == "none-seen"
    assert (during["from"], during["to"], during["state"]) == (0.7, 0.9, "unknown")
    assert "no-entry" in during["unseen"]


@pytest.mark.parametrize(("moves", "state"), [(True, "unknown"), (False, "none-seen")])
def test_a_picture_that_stands_still_is_unknown_unless_the_robot_does_too(tmp_path, moves, state):
    images = [with_a_clock(picture(6, sign=None), number) for number in range(len(EASTS))]
    poses = write_poses(tmp_path, easts=EASTS if moves else [6] * len(EASTS))
    watch_from_origin(write_video(tmp_path / "drive.mp4", images), poses)
    assert [line["state"] for line in timeline(tmp_path)] == [state]


@pytest.mark.parametrize(
    ("easts", "options", "reason"),
    [(range(0, 360, 30), (), "too far apart"), (EASTS, ("--camera-yaw", 180), "not look ahead")],
)
def test_a_way_that_no_frame_shows_is_unknown(tmp_path, easts, options, reason):
    folder = write_frames(tmp_path / "frames", pictures(sign=None))
    watch_from_origin(folder, write_poses(tmp_path, easts=easts), "--fps", 10, *options)
    assert reason in timeline(tmp_path)[0]["unseen"]
    assert timeline(tmp_path)[0]["to"] >= 1.1


@pytest.mark.parametrize(
    ("plate", "tags", "verdict"),
    [
        (True, {"access": "destination"}, "agrees"),
        (True, {}, "plate-unread"),
        (False, {"access": "destination"}, "missing-from-map"),
    ],
)
def test_a_plate_may_be_the_maps_exception(tmp_path, plate, tags, verdict):
    ways = [({}, (-60, 0), (21, 0)), (tags, (21, 0), (90, 0)), ({}, (21, -60), (21, 0), (21, 60))]
    folder = write_frames(tmp_path / "frames", pictures(plate=plate))
    options = ("--fps", 10, "--map", write_map(tmp_path / "map.osm", *ways))
    watch_from_origin(folder, write_poses(tmp_path), *options)
    assert (the_sign(tmp_path)["plate"], the_sign(tmp_path)["verdict"]) == (plate, verdict)


@pytest.mark.parametrize("name", ["signs.geojson", "timeline.jsonl", "track.geojson", "signs.jpg"])
def test_an_edited_output_is_never_replaced(tmp_path, video, name):
    poses = write_poses(tmp_path)
    watch_from_origin(video, poses)
    with (tmp_path / "out" / name).open("a") as file:
        file.write("\n")
    before = contents(tmp_path / "out")
    assert name in watch_from_origin(video, poses, "--overwrite", status=1)
    assert contents(tmp_path / "out") == before


def test_frames_that_changed_unnoticed_are_read_again(tmp_path, frames):
    def write(images):
        for number, image in enumerate(images):
            (frames / f"{number}.jpg").write_bytes(jpeg(image).ljust(99_000, b"\0"))
            os.utime(frames / f"{number}.jpg", (1e9, 1e9))

    write(pictures(sign=None))
    watch_from_origin(frames, write_poses(tmp_path))
    write(pictures())
    watch_from_origin(frames, write_poses(tmp_path))
    assert_placed(tmp_path)


@pytest.mark.parametrize("word", ["readings_of", "confidence", "no-entry"])
def test_damaged_readings_are_read_again(tmp_path, video, word):
    watch(video)
    before, log = contents(tmp_path / "out"), tmp_path / "out/readings.jsonl"
    log.write_text(log.read_text().replace(word, word[::-1]))
    watch(video)
    assert contents(tmp_path / "out") == before
