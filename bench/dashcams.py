"""The parts of the benchmark about a video with a GPS track, and the edits that come of it."""

import cmath
import csv
import json
import math
import statistics
from collections import Counter
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from drive_scores import kind_of, was_in_sight
from gps_tracks import LatLng, date_at, log_track, moved
from measuring import PYTHON, Data, header, measure, row, rulenav
from real_drives import DRIVES, OPTIONS
from robots import manhattan_drive

KITTI = DRIVES / "kitti-00"
KITTI_ORIGIN, KITTI_HEADING = (48.98254524, 8.39037431), 30.44
# Seconds over which a receiver's error changes: under an open sky, and among tall buildings.
LASTING = (20, 5)
# Metres within which a sign is a true one. The fixes alone are often half as far out.
NEAR = 12
FINDINGS = ("missing-from-map", "contradicts", "plate-unread", "driven-against")
FFMPEG = (PYTHON.with_name("ffmpeg"), "-nostdin", "-y")
OSMIUM = PYTHON.with_name("osmium")


def features_of(file: Path) -> list[Any]:
    return list(json.loads(file.read_text())["features"])


def metres_from(feature: Any, place: LatLng) -> float:
    lng, lat = feature["geometry"]["coordinates"] if feature["geometry"] else (0, 0)
    return 111_195 * math.hypot(lat - place[0], (lng - place[1]) * math.cos(math.radians(lat)))


def clock_miss(out: Path, offset: float) -> float | None:
    """Seconds by which the offset was missed, or None if it was not found."""
    found = json.loads((out / "signs.geojson").read_text()).get("clock_offset")
    return None if found is None else abs(found - offset)


def clock_cells(misses: list[float | None]) -> tuple[int, str, str]:
    found = [each for each in misses if each is not None] or [math.nan]
    return (
        sum(each is not None for each in misses),
        f"{statistics.median(found):.2f}",
        f"{max(found):.2f}",
    )


CLOCK_HEADS = ("Clock found", "Median miss (s)", "Worst")


def rendered_gps(_: Data, scratch: Path) -> None:
    drive, out = manhattan_drive(scratch), scratch / "out"
    truth = json.loads((drive / "truth.json").read_text())
    places = [(lat, lng) for *_, lat, lng in truth["track"]]
    x, y, *_ = truth["track"][0]
    signs = [(each, moved(*places[0], each["x"] - x, each["y"] - y)) for each in truth["signs"]]
    cells = ("In sight", "Mapped", "Reported twice", "Others")
    header(
        "The Lower East Side's drive, with 5 GPX tracks", "Error lasts (s)", *CLOCK_HEADS, *cells
    )
    for lasting in LASTING:
        misses, counts = [], Counter[str]()
        for seed in range(5):
            offset = log_track(scratch / "track.gpx", places, seed, lasting)
            timing = ("--poses", scratch / "track.gpx", "--start-time", date_at(0))
            rulenav(
                "watch",
                drive / "drive.mp4",
                "--calibration",
                drive / "camera.yaml",
                *timing,
                "--map",
                drive / "map",
                "--out",
                out,
            )
            misses.append(clock_miss(out, offset))
            left = [f for f in features_of(out / "signs.geojson") if f["properties"]["restricts"]]

            def is_it(feature: Any, true: Any, place: LatLng) -> bool:
                own = feature["properties"]
                if metres_from(feature, place) > NEAR:
                    return False
                (kind, way), (true_kind, true_way) = (
                    kind_of(s["category"], s["facing"]) for s in (own, true)
                )
                return kind == true_kind and abs(way - true_way) < math.sqrt(2)

            # The nearest pairs first, and each sign in one pair.
            pairs = sorted(
                (metres_from(f, place), i, j)
                for i, f in enumerate(left)
                for j, (true, place) in enumerate(signs)
                if is_it(f, true, place)
            )
            paired: dict[int, int] = {}
            for _metres, i, j in pairs:
                if i not in paired and j not in paired.values():
                    paired[i] = j
            in_sight = {j for j, (true, _) in enumerate(signs) if was_in_sight(true)}
            near = {i for _, i, _ in pairs}
            mapped = len(in_sight & {j for *_, j in pairs})
            counts.update(
                dict(
                    zip(
                        cells,
                        (len(in_sight), mapped, len(near) - len(paired), len(left) - len(near)),
                        strict=True,
                    )
                )
            )
        row(lasting, *clock_cells(misses), *(counts[cell] for cell in cells))


def kitti_place(own: dict[str, str]) -> LatLng:
    point = complex(float(own["x"]), float(own["y"])) * cmath.rect(
        1, math.radians(90 - KITTI_HEADING)
    )
    return moved(*KITTI_ORIGIN, point.real, point.imag)


