"""A ROS 1 or ROS 2 bag's frames, calibration, poses and camera mount, read by rosbags."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from .transforms import (
    OPTICAL_FROM_BODY,
    Tree,
    frame_name,
    mount_of,
    place_of,
    product,
    quaternion_of,
)

IMAGES = ("sensor_msgs/msg/CompressedImage", "sensor_msgs/msg/Image")
CAMERAS = ("sensor_msgs/msg/CameraInfo",)
ODOMETRY = ("nav_msgs/msg/Odometry",)
POSES = ("geometry_msgs/msg/PoseStamped", "geometry_msgs/msg/PoseWithCovarianceStamped")
FIXES = ("sensor_msgs/msg/NavSatFix",)
TRANSFORMS = ("tf2_msgs/msg/TFMessage", "tf/msg/tfMessage")
# So many of a topic's first messages tell its rate and its clock.
SAMPLE = 16
# Seconds. A topic whose stamps lag its arrival by so much more or less than the frames' do has
# another clock.
LONGEST_DELAY = 3
# The share by which a focal length may change, as it does with the focus.
MOST_ZOOM = 0.03
MOST_FRAMES_LISTED = 20


class Refusal(Exception):
    """Its arguments are the problem and the remedy."""

    def answer(self) -> dict[str, str]:
        return dict(zip(("problem", "remedy"), self.args, strict=True))


def time_of(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nanosec / 1e9)


def array_of(info: Any, name: str) -> Any:
    """ROS 1 names a CameraInfo's arrays in capitals."""
    return getattr(info, name if hasattr(info, name) else name.upper())


def error_of(fix: Any) -> float:
    """The standard deviation along the longest axis of its ellipse, or 0 if that is unknown."""
    east, both, _, _, north, *_ = map(float, fix.position_covariance)
    variance = (east + north) / 2 + math.hypot((east - north) / 2, both)
    return math.sqrt(variance) if 0 < variance < math.inf else 0


def lens_of(info: Any, rectified: bool) -> dict[str, Any]:
    """As a calibration file has it."""
    lens = {key: getattr(info, key) for key in ("width", "height", "binning_x", "binning_y")}
    lens["roi"] = {k: getattr(info.roi, k) for k in ("x_offset", "y_offset", "width", "height")}
    matrix, projection = array_of(info, "k"), array_of(info, "p").reshape(3, 4)[:, :3]
    if rectified:
        return lens | {"k": (projection.ravel() if projection[0, 0] else matrix).tolist(), "d": []}
    distortion = {"distortion_model": info.distortion_model, "d": array_of(info, "d").tolist()}
    return lens | {"k": matrix.tolist()} | distortion


class Clock(NamedTuple):
    start: float
    step: float
    length: float  # If no message was dropped.
    lag: float  # From a stamp to the recorder's time.


