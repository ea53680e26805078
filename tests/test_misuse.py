"""The Python API, called as its docs do not intend."""

import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import gymnasium
import numpy as np
import pytest
from scenes import scene
from support import ROOT

import rulenav

CROSSROADS = [0, -90, 90, 180]
AHEAD = rulenav.Motion(0, 0, 10, 0)


def forbidden(shield, exits=4):
    return [exit for exit in range(exits) if shield.vet(exit)]


@pytest.mark.parametrize("way_back", [None, 3])
@pytest.mark.parametrize("moves", [0, 1])
@pytest.mark.parametrize(
    ("sign", "exits"), [("no-u-turn", [3]), ("no-left", [1]), ("no-right", [2])]
)
def test_a_turn_sign_binds_whatever_is_left_out(way_back, moves, sign, exits):
    shield = rulenav.Shield()
    if moves:
        shield.observe([0], signs=[])
    shield.observe(CROSSROADS, way_back=way_back, motion=AHEAD if moves else None, signs=[sign])
    assert forbidden(shield) == exits


@pytest.mark.parametrize(
    ("exits", "motion", "back"),
    [
        (CROSSROADS, rulenav.Motion(0, 0, 10, 90), [2]),
        ([0, 160, -160], AHEAD, [1, 2]),
        ([0, 120], AHEAD, [1]),
    ],
)
def test_every_exit_that_may_be_the_way_back_is_a_u_turn(exits, motion, back):
    shield = rulenav.Shield()
    shield.observe([0], signs=[])
    shield.observe(exits, motion=motion, signs=["no-u-turn"])
    assert forbidden(shield, len(exits)) == back


@pytest.mark.parametrize(
    "fault",
    [
        {"views": [rulenav.View(None)]},
        {"views": [None]},
        {"signs": ["no-such"]},
        {"signs": [], "way_back": "x"},
        {},
    ],
)
def test_after_a_failed_observe_every_exit_is_refused(fault):
    shield = rulenav.Shield(reader=rulenav.Reader())
    shield.observe(CROSSROADS, signs=[])
    with pytest.raises((rulenav.Error, TypeError, AttributeError)):
        shield.observe(CROSSROADS, motion=AHEAD, **fault)
    assert forbidden(shield) == [0, 1, 2, 3]
    shield.begin_detour(0)
    assert isinstance(shield.next(), rulenav.Halt)
    shield.observe(CROSSROADS, motion=AHEAD, signs=["no-left"])
    assert forbidden(shield) == [1]


def test_a_robot_can_look_again_after_a_dropped_frame():
    shield, street = rulenav.Shield(reader=rulenav.Reader()), np.array(scene())
    shield.observe([0, 180], signs=[])
    shield.observe([0, 180], motion=AHEAD, views=[rulenav.View(np.zeros((90, 160, 3), np.uint8))])
    assert shield.vet(0).look == (0, None)
    shield.observe([0, 180], views=[rulenav.View(street)])
    assert shield.vet(0) is None
    shield.observe([0, 180], views=[rulenav.View(street, 180)])
    with pytest.raises(rulenav.Error, match="motion"):
        shield.observe([0, 180], signs=[])


def test_an_exit_out_of_view_is_refused_until_it_is_looked_at():
    shield, street = rulenav.Shield(reader=rulenav.Reader()), np.array(scene())
    shield.observe(CROSSROADS, views=[rulenav.View(street, turn=45)])
    assert [shield.seen(exit) for exit in range(4)] == [True, False, True, False]
    assert forbidden(shield) == [1, 3]
    assert shield.vet(1).look == (-90, 1)
    assert "look 90 degrees to the left" in shield.vet(1).reason
    shield.observe(CROSSROADS, views=[rulenav.View(street, turn=-90)])
    assert forbidden(shield) == [3]


@pytest.mark.parametrize("kind", ["greedy", "explore"])
def test_a_detour_goes_on_once_it_has_looked(kind):
    shield = rulenav.Shield(kind, reader=rulenav.Reader())
    closed = np.array(scene(sign=(640, 320, 75)))
    shield.observe(CROSSROADS, views=[rulenav.View(closed, fov=90)])
    assert shield.vet(0).look is None
    shield.begin_detour(0)
    looked_at = []
    for picture in (closed, np.zeros_like(closed), np.array(scene()), np.array(scene())):
        step = shield.next()
        looked_at.append(step.look.exit)
        shield.observe(CROSSROADS, views=[rulenav.View(picture, step.look.turn, fov=90)])
    first, second, after_the_failure, again = looked_at
    assert len({0, first, second}) == 3
    assert (after_the_failure, again) == (None, second)
    assert shield.next() == rulenav.Go(second)


def test_a_shield_reads_views_for_its_own_traveller():
    view = rulenav.View(np.array(scene(sign=(640, 320, 75))), fov=90)
    shield = rulenav.Shield(reader=rulenav.Reader(), traveller="pedestrian")
    shield.observe([0], views=[view])
    assert shield.vet(0) is None
    with pytest.raises(rulenav.Error, match="another traveller"):
        rulenav.Shield(reader=rulenav.Reader(traveller="car"), traveller="lorry")


