"""One level of a benchmark with a run's options: all that any process needs to play it."""

import operator
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, SupportsIndex, TypeAlias, get_args

from rulenav import _core
from rulenav._options import CommonRunOptions, ShieldKind
from rulenav.benchmark import Benchmark
from rulenav.options import StrPath, keywords_of, warn, warn_of_idle
from rulenav.parts import OwnReader, PlannerMaker, name_of, planner_for_core, reader_for_core
from rulenav.pixels import Pixels
from rulenav.reader import Reader

ACTIONS = ("forward", "left", "right", "turn_around", "stop")
Action: TypeAlias = str | SupportsIndex


class Landmark(NamedTuple):
    name: str
    """From pictures: all the words of one board."""
    kind: str
    """Such as "traffic light" or "bank". From pictures a board has none."""
    turn: float
    """Degrees clockwise from the way that the policy faces."""
    metres: float | None
    """From pictures only a light has any."""


class RunOptions(CommonRunOptions, total=False):
    shield: ShieldKind | Literal[False]
    """What happens on a conflict. False is "off"."""
    reader: StrPath | Reader | OwnReader | None
    """A folder made by `./run train`, a Reader whose options are adopted, or your own function."""
    planner: PlannerMaker | None
    """Your own class of planner, in place of `shield`."""
    signs: bool
    """The policy is shown what the sight reads, even with the shield off."""
    teacher: bool
    """The policy may ask for the teacher's action, and the run is labelled so."""


# Runs that differ only in these can share a sight.
NOT_OF_THE_SIGHT = {"level", "shield", "agent", "protocol", "dialect", "start_heading", "seed"}
NOT_OF_THE_SIGHT |= {"limit", "sample", "shard", "max_moves", "max_actions", "orar", "threads"}
NOT_OF_THE_SIGHT |= {"landmark_weights", "llm_views", "llm_view_width", "llm_prompt", "llm_budget"}
ZERO_SHOT = {"models", "detector", "grounder", "cue_threshold"}


def action_name(action: Action) -> str:
    if isinstance(action, str):
        return action
    if isinstance(action, SupportsIndex) and 0 <= operator.index(action) < len(ACTIONS):
        return ACTIONS[action]
    raise _core.Error(f"{action!r} is no action. Give one of {', '.join(ACTIONS)}, or its index.")


def settled(benchmark: Benchmark, given: Mapping[str, object]) -> dict[str, Any]:
    """The options as the command takes them: a Reader stands for those that it was made with."""
    options = {name: value for name, value in given.items() if not isinstance(value, Reader)}
    if options.get("shield", "") is None:
        raise _core.Error("shield=None could mean the default or none. Give 'explore' or 'off'.")
    if options.get("shield") is False:
        options["shield"] = "off"
    for name in given.keys() - options.keys() - {"reader"}:
        raise _core.Error(f"{name} cannot be a Reader. Give that as `reader`.")
    if not isinstance(reader := given.get("reader"), Reader):
        return options
    if reader.traveller and reader.core.traveller != benchmark.traveller:
        raise _core.Error(f"the benchmark is for a {benchmark.traveller}. Make the reader so too.")
    if "catalogue" in reader.options:
        warn("the reader's catalogue has no effect: a benchmark has its own.")
    # Not the oracle, which some benchmarks and options would choose.
    sight = "zero-shot" if reader.options.keys() & ZERO_SHOT else "builtin"
    own = {} if "vlm_url" in reader.options.keys() | options.keys() else {"sight": sight}
    for name, value in (own | reader.options).items():
        if name in ("traveller", "catalogue") or (name == "threads" and name in options):
            continue
        if options.get(name) not in (None, value):
            raise _core.Error(f"{name} is {options[name]!r}, and the reader's {value!r}. Give one.")
        options[name] = value
    return options


