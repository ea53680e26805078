"""The batches of one round, as tensors: pictures, then what they should give."""

from collections import deque
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
import torch

from rulenav_train.camera import TONE
from rulenav_train.chance import Chance
from rulenav_train.crops import any_crop
from rulenav_train.samples import Samples
from rulenav_train.scenes import any_scene, targets_of

BATCH = {"classifier": 256, "detector": 32}
# Composing costs more than photographing, so a subject is photographed again this many steps later.
STEPS_UNTIL_REUSE = 20


class Batches(torch.utils.data.IterableDataset):
    def __init__(self, samples: Samples, network: str, seed: int, steps: range) -> None:
        self.samples, self.network, self.seed, self.steps = samples, network, seed, steps

    def compose(self, chance: Chance) -> tuple[Any, ...]:
        """What photographs a subject, and its targets."""
        if self.network == "classifier":
            crop = any_crop(self.samples, chance)
            return crop.photograph, crop.label, crop.extras
        scene = any_scene(self.samples, chance)
        targets = targets_of(scene, self.samples.faces.restrictions)
        return lambda again: cv2.LUT(scene.photograph(again), TONE), targets

    def __iter__(self) -> Iterator[list[torch.Tensor]]:
        worker, size = torch.utils.data.get_worker_info(), BATCH[self.network]
        earlier: deque[list[tuple[Any, ...]]] = deque()
        for step in self.steps[worker.id :: worker.num_workers]:
            chance = Chance(f"{self.seed} {self.network} {step}")
            reused = earlier.popleft() if len(earlier) == STEPS_UNTIL_REUSE else []
            new = [self.compose(chance) for _ in range(size - len(reused))]
            earlier.append(new[: size // 2])
            cameras, *targets = zip(*new, *reused, strict=True)
            pictures = [photograph(chance) for photograph in cameras]
            yield [torch.from_numpy(np.array(each)) for each in (pictures, *targets)]
