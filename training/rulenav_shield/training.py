"""Fits a network to examples, with checkpoints."""

import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch

from rulenav_shield.examples import Batch, Examples
from rulenav_shield.model import Transformer
from rulenav_train.device import DEVICE, halved
from rulenav_train.muon import Muon

BATCHES_A_STEP = 4
RATE, WARM_UP = 4e-3, 100
STEPS_A_CHECKPOINT = 1000


@dataclass(frozen=True)
class Recipe:
    width: int
    depth: int
    scores: int
    loss: Callable[[torch.Tensor, Batch], torch.Tensor]
    batch: int
    mined: bool
    varied: Callable[[Batch], Batch] = lambda batch: batch


def mean_loss(network: Transformer, recipe: Recipe, examples: Examples) -> float:
    with torch.no_grad():
        batches = examples.batches(recipe.batch)
        total = sum(recipe.loss(network(each), each) @ each.weights for each in batches)
        return float(total) / len(examples)


def train(
    recipe: Recipe, examples: Examples, trial: Examples, steps: int, file: Path
) -> Transformer:
    torch.manual_seed(0)
    network = Transformer(examples.widths, recipe.width, recipe.depth, recipe.scores)
    network.to(DEVICE)
    matrices = [each for each in network.parameters() if each.dim() == 2 and len(each) > 2]
    others = [each for each in network.parameters() if all(each is not m for m in matrices)]
    optimisers = Muon(matrices, torch.float32), torch.optim.AdamW(others, weight_decay=0)
    done = 0
    if file.exists():
        done, *states = torch.load(file, DEVICE)
        for part, state in zip((network, *optimisers), states, strict=True):
            part.load_state_dict(state)
    torch.manual_seed(done)
    batches = itertools.chain.from_iterable(
        examples.batches(recipe.batch, recipe.mined) for _ in itertools.count()
    )
    start, recent = time.monotonic(), torch.zeros(2, device=DEVICE)
    for step in range(done + 1, steps + 1):
        for batch in map(recipe.varied, itertools.islice(batches, BATCHES_A_STEP)):
            with halved():
                scores = network(batch)
            losses = recipe.loss(scores, batch)
            examples.note(batch, losses)
            total = (losses * batch.weights).sum()
            (total / (recipe.batch * BATCHES_A_STEP)).backward()
            recent += torch.stack((total.detach(), batch.weights.sum()))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = RATE * min(step / WARM_UP, 1.01 - step / steps)
            optimiser.step()
            optimiser.zero_grad()
        if step % STEPS_A_CHECKPOINT == 0 or step == steps:
            states = [part.state_dict() for part in (network, *optimisers)]
            torch.save([step, *states], file.with_suffix(".part"))
            file.with_suffix(".part").replace(file)
            loss = (
                f"{recent[0] / recent[1]:.4f}, and {mean_loss(network, recipe, trial):.4f} held out"
            )
            print(f"Step {step} of {steps}, {time.monotonic() - start:.0f} s: {loss}", flush=True)
            recent[:] = 0
    return network
