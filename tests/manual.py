"""The manual's snippets, and the files and names that they take for granted."""

import re
import subprocess
from itertools import product

import drives
import gps_tracks
import numpy as np
import recordings
from geotagging import photo
from scenes import scene
from support import ROOT, inputs, read_lines, rulenav, write_lines

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
HELSINKI = (60.1699, 24.9384)

PRELUDE = """
import functools, gymnasium, numpy, rulenav
from PIL import Image

rulenav.evaluate = functools.partial(rulenav.evaluate, max_moves=4)
image = numpy.array(Image.open("photo.jpg"))
K, D = [[900, 0, 640], [0, 900, 360], [0, 0, 1]], [0] * 5
policy = lambda seen: "forward" if seen.steps < 3 else "stop"
model = lambda texts, views: ["stop"] * len(texts)
detect = lambda image: []


class robot:
    exits = lambda: [0, 90, 180]
    way_back = lambda: 2
    picture = lambda turn: image
    views = lambda: [rulenav.View(image, turn) for turn in (0, 90, 180)]
    take = lambda exit: rulenav.Motion(exit, 0, 10, 0)
"""


def snippets(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def write_benchmarks(folder):
    rulenav("town", "--blocks", 3, "--out", folder / "graph")
    short = ("--count", 3, "--max-moves", 5, "--out", folder / "episodes.jsonl")
    rulenav("episodes", "--graph", folder / "graph", *short)
    for name in ("bench", "demo/bench", "splits/train"):
        rulenav("build", *inputs(folder), "--out", folder / name)
    routes = {e["route_id"]: e["route_panoids"] for e in read_lines(folder / "episodes.jsonl")}
    write_lines(folder / "paths.jsonl", [{"id": i, "path": path} for i, path in routes.items()])
    write_lines(folder / "actions.jsonl", [{"id": i, "actions": ["stop"]} for i in routes])
    entry = {"rule_img": "00017/a.png", "action_node": [4]}
    write_lines(folder / "insert_task4_dataset.json", [{routes[1][1]: entry}])


def write_pictures(folder):
    for name in ("photos", "pack", "walk"):
        (folder / name).mkdir()
    for name in ("photo.jpg", "photos/a.jpg", "pack/no-entry.jpg"):
        scene(sign=(900, 300, 60)).save(folder / name)
    labels = "file,x0,y0,x1,y1,rule\na.jpg,870,270,930,330,no-entry\n"
    (folder / "photos/labels.csv").write_text(labels)
    for step in range(3):
        (folder / f"walk/{step}.jpg").write_bytes(photo(60 + step / 1e4, 25, 10, "exif"))


def write_city(folder):
    """A grid of streets, and a drive east along one of them."""
    lines, side = [], 8
    for row, column in product(range(side), repeat=2):
        lat, lng = gps_tracks.moved(*HELSINKI, 130 * (column - 1), -90 * (row - 1))
        lines.append(f"n{row * side + column + 1} x{lng:.7f} y{lat:.7f}")
    grid = np.arange(1, side * side + 1).reshape(side, side)
    for number, nodes in enumerate([*grid, *grid.T], 1):
        lines.append(f"w{number} Thighway=residential N" + ",".join(f"n{n}" for n in nodes))
    (folder / "city.opl").write_text("\n".join(lines))
    subprocess.run(["osmium", "cat", "city.opl", "-o", "city.osm.pbf"], cwd=folder, check=True)

    easts = range(-24, 18)
    track = [[east, 0, 90, *gps_tracks.moved(*HELSINKI, east, 0)] for east in easts]
    truth = {"size": drives.SIZE, "focal_length": drives.FOCAL, "distortion": [0.0] * 5}
    truth["lens"] = "flat"
    drives.write_frames(folder / "frames", list(map(drives.picture, easts)), "{:05}".format)
    recordings.write_video(folder, truth | {"track": track})
    frames = sorted((folder / "frames").iterdir())
    recordings.write_bag(folder / "my_bag", frames, truth | {"track": track})
    rows = [(number / 10, *point[3:]) for number, point in enumerate(track)]
    drives.write_table(folder / "poses.csv", "time,lat,lng", rows)
    gps_tracks.write_gpx(folder / "track.gpx", [(time, place) for time, *place in rows[::10]])