def split_off_parts(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The command's options, and what only Python can give."""
    rest = dict(options)
    reader = rest.pop("reader") if callable(rest.get("reader")) else None
    planner = rest.pop("planner", None)
    if reader is not None and rest.get("sight") not in (None, "cascade"):
        raise _core.Error("there are two readers. Leave out `sight`, or your own.")
    if reader is not None and rest.get("vlm_url") is None:
        rest["sight"] = rest.get("sight") or "builtin"
    if planner is not None and "shield" in rest:
        raise _core.Error("there are two planners. Leave out `shield`, or your own.")
    if planner is not None and name_of(planner) in get_args(ShieldKind):
        raise _core.Error(f"a built-in shield is called {name_of(planner)}. Rename your planner.")
    parts = {
        "reader": None if reader is None else reader_for_core(reader),
        "planner": None if planner is None else planner_for_core(planner),
        "signs": bool(rest.pop("signs", False)),
        "teacher": bool(rest.pop("teacher", False)),
    }
    return rest, parts


class Level:
    """With no `name`, the actions come from the built-in agent that the options choose."""

    def __init__(
        self,
        benchmark: Benchmark,
        options: Mapping[str, object],
        name: str | None,
        labels: Sequence[str] = (),
    ) -> None:
        self.benchmark, self.options, self.name = benchmark, settled(benchmark, options), name
        if self.options.get("agent") is not None and name is not None:
            raise _core.Error("there are two policies. Leave out `agent`, or your own.")
        self.labels = [labels] if isinstance(labels, str) else list(labels)
        rest, parts = split_off_parts(self.options)
        keywords = keywords_of(rest)
        sight_key = repr(
            [(key, keywords[key]) for key in sorted(keywords.keys() - NOT_OF_THE_SIGHT)]
        )
        self.core = _core.Level(benchmark.core, keywords, sight_key, name, self.labels, **parts)
        self.has_own_parts = bool(name or parts["reader"] or parts["planner"])
        self.shield = name_of(self.options["planner"]) if parts["planner"] else self.core.shield
        warn_of_idle(self.options, self.shield, self.core.sight)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Level, (self.benchmark, self.options, self.name, self.labels)

    @cached_property
    def ids(self) -> list[str]:
        return self.core.ids

    @cached_property
    def pictures(self) -> _core.Pictures:
        packs = self.options.get("artwork") or []
        return self.benchmark.pictures(
            int(self.options["level"]),
            self.options.get("panoramas"),
            packs if isinstance(packs, list | tuple) else [packs],
        )

    @cached_property
    def real_camera(self) -> _core.StreetCamera | None:
        if self.core.conditions != "real":
            return None
        return _core.StreetCamera(self.benchmark.core, int(self.options["level"]), self.pictures)

    def check_own(self, observation: "Observation") -> None:
        if observation._level is not self:
            raise _core.Error(
                "this observation is of another run. Give it to the one that began it."
            )

    def instruction(self, index: int) -> str:
        return self.benchmark.episodes[self.benchmark.index(self.ids[index])].instruction


class Observation:
    """What a policy knows of its episode. It is one object throughout, and is always current."""

    def __init__(self, level: Level, index: int) -> None:
        self._level = level
        self.rollout = level.core.begin(index)
        self.id = level.ids[index]
        self.instruction = level.instruction(index)
        self.reads_signs = bool(level.options.get("signs"))
        self.memory: dict[str, Any] = {}
        """The policy's own, such as a recurrent state. It is empty at first."""

    @property
    def node(self) -> str:
        return self.rollout.node

    @property
    def heading(self) -> float:
        return self.rollout.heading

    @property
    def yaw(self) -> float:
        """The heading of its panorama's centre column."""
        graph = self._level.benchmark.graph
        return float(graph.yaws[graph.index(self.node)])

    @property
    def exits(self) -> list[float]:
        """Degrees clockwise from the way that it faces."""
        return self.rollout.exits

    @property
    def steps(self) -> int:
        """The policy's actions so far."""
        return self.rollout.steps

    @property
    def last_action(self) -> str | None:
        return self.rollout.last_action

    @property
    def moved(self) -> bool:
        return self.rollout.moved

    @property
    def turn(self) -> float:
        """Degrees clockwise, in the last action."""
        return self.rollout.turn

    @property
    def refusal(self) -> str | None:
        """Why the `veto` shield refused the last action, if it did."""
        return self.rollout.refusal

    @property
    def over(self) -> bool:
        return self.rollout.over

    @property
    def landmarks(self) -> list[Landmark]:
        """Those in view, by the run's `landmark_source`."""
        return [Landmark(*row) for row in self.rollout.landmarks()]

    @property
    def teacher_action(self) -> str:
        """Ground truth: the next action back to the route, or along it, that breaks no rule."""
        return self.rollout.teacher_action()

    def view(
        self, width: int = 512, height: int = 512, fov: float = 120, turn: float = 0
    ) -> Pixels:
        if camera := self._level.real_camera:
            return camera.view(self.rollout.visit, self.heading + turn, width, height, fov)
        return self._level.pictures.view(self.node, self.heading + turn, width, height, fov)

    def panorama(self) -> Pixels:
        """Its centre column faces the node's yaw."""
        if camera := self._level.real_camera:
            return camera.panorama(self.rollout.visit)
        return self._level.pictures.panorama(self.node)


def advance(observations: Sequence[Observation], actions: Sequence[Action] | None) -> None:
    """The shields of a batch work side by side."""
    names = None if actions is None else [action_name(action) for action in actions]
    _core.advance([each.rollout for each in observations], names)
