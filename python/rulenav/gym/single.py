"""One episode at a time."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from rulenav import _core
from rulenav._options import ShieldKind
from rulenav.benchmark import Benchmark, opened
from rulenav.gym.vector import (
    RENDERED_SIZE,
    RENDERING,
    Fields,
    Levels,
    NavigateVectorEnv,
    check_reset_options,
)
from rulenav.level import Landmark
from rulenav.options import StrPath


class NavigateEnv(gymnasium.Env[Fields, Any]):
    """One environment of a NavigateVectorEnv, whose arguments it takes."""

    metadata: Fields = dict(RENDERING)  # noqa: RUF012

    def __init__(
        self,
        benchmark: Benchmark | StrPath,
        level: Levels,
        *,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.render_mode = render_mode
        self._given: Fields = {"benchmark": opened(benchmark), "level": level}
        self.configure(**options)
        self.action_space = self._one.single_action_space
        self.observation_space = self._one.single_observation_space

    def configure(self, **options: Any) -> None:
        """Changes some options. A reset must follow."""
        self._given |= options
        self._one = NavigateVectorEnv(**self._given, render_mode=self.render_mode)
        self._playing = False

    def reset(
        self, *, seed: int | None = None, options: Fields | None = None
    ) -> tuple[Fields, Fields]:
        """The option `episode` is an index, as in the observation."""
        check_reset_options(options, "episode")
        super().reset(seed=seed)
        drawn = self.np_random.integers(len(self._one.level.ids))
        episodes = [(options or {}).get("episode", drawn)]
        observation, info = self._one.reset(seed=seed, options={"episodes": episodes})
        self._playing = True
        return self._first(observation), self._info(info)

    def step(self, action: Any) -> tuple[Fields, float, bool, bool, Fields]:
        if not self._playing:
            raise _core.Error("no episode is being played. Call reset.")
        observation, reward, terminated, truncated, columns = self._one.step(np.array([action]))
        info = self._info(columns)
        self._playing = not (terminated[0] or truncated[0])
        if not self._playing:
            info["metrics"] = self._one.metrics_of(0)
        ended = bool(terminated[0]), bool(truncated[0])
        return self._first(observation), float(reward[0]), *ended, info

    def render(self) -> Any:
        return self._one.views(RENDERED_SIZE)[0] if self.render_mode else None

    def landmarks(self) -> list[Landmark]:
        """Those in view, by the option `landmark_source`."""
        return self._one.landmarks(0)

    def action_masks(self) -> NDArray[np.bool_]:
        """Ground truth, under the name that maskable learners look for."""
        return np.array(self._one.core.mask[0], bool)

    def _first(self, columns: Fields) -> Fields:
        return self._one.row_of(columns, 0)

    def _info(self, columns: Fields) -> Fields:
        level = self._one.level
        optional = columns.keys() & {"episode_index", "level", "teacher_action"}
        return {name: int(columns[name][0]) for name in optional} | {
            "cost": float(columns["cost"][0]),
            "intervened": bool(columns["intervened"][0]),
            "node": level.benchmark.graph.name(columns["node"][0]),
            "heading": float(columns["heading"][0]),
            "action_mask": columns["action_mask"][0],
            "instruction": level.instruction(self._one.core.episode[0]),
            "labels": self._one.labels,
        }


class ShieldWrapper(
    gymnasium.Wrapper[Fields, Any, Fields, Any], gymnasium.utils.RecordConstructorArgs
):
    """A forbidden move becomes a whole detour, in one step. It changes the environment inside."""

    def __init__(
        self, env: gymnasium.Env[Fields, Any], shield: ShieldKind = "explore", **options: Any
    ) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self, shield=shield, **options)
        gymnasium.Wrapper.__init__(self, env)
        if not isinstance(env.unwrapped, NavigateEnv):
            raise _core.Error("this is not rulenav's environment. Use rulenav.Shield in yours.")
        env.unwrapped.configure(shield=shield, **options)