def kitti_rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((KITTI / name).read_text().splitlines()))


def watch_kitti(
    scratch: Path, seed: int, lasting: float, map_file: Path = KITTI / "map.osm"
) -> float:
    """Into scratch/out, from an MP4 with its date. Returns the track's offset."""
    video, track = scratch / "drive.mp4", scratch / "track.gpx"
    if not video.exists():
        frames = ("-framerate", 10, "-i", KITTI / "frames/%06d.jpg")
        # Its width is odd, which H.264 allows only without subsampling.
        encoding = ("-c:v", "libx264", "-crf", 23, "-pix_fmt", "yuv444p")
        measure(*FFMPEG, *frames, *encoding, "-metadata", f"creation_time={date_at(0)}", video)
    offset = log_track(track, list(map(kitti_place, kitti_rows("poses.csv"))), seed, lasting)
    options = ("--calibration", KITTI / "camera.yaml", "--poses", track, "--map", map_file)
    rulenav("watch", video, *options, "--out", scratch / "out")
    return offset


def reports_of_the_plates(out: Path) -> list[list[Any]]:
    """For each one-way plate, the properties of the arrows that were reported near it."""
    arrows = [
        f
        for f in features_of(out / "signs.geojson")
        if f["properties"]["category"].startswith("one-way")
    ]
    plates = [kitti_place(own) for own in kitti_rows("truth.csv") if own["restricts_car"] == "1"]
    return [[f["properties"] for f in arrows if metres_from(f, plate) < NEAR] for plate in plates]


def real_gps(_: Data, scratch: Path) -> None:
    cells = ("Each plate once, and agrees", "With a false finding", "All verdicts")
    header("KITTI 00 as an MP4, with 20 GPX tracks", "Error lasts (s)", *CLOCK_HEADS, *cells)
    for lasting in LASTING:
        misses, right, false, verdicts = [], 0, 0, Counter[str]()
        for seed in range(20):
            out, offset = scratch / "out", watch_kitti(scratch, seed, lasting)
            misses.append(clock_miss(out, offset))
            right += all(
                [s["verdict"] for s in own] == ["agrees"] for own in reports_of_the_plates(out)
            )
            own = [
                each["properties"]["verdict"] for each in features_of(out / "comparison.geojson")
            ]
            false += any(verdict in FINDINGS for verdict in own)
            verdicts.update(own)
        row(lasting, *clock_cells(misses), right, false, dict(verdicts))


def ways_in(file: Path) -> dict[str, str]:
    """As lines of OPL, with their tags in order, and without any `fixme` that an edit adds."""
    ways = {}
    for line in measure(
        OSMIUM, "cat", "-t", "way", "-f", "opl,add_metadata=false", file
    ).output.splitlines():
        name, tags, nodes = line.split(" ")
        ways[name] = " ".join(
            [*sorted(t for t in tags[1:].split(",") if not t.startswith("fixme=")), nodes]
        )
    return ways


def map_edits(_: Data, scratch: Path) -> None:
    out, spoilt, mended = scratch / "out", scratch / "spoilt.osm", scratch / "mended.osm"
    rulenav(
        "watch",
        KITTI / "frames",
        *(KITTI / w if (KITTI / w).is_file() else w for w in OPTIONS["kitti-00"].split()),
        "--out",
        scratch / "true",
    )
    ways = [own["way"] for own, *_ in reports_of_the_plates(scratch / "true")]
    right = ways_in(KITTI / "map.osm")
    header(
        "KITTI's map with one street spoilt, and 5 GPX tracks",
        "Way",
        "`oneway`",
        "Verdicts",
        "Restored, and nothing else changed",
    )
    for way, fault in ((way, fault) for way in ways for fault in ("removed", "reversed")):
        tree = ElementTree.parse(KITTI / "map.osm")
        (element,) = tree.findall(f"way[@id='{way[1:]}']")
        (tag,) = element.findall("tag[@k='oneway']")
        tag.set("v", "-1")
        if fault == "removed":
            element.remove(tag)
        tree.write(spoilt, encoding="utf-8")
        restored, verdicts = 0, Counter[str]()
        for seed in range(5):
            watch_kitti(scratch, seed, LASTING[0], spoilt)
            verdicts.update(s["verdict"] for s in reports_of_the_plates(out)[ways.index(way)])
            if (out / "edits.osm").exists():
                measure(OSMIUM, "check-refs", out / "edits.osm")
                measure(OSMIUM, "apply-changes", spoilt, out / "edits.osm", "-O", "-o", mended)
                restored += ways_in(mended) == right
        row(way, fault, dict(verdicts), restored)
