"""Ray's workers, and sharing an injection out among them."""

import os
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rulenav import _core
from rulenav.options import Keywords

try:
    import ray as ray
except ModuleNotFoundError as missing:
    raise _core.Error("Ray is not installed. Install rulenav[ray].") from missing

RETRIES = 3
SHARES_A_WORKER = 4


class Injector:
    def __init__(self, directory: Path, given: tuple[str, Keywords]) -> None:
        self.directory, self.given = directory, given
        self.ready: _core.Injector | None = None

    def work(self, stage: str, shard: str) -> None:
        if self.ready is None:
            os.chdir(self.directory)
            self.ready = _core.Injector(*self.given)
        self.ready.share(stage, shard)


class Pool:
    def __init__(self, kind: type, given: object, count: int, resources: dict[str, Any]) -> None:
        self.make = partial(ray.remote(**resources)(kind).remote, Path.cwd(), given)
        self.workers = [self.make() for _ in range(count)]

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *failure: object) -> None:
        for worker in self.workers:
            ray.kill(worker)

    def results(self, tasks: Sequence[tuple[Any, ...]]) -> Iterator[Any]:
        """As they come. A worker gets a task only once it runs and is free.

        Ray's own retries would keep a task for a worker whose node may never come back.
        """
        waiting, left, idle = deque(range(len(tasks))), len(tasks), []
        losses: Counter[int | None] = Counter()
        busy: dict[Any, tuple[Any, int | None]] = {
            each.__ray_ready__.remote(): (each, None) for each in self.workers
        }
        while left:
            [done], _ = ray.wait(list(busy))
            worker, task = busy.pop(done)
            try:
                result = ray.get(done)
            except ray.exceptions.RayActorError as lost:
                losses[task] += 1
                if losses[task] > RETRIES:
                    raise _core.Error(
                        f"a worker was lost over {RETRIES} times. See Ray's logs, then run this"
                        " again."
                    ) from lost
                waiting.extendleft([] if task is None else [task])
                ray.kill(worker)
                self.workers.remove(worker)
                self.workers.append(worker := self.make())
                busy[worker.__ray_ready__.remote()] = worker, None
                task = None
            else:
                idle.append(worker)
            while idle and waiting:
                worker, next_task = idle.pop(), waiting.popleft()
                busy[worker.work.remote(*tasks[next_task])] = worker, next_task
            if task is not None:
                left -= 1
                yield result


def plan(workers: int | None, resources: dict[str, Any] | None) -> tuple[int, dict[str, Any]]:
    """By default, as many workers as the cluster has room for."""
    if not ray.is_initialized():
        raise _core.Error("Ray is not connected. Call ray.init() first.")
    each = {"num_cpus": 1, **(resources or {})}
    needs = {"CPU": each["num_cpus"], "GPU": each.get("num_gpus", 0)}
    total = ray.cluster_resources()
    room = min((int(total.get(kind, 0) / need) for kind, need in needs.items() if need), default=1)
    if not 1 <= (workers or room) <= room:
        raise _core.Error(f"the cluster has room for {room} workers. Ask for fewer, or for less.")
    return workers or room, each


def inject_shares(
    folder: str, options: Keywords, workers: int | None, resources: dict[str, Any] | None
) -> None:
    """Leaves journals, from which a last plain injection only collects."""
    count, each = plan(workers, resources)
    shards = [f"{i}/{count * SHARES_A_WORKER}" for i in range(count * SHARES_A_WORKER)]
    with Pool(Injector, (folder, options), count, each) as pool:
        for stage in ("signs", "panoramas"):
            list(pool.results([(stage, shard) for shard in shards]))
