"""Reads the examples that bench/trials/token_rows.h writes.

They are 16-bit numbers. Each begins with the count and the width of its three kinds of token, and
its count of labels. Its labels and its features follow, in fixed point.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from rulenav_train.device import DEVICE

FIXED_POINT, HEADER = 4096, 7
# Where most examples are easy, one is drawn with a chance that follows its last loss, and is
# weighted to make up for that, so that the network's chances stay calibrated.
LEAST_DRAWN, DRAWN_A_LOSS, FIRST_LOSS_IF_UNMARKED = 0.03, 8, 0.02

Shape = tuple[int, ...]


@dataclass
class Batch:
    """Of examples with equally many tokens, so that no token is padding."""

    labels: torch.Tensor
    kinds: list[torch.Tensor]
    weights: torch.Tensor
    source: tuple[Shape, torch.Tensor]


def sizes_of(shape: Shape) -> list[int]:
    """Of the labels, and of each kind's features."""
    return [shape[6], shape[0] * shape[1], shape[2] * shape[3], shape[4] * shape[5]]


class Examples:
    def __init__(self, files: Iterable[Path]) -> None:
        parts = defaultdict(list)
        for file in files:
            numbers = np.fromfile(file, np.int16)
            starts, at, plain = defaultdict(list), 0, memoryview(numbers)
            while at < len(numbers):
                shape = tuple(plain[at : at + HEADER])
                starts[shape].append(at + HEADER)
                at += HEADER + sum(sizes_of(shape))
            for shape, own in starts.items():
                parts[shape].append(numbers[np.add.outer(own, np.arange(sum(sizes_of(shape))))])
        self.rows = {
            shape: torch.from_numpy(np.concatenate(parts.pop(shape))).to(DEVICE)
            for shape in list(parts)
        }
        self.widths = next(iter(self.rows))[1:6:2]
        self.losses = {
            shape: torch.where(rows[:, 0] > 0, 1, FIRST_LOSS_IF_UNMARKED)
            for shape, rows in self.rows.items()
        }

    def __len__(self) -> int:
        return sum(map(len, self.rows.values()))

    def batch(self, shape: Shape, chosen: torch.Tensor, drawn: torch.Tensor, grain: int) -> Batch:
        # PyTorch compiles kernels for each size of batch, so weightless repeats round the size up.
        places = torch.arange(-(-len(chosen) // grain) * grain, device=DEVICE)
        own, chosen = places < len(chosen), chosen[places % len(chosen)]
        labels, *kinds = (self.rows[shape][chosen] / FIXED_POINT).split(sizes_of(shape), 1)
        tokens = [kind.unflatten(1, (-1, w)) for kind, w in zip(kinds, self.widths, strict=True)]
        return Batch(labels, tokens, own / drawn[chosen], (shape, chosen))

    def batches(self, size: int, mined: bool = False) -> Iterator[Batch]:
        """Each example once, or if `mined` mostly the hard ones."""
        batches = []
        for shape, losses in self.losses.items():
            drawn = (DRAWN_A_LOSS * losses).clip(LEAST_DRAWN if mined else 1, 1)
            rows = drawn.bernoulli().nonzero()[:, 0]
            if len(rows):
                rows = rows[torch.randperm(len(rows), device=DEVICE)]
                batches += [(shape, part, drawn) for part in rows.split(size)]
        for index in torch.randperm(len(batches)).tolist():
            shape, chosen, drawn = batches[index]
            yield self.batch(shape, chosen, drawn, max(size // 4, 1))

    def note(self, batch: Batch, losses: torch.Tensor) -> None:
        shape, chosen = batch.source
        # A loss that has just been trained on is lower than it would be otherwise.
        self.losses[shape][chosen] = losses.detach().maximum(self.losses[shape][chosen] / 3)
