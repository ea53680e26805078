"""Benchmarks, and the commands that make them and report on them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias

from rulenav import _core
from rulenav._options import BuildOptions, InjectOptions, MergeOptions, ReportOptions, SuiteOptions
from rulenav.options import Option, StrPath, Unpack, keywords_of, takes, text_of, warn

Backend: TypeAlias = Literal["local", "ray"]


@dataclass(frozen=True)
class Episode:
    id: str
    instruction: str
    route: list[str]
    start_heading: float


class Benchmark:
    """A folder made by `build`. It keeps its sights, so runs that share it read each view once."""

    def __init__(self, folder: StrPath) -> None:
        self.core = _core.Benchmark(folder)
        self.folder: Path = self.core.folder
        self.graph = self.core.graph
        self.levels = self.core.levels
        self.traveller = self.core.traveller

    def __repr__(self) -> str:
        return f"Benchmark({str(self.folder)!r})"

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Benchmark, (self.folder,)

    @cached_property
    def episodes(self) -> list[Episode]:
        return [Episode(*row) for row in self.core.episode_rows()]

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {episode.id: index for index, episode in enumerate(self.episodes)}

    def index(self, episode: str | int) -> int:
        """Of the episode with this id."""
        if str(episode) not in self._indices:
            raise _core.Error(f"there is no episode {episode!r}. Give an id from `episodes`.")
        return self._indices[str(episode)]

    def postings(self, level: int) -> list[dict[str, Any]]:
        """The signs, as in postings.jsonl."""
        return [json.loads(line) for line in self.core.postings_text(level).split("\n") if line]

    def regulations(self, level: int) -> list[dict[str, Any]]:
        """Those in force, as in regulations.jsonl. A sign at the fixed stand is its own."""
        return [json.loads(line) for line in self.core.regulations_text(level).split("\n") if line]

    def audit(self) -> list[dict[str, Any]]:
        levels: list[dict[str, Any]] = json.loads(self.core.audit_text())
        return levels

    def score(self, episode: str | int, path: Sequence[str], level: int) -> dict[str, float]:
        """The metrics of a path of nodes, under the strict protocol."""
        return self.core.score_path(level, self.index(episode), path)

    def legal_routes(self, level: int, max_moves: int = 300) -> dict[str, list[str] | None]:
        """Ground truth: by id, the route with a detour wherever a rule forbids it.

        It is None if no legal way fits the moves.
        """
        return dict(zip(self._indices, self.core.legal_routes(level, max_moves), strict=True))

    def pictures(
        self, level: int = 0, panoramas: StrPath | None = None, artwork: Sequence[StrPath] = ()
    ) -> _core.Pictures:
        return _core.Pictures(self.core, level, panoramas, artwork)


def opened(benchmark: Benchmark | StrPath) -> Benchmark:
    return benchmark if isinstance(benchmark, Benchmark) else Benchmark(benchmark)


def command(name: str, *arguments: StrPath, **options: Option) -> None:
    """Runs a command in this process, such as `command("town", blocks=4, out="graph")`."""
    _core.command(name, list(map(text_of, arguments)), keywords_of(options))


@takes(BuildOptions)
def build(
    graph: StrPath, episodes: StrPath, out: StrPath, **options: Unpack[BuildOptions]
) -> Benchmark:
    command("build", graph=graph, episodes=episodes, out=out, **options)
    return Benchmark(out)


@takes(BuildOptions)
def build_splits(
    graph: StrPath,
    out: StrPath,
    *,
    train: StrPath | None = None,
    dev: StrPath | None = None,
    test: StrPath | None = None,
    **options: Unpack[BuildOptions],
) -> dict[str, Benchmark]:
    """A benchmark for each file of episodes, in a folder of `out` with the split's name."""
    splits = {"train": train, "dev": dev, "test": test}
    command("build", graph=graph, out=out, **splits, **options)
    return {name: Benchmark(Path(out, name)) for name, file in splits.items() if file is not None}


def suites() -> dict[str, str]:
    """The names that `suite` takes, each with a summary."""
    return _core.suites()


@takes(SuiteOptions)
def suite(name: str, out: StrPath, **options: Unpack[SuiteOptions]) -> Benchmark:
    """Writes a frozen benchmark. Of a suite of several, name one, as "cities-v1/monaco"."""
    if name not in suites():
        raise _core.Error(f"there is no benchmark {name!r}. Choose from: {', '.join(suites())}.")
    command("suite", name, out=out, **options)
    return Benchmark(out)


@takes(InjectOptions)
def inject(
    benchmark: Benchmark | StrPath,
    level: int,
    *,
    backend: Backend = "local",
    workers: int | None = None,
    resources: dict[str, Any] | None = None,
    **options: Unpack[InjectOptions],
) -> Benchmark:
    """Puts a level's signs into its panoramas. Its rules may change, so it is opened again."""
    folder = benchmark.folder if isinstance(benchmark, Benchmark) else Path(benchmark).absolute()
    if uses_ray(backend, workers, resources):
        from rulenav.ray_pool import inject_shares

        inject_shares(str(folder), keywords_of({"level": level, **options}), workers, resources)
    command("inject", folder, level=level, **options)
    return Benchmark(folder)


def uses_ray(backend: Backend, workers: int | None = None, resources: object = None) -> bool:
    if backend not in ("local", "ray"):
        raise _core.Error(f"there is no backend {backend!r}. Choose 'local' or 'ray'.")
    if backend == "local" and (workers or resources):
        warn("workers and resources have no effect: they need backend='ray'. Locally, see threads.")
    return backend == "ray"


@takes(MergeOptions)
def merge(*shards: StrPath, out: StrPath, **options: Unpack[MergeOptions]) -> None:
    command("merge", *shards, out=out, **options)


@takes(ReportOptions)
def report(*runs: StrPath, out: StrPath, **options: Unpack[ReportOptions]) -> None:
    command("report", *runs, out=out, **options)
