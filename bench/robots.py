"""The parts of the benchmark about `watch` and `route`."""

import json
import os
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from drive_scores import closures, score
from measuring import PYTHON, ROOT, SHARED, Data, header, in_python, measure, row, rulenav, trials
from streets import EPISODES as STREET_EPISODES
from streets import Options, compare, town

MAPS = {"Lower East Side": "manhattan-lower-east-side", "Helsinki": "helsinki", "Monaco": "monaco"}
METRES, SEED = 1000, 0
# Pixels, by lens.
WIDTHS = {"flat": 1280, "fisheye": 1920, "360": 3840}
# Of the long video: its frames a second, and how many of them are read.
LONG_FPS = int(os.environ.get("RULENAV_WATCH_FPS", "30"))
LONG_RATE = os.environ.get("RULENAV_WATCH_RATE", "10")


def record(bench: Path, folder: Path, lens: str = "flat") -> Path:
    truth = trials("drive", bench, folder, METRES, SEED, WIDTHS[lens], lens)
    (folder / "truth.json").write_text(json.dumps(truth))
    in_python("recordings.py", folder)
    shutil.rmtree(folder / "frames")
    return folder


def manhattan(scratch: Path) -> Path:
    extract = SHARED / f"osm/{MAPS['Lower East Side']}.osm.pbf"
    rulenav("import-osm", extract, "--out", scratch / "us")
    return scratch / "us"


def manhattan_drive(scratch: Path) -> Path:
    return record(manhattan(scratch), scratch / "us-flat")


def recorded_drives(scratch: Path) -> Iterator[tuple[str, Path]]:
    town(scratch, "--siting", "uk", "--mix", "junctions", "--out", scratch / "uk")
    worlds = {"A town in the UK's style": scratch / "uk", "Lower East Side": manhattan(scratch)}
    for lens in WIDTHS:
        for name, bench in worlds.items():
            yield f"{name}, {lens}", record(bench, scratch / f"{bench.name}-{lens}", lens)


def route(*arguments: str | Path) -> Any:
    result = subprocess.run(
        [ROOT / "build/rulenav", "route", *arguments], capture_output=True, text=True
    )
    return None if "there is no legal way" in result.stderr else json.loads(result.stdout)


def watch_both_ways(name: str, drive: Path) -> None:
    options = json.loads((drive / "options.json").read_text())
    for kind, source in (("video", [drive / "drive.mp4", *options]), ("bag", [drive / "bag"])):
        if not source[0].exists():
            continue
        out = drive / f"{kind}-out"
        rulenav("watch", *source, "--map", drive / "map", "--out", out)
        own = score(drive, out)
        median = f"{statistics.median(own.errors):.2f}"
        row(
            name,
            kind,
            own.passed,
            own.in_sight,
            len(own.errors),
            median,
            own.found,
            len(own.invented),
            own.misplaced,
            *closures(drive, out, route),
        )


def looped(drive: Path, fps: int, seconds: int) -> list[str | Path]:
    """The drive's frames at that rate, over and over, with poses that go on ahead."""
    video, poses = drive / "long.mp4", drive / "long.csv"
    ffmpeg = (PYTHON.with_name("ffmpeg"), "-nostdin", "-y", "-stream_loop", -1)
    source = ("-itsscale", 10 / fps, "-i", drive / "drive.mp4")
    measure(*ffmpeg, *source, "-c", "copy", "-frames:v", fps * seconds, video)
    rows = (f"{time},{time * fps},0,0\n" for time in range(seconds + 1))
    poses.write_text("time,x,y,yaw\n" + "".join(rows))
    shutil.rmtree(drive / "long", ignore_errors=True)
    return [
        video,
        "--poses",
        poses,
        "--calibration",
        drive / "camera.yaml",
        "--out",
        drive / "long",
    ]


def watch_speed(drive: Path, runs: list[tuple[int, int, str]]) -> None:
    header(
        "Video of 1280 by 720",
        "Seconds",
        "Its frames a second",
        "Read",
        "Handled a second",
        "Peak MB",
    )
    for seconds, fps, rate in runs:
        own = rulenav("watch", *looped(drive, fps, seconds), "--rate", rate)
        row(seconds, fps, rate, f"{seconds * fps / own.seconds:.1f}", f"{own.megabytes:.0f}")


def drives(_: Data, scratch: Path) -> None:
    mapped = ("Passed", "Ever in sight", "Mapped", "Median error (m)")
    cells = (*mapped, "Reported", "Invented", "Of those, misplaced")
    closed = ("Closures that the map lacks", "Listed", "Avoided")
    header(f"Restrictions on a rendered drive of {METRES} m", "World", "As", *cells, *closed)
    for name, drive in recorded_drives(scratch):
        watch_both_ways(name, drive)
    watch_speed(scratch / "us-flat", [(60, 30, "10"), (20, 30, "30")])


def long_video(_: Data, scratch: Path) -> None:
    drive = manhattan_drive(scratch)
    watch_speed(drive, [(seconds, LONG_FPS, LONG_RATE) for seconds in (300, 3600)])


def real_walk(_: Data, scratch: Path) -> None:
    header(
        "The walk in Lund",
        "Frames",
        "Sign",
        "Probability",
        "Found in",
        "Best in",
        "Restricts a car",
    )
    for first, last in ((16, 23), (1, 29)):
        frames = scratch / str(first)
        frames.mkdir()
        for number in range(first, last + 1):
            shutil.copy(SHARED / f"lund-walk/{number:02}.jpg", frames)
        rulenav("watch", frames, "--out", frames / "out")
        for each in json.loads((frames / "out/signs.geojson").read_text())["features"]:
            keys = ("category", "probability", "frames", "file", "restricts")
            row(f"{first} to {last}", *(each["properties"][key] for key in keys))


def known_rules(_: Data, scratch: Path) -> None:
    for name, file in MAPS.items():
        extract = SHARED / f"osm/{file}.osm.pbf"
        rulenav("import-osm", extract, "--out", scratch / name)
        mapped = ("--shield", "mapped", "--sight", "detections")
        runs: dict[str, Options] = {
            "`mapped`": mapped,
            "With the map's rules": (*mapped, "--known-rules", str(extract)),
        }
        compare([(name, scratch / name, 1)], STREET_EPISODES, runs)
