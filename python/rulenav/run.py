"""A run whose loop is the caller's, and its result."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from rulenav import _core
from rulenav.benchmark import Benchmark, opened
from rulenav.level import Action, Level, Observation, RunOptions, advance
from rulenav.options import StrPath, Unpack, takes


@dataclass(frozen=True, repr=False)
class Result:
    """It prints as `rulenav run` does: what it was measured on, and then its figures."""

    metrics: dict[str, float]
    labels: list[str]
    """Privileges, such as oracle sight."""
    summary: dict[str, Any]
    episodes: list[dict[str, Any]]

    def __repr__(self) -> str:
        return _core.describe(for_core(self, "result")).rstrip()

    def exchanges(self, episode: str | int) -> list[dict[str, Any]]:
        """Of the `llm` agent: each `step`, whole `prompt`, `pictures`, `answer` and `tokens`."""
        line = next((each for each in self.episodes if str(each["id"]) == str(episode)), None)
        if line is None:
            raise _core.Error(f"this run has no episode {episode!r}. Give an id from `episodes`.")
        whole, lines = [], list[str]()
        for each in map(dict, line.get("exchanges", [])):
            lines = lines[: each.pop("repeated_lines")] + each["prompt"].split("\n")
            whole.append(each | {"prompt": "\n".join(lines)})
        return whole

    @classmethod
    def read(cls, folder: StrPath) -> "Result":
        """A run's summary.json and episodes.jsonl."""
        if not Path(folder, "summary.json").exists():
            raise _core.Error(f"{folder}: it has no summary.json. Name a finished run.")
        summary = json.loads(Path(folder, "summary.json").read_bytes())
        lines = Path(folder, "episodes.jsonl").read_bytes().splitlines()
        return cls(summary["metrics"], summary["labels"], summary, list(map(json.loads, lines)))


def for_core(result: Result, name: str) -> tuple[str, str, str]:
    """The name, with the texts of summary.json and episodes.jsonl."""
    return name, json.dumps(result.summary), "\n".join(map(json.dumps, result.episodes))


class Run:
    """Begin episodes, act until each is over, and finish. Each is stored as it ends.

    The options are those of `rulenav run`. With no `name`, a built-in agent chooses the actions.
    If `out` holds episodes of your own policy, reader or planner, say whether to `resume` after
    them or to `overwrite` them.
    """

    @takes(RunOptions)
    def __init__(
        self,
        benchmark: Benchmark | StrPath,
        level: int,
        out: StrPath,
        *,
        name: str | None = "policy",
        labels: Sequence[str] = (),
        overwrite: bool = False,
        resume: bool = False,
        **options: Unpack[RunOptions],
    ) -> None:
        if overwrite and resume:
            raise _core.Error("overwrite drops the episodes that resume keeps. Give one of them.")
        self.level = Level(opened(benchmark), {"level": level, **options}, name, labels)
        self.out = Path(out).absolute()
        may_resume = resume or not self.level.has_own_parts
        self.folder = _core.Folder(self.level.core, self.out, overwrite, may_resume)
        self._missing = set(self.folder.missing)

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    @property
    def missing(self) -> list[str]:
        """The ids of the episodes that are still to play."""
        return [self.level.ids[index] for index in sorted(self._missing)]

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.level.ids)}

    def begin(self, episode: str | int) -> Observation:
        if str(episode) not in self._indices:
            raise _core.Error(f"this run has no episode {episode!r}. Give an id from `missing`.")
        return Observation(self.level, self._indices[str(episode)])

    def act(self, observations: Sequence[Observation], actions: Sequence[Action]) -> None:
        for each in observations:
            self.level.check_own(each)
        advance(observations, actions)
        for each in observations:
            if each.over:
                self._keep(each)

    def cut_short(self, observation: Observation) -> None:
        """Ends an episode where it stands, for a loop with its own cap on actions."""
        self.level.check_own(observation)
        if not observation.over:
            observation.rollout.cut_short()
            self._keep(observation)

    def _keep(self, observation: Observation) -> None:
        self.folder.add(observation.rollout.record())
        self._missing.discard(observation.rollout.index)

    def finish(self) -> Result:
        self.folder.finish(self.level.benchmark.folder)
        self.close()
        return Result.read(self.out)

    def close(self) -> None:
        """Unlocks the folder. The same arguments, with `resume=True`, go on from there."""
        self.folder.close()
