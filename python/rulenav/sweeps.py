"""Many runs of one policy, their table, and paired comparisons."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from rulenav import _core
from rulenav._options import ShieldKind
from rulenav.benchmark import Benchmark, opened
from rulenav.evaluation import evaluate
from rulenav.options import StrPath
from rulenav.parts import PlannerMaker, name_of
from rulenav.policies import PerWorker, Policy
from rulenav.run import Result, for_core

Finished: TypeAlias = Result | StrPath
ForCore: TypeAlias = tuple[str, str, str] | StrPath


def sweep(
    policy: Policy | PerWorker | str,
    benchmark: Benchmark | StrPath,
    levels: Sequence[int] | None = None,
    shields: Sequence[ShieldKind | PlannerMaker] = ("off", "stop", "greedy", "explore", "mapped"),
    *,
    out: StrPath | None = None,
    **options: Any,
) -> dict[tuple[int, str], Result]:
    """Evaluates a policy at each level, behind each shield or planner of your own.

    It takes the options of `evaluate`. The runs are kept in `out`/runs.
    """
    benchmark = opened(benchmark)
    for name in options.keys() & {"level", "shield", "planner"}:
        raise _core.Error(f"a sweep has no one {name}. Give lists as `levels` and `shields`.")
    chosen = benchmark.levels if levels is None else levels
    for level in set(chosen) - set(benchmark.levels):
        raise _core.Error(f"there is no level {level!r}. Choose from {benchmark.levels}.")
    by_name: dict[str, Any] = {}
    for shield in [shields] if isinstance(shields, str) else shields:
        if not callable(shield) and shield not in get_args(ShieldKind):
            raise _core.Error(f"there is no shield {shield!r}. Choose from {get_args(ShieldKind)}.")
        name = name_of(shield) if callable(shield) else shield
        if name in by_name:
            raise _core.Error(f"two shields are called {name}. Give each its own name.")
        by_name[name] = {"planner" if callable(shield) else "shield": shield}
    if isinstance(policy, PerWorker) and options.get("backend", "local") == "local":
        options["name"] = options.get("name") or name_of(policy.make)
        policy = policy.make()
    results = {}
    with warnings.catch_warnings():
        # One set of options serves all the shields.
        warnings.filterwarnings("ignore", ".* has no effect: it needs .*shield")
        for level, name in product(chosen, by_name):
            folder = (
                None
                if out is None
                else Path(out, "runs", f"level-{level}-{name.replace('/', '%2F')}")
            )
            results[level, name] = evaluate(
                policy, benchmark, level, out=folder, **by_name[name], **options
            )
    return results


def run_for_core(run: Finished, name: str) -> ForCore:
    if isinstance(run, str | os.PathLike):
        return run
    if not isinstance(run, Result):
        raise _core.Error(f"{run!r:.40} is no run. Give a Result, or a run's folder.")
    return for_core(run, name)


def flattened(runs: Iterable[Any]) -> Iterator[Finished]:
    for each in runs:
        if isinstance(each, Iterable) and not isinstance(each, str):
            yield from flattened(each.values() if isinstance(each, Mapping) else each)
        else:
            yield each


def table(
    *runs: Finished | Iterable[Finished] | Mapping[Any, Finished],
    format: Literal["markdown", "csv", "latex"] = "markdown",
    by_rule: bool = False,
) -> str:
    """The paper's table, of results, sweeps, and folders that are runs or hold them.

    Runs that are not comparable get tables of their own. `by_rule` gives the rules broken of each
    kind in place of the metrics.
    """
    return _core.table(
        [run_for_core(run, str(i)) for i, run in enumerate(flattened(runs), 1)], format, by_rule
    )


@dataclass(frozen=True)
class Comparison:
    """As `rulenav compare --json` gives it. It prints as the command does."""

    a: dict[str, Any]
    b: dict[str, Any]
    unlike: list[str]
    """How what they were measured on differs. It is empty unless `allow_unlike` was given."""
    differences: list[str]
    """How their agents, shields, sights and options differ."""
    episodes: int
    metrics: dict[str, dict[str, float]]
    """For each: a, b, difference, low, high, p_value, higher and lower."""
    changed: list[dict[str, Any]] = field(repr=False)
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


def compare(a: Finished, b: Finished, *, allow_unlike: bool = False) -> Comparison:
    """B against A, on the episodes that they share.

    Runs of different levels, benchmarks, protocols or conditions raise, unless `allow_unlike`.
    """
    record, text = _core.compare(run_for_core(a, "first"), run_for_core(b, "second"), allow_unlike)
    fields = json.loads(record)
    del fields["format"]
    return Comparison(**fields, text=text)
