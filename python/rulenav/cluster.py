"""Plays episodes on Ray. Its workers must see the benchmark at the same path as the caller does."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rulenav.level import Level
from rulenav.policies import PerWorker, Policy, Record, play
from rulenav.ray_pool import Pool, plan, ray


class EpisodeWorker:
    def __init__(self, directory: Path, payload: bytes) -> None:
        self.directory, self.payload = directory, payload
        self.ready: tuple[Level, Policy | None] | None = None

    def work(self, indices: Sequence[int], batch_size: int | None) -> list[Record]:
        # Not in the constructor, whose exception would reach the caller as a dead worker.
        if self.ready is None:
            os.chdir(self.directory)
            level, policy = ray.cloudpickle.loads(self.payload)
            self.ready = level, policy.make() if isinstance(policy, PerWorker) else policy
        return list(play(*self.ready, indices, batch_size))


def play_remotely(
    level: Level,
    policy: Policy | PerWorker | None,
    indices: Sequence[int],
    batch_size: int | None,
    workers: int | None,
    resources: dict[str, Any] | None,
) -> Iterator[Record]:
    count, each = plan(workers, resources)
    size = batch_size or 1
    tasks = [(indices[i : i + size], batch_size) for i in range(0, len(indices), size)]
    payload = ray.cloudpickle.dumps((level, policy))
    with Pool(EpisodeWorker, payload, min(count, len(tasks)), each) as pool:
        for records in pool.results(tasks):
            yield from records
