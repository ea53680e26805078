"""`watch` through a fisheye and a 360-degree camera."""

import math

import numpy as np
import pytest
from drives import (
    EASTS,
    FOCAL,
    ORIGIN,
    SIZE,
    assert_placed,
    picture,
    the_sign,
    timeline,
    watch,
    write_frames,
    write_poses,
    write_video,
)
from PIL import Image
from support import read_json, rulenav

WIDE, WIDE_FOCAL, K1 = (1100, 620), 400, -0.03
XMP = b"""<d xmlns:G="http://ns.google.com/photos/1.0/panorama/"
    G:ProjectionType="equirectangular"/>"""
KALIBR = """cam{}:
  camera_model: {}
  intrinsics: [{focal}, {focal}, 549.5, 309.5]
  distortion_model: equidistant
  distortion_coeffs: [-0.03, 0, 0, 0]
  resolution: [1100, 620]
"""


def seen(east, right, ahead, up, **options):
    """The colours along those rays, from six flat views round the camera."""
    view = np.rint(np.arctan2(right, ahead) / (math.pi / 3)).astype(int)
    own = (ahead + 1j * right) * np.exp(-1j * view * math.pi / 3)
    x = np.clip(SIZE[0] / 2 + FOCAL * own.imag / own.real, 0, SIZE[0] - 1).astype(int)
    y = np.clip(SIZE[1] / 2 - FOCAL * up / own.real, 0, SIZE[1] - 1).astype(int)
    views = np.array([picture(east, yaw=-60 * i, **options) for i in range(6)])
    return Image.fromarray(views[view % 6, y, x])


def pixels(size):
    return np.meshgrid(*(np.arange(side) - (side - 1) / 2 for side in size))


def fisheye(east, pitch_down=0):
    x, y = pixels(WIDE)
    radius, angles = np.hypot(x, y), np.linspace(0, 2, 2000)
    angle = np.interp(radius, WIDE_FOCAL * angles * (1 + K1 * angles**2), angles)
    level = (np.cos(angle) - 1j * np.sin(angle) * y / radius) * np.exp(
        -1j * math.radians(pitch_down)
    )
    return seen(east, np.sin(angle) * x / radius, level.real, level.imag)


def panorama(east, yaw=0, **options):
    across, down = (each * math.pi / 1200 for each in pixels((2400, 1200)))
    across = across - math.radians(yaw)
    return seen(east, np.sin(across), np.cos(across), -np.tan(down), **options)


def placing(folder):
    return "--poses", write_poses(folder), "--origin={},{}".format(*ORIGIN)


def test_a_tilted_fisheye_with_kalibrs_file(tmp_path):
    video = write_video(tmp_path / "drive.mp4", [fisheye(east, pitch_down=12) for east in EASTS])
    chain = tmp_path / "camchain.yaml"
    chain.write_text(
        KALIBR.format(0, "ds", focal=300) + KALIBR.format(1, "pinhole", focal=WIDE_FOCAL)
    )
    options = (video, "--calibration", chain, "--camera-pitch-down", 12, *placing(tmp_path))
    assert "--camera one of: cam0, cam1" in watch(*options, status=1)
    assert "camchain.yaml:2: this model" in watch(*options, "--camera", "cam0", status=1)
    watch(*options, "--camera", "cam1")
    assert_placed(tmp_path)


def test_a_sign_on_a_panoramas_seam_is_reported_once(tmp_path):
    # The sign passes from 170 degrees to the left of the centre to 176 to its right.
    frames = write_frames(tmp_path / "frames", [panorama(east, yaw=165) for east in EASTS])
    watch(frames, "--lens", "360", "--fps", 10, "--camera-yaw", 165, *placing(tmp_path))
    assert_placed(tmp_path)
    assert the_sign(tmp_path)["frames"] <= len(EASTS)


def test_without_poses_a_sign_behind_forbids_nothing(tmp_path):
    (tmp_path / "frames").mkdir()
    for east in EASTS[6:]:
        panorama(east, yaw=120).save(tmp_path / f"frames/{east}.jpg", xmp=XMP, quality=92)
    watch(tmp_path / "frames", "--fps", 10)
    assert 135 < the_sign(tmp_path)["bearing"] < 150
    assert {line["state"] for line in timeline(tmp_path)} == {"unknown"}


@pytest.mark.parametrize("tagged", [True, False])
def test_a_panorama_is_never_taken_for_a_flat_picture(tmp_path, tagged):
    across, down = np.meshgrid(np.linspace(0, 2 * math.pi, 640), np.linspace(0, math.pi, 320))
    sphere = 200 - 45 * down + 50 * np.sin(down) * np.sin(5 * across)
    (tmp_path / "frames").mkdir()
    if tagged:
        picture(6).save(tmp_path / "frames/0.jpg", xmp=XMP)
    else:
        Image.fromarray(sphere.astype(np.uint8)).save(tmp_path / "frames/0.jpg")
    assert "360-degree" in watch(tmp_path / "frames", "--fov", 90, status=1)


def test_real_no_entries_to_the_right_forbid_nothing_ahead(data, tmp_path):
    rulenav(
        "watch", data.parent / "street-data/drives/toulouse-360/frames", "--out", tmp_path / "out"
    )
    signs = [each["properties"] for each in read_json(tmp_path / "out/signs.geojson")["features"]]
    bearings = [s["bearing"] for s in signs if (s["category"], s["best_frame"]) == ("no-entry", 1)]
    assert sorted(bearings) == pytest.approx([82, 138], abs=5)
    assert {move for line in timeline(tmp_path) for move in line["forbidden"]} == {"right"}
