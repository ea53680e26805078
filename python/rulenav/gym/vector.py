"""Many episodes at a time."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any, Literal, TypeAlias

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from rulenav import _core
from rulenav.benchmark import Benchmark, opened
from rulenav.gym.observer import Observer, Tokenizer, hashed_words
from rulenav.level import ACTIONS, Landmark, Level, RunOptions
from rulenav.options import StrPath, Unpack, given_in, takes, warn
from rulenav.pixels import Pixels

MOST_EXITS = 64
# The action mask comes from the rules, and not from any sign that was read.
LABELS = ("action_mask is ground truth",)
RENDERING = {"render_modes": ["rgb_array"], "render_fps": 4}
RENDERED_SIZE = (640, 360)
Fields: TypeAlias = dict[str, Any]
Levels: TypeAlias = int | Sequence[int] | Mapping[int, float]


def looks(options: Mapping[str, object]) -> bool:
    given = given_in(options)
    return given.get("shield", "off") != "off" or bool(given.keys() & {"planner", "signs"})


def level_of(benchmark: Benchmark | StrPath, level: int, options: Mapping[str, object]) -> Level:
    defaults: Fields = {} if options.get("planner") else {"shield": "off"}
    # If nothing looks, no sight is loaded.
    if not looks(options) and not options.keys() & {"panoramas", "artwork", "reader", "camera"}:
        defaults["sight"] = "oracle"
    return Level(opened(benchmark), {"level": level, **defaults, **options}, "gym")


def labels_of(level: Level, options: Mapping[str, object]) -> tuple[str, ...]:
    sight = level.core.sight if looks(options) or options.get("sight") else None
    privileges = {
        "oracle sight": sight == "oracle",
        "detections simulated from the true signs": sight == "detections",
        "shield has the street map": level.shield == "mapped",
        _core.TEACHER_LABEL: options.get("teacher"),
        _core.MAP_LANDMARKS_LABEL: options.get("landmark_source") == "map",
    }
    return (*LABELS, *(label for label, given in privileges.items() if given))


def check_reset_options(options: Fields | None, *known: str) -> None:
    for name in (options or {}).keys() - set(known):
        warn(f"the reset option {name!r} has no effect. There is only {' and '.join(known)}.")


def weights_of(level: Levels) -> dict[int, float]:
    listed = level if isinstance(level, Sequence | Mapping) else [level]
    weights = dict(listed if isinstance(listed, Mapping) else Counter(listed))
    if not (0 < sum(weights.values()) < math.inf and min(weights.values()) >= 0):
        raise _core.Error("no level can be drawn. Give levels, with weights of 0 or more.")
    return {each: float(weight) for each, weight in weights.items() if weight}


def bare_space(level: Level, image: tuple[int, int] | None) -> spaces.Dict:
    fields: dict[str, spaces.Space[Any]] = {
        "episode": spaces.Discrete(len(level.ids)),
        "exits": spaces.Discrete(MOST_EXITS + 1),
        "moved": spaces.Discrete(2),
        "turn": spaces.Box(-1, 1, (), np.float32),
    }
    if image:
        fields["image"] = spaces.Box(0, 255, (image[1], image[0], 3), np.uint8)
    return spaces.Dict(fields)


class NavigateVectorEnv(VectorEnv[Fields, NDArray[np.int64], NDArray[Any]]):
    """Steps every episode in one call to C++.

    Each episode draws its level from `level`: one, a list, or a mapping to weights. The reward is 1
    for ending at the goal or beside it, plus `progress_reward` over a whole route, less `penalty`
    for each violation. It `observes` the bare state, or as a "policy" what an Observer does.
    The defaults are Navigate-v0.
    With `copy=False` the arrays are read-only views, which the next step overwrites.
    """

    metadata: Fields = {"autoreset_mode": AutoresetMode.NEXT_STEP, **RENDERING}  # noqa: RUF012
    single_observation_space: spaces.Dict

    @takes(RunOptions)
    def __init__(
        self,
        benchmark: Benchmark | StrPath,
        level: Levels,
        num_envs: int = 1,
        *,
        image: tuple[int, int] | None = None,
        observes: Literal["state", "policy"] = "state",
        tokenizer: Tokenizer = hashed_words,
        max_tokens: int = Observer.max_tokens,
        progress_reward: float = 0,
        penalty: float = 0,
        copy: bool = True,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Unpack[RunOptions],
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            warn(f"render_mode {render_mode!r} is taken for 'rgb_array', the only one.")
        if max_tokens < 1:
            raise _core.Error(f"max_tokens is {max_tokens}. Give 1 or more.")
        signs, landmarks = bool(options.get("signs")), bool(options.get("landmark_source"))
        self.observer = Observer(tokenizer, max_tokens, image, signs, landmarks)
        self.bare, self.progress_reward, self.penalty = (
            observes == "state",
            progress_reward,
            penalty,
        )
        if max_episode_steps is not None:
            options["max_actions"] = min(
                options.get("max_actions") or max_episode_steps, max_episode_steps
            )
        self.render_mode, self.autoreset_mode = render_mode, AutoresetMode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.num_envs, self.image, self.copy = num_envs, image, copy
        benchmark = opened(benchmark)
        weights = weights_of(level)
        self.levels = [level_of(benchmark, each, options) for each in weights]
        self.level = self.levels[0]
        self._mix = tuple(zip((each.core for each in self.levels), weights.values(), strict=True))
        self.core = self._new_core(0)
        self.single_action_space = spaces.Discrete(len(ACTIONS))
        self.single_observation_space = (
            bare_space(self.level, image) if self.bare else self.observer.space
        )
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.labels = labels_of(self.level, options)
        self._numbers = np.array([each.core.number for each in self.levels])
        if not self.bare:
            self._tokens = np.stack([self.observer.tokens(text) for text in self.instructions])

    @property
    def instructions(self) -> list[str]:
        """By the index `episode`."""
        return [self.level.instruction(index) for index in range(len(self.level.ids))]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Fields | None = None
    ) -> tuple[Fields, Fields]:
        """The option `episodes` gives an index for each environment.

        With `reset_mask`, only those begin anew, and are in the info, that it marks. With a seed
        for each environment, each begins the episode that a single one would.
        """
        check_reset_options(options, "episodes", "reset_mask")
        episodes = [int(index) for index in (options or {}).get("episodes", ())]
        mask = (options or {}).get("reset_mask")
        if isinstance(seed, Sequence):
            episodes = episodes or self._episodes_of(seed)
            given = [each for each in seed if each is not None]
            seed = int(np.random.SeedSequence(given).generate_state(1)[0]) if given else None
        super().reset(seed=seed)
        stream = int(self.np_random.integers(2**53))
        if mask is None:
            self.core = self._new_core(stream)
            self.core.reset(episodes)
            return self._observation(), self._info()
        if np.asarray(mask).dtype != bool or np.shape(mask) != (self.num_envs,):
            raise _core.Error("reset_mask does not fit. Give a bool for each environment.")
        indices = np.flatnonzero(mask).tolist()
        if len(episodes) == self.num_envs:
            episodes = [episodes[index] for index in indices]
        self.core.reset_some(indices, episodes, stream)
        return self._observation(), self._info(np.array(mask))

    def step(
        self, actions: NDArray[np.int64]
    ) -> tuple[Fields, NDArray[Any], NDArray[Any], NDArray[Any], Fields]:
        given = np.asarray(actions)
        if given.dtype.kind not in "iu" or given.ndim != 1:
            raise _core.Error("these are no actions. Give an integer for each environment.")
        if self.autoreset_mode == AutoresetMode.DISABLED and self._over().any():
            raise _core.Error("an episode is over, and autoreset is disabled. Use reset_mask.")
        self.core.step(np.ascontiguousarray(given, np.int64))
        outcome = self._reward(), self._column("terminated"), self._column("truncated")
        if self.autoreset_mode != AutoresetMode.SAME_STEP or not self._over().any():
            return self._observation(), *outcome, self._info()
        reward, terminated, truncated = (column.copy() for column in outcome)
        final = self._reset_finished()
        return self._observation(), reward, terminated, truncated, self._info() | final

    def render(self) -> tuple[Any, ...] | None:
        if not self.render_mode:
            return None
        return tuple(self.views(RENDERED_SIZE))

    def views(self, size: tuple[int, int]) -> Pixels:
        """The view ahead in each environment. They are drawn side by side."""
        views = np.empty((self.num_envs, size[1], size[0], 3), np.uint8)
        cameras = [(each.core, each.pictures, each.real_camera) for each in self.levels]
        self.core.draw_views(cameras, views)
        return views

    def landmarks(self, index: int) -> list[Landmark]:
        """Those in that environment's view, by the option `landmark_source`."""
        rows = self.core.landmarks(self.levels[self.core.run[index]].core, index)
        return [Landmark(*row) for row in rows]

    def metrics_of(self, index: int) -> dict[str, float]:
        """Of that environment's episode so far."""
        return self.core.metrics(self.levels[self.core.run[index]].core, index)

    def row_of(self, observation: Fields, index: int) -> Fields:
        """One environment's observation, from that of all."""
        return {
            name: observation[name][index, ...]
            if isinstance(space, spaces.Box)
            else observation[name][index]
            for name, space in self.single_observation_space.items()
        }

    def _episodes_of(self, seeds: Sequence[int | None]) -> list[int]:
        if len(seeds) != self.num_envs:
            raise _core.Error("the seeds do not fit. Give one, or one for each environment.")
        streams = (self.np_random if each is None else seeding.np_random(each)[0] for each in seeds)
        return [int(stream.integers(len(self.level.ids))) for stream in streams]

    def _over(self) -> NDArray[np.bool_]:
        return np.logical_or(self.core.terminated, self.core.truncated)

    def _reset_finished(self) -> Fields:
        """Gives their last observation and info, as Gymnasium's own vector environments do."""
        over = self._over()
        indices = np.flatnonzero(over).tolist()
        seen, info = deepcopy(self._observation()), self._info(over)
        last = np.full(self.num_envs, None)
        for index in indices:
            last[index] = self.row_of(seen, index)
        self.core.reset_some(indices, [], None)
        return {"final_obs": last, "_final_obs": over, "final_info": info, "_final_info": over}

    def _new_core(self, seed: int) -> _core.VectorEnv:
        for_training = not self.bare or self.progress_reward != 0
        return _core.VectorEnv(self._mix, self.num_envs, seed, for_training)

    def _column(self, name: str) -> NDArray[Any]:
        column: NDArray[Any] = getattr(self.core, name)
        # It comes as longlong, which Gymnasium does not take for int64.
        column = column.view(column.dtype.str)
        return column.copy() if self.copy else column

    def _reward(self) -> NDArray[Any]:
        reward = self._column("reward")
        if self.progress_reward:
            reward = reward + self.progress_reward * self.core.progress
        return reward - self.penalty * self.core.cost if self.penalty else reward

    def _fields(self) -> Fields:
        if self.bare:
            return {name: self._column(name) for name in ("episode", "exits", "moved", "turn")}
        fields = self.observer.fields_of(self._column("policy_view"))
        if self.observer.landmarks:
            rows = [self.observer.landmark_fields(self.landmarks(i)) for i in range(self.num_envs)]
            fields |= {name: np.stack([row[name] for row in rows]) for name in rows[0]}
        return fields | {
            "instruction": self._tokens.take(self.core.episode, 0),
            "last_action": self._column("last_action"),
            "moved": self._column("moved"),
            "turn": self._column("turn")[:, None],
        }

    def _observation(self) -> Fields:
        fields = self._fields()
        if self.image:
            fields["image"] = self.views(self.image)
        return fields

    def _info_columns(self) -> Fields:
        info = {name: self._column(name) for name in ("cost", "intervened", "node", "heading")}
        info["action_mask"] = self._column("mask")
        if not self.bare:
            # Not "episode", under which Gymnasium and Stable-Baselines3 record their statistics.
            info |= {
                "episode_index": self._column("episode"),
                "level": self._numbers[self.core.run],
            }
        if self.level.options.get("teacher"):
            info["teacher_action"] = self._column("teacher")
        return info

    def _info(self, present: NDArray[np.bool_] | None = None) -> Fields:
        """Environments that are not `present` get zeros, as in Gymnasium's own."""
        info = self._info_columns()
        if present is None:
            present = np.ones(self.num_envs, bool)
        else:
            info = {name: column.copy() for name, column in info.items()}
            for column in info.values():
                column[~present] = 0
        return info | {f"_{name}": present for name in info}
