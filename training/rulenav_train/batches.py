"""Samples as tensors, made by several processes."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import cv2
import numpy as np
import torch

from rulenav_train.camera import TONE
from rulenav_train.chance import Chance
from rulenav_train.crops import any_crop
from rulenav_train.samples import Samples
from rulenav_train.scenes import any_scene, targets_of

WORKERS = max(len(os.sched_getaffinity(0)) - 1, 1)
# Composing costs more than photographing, so a subject is photographed again this many steps later.
STEPS_UNTIL_REUSE = 4

# What photographs a subject, and its targets.
type Subject = tuple[Any, ...]


class Shared(torch.utils.data.IterableDataset):
    def __init__(self, make: Callable[[range], Iterator[Any]], steps: range) -> None:
        self.make, self.steps = make, steps

    def __iter__(self) -> Iterator[Any]:
        return self.make(self.steps[torch.utils.data.get_worker_info().id :: WORKERS])


def in_workers(make: Callable[[range], Iterator[Any]], steps: range) -> Iterable[Any]:
    """What `make` yields for each step, in order."""
    # A spawned worker would need its own copy of the backgrounds.
    loader: Iterable[Any] = torch.utils.data.DataLoader(
        Shared(make, steps), None, num_workers=WORKERS, multiprocessing_context="fork"
    )
    return loader


def crop_subject(samples: Samples, chance: Chance) -> Subject:
    crop = any_crop(samples, chance)
    return crop.photograph, crop.label, crop.extras


def scene_subject(samples: Samples, chance: Chance) -> Subject:
    scene = any_scene(samples, chance)
    targets = targets_of(scene, samples.faces.restrictions)
    return lambda again: cv2.LUT(scene.photograph(again), TONE), targets


def batches_of(
    compose: Callable[[Chance], Subject], size: int, seed: str, steps: range
) -> Iterator[list[Any]]:
    """Pictures, and then what they should give."""
    earlier: deque[list[Subject]] = deque()
    for step in steps:
        chance = Chance(f"{seed} {step}")
        reused = earlier.popleft() if len(earlier) == STEPS_UNTIL_REUSE else []
        new = [compose(chance) for _ in range(size - len(reused))]
        earlier.append(new[: size // 2])
        cameras, *targets = zip(*new, *reused, strict=True)
        pictures = [photograph(chance) for photograph in cameras]
        yield [np.array(each) for each in (pictures, *targets)]
