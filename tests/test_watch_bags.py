"""`watch` understands a bag, or names what stands in the way."""

import math
import subprocess
import sys

import numpy as np
import pytest
from drives import (
    EASTS,
    FOCAL,
    SIZE,
    assert_placed,
    jpeg,
    on_earth,
    pictures,
    the_sign,
    timeline,
    watch,
)
from recordings import FFMPEG, ROS, START, message
from rosbags.rosbag2 import StoragePlugin, Writer

OPTICAL = np.array([-0.5, 0.5, -0.5, 0.5])


def turn(axis, degrees, then=(0, 0, 0, 1)):
    """A quaternion: about a parent's axis, and then as `then` says in the turned frame."""
    half = math.radians(degrees) / 2
    v, w = math.sin(half) * np.eye(3)["xyz".index(axis)], math.cos(half)
    u, s = np.array(then[:3]), then[3]
    return (*(w * u + s * v + np.cross(v, u)), w * s - v @ u)


def quaternion(numbers):
    return message("geometry_msgs/msg/Quaternion", **dict(zip("xyzw", numbers, strict=True)))


def link(parent, child, x=0, y=0, rotation=(0, 0, 0, 1)):
    own = message("geometry_msgs/msg/TransformStamped", child_frame_id=child)
    own.header.frame_id, own.transform.rotation = parent, quaternion(rotation)
    own.transform.translation.x, own.transform.translation.y = x, y
    return own


def matrix(focal=FOCAL, cx=(SIZE[0] - 1) / 2, cy=(SIZE[1] - 1) / 2):
    return np.array([[focal, 0, cx], [0, focal, cy], [0, 0, 1.0]])


def compressed(image):
    data = np.frombuffer(jpeg(image), np.uint8)
    return message("sensor_msgs/msg/CompressedImage", format="jpeg", data=data)


class Robot:
    """What it records, by topic, for a test to change. Its camera is 2 m ahead of base_link."""

    def __init__(self, yaw=0):
        self.images = pictures(yaw=yaw)
        self.image_topic, self.info_topic = "/front/image_raw/compressed", "/front/camera_info"
        self.info = message("sensor_msgs/msg/CameraInfo", width=SIZE[0], height=SIZE[1])
        self.info.k = matrix().ravel()
        self.static = [link("base_link", "lens", 2, 0, turn("z", yaw, OPTICAL))]
        self.dynamic, self.encode = [], compressed
        self.odometry, self.fixes, self.fix_clock = [], [], 0
        for east in EASTS:
            self.odometry.append(message("nav_msgs/msg/Odometry", child_frame_id="base_link"))
            self.fixes.append(message("sensor_msgs/msg/NavSatFix"))
            self.move(-1, east + 50)
            self.locate(-1, east - 2, 0)

    def move(self, number, x, rotation=(0, 0, 0, 1)):
        pose = self.odometry[number].pose.pose
        pose.position.x, pose.orientation = x, quaternion(rotation)

    def locate(self, number, east, north):
        self.fixes[number].latitude, self.fixes[number].longitude = on_earth(east, north)

    def record(self, folder):
        def transforms(links):
            return message("tf2_msgs/msg/TFMessage", transforms=links)

        def frame(image):
            own = self.encode(image)
            own.header.frame_id = "lens"
            return own

        topics = {
            "/tf_static": [transforms(self.static)] if self.static else [],
            "/tf": list(map(transforms, self.dynamic)),
            self.info_topic: [self.info],
            self.image_topic: list(map(frame, self.images)),
            "/odom": self.odometry,
            "/fix": self.fixes,
        }
        with Writer(folder / "bag", version=9, storage_plugin=StoragePlugin.MCAP) as bag:
            for topic, messages in topics.items():
                for number, each in enumerate(messages):
                    if number == 0:
                        connection = bag.add_connection(topic, each.__msgtype__, typestore=ROS)
                    time = START * 10**9 + number * 10**8
                    for own in getattr(each, "transforms", [each]):
                        own.header.stamp.sec, own.header.stamp.nanosec = divmod(time, 10**9)
                        own.header.stamp.sec += self.fix_clock if topic == "/fix" else 0
                    bag.write(connection, time, ROS.serialize_cdr(each, each.__msgtype__))
        return folder / "bag"


