"""Writes a rendered drive as a robot would have recorded it: recordings.py FOLDER"""

import json
import math
import random
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from gps_tracks import moved
from PIL import Image
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

FPS = 10
START = 1_800_000_000
# The camera is so far ahead of the point whose poses are recorded.
LEVER = 1.2
SCALE_ERROR, DEGREES_A_METRE, GPS_ERROR = 0.015, 0.01, 2.0
ROS = get_typestore(Stores.ROS2_JAZZY)
FFMPEG = (Path(sys.executable).with_name("ffmpeg"), "-nostdin", "-y", "-loglevel", "error")

# Metres, and radians anticlockwise.
Pose = tuple[float, float, float]


def odometry_of(track: list[list[float]]) -> list[Pose]:
    """From (0, 0) along x. Its scale is wrong, and its heading drifts and wanders."""
    chance, poses = random.Random(0), [(0.0, 0.0, 0.0)]
    yaws = [math.radians(90 - heading) for _, _, heading, *_ in track]
    bases = [
        (complex(x, y) - LEVER * np.exp(1j * yaw), yaw)
        for (x, y, *_), yaw in zip(track, yaws, strict=True)
    ]
    for (before, yaw), (after, next_yaw) in pairwise(bases):
        x, y, own = poses[-1]
        step = (after - before) * np.exp(1j * (own - yaw)) * chance.gauss(1 + SCALE_ERROR, 0.02)
        drift = math.radians(chance.gauss(DEGREES_A_METRE, 0.05))
        poses.append((x + step.real, y + step.imag, own + next_yaw - yaw + drift))
    return poses


def base_of(point: list[float]) -> tuple[float, float]:
    heading = math.radians(point[2])
    return moved(point[3], point[4], -LEVER * math.sin(heading), -LEVER * math.cos(heading))


def message(kind: str, **given: Any) -> Any:
    """Fields that are not given are zero."""

    def zero(node: int, details: Any) -> Any:
        if node == 1:
            return "" if details[0] == "string" else 0
        return message(details) if node == 2 else np.zeros(details[1])

    fields = {name: given.get(name, zero(*own)) for name, own in ROS.fielddefs[kind][1]}
    return ROS.types[kind](**fields)


def write_bag(
    path: Path, frames: list[Path], truth: Any, storage: str = "MCAP", raw: bool = False
) -> None:
    (width, height), focal = truth["size"], truth["focal_length"]
    matrix = np.array([focal, 0, (width - 1) / 2, 0, focal, (height - 1) / 2, 0, 0, 1])
    chance, error, connections = random.Random(1), 0j, {}
    with Writer(path, version=9, storage_plugin=StoragePlugin[storage]) as bag:

        def write(topic: str, each: Any, number: int) -> None:
            if topic not in connections:
                connections[topic] = bag.add_connection(topic, each.__msgtype__, typestore=ROS)
            time = START * 10**9 + number * 10**9 // FPS
            if hasattr(each, "header"):
                each.header.stamp.sec, each.header.stamp.nanosec = divmod(time, 10**9)
                each.header.frame_id = "camera_optical" if "camera" in topic else "odom"
            bag.write(connections[topic], time, ROS.serialize_cdr(each, each.__msgtype__))

        mount = message("geometry_msgs/msg/TransformStamped", child_frame_id="camera_optical")
        mount.header.frame_id, mount.transform.translation.x = "base_link", LEVER
        mount.transform.rotation = message(
            "geometry_msgs/msg/Quaternion", x=-0.5, y=0.5, z=-0.5, w=0.5
        )
        write("/tf_static", message("tf2_msgs/msg/TFMessage", transforms=[mount]), 0)
        size = {"width": width, "height": height}
        lens = {"k": matrix, "d": np.array(truth["distortion"]), "distortion_model": "plumb_bob"}
        write("/camera/camera_info", message("sensor_msgs/msg/CameraInfo", **size, **lens), 0)
        for number, (x, y, yaw) in enumerate(odometry_of(truth["track"])):
            if raw:
                data = np.asarray(Image.open(frames[number]))[..., ::-1].ravel()
                layout = {"encoding": "bgr8", "step": 3 * width, **size}
                write(
                    "/camera/image_raw",
                    message("sensor_msgs/msg/Image", data=data, **layout),
                    number,
                )
            else:
                data = np.fromfile(frames[number], np.uint8)
                image = message("sensor_msgs/msg/CompressedImage", format="jpeg", data=data)
                write("/camera/image_raw/compressed", image, number)
            odometry = message("nav_msgs/msg/Odometry", child_frame_id="base_link")
            pose = odometry.pose.pose
            pose.position.x, pose.position.y = x, y
            pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
            write("/odom", odometry, number)
            if number % FPS == 0:
                # A receiver's error lasts for some seconds.
                error = 0.8 * error + 0.6 * complex(
                    chance.gauss(0, GPS_ERROR), chance.gauss(0, GPS_ERROR)
                )
                lat, lng = moved(*base_of(truth["track"][number]), error.real, error.imag)
                write(
                    "/fix",
                    message("sensor_msgs/msg/NavSatFix", latitude=lat, longitude=lng),
                    number,
                )


