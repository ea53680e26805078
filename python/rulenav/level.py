"""One level of a benchmark with a run's options: all that any process needs to play it."""

import operator
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, SupportsIndex

from rulenav import _core
from rulenav.benchmark import Benchmark
from rulenav.options import Option, words_of
from rulenav.pixels import Pixels

ACTIONS = ("forward", "left", "right", "turn_around", "stop")
type Action = str | SupportsIndex

# Runs that differ only in these can share a sight.
NOT_OF_THE_SIGHT = {"level", "shield", "agent", "protocol", "dialect", "start_heading", "seed"}
NOT_OF_THE_SIGHT |= {"limit", "shard", "max_moves", "max_actions", "orar"}


def action_name(action: Action) -> str:
    if isinstance(action, str):
        return action
    if isinstance(action, SupportsIndex) and 0 <= operator.index(action) < len(ACTIONS):
        return ACTIONS[action]
    raise _core.Error(f"{action!r} is no action. Give one of {', '.join(ACTIONS)}, or its index.")


class Level:
    """With no `name`, the actions come from the built-in agent that the options choose."""

    def __init__(
        self,
        benchmark: Benchmark,
        options: Mapping[str, Option],
        name: str | None,
        labels: Sequence[str] = (),
    ) -> None:
        self.benchmark, self.options, self.name = benchmark, dict(options), name
        self.labels = [labels] if isinstance(labels, str) else list(labels)
        of_sight = {key: options[key] for key in sorted(options) if key not in NOT_OF_THE_SIGHT}
        words = words_of(options), words_of(of_sight)
        self.core = _core.Level(benchmark.core, *words, name, self.labels)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Level, (self.benchmark, self.options, self.name, self.labels)

    @cached_property
    def ids(self) -> list[str]:
        return self.core.ids

    @cached_property
    def pictures(self) -> _core.Pictures:
        options: dict[str, Any] = self.options
        packs = options.get("artwork") or []
        return self.benchmark.pictures(
            int(options["level"]),
            options.get("panoramas"),
            packs if isinstance(packs, list | tuple) else [packs],
        )

    def instruction(self, index: int) -> str:
        return self.benchmark.episodes[self.benchmark.index(self.ids[index])].instruction


class Observation:
    """What a policy knows of its episode. It is one object throughout, and is always current."""

    def __init__(self, level: Level, index: int) -> None:
        self._level = level
        self.journey = level.core.begin(index)
        self.id = level.ids[index]
        self.instruction = level.instruction(index)
        self.memory: dict[str, Any] = {}
        """The policy's own, such as a recurrent state. It is empty at first."""

    @property
    def node(self) -> str:
        return self.journey.node

    @property
    def heading(self) -> float:
        return self.journey.heading

    @property
    def exits(self) -> list[float]:
        """Degrees clockwise from the way that it faces."""
        return self.journey.exits

    @property
    def steps(self) -> int:
        """The policy's actions so far."""
        return self.journey.steps

    @property
    def last_action(self) -> str | None:
        return self.journey.last_action

    @property
    def moved(self) -> bool:
        return self.journey.moved

    @property
    def turn(self) -> float:
        """Degrees clockwise, in the last action."""
        return self.journey.turn

    @property
    def over(self) -> bool:
        return self.journey.over

    def view(
        self, width: int = 512, height: int = 512, fov: float = 120, turn: float = 0
    ) -> Pixels:
        return self._level.pictures.view(self.node, self.heading + turn, width, height, fov)

    def panorama(self) -> Pixels:
        """Its centre column faces the node's yaw."""
        return self._level.pictures.panorama(self.node)


def advance(observations: Sequence[Observation], actions: Sequence[Action] | None) -> None:
    """The shields of a batch work side by side."""
    names = None if actions is None else [action_name(action) for action in actions]
    _core.advance([each.journey for each in observations], names)