def mount_partly_on_tf(robot):
    robot.images = pictures(yaw=-20)
    robot.static = [link("mast", "/lens", 1, 0, turn("z", -20, OPTICAL))]
    robot.dynamic = [[link("odom", "base_link", x), link("/base_link", "mast", 1)] for x in EASTS]


def poses_only_on_tf(robot):
    robot.odometry = []
    robot.dynamic = [[link("map", "odom", x / 9), link("odom", "base_link", x + 50)] for x in EASTS]


def raw(encoding):
    """As ffmpeg writes it, or as a sensor's mosaic. Its rows are padded."""

    def encode(image):
        if encoding.startswith("bayer"):
            colours = np.array(["rgb".index(c) for c in encoding[6:10]]).reshape(2, 2)
            mosaic = np.tile(colours, (SIZE[1] // 2, SIZE[0] // 2))
            rows = np.take_along_axis(np.asarray(image), mosaic[..., None], 2)[..., 0]
        else:
            name = {"yuv422": "uyvy422", "yuv422_yuy2": "yuyv422"}.get(encoding, encoding)
            words = [*FFMPEG, "-f", "mjpeg", "-i", "-", "-f", "rawvideo", "-pix_fmt", name, "-"]
            data = np.frombuffer(subprocess.check_output(words, input=jpeg(image)), np.uint8)
            rows = data.reshape(-1, SIZE[0] * (2 if "422" in name else 1))
        rows = np.pad(rows, ((0, 0), (0, 8)))
        layout = {"width": SIZE[0], "height": SIZE[1], "step": rows.shape[1]}
        return message("sensor_msgs/msg/Image", encoding=encoding, data=rows.ravel(), **layout)

    return lambda robot: setattr(robot, "encode", encode)


def rolled(degrees):
    def change(robot):
        robot.images = [image.rotate(degrees, expand=True) for image in robot.images]
        robot.static = [link("base_link", "lens", 2, 0, turn("x", degrees, OPTICAL))]
        # The principal point is off centre, so that turning it wrongly would show.
        width, height = robot.images[0].size
        robot.images = [image.crop((0, 30, width, height)) for image in robot.images]
        robot.info.width, robot.info.height = robot.images[0].size
        robot.info.k = matrix(cx=(width - 1) / 2, cy=(height - 1) / 2 - 30).ravel()

    return change


def antenna_apart(robot):
    robot.static.append(link("base_link", "gnss", -2, -1.5))
    for number, east in enumerate(EASTS):
        robot.locate(number, east - 4, -1.5)
        robot.fixes[number].header.frame_id = "gnss"


def antenna_apart_without_odometry(robot):
    antenna_apart(robot)
    robot.odometry = []


def binned_region(robot):
    robot.images = [image.crop((60, 0, SIZE[0], 280)) for image in robot.images]
    info = robot.info
    info.width, info.height, info.binning_x, info.binning_y = 2 * SIZE[0], 2 * SIZE[1], 2, 2
    info.k = matrix(2 * FOCAL, SIZE[0] - 0.5, SIZE[1] - 0.5).ravel()
    info.roi.x_offset, info.roi.width, info.roi.height = 120, 2 * SIZE[0] - 120, 560


def rectified(robot):
    robot.image_topic = "/front/rectified/image/compressed"
    robot.info.k, robot.info.d = matrix(560).ravel(), np.array([-0.3, 0.1, 0, 0, 0])
    robot.info.p = np.c_[matrix(), np.zeros(3)].ravel()


def poor_fixes(robot):
    for number, east in enumerate(EASTS):
        is_poor = number % 3 != 0
        robot.locate(number, east - 2, 4 * is_poor)
        robot.fixes[number].position_covariance = np.eye(3).ravel() * (25 if is_poor else 0.01)


def one_wild_fix(robot):
    robot.locate(0, 90, -400)


def odometry_lost(robot):
    robot.move(4, 0, (0, 0, 0, 0))
    robot.move(5, math.nan)


def odometry_reset(robot):
    for number in range(7, len(EASTS)):
        robot.move(number, number - 7)


def odometry_of_an_upturned_sensor(robot):
    robot.static.append(link("base_link", "imu", 0, 0, turn("z", 90, turn("x", 180))))
    for number, east in enumerate(EASTS):
        robot.odometry[number].child_frame_id = "imu"
        robot.move(number, east, turn("z", 90, turn("x", 180)))


def receiver_on_gps_time(robot):
    robot.fix_clock = 18


@pytest.mark.parametrize(
    "change",
    [
        mount_partly_on_tf,
        pytest.param(rolled(180), id="upside_down"),
        pytest.param(rolled(90), id="on_its_side"),
        antenna_apart,
        antenna_apart_without_odometry,
        binned_region,
        rectified,
        poor_fixes,
        one_wild_fix,
        odometry_lost,
        odometry_reset,
        odometry_of_an_upturned_sensor,
        receiver_on_gps_time,
        poses_only_on_tf,
        *(pytest.param(raw(name), id=name) for name in ("yuv422", "yuv422_yuy2", "nv12", "nv21")),
        *(pytest.param(raw(name), id=name) for name in ("bayer_rggb8", "bayer_grbg8")),
    ],
)
def test_the_sign_is_placed(tmp_path, change):
    robot = Robot()
    change(robot)
    watch(robot.record(tmp_path))
    assert_placed(tmp_path)


def test_a_ros_1_bag_is_read(tmp_path):
    files = ("--src", Robot(yaw=-15).record(tmp_path), "--dst", tmp_path / "old.bag")
    convert = [sys.executable, "-m", "rosbags.convert", *files, "--dst-typestore", "ros1_noetic"]
    subprocess.run(convert, check=True)
    watch(tmp_path / "old.bag")
    assert_placed(tmp_path)


def test_an_option_replaces_only_its_own_number_of_the_mount(tmp_path):
    robot = Robot(yaw=-20)
    robot.static[0].transform.translation.x = 0
    watch(robot.record(tmp_path), "--camera-x", 2)
    assert_placed(tmp_path)


def unknown_frame(robot):
    robot.static[0].child_frame_id = "other"
    return "'lens'", ("--camera-x", 2)


def panning_camera(robot):
    robot.static = []
    robot.dynamic = [[link("base_link", "lens", 2, 0, turn("z", d, OPTICAL))] for d in (0, 30)]
    return "no fixed transform", ("--camera-x", 2)


def another_cameras_info(robot):
    robot.info_topic = "/rear/camera_info"
    return "another camera's", ("--camera-info-topic", "/rear/camera_info")


@pytest.mark.parametrize("change", [unknown_frame, panning_camera, another_cameras_info])
def test_a_doubt_is_named_with_the_option_that_settles_it(tmp_path, change):
    robot = Robot()
    cause, remedy = change(robot)
    bag = robot.record(tmp_path)
    said = watch(bag, status=1)
    assert cause in said
    assert remedy[0] in said
    watch(bag, *remedy)
    assert_placed(tmp_path)


def test_a_signs_error_includes_that_of_the_fixes(tmp_path):
    robot = Robot()
    for fix in robot.fixes:
        fix.position_covariance = np.diag([1, 400, 1.0]).ravel()
    watch(robot.record(tmp_path))
    sign = the_sign(tmp_path)
    assert sign["error_from_track"] < 1
    assert 12 < sign["error"] < 22


def test_the_time_after_the_camera_stopped_is_unknown(tmp_path):
    robot = Robot()
    robot.images = pictures(sign=None)[:5]
    watch(robot.record(tmp_path))
    assert [line["state"] for line in timeline(tmp_path)] == ["none-seen", "unknown"]