class Bag:
    def __init__(self, path: Path) -> None:
        # A recording that was broken off has no metadata.yaml.
        paths = [path]
        if path.is_dir() and not (path / "metadata.yaml").exists():
            paths = sorted([*path.glob("*.mcap"), *path.glob("*.db3")] or path.glob("*.bag"))
        self.reader = AnyReader(paths, default_typestore=get_typestore(Stores.LATEST))
        self.reader.open()
        self.warnings: list[str] = []
        self.tree = Tree()
        self.unread_transforms = self.topics(TRANSFORMS)

    def topics(self, kinds: tuple[str, ...]) -> list[str]:
        topics = self.reader.topics.items()
        return sorted(name for name, own in topics if own.msgtype in kinds and own.msgcount)

    def choose(self, given: str, option: str, *preferences: tuple[str, ...]) -> str | None:
        every = [name for kinds in preferences for name in self.topics(kinds)]
        listed = ", ".join(map(ascii, every)) or "it has none"
        if given:
            if named := [name for name in every if name.lstrip("/") == given.lstrip("/")]:
                return named[0]
            raise Refusal(f"it has no such topic as {given!a}", f"Give {option} one of: {listed}")
        found = next(filter(None, map(self.topics, preferences)), [None])
        if len(found) > 1:
            raise Refusal("it has several topics of one kind", f"Give {option} one of: {listed}")
        return found[0]

    def arrivals(self, topic: str) -> Iterator[tuple[float, Any]]:
        """Each message, with the time at which it was recorded."""
        for connection, time, raw in self.reader.messages(self.reader.topics[topic].connections):
            yield time / 1e9, self.reader.deserialize(raw, connection.msgtype)

    def messages(self, topic: str) -> Iterator[Any]:
        return (message for _, message in self.arrivals(topic))

    def clock(self, topic: str) -> Clock:
        first = [(time_of(each), came) for came, each in islice(self.arrivals(topic), SAMPLE)]
        stamps, came = np.array(first).T
        if len(first) > 1 and np.ptp(stamps) == 0:
            raise Refusal(f"the stamps of {topic!a} do not rise", "Record it with stamped messages")
        step = float(np.median(np.diff(stamps))) if len(first) > 1 else 0
        length = step * self.reader.topics[topic].msgcount
        return Clock(float(stamps[0]), step, length, float(np.median(came - stamps)))

    def in_order(self, topic: str) -> Iterator[tuple[float, Any]]:
        latest = -math.inf
        for number, message in enumerate(self.messages(topic)):
            if (time := time_of(message)) < latest:
                raise Refusal(
                    f"the clock of {topic!a} goes back {latest - time:.3f} s at message {number}",
                    "Split the recording there",
                )
            yield (latest := time), message

    def on_the_frames_clock(self, topic: str, frames: Clock) -> Iterator[tuple[float, Any]]:
        """A receiver or another computer may have its own clock. The recorder's joins the two."""
        own = self.clock(topic)
        offset = own.lag - frames.lag
        # Poses that were worked out afterwards came late, and have the right stamps.
        came_later = own.start + own.lag > frames.start + frames.lag + frames.length
        if abs(offset) <= LONGEST_DELAY or came_later:
            offset = 0
        else:
            self.warnings.append(
                f"The clock of {topic!a} is {-offset:+.1f} s off the frames'. It is set by the "
                "times at which the two were recorded."
            )
        return ((time + offset, message) for time, message in self.in_order(topic))

    def camera(self, images: str, given: str) -> dict[str, str] | None:
        """By ROS's convention, camera_info stands beside the images' topic."""
        topics = self.topics(CAMERAS)
        beside = [name for name in topics if images.startswith(name.rpartition("/")[0] + "/")]
        beside.sort(key=lambda name: (-name.count("/"), not name.endswith("/camera_info")))
        topic = self.choose(given, "--camera-info-topic", CAMERAS) if given else None
        if not (topic := topic or next(iter(beside), None)):
            if not topics:
                return None
            raise Refusal(
                f"no CameraInfo stands beside {images!a}, so {', '.join(map(ascii, topics))} may "
                "be another camera's",
                "Give --calibration or --fov, or name the right one with --camera-info-topic",
            )
        rectified = bool(re.search(r"(^|[/_])(rect|undistort)", images.lower()))
        # A camera that was never calibrated sends zeros.
        infos = (info for info in self.messages(topic) if array_of(info, "k")[0] != 0)
        if (first := next((lens_of(info, rectified) for info in infos), None)) is None:
            return None
        for info in infos:
            lens = lens_of(info, rectified)
            if lens["roi"] != first["roi"] or abs(lens["k"][0] / first["k"][0] - 1) > MOST_ZOOM:
                raise Refusal(
                    f"the calibration on {topic!a} changes at {time_of(info):.3f} s",
                    "Split the recording there",
                )
        return {"topic": topic, "text": json.dumps(first)}

    def transform(self, target: str, source: str) -> Any:
        """Target from source, or None. /tf is long, and is read only if /tf_static lacks it."""
        for static in (True, False):
            for topic in [t for t in self.unread_transforms if t.endswith("static") == static]:
                self.tree.add(self.messages(topic), static)
                self.unread_transforms.remove(topic)
            if (found := self.tree.find(target, source)) is not None:
                return found
        return None

    def body_axes(self, frame: str) -> Any:
        """Frame from body, for an upright body at its origin. The frame may be a sensor's."""
        found = self.transform(frame, "base_link")
        if found is None:
            return OPTICAL_FROM_BODY if "optical" in frame else np.eye(4)
        found[:3, 3] = 0
        return found

    def mount(self, base: str, camera: str, needed: bool) -> dict[str, float] | None:
        if (found := self.transform(base, camera)) is not None:
            return mount_of(self.body_axes(base).T @ found, camera)
        if needed and self.tree.links:
            frames = ", ".join(map(ascii, self.tree.frames()[:MOST_FRAMES_LISTED]))
            raise Refusal(
                f"no fixed transform leads from {base!a} to the camera's frame, {camera!a}. "
                f"Its transforms have {frames}",
                "Give the mount with --camera-x, --camera-yaw and so on, even if they are 0",
            )
        if needed:
            self.warnings.append(
                "The bag has no transforms, so the camera is taken to be where the poses are, "
                "looking ahead. --camera-x, --camera-yaw and so on give another mount."
            )
        return None

    def antenna(self, base: str, topic: str) -> dict[str, float] | None:
        frame = frame_name(next(self.messages(topic)).header.frame_id)
        if (found := self.transform(base, frame)) is not None:
            return place_of(self.body_axes(base).T @ found)
        if frame and self.tree.links:
            self.warnings.append(
                f"No fixed transform leads from {base!a} to the antenna's frame, {frame!a}, so "
                "the two are taken to be in one place."
            )
        return None

    def poses(
        self, topic: str, base: str, timed: Iterable[tuple[float, Any, Any]]
    ) -> dict[str, str]:
        """As a TUM file. Each of `timed` is a time, a position and a quaternion."""
        lines, turn = [], quaternion_of(self.body_axes(base)).tolist()
        for time, p, q in timed:
            numbers = (time, p.x, p.y, p.z, *product((q.x, q.y, q.z, q.w), turn))
            if math.isfinite(sum(numbers)):
                lines.append(" ".join(f"{x:.6f}" for x in numbers))
        return {"topic": topic, "text": "\n".join(lines)}

    def odometry(self, topic: str, base: str, frames: Clock) -> dict[str, str]:
        messages = self.on_the_frames_clock(topic, frames)
        poses = ((time, getattr(each.pose, "pose", each.pose)) for time, each in messages)
        return self.poses(topic, base, ((t, each.position, each.orientation) for t, each in poses))

    def moving_frame(self, camera: str) -> str | None:
        """That which carries the robot through the transforms, such as base_link in odom."""
        # No frame has this name, so every topic of transforms is read.
        self.transform("\0", camera)
        start = "base_link" if "base_link" in self.tree.frames() else camera
        *_, top = self.tree.ancestors(start)
        return top if top in self.tree.moving else None

    def odometry_in_transforms(self, base: str) -> dict[str, str]:
        own = {
            time_of(each): each.transform
            for topic in self.topics(TRANSFORMS)
            for message in self.messages(topic)
            for each in message.transforms
            if frame_name(each.child_frame_id) == base
        }
        return self.poses(
            "/tf", base, ((t, own[t].translation, own[t].rotation) for t in sorted(own))
        )

    def fixes(self, topic: str, frames: Clock) -> dict[str, str] | None:
        lines = [
            f"{time:.6f},{fix.latitude:.8f},{fix.longitude:.8f},{error_of(fix):g}"
            for time, fix in self.on_the_frames_clock(topic, frames)
            if fix.status.status >= 0
            and math.isfinite(fix.latitude + fix.longitude)
            and (fix.latitude or fix.longitude)
        ]
        text = "\n".join(["time,lat,lng,accuracy", *lines])
        return {"topic": topic, "text": text} if lines else None