def calibration_options(folder: Path, truth: Any) -> dict[str, Any]:
    """OpenCV's file for a flat camera, and Kalibr's for a fisheye. A panorama needs none."""
    if truth["lens"] == "360":
        # The rendered ones lack a zenith, so their look does not tell.
        return {"--lens": "360"}
    (width, height), focal = truth["size"], truth["focal_length"]
    cx, cy = (width - 1) / 2, (height - 1) / 2
    matrices = {
        "camera_matrix": (3, [focal, 0, cx, 0, focal, cy, 0, 0, 1]),
        "distortion_coefficients": (1, truth["distortion"]),
    }
    opencv = f"%YAML:1.0\n---\nimage_width: {width}\nimage_height: {height}\n" + "".join(
        f"{name}: !!opencv-matrix\n   rows: {rows}\n   cols: {len(data) // rows}\n"
        f"   dt: d\n   data: {data}\n"
        for name, (rows, data) in matrices.items()
    )
    kalibr = (
        f"cam0:\n  camera_model: pinhole\n  intrinsics: {[focal, focal, cx, cy]}\n"
        f"  distortion_model: equidistant\n  distortion_coeffs: {truth['distortion']}\n"
        f"  resolution: {truth['size']}\n"
    )
    (folder / "camera.yaml").write_text(opencv if truth["lens"] == "flat" else kalibr)
    return {"--calibration": folder / "camera.yaml"}


def write_video(folder: Path, truth: Any) -> None:
    """With its calibration, a TUM file, and the options that `watch` needs for them."""
    frames = ("-framerate", str(FPS), "-i", folder / "frames/%05d.jpg")
    encoding = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "23", "-pix_fmt", "yuv420p")
    subprocess.run(
        [*FFMPEG, *frames, *encoding, "-movflags", "faststart", folder / "drive.mp4"], check=True
    )
    (folder / "poses.txt").write_text(
        "# timestamp tx ty tz qx qy qz qw\n"
        + "".join(
            f"{i / FPS} {x:.4f} {y:.4f} 0 0 0 {math.sin(yaw / 2):.6f} {math.cos(yaw / 2):.6f}\n"
            for i, (x, y, yaw) in enumerate(odometry_of(truth["track"]))
        )
    )
    start = truth["track"][0]
    origin = {"--origin": ",".join(map(str, base_of(start))), "--origin-heading": start[2]}
    files = calibration_options(folder, truth) | {"--poses": folder / "poses.txt"}
    options = [
        str(word) for pair in (origin | files | {"--camera-x": LEVER}).items() for word in pair
    ]
    (folder / "options.json").write_text(json.dumps(options))


def record(folder: Path) -> None:
    truth = json.loads((folder / "truth.json").read_text())
    write_video(folder, truth)
    if truth["lens"] == "flat":
        write_bag(folder / "bag", sorted((folder / "frames").iterdir()), truth)


if __name__ == "__main__":
    record(Path(sys.argv[1]))
