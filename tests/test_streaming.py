"""A shield that is given frames all along the way."""

import numpy as np
import pytest
from scenes import scene

import rulenav

SIZE = (960, 540)
FOCAL_LENGTH = 600
MATRIX = [[FOCAL_LENGTH, 0, 479.5], [0, FOCAL_LENGTH, 269.5], [0, 0, 1]]
CAMERA = rulenav.Camera(matrix=MATRIX, size=SIZE)
CROSSROADS = [0, -90, 90, 180]


@pytest.fixture(scope="module")
def reader():
    return rulenav.Reader()


def view_of_a_sign(ahead):
    """A no-entry disc of 0.6 m, 4 m to the right and so far ahead."""
    scale = FOCAL_LENGTH / ahead
    return np.asarray(scene(SIZE, (480 + 4 * scale, 270 - 0.5 * scale, 0.6 * scale)))


def drive_up_to_the_sign(shield, step, sign=True):
    """From a place in mid-block to a crossroads 12 m on. The sign stands 8 m beyond that."""
    shield.add_frame(view_of_a_sign(20), camera=CAMERA)
    shield.add_place([0, 180])
    assert shield.risk(0) < 0.25
    for ahead in np.arange(20 - step, 7.99, -step):
        image = view_of_a_sign(ahead) if sign else np.asarray(scene(SIZE))
        shield.add_frame(image, rulenav.Odometry(ahead=step, error=0.01), CAMERA)
    shield.add_place(CROSSROADS)


@pytest.mark.parametrize("step", [0.5, 4])
def test_an_objection_says_where_its_sign_stands(reader, step):
    shield = rulenav.Shield(reader=reader)
    drive_up_to_the_sign(shield, step)
    objection = shield.vet(0)
    assert objection == ("no-entry", "no-entry closes the way")
    assert objection.chance == shield.risk(0) > 0.8
    assert objection.position == pytest.approx((4, 8), abs=0.6)
    assert objection.distance == pytest.approx(np.hypot(4, 8), abs=0.7)
    assert shield.risk(1) < 0.05
    assert (shield.seen(0), shield.seen(1)) == (True, False)
    [sign] = shield.signs
    assert (sign.category, sign.right, sign.ahead) == ("no-entry", *objection.position)


def test_a_sign_that_is_gone_on_a_nearer_look_is_withdrawn(reader):
    shield = rulenav.Shield(reader=reader)
    drive_up_to_the_sign(shield, 2, sign=False)
    assert shield.vet(0) is None
    assert shield.signs == []


def test_turning_to_an_exit_revises_its_verdict(reader):
    shield = rulenav.Shield(reader=reader)
    shield.add_frame(np.asarray(scene(SIZE)), camera=CAMERA)
    shield.add_place(CROSSROADS)
    assert shield.vet(2).look == (90, 2)
    shield.add_frame(view_of_a_sign(8), rulenav.Odometry(turn=90), CAMERA)
    assert shield.seen(2)
    assert shield.vet(2).sign == "no-entry"
    assert shield.vet(0) is None


def test_the_risk_is_the_users_to_set(reader):
    def objects(risk):
        shield = rulenav.Shield("stop", reader=reader, risk=risk)
        shield.add_frame(view_of_a_sign(8), camera=CAMERA)
        shield.add_place(CROSSROADS)
        return shield.vet(0) is not None

    assert (objects(0.3), objects(1)) == (True, False)


def test_a_blind_frame_on_the_way_is_never_safe(reader):
    shield = rulenav.Shield(reader=reader)
    shield.add_frame(view_of_a_sign(20), camera=CAMERA)
    shield.add_place([0, 180])
    shield.add_frame(np.zeros((540, 960, 3), np.uint8), rulenav.Odometry(ahead=5), CAMERA)
    shield.add_place(CROSSROADS)
    assert "the sight failed" in shield.vet(1).reason
    assert shield.risk(1) == 1


@pytest.mark.parametrize(
    "fault",
    [
        {"image": None},
        {"camera": CAMERA._replace(size=(640, 480))},
        {"camera": "front"},
        {"odometry": rulenav.Odometry(ahead=float("nan"))},
    ],
)
def test_no_earlier_frame_stands_in_for_those_that_raise(reader, fault):
    shield, street = rulenav.Shield(reader=reader), np.asarray(scene(SIZE))
    shield.add_frame(street, camera=CAMERA)
    shield.add_place([0, 180])
    shield.add_frame(street, rulenav.Odometry(ahead=0.3), CAMERA)
    frame = {"image": street, "odometry": rulenav.Odometry(ahead=20), "camera": CAMERA}
    with pytest.raises((rulenav.Error, AttributeError)):
        shield.add_frame(**frame | fault)
    assert shield.vet(0)
    shield.add_place(CROSSROADS)
    assert (shield.vet(0).look.turn, shield.seen(0), shield.risk(0)) == (0, False, 1)
    shield.add_frame(street, camera=CAMERA)
    assert shield.vet(0) is None


def test_a_camera_that_looks_at_the_road_sees_no_exit(reader):
    shield = rulenav.Shield(reader=reader)
    shield.add_frame(np.asarray(scene(SIZE)), camera=CAMERA._replace(pitch=-40))
    shield.add_place(CROSSROADS)
    assert shield.vet(0).look == (0, 0)


@pytest.mark.parametrize(
    ("odometry", "camera", "message"),
    [
        (None, CAMERA._replace(size=(640, 480)), "is for 640 by 480 pixels"),
        (None, CAMERA._replace(matrix=[1, 2, 3]), "not 3 by 3"),
        (None, CAMERA._replace(distortion=[0] * 12), "over 8 coefficients"),
        (None, CAMERA._replace(roll=180), "upright"),
        (None, rulenav.Camera(distortion=[0.1]), "no camera matrix"),
        (rulenav.Odometry(ahead=float("nan")), CAMERA, "not finite"),
    ],
)
def test_a_malformed_frame_is_refused(reader, odometry, camera, message):
    shield = rulenav.Shield(reader=reader)
    with pytest.raises(rulenav.Error, match=message):
        shield.add_frame(view_of_a_sign(8), odometry, camera)
    with pytest.raises(rulenav.Error, match="nothing to read"):
        shield.add_place(CROSSROADS)