def together(*jobs, times):
    def repeat(job):
        for _ in range(times):
            with suppress(rulenav.Error):
                job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        list(pool.map(repeat, jobs))


def test_threads_can_share_a_shield():
    shield, answers = rulenav.Shield("stop"), set()
    signs = ["no-right"] * 40 + [("no-entry", 0)]
    shield.observe(CROSSROADS, signs=signs)
    together(
        lambda: shield.observe(CROSSROADS, motion=AHEAD, signs=signs),
        lambda: answers.add(shield.vet(0) is None),
        lambda: (shield.begin_detour(0), shield.next(), shield.set_aside),
        times=20_000,
    )
    assert answers == {False}


def test_threads_can_share_an_episode_and_an_environment(bench, tmp_path):
    with rulenav.Run(bench, 4, tmp_path, sight="oracle", max_actions=3000) as run:
        seen = run.begin(1)
        turn = [lambda: run.act([seen], ["left"])] * 2
        together(*turn, lambda: (seen.exits, seen.rollout.path, seen.last_action), times=1000)
        assert seen.steps == 2000
    envs = gymnasium.make_vec("rulenav/Navigate-v0", 64, benchmark=bench, level=4)
    envs.reset(seed=0)
    together(*[lambda: envs.step(np.zeros(64, int))] * 2, times=2000)
    assert envs.step(np.zeros(64, int))[0] in envs.observation_space


@pytest.mark.parametrize("given", ["views=[rulenav.View(frame)]", "signs=[]"])
def test_memory_stays_flat(given):
    frames = 12 if "views" in given else 20_000
    code = f"""
import numpy, rulenav, scenes
frame = numpy.array(scenes.scene((1920, 1080), (1300, 450, 90)))
shield = rulenav.Shield(reader=rulenav.Reader())
shield.observe([0, 180], signs=[])
for _ in range(2):
    for _ in range({frames}):
        shield.observe([0, 180], motion=rulenav.Motion(0, 0, 10, 0), {given})
    print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT / "tests", stdout=subprocess.PIPE, check=True
    )
    first, last = map(int, done.stdout.split())
    assert last - first < (30_000 if "views" in given else 1_600)


def test_a_run_takes_only_its_own_observations(bench, tmp_path):
    a, b = (rulenav.Run(bench, n, tmp_path / str(n), sight="oracle") for n in (1, 4))
    seen = a.begin(1)
    for misuse in (lambda: b.act([seen], ["stop"]), lambda: b.cut_short(seen)):
        with pytest.raises(rulenav.Error, match="another run"):
            misuse()
    assert not seen.over


def evaluate(bench, policy="follower", **options):
    return rulenav.evaluate(policy, bench, 4, **{"sight": "oracle", "limit": 3} | options)


def test_options_take_effect(bench):
    assert evaluate(bench, shield=False).summary["options"]["shield"] == "off"
    assert evaluate(bench, threads=1, seed=None, no_cache=False) == evaluate(bench)
    labels = evaluate(bench, labels=["told the time"]).labels
    assert labels == ["agent knows the route", "told the time", "oracle sight"]
    reader = rulenav.Reader(threads=1, reach=12)
    options = evaluate(bench, sight=None, max_moves=1, reader=reader).summary["options"]
    assert (options["sight"], options["reach"]) == ("builtin", 12)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shield": None}, "'off'"),
        ({"shield": True}, "--shield: it takes a value"),
        ({"max_moves": False}, "--max-moves: it takes a value"),
        ({"sheild": False}, "--sheild"),
        ({"sheild": None}, "--sheild"),
        ({"help": True}, "--help"),
        ({"agent": "random"}, "two policies"),
        ({"policy": lambda seen: 4, "agent": "orar"}, "two policies"),
        ({"reader": rulenav.Reader()}, "sight is 'oracle'"),
        ({"reader": rulenav.Reader(traveller="lorry"), "sight": None}, "for a car"),
    ],
)
def test_an_option_that_cannot_take_effect_raises(bench, options, message):
    with pytest.raises(rulenav.Error, match=message):
        evaluate(bench, **options)


@pytest.mark.parametrize(
    "option", ["name", "workers", "backtrack_penalty", "reach", "vlm_timeout", "llm_timeout"]
)
def test_an_option_for_something_else_warns(bench, option):
    with pytest.warns(UserWarning, match=f"{option}.* no effect"):
        evaluate(bench, **{option: 5})
    with warnings.catch_warnings(action="error"):
        evaluate(bench, shield="greedy", backtrack_penalty=5)


def test_other_calls_ignore_nothing(bench, no_entry):
    with pytest.raises(rulenav.Error, match="crop or fov"):
        rulenav.Reader().read(no_entry, fov=60, crop=True)
    with pytest.warns(UserWarning, match="arrival_radius"):
        rulenav.Shield(arrival_radius=1)
    envs = gymnasium.make_vec("rulenav/Navigate-v0", 2, benchmark=bench, level=0, threads=1)
    with pytest.raises(rulenav.Error, match="reset_mask"):
        envs.reset(options={"reset_mask": np.ones(3, bool)})
    with pytest.warns(UserWarning, match="'episode' has no effect"):
        envs.reset(options={"episode": 1})
