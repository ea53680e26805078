"""A short drawn drive east along a street, past one no-entry, in each form that `watch` reads."""

import io
import math
import os
import subprocess
import sys
from functools import cache
from itertools import product

import numpy as np
from PIL import Image, ImageDraw
from support import ROOT, read_json, read_lines, rulenav

sys.path.append(str(ROOT / "bench"))
from gps_tracks import moved
from recordings import FFMPEG

ORIGIN = (-36.85, 174.76)
SIZE, FOCAL = (480, 320), 400
FOV = 2 * math.degrees(math.atan(SIZE[0] / 2 / FOCAL))
# Metres east and north.
SIGN = (24, -3)
# Where the camera is in each frame, in metres east. There are ten frames a second.
EASTS = range(6, 18)


def on_earth(east, north):
    return moved(*ORIGIN, east, north)


@cache
def picture(east, yaw=0, sign=SIGN, plate=False, right_only=False):
    """From 1.5 m up, turned `yaw` degrees to the left."""
    image = Image.new("RGB", (2 * SIZE[0], 2 * SIZE[1]), (160, 190, 230))
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, SIZE[1], *image.size), fill=(90, 90, 95))

    def draw(corners, colour):
        points = []
        for x, y, z in corners:
            seen = complex(x - east, y) * np.exp(-1j * math.radians(yaw))
            if seen.real < 0.5:
                return
            scale = 2 * FOCAL / seen.real
            points.append((SIZE[0] - scale * seen.imag, SIZE[1] - scale * (z - 1.5)))
        pen.polygon(points, fill=colour)

    def board(half_width, low, high, colour, aside=0):
        left, right = sign[1] + aside + half_width, sign[1] + aside - half_width
        draw(
            [(sign[0], *at) for at in ((left, low), (right, low), (right, high), (left, high))],
            colour,
        )

    for x in range(90, 0, -3):
        for y in (-14, 7):
            top, tone = 5 + x * 7 % 5, 110 + x * 37 % 90
            draw([(x, y, 0), (x + 3, y, 0), (x + 3, y, top), (x, y, top)], (tone, tone - 9, 95))
        draw([(x, 1, 0), (x + 1, 1, 0), (x + 1, 1.2, 0), (x, 1.2, 0)], "white")
    if sign:
        x, y = sign
        board(0.04, 0, 2.3, "grey")
        for radius, colour in (
            (0.33, "white"),
            (0.31, (15, 75, 170) if right_only else (200, 20, 30)),
        ):
            rim = radius * np.exp(1j * np.linspace(0, 2 * math.pi, 40))
            draw([(x, y + point.real, 2.3 + point.imag) for point in rim], colour)
        if right_only:
            board(0.15, 2.255, 2.345, "white", aside=0.08)
            draw([(x, y - 0.04, 2.44), (x, y - 0.26, 2.3), (x, y - 0.04, 2.16)], "white")
        else:
            board(0.24, 2.245, 2.355, "white")
    if sign and plate:
        board(0.3, 1.6, 1.93, "black")
        board(0.285, 1.615, 1.915, "white")
        for left, low in product(np.arange(-0.2, 0.2, 0.07), (1.66, 1.79)):
            board(0.02, low, low + 0.08, "black", left)
    return image.resize(SIZE, Image.LANCZOS)


def pictures(**options):
    return [picture(east, **options) for east in EASTS]


def jpeg(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=92)
    return file.getvalue()


def write_frames(folder, images=None, name=lambda number: f"{number}"):
    folder.mkdir(exist_ok=True)
    for number, image in enumerate(images or pictures()):
        (folder / f"{name(number)}.jpg").write_bytes(jpeg(image))
    return folder


def write_video(file, images=None):
    source = ("-f", "mjpeg", "-framerate", "10", "-i", "-")
    data = b"".join(map(jpeg, images or pictures()))
    subprocess.run([*FFMPEG, *source, "-pix_fmt", "yuv420p", file], input=data, check=True)
    return file


def write_table(file, header, rows):
    file.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return file


def write_poses(folder, start=0, easts=EASTS):
    rows = [(start + number / 10, east, 0, 0) for number, east in enumerate(easts)]
    return write_table(folder / "poses.csv", "time,x,y,yaw", rows)


def write_map(file, *ways):
    """Each way is its tags, then its points in metres."""
    ids = {point: i for i, point in enumerate({p: 0 for _, *own in ways for p in own}, 1)}
    text = "".join(
        '<node id="{}" lat="{:.7f}" lon="{:.7f}"/>'.format(i, *on_earth(*point))
        for point, i in ids.items()
    )
    for number, (tags, *points) in enumerate(ways, 1):
        text += f'<way id="{number}">' + "".join(f'<nd ref="{ids[p]}"/>' for p in points)
        tags = {"highway": "residential"} | tags
        text += "".join(f'<tag k="{k}" v="{v}"/>' for k, v in tags.items()) + "</way>"
    file.write_text(f'<osm version="0.6">{text}</osm>')
    return file


def watch(source, *options, status=0):
    """Into `out` beside the source. Returns what it said."""
    env = os.environ | {"RULENAV_PYTHON": sys.executable}
    out = source.parent / "out"
    return rulenav("watch", source, *options, "--out", out, status=status, env=env).stderr


def watch_from_origin(source, poses, *options, status=0):
    origin = "--origin={},{}".format(*ORIGIN)
    return watch(source, "--fov", FOV, "--poses", poses, origin, *options, status=status)


def the_sign(folder):
    """The properties of the one restriction, with how many metres it is off as `miss`."""
    features = read_json(folder / "out/signs.geojson")["features"]
    (sign,) = (each for each in features if each["properties"]["restricts"])
    if not sign["geometry"]:
        return sign["properties"]
    (lng, lat), (true_lat, true_lng) = sign["geometry"]["coordinates"], on_earth(*SIGN)
    east = (lng - true_lng) * math.cos(math.radians(lat))
    return sign["properties"] | {"miss": 111_195 * math.hypot(east, lat - true_lat)}


def assert_placed(folder):
    sign = the_sign(folder)
    assert sign["category"] == "no-entry"
    assert sign["miss"] < 0.6
    assert abs(sign["facing"] - 270) <= 20


def timeline(folder):
    return read_lines(folder / "out/timeline.jsonl")
