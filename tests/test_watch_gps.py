"""`watch` with a video and a GPS track."""

import json
import struct
import subprocess

import pytest
from drives import (
    EASTS,
    FFMPEG,
    FOV,
    assert_placed,
    on_earth,
    watch,
    write_map,
    write_table,
    write_video,
)
from gps_tracks import date_at, moved, write_gpx
from recordings import record
from support import ROOT, contents, read_json, rulenav

POINTS = [(time / 10, on_earth(EASTS[0] + time, 0)) for time in range(-30, 50, 10)]


@pytest.fixture
def video(tmp_path):
    return write_video(tmp_path / "drive.mp4")


def dated(video, seconds):
    file = video.with_name("dated.mp4")
    date = ("-metadata", f"creation_time={date_at(seconds)}")
    subprocess.run([*FFMPEG, "-i", video, "-c", "copy", *date, file], check=True)
    return file


def verdicts(out):
    return [
        each["properties"]["verdict"] for each in read_json(out / "comparison.geojson")["features"]
    ]


@pytest.mark.parametrize("start", ["2026-05-01T14:30:05+02:00", "2026-05-01 07:00:05.0-0530", None])
def test_a_fix_a_second_places_the_sign(tmp_path, video, start):
    source = (video, "--start-time", start) if start else (dated(video, 0),)
    watch(*source, "--fov", FOV, "--poses", write_gpx(tmp_path / "a.gpx", POINTS), "--exact-clock")
    assert_placed(tmp_path)


def test_a_table_may_have_dates(tmp_path, video):
    poses = write_table(
        tmp_path / "a.csv", "Time,Latitude,Longitude", [(date_at(t), *at) for t, at in POINTS]
    )
    watch(dated(video, 0), "--fov", FOV, "--poses", poses, "--exact-clock")
    assert_placed(tmp_path)


@pytest.mark.parametrize("zone", [0, 2 * 3600])
def test_on_a_straight_road_a_verdict_that_depends_on_the_clock_is_withheld(tmp_path, video, zone):
    streets = [({}, (-60, 0), (20, 0)), ({}, (20, 0), (120, 0)), ({}, (20, -60), (20, 0), (20, 60))]
    options = (dated(video, zone), "--fov", FOV, "--map", write_map(tmp_path / "map.osm", *streets))
    said = watch(*options, "--poses", write_gpx(tmp_path / "a.gpx", POINTS))
    assert "taken to be of 2026-05-01T12:30:05Z" in said
    assert verdicts(tmp_path / "out") == ["uncertain"]
    assert not (tmp_path / "out/edits.osm").exists()
    watch(*options, "--poses", tmp_path / "a.gpx", "--start-time", date_at(0), "--exact-clock")
    assert verdicts(tmp_path / "out") == ["missing-from-map"]