_frames: Iterator[tuple[float, Any]] = iter(())


def describe(
    path: str,
    images: str,
    camera_info: str,
    odometry: str,
    gps: str,
    calibration: bool,
    poses: bool,
    needs_mount: bool,
) -> dict[str, Any]:
    """`calibration` and `poses` say whether the bag's own are wanted."""
    global _frames
    bag = Bag(Path(path))
    try:
        topic = bag.choose(images, "--image-topic", IMAGES)
        if topic is None:
            raise Refusal("it has no frames", "Record an Image or CompressedImage topic")
        clock = bag.clock(topic)
        found: dict[str, Any] = {"frames": bag.reader.topics[topic].msgcount}
        end = max(bag.reader.end_time / 1e9 - clock.lag, clock.start)
        found |= {"start": clock.start, "step": clock.step, "end": end, "warnings": bag.warnings}
        if calibration:
            found["camera"] = bag.camera(topic, camera_info)
        base, camera = "base_link", frame_name(next(bag.messages(topic)).header.frame_id)
        if poses and (own := bag.choose(odometry, "--odometry-topic", ODOMETRY, POSES)):
            base = frame_name(getattr(next(bag.messages(own)), "child_frame_id", "")) or base
            found["odometry"] = bag.odometry(own, base, clock)
        elif poses and (own := bag.moving_frame(camera)):
            base, found["odometry"] = own, bag.odometry_in_transforms(own)
        if poses and (own := bag.choose(gps, "--gps-topic", FIXES)):
            found |= {"gps": bag.fixes(own, clock), "antenna": bag.antenna(base, own)}
        has_poses = bool(not poses or found.get("odometry") or found.get("gps"))
        found["mount"] = bag.mount(base, camera, needs_mount and has_poses)
    except Refusal as refusal:
        return refusal.answer()
    _frames = bag.in_order(topic)
    return {key: value for key, value in found.items() if value is not None}


def next_frame(wanted_from: float, file: str) -> dict[str, Any] | None:
    try:
        for time, image in _frames:
            if time >= wanted_from:
                Path(file).write_bytes(image.data.tobytes())
            keys = ("encoding", "width", "height", "step") if hasattr(image, "encoding") else ()
            layout = {key: getattr(image, key) for key in keys}
            return {"time": time, "saved": time >= wanted_from} | layout
    except Refusal as refusal:
        return refusal.answer()
    return None
