import pytest
from support import read_json
from support import rulenav as command

import rulenav
from rulenav import Detection, Go, Halt, HandBack

pytestmark = pytest.mark.filterwarnings("error")
ORACLE = {"sight": "oracle", "limit": 12}


def paths(result):
    return [episode["path"] for episode in result.episodes]


class Delegating:
    """Plans with a standalone shield, which is told that forbidden exits are closed."""

    def __init__(self):
        self.shield = rulenav.Shield("greedy")

    def observe(self, place):
        signs = [("no-entry", exit) for exit, allowed in enumerate(place.allowed) if not allowed]
        self.shield.observe(place.exits, motion=place.motion, way_back=place.way_back, signs=signs)

    def begin(self, blocked):
        self.shield.begin_detour(blocked)

    def next(self):
        return self.shield.next()


def planner_that(step):
    class Stubborn:
        def observe(self, place):
            self.place = place

        def begin(self, blocked):
            self.blocked = blocked

        def next(self):
            return step(self)

    return Stubborn


def test_a_planner_is_told_enough_to_do_as_ours_does(bench, tmp_path):
    own = rulenav.evaluate("follower", bench, 4, planner=Delegating, out=tmp_path / "run", **ORACLE)
    ours = rulenav.evaluate("follower", bench, 4, shield="greedy", **ORACLE)
    assert paths(own) == paths(ours)
    assert own.summary["totals"]["interventions"] > 5
    assert own.summary["options"]["shield"] == own.episodes[0]["planner"] == "Delegating"
    assert "Delegating" in rulenav.table(own)
    assert "shield Delegating" in str(rulenav.compare(ours, own))
    command("report", tmp_path / "run", "--out", tmp_path / "report.html")
    assert '"shield":"Delegating"' in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    "step", [lambda self: Go(self.blocked), lambda _: Go(63), lambda _: Halt("no")]
)
def test_a_planner_cannot_break_a_rule(bench, step):
    result = rulenav.evaluate("follower", bench, 4, planner=planner_that(step), **ORACLE)
    assert result.metrics["cvr"] == 0
    assert paths(result) == paths(rulenav.evaluate("follower", bench, 4, shield="stop", **ORACLE))


def test_a_planner_that_hands_back_at_once_still_ends(bench):
    result = rulenav.evaluate(
        "forward", bench, 4, planner=planner_that(lambda _: HandBack()), **ORACLE
    )
    assert result.metrics["cvr"] == 0


def test_a_planners_faults_reach_the_caller(bench):
    with pytest.raises(ZeroDivisionError):
        rulenav.evaluate("follower", bench, 4, planner=planner_that(lambda _: 1 / 0), **ORACLE)
    for options, words in [
        ({"planner": planner_that(lambda _: 2)}, "Return Go"),
        ({"planner": Delegating()}, "Give its class"),
        ({"planner": object}, "has no observe"),
        ({"planner": Delegating, "shield": "stop"}, "two planners"),
        ({"planner": type("explore", (Delegating,), {})}, "Rename"),
    ]:
        with pytest.raises(rulenav.Error, match=words):
            rulenav.evaluate("follower", bench, 4, **options, **ORACLE)


def test_a_part_that_looks_at_its_moving_episode_is_refused(bench):
    seen = []

    def policy(observation):
        seen.append(observation)
        return "forward"

    with pytest.raises(rulenav.Error, match="is moving"):
        rulenav.evaluate(policy, bench, 4, planner=planner_that(lambda _: seen[-1].node), **ORACLE)


# The one episode that is forbidden its third move.
A_SIGN_AT_ONCE = {"shard": "2/60", "max_moves": 8}


def test_a_reader_decides_what_the_shield_knows(bench, tmp_path):
    built_in = rulenav.Reader()

    def borrowed(image):
        return [
            Detection(sign.box, sign.category, sign.confidence)
            for sign in built_in.read(image).signs
        ]

    options = {"shield": "stop", **A_SIGN_AT_ONCE}
    blind = rulenav.evaluate("follower", bench, 4, reader=lambda _: [], **options)
    seeing = rulenav.evaluate(
        "follower", bench, 4, reader=borrowed, out=tmp_path / "run", **options
    )
    assert blind.metrics["cvr"] > 0 == seeing.metrics["cvr"]
    assert paths(seeing) == paths(rulenav.evaluate("follower", bench, 4, **options))
    summary = read_json(tmp_path / "run/summary.json")
    assert (summary["options"]["sight"], summary["options"]["reader"]) == ("own", "borrowed")
    assert seeing.episodes[0]["sight"]["models"] == {"reader": "borrowed"}
    for format in ("markdown", "csv", "latex"):
        assert "borrowed" in rulenav.table(seeing, format=format)
    with pytest.raises(rulenav.Error, match="overwrite=True"):
        rulenav.evaluate("follower", bench, 4, reader=borrowed, out=tmp_path / "run", **options)


def test_a_readers_confidence_is_weighed_as_given(bench):
    built_in = rulenav.Reader()

    def unsure(image):
        return [Detection(sign.box, sign.category, 0.01) for sign in built_in.read(image).signs]

    result = rulenav.evaluate("follower", bench, 4, reader=unsure, shield="stop", **A_SIGN_AT_ONCE)
    assert result.summary["totals"]["interventions"] == 0 < result.metrics["cvr"]


@pytest.mark.parametrize(
    ("found", "words"),
    [
        (None, "Return a list"),
        (["no-entry"], "rulenav.Detection"),
        ([((9, 9, 5, 5), "no-entry")], "x0, y0, x1, y1"),
        ([((0.4, 0.3, 0.45, 0.4), "no-entry")], "in pixels, not as shares"),
        ([((50, 50, 90, 90), "no-entry", 1, [(0, 0), (1, 0), (1, 1), (0, 1)])], "its corners"),
        ([((0, 0, 9, 9), "no-entry", 1, [(0, 9), (9, 9), (9, 0), (0, 0)])], "clockwise"),
        ([((5000, 0, 5009, 9), "no-entry")], "outside the picture"),
        ([((0, 0, 9, 9), "no-entri")], "unknown category"),
        ([((0, 0, 9, 9), 3)], "category's name"),
        ([{"box": (0, 0, 9, 9), "category": "no-entry", "confidence": 90}], "from 0 to 1"),
    ],
)
def test_a_readers_faults_are_never_taken_for_an_empty_street(bench, found, words):
    with pytest.raises(rulenav.Error, match=words):
        rulenav.evaluate("follower", bench, 4, reader=lambda _: found, limit=2)


def test_no_reader_is_ignored(bench):
    with pytest.raises(rulenav.Error, match="two readers"):
        rulenav.evaluate("follower", bench, 4, reader=lambda _: [], sight="oracle")