FAULTS = {
    "cut short": (lambda text: text[: text.rindex("<time>")], "a.gpx:10: this GPX is broken"),
    "another day": (lambda text: text.replace("05-01", "05-03"), "runs from 2026-05-03T12:30:02Z"),
    "a route": (lambda text: text.replace("trkpt", "rtept"), "no track with times"),
    "no time": (lambda text: text.replace("2026-05-01", "1/5/26", 1), "a.gpx:3: "),
    "no place": (lambda text: text.replace('lat="-', 'lat="S', 1), "a.gpx:3: "),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_track_is_named_and_nothing_is_lost(tmp_path, video, fault):
    spoil, message = FAULTS[fault]
    track = write_gpx(tmp_path / "a.gpx", POINTS)
    options = (dated(video, 0), "--fov", FOV, "--poses", track)
    watch(*options)
    before = contents(tmp_path / "out")
    track.write_text(spoil(track.read_text()))
    assert message in watch(*options, status=1)
    assert contents(tmp_path / "out") == before


def gpmf(key, kind, size, data):
    return key + kind + struct.pack(">BH", size, len(data) // size) + data + bytes(-len(data) % 4)


def gopro_packet(key, easts):
    places = [[round(1e7 * degrees) for degrees in on_earth(east, 0)] for east in easts]
    if key == b"GPS5":
        own = gpmf(b"GPSF", b"L", 4, struct.pack(">I", 3))
        own += gpmf(key, b"l", 20, b"".join(struct.pack(">5i", *at, 0, 0, 0) for at in places))
    else:
        own = gpmf(
            key, b"?", 32, b"".join(struct.pack(">7i2H", *at, *[0] * 5, 150, 3) for at in places)
        )
    stream = gpmf(b"STNM", b"c", 1, b"GPS") + gpmf(b"SCAL", b"l", 4, struct.pack(">i", 10**7)) + own
    return gpmf(b"DEVC", b"\0", 4, gpmf(b"STRM", b"\0", 4, stream))


def atom(name, *parts):
    return struct.pack(">I", 8 + sum(map(len, parts))) + name + b"".join(parts)


def add_gopro_track(video, packet):
    """As one packet of 1.2 s. ffmpeg puts the index last, so that no frame moves."""
    data = video.read_bytes()
    at = data.rindex(b"moov") - 4

    def words(*numbers):
        return struct.pack(f">{len(numbers)}I", *numbers)

    table = (
        atom(b"stsd", words(0, 1), atom(b"gpmd", words(0, 1, 0))),
        atom(b"stts", words(0, 1, 1, 1200)),
        atom(b"stsc", words(0, 1, 1, 1, 1)),
        atom(b"stsz", words(0, 0, 1, len(packet))),
        atom(b"stco", words(0, 1, at + 8)),
    )
    media = (
        atom(b"mdhd", words(0, 0, 0, 1000, 1200, 0)),
        atom(b"hdlr", words(0, 0), b"meta", bytes(13)),
    )
    head = atom(b"tkhd", words(3, 0, 0, 2, 0, 1200), bytes(60))
    track = atom(b"trak", head, atom(b"mdia", *media, atom(b"minf", atom(b"stbl", *table))))
    video.write_bytes(data[:at] + atom(b"mdat", packet) + atom(b"moov", data[at + 8 :], track))


@pytest.mark.parametrize("key", [b"GPS5", b"GPS9"])
def test_a_gopro_brings_its_own_track(tmp_path, video, key):
    add_gopro_track(video, gopro_packet(key, EASTS))
    watch(video, "--fov", FOV)
    assert_placed(tmp_path)


def test_kittis_files_are_read(tmp_path, video):
    (tmp_path / "calib.txt").write_text(
        "".join(f"P{i}: 4e2 0 239.5 {i} 0 400 159.5 0 0 0 1 0\n" for i in range(4))
    )
    (tmp_path / "00.txt").write_text(
        "".join(f"1 0 0 0 0 1 0 0 0 0 1 {east - EASTS[0]}\n" for east in EASTS)
    )
    (tmp_path / "oxts/data").mkdir(parents=True)
    for number, east in enumerate(EASTS):
        (tmp_path / f"oxts/data/{number:010}.txt").write_text(
            "{} {}".format(*on_earth(east, 0)) + " 0" * 28
        )
    origin = "--origin={},{}".format(*on_earth(EASTS[0], 0))
    for poses in ((tmp_path / "00.txt", origin), (tmp_path / "oxts",)):
        watch(video, "--calibration", tmp_path / "calib.txt", "--poses", *poses)
        assert_placed(tmp_path)


def test_a_camera_that_looks_back_is_noticed(tmp_path, corner):
    video = tmp_path / "backwards.mp4"
    subprocess.run(
        [*FFMPEG, "-i", corner / "drive.mp4", "-vf", "reverse", "-preset", "ultrafast", video],
        check=True,
    )
    track = write_gpx(tmp_path / "a.gpx", track_of(corner, 0))
    said = watch(video, "--fov", 90, "--poses", track, "--start-time", date_at(0), status=1)
    assert abs(int(said.split("--camera-yaw ")[1].rstrip(".\n"))) > 160


@pytest.fixture(scope="module")
def corner(tmp_path_factory):
    """A rendered drive of 12 s, with a turn."""
    folder = tmp_path_factory.mktemp("corner")
    trial = [ROOT / "build/rulenav_trials", "drive", ROOT / "tests/stored/format-5/map", folder]
    (folder / "truth.json").write_bytes(
        subprocess.check_output([*trial, "120", "2", "640", "flat"])
    )
    record(folder)
    return folder


def track_of(drive, offset):
    """Its fixes are all 2 m out."""
    track = json.loads((drive / "truth.json").read_text())["track"]
    return [(i / 10 + offset, moved(*track[i][3:], 1.5, -1.3)) for i in range(3, len(track), 10)]


@pytest.mark.parametrize("offset", [-2.6, 1.3, 3600 + 41])
def test_the_clocks_offset_is_found_from_a_turn(tmp_path, corner, offset):
    track = write_gpx(tmp_path / "a.gpx", track_of(corner, offset))
    options = (
        "--calibration",
        corner / "camera.yaml",
        "--poses",
        track,
        "--start-time",
        date_at(0),
    )
    rulenav("watch", corner / "drive.mp4", *options, "--map", corner / "map", "--out", tmp_path)
    assert read_json(tmp_path / "signs.geojson")["clock_offset"] == pytest.approx(offset, abs=0.3)
    assert "missing-from-map" in verdicts(tmp_path)


def test_the_first_frames_of_a_video_without_a_date_need_one(tmp_path, video):
    track = write_gpx(tmp_path / "a.gpx", [(time, on_earth(10 * time, 0)) for time in range(900)])
    assert "--start-time" in watch(video, "--fov", FOV, "--poses", track, status=1)
