"""Teacher forcing: first mostly on generated instructions, and more and more on people's."""

import random
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from rulenav_landmark.model import AHEAD, BEHIND, LandmarkNetwork
from rulenav_landmark.walks import Batch, Walk, batch_of
from rulenav_orar.demonstrations import PADDING
from rulenav_train import checkpoints

BATCH = 32
# People's share of the instructions, at the start and at the end. More would be learnt by heart.
WRITTEN_SHARES = (0.15, 0.4)
HIDDEN_WORDS = 0.06
TURN = 35 / 180


def next_turns(batch: Batch) -> Tensor:
    """0 if the route has none to come, and else a class for its side and the steps to it."""
    turns = batch.exits.gather(2, batch.taken.clamp(min=0)[..., None])[..., 0]
    turning = (batch.taken != PADDING) & (turns.abs() > TURN) & (batch.exits[..., 1].abs() <= 1)
    time = torch.arange(turns.shape[1])
    when = torch.where(turning, time, len(time)).flip(1).cummin(1)[0].flip(1)
    right = turns.gather(1, when.clamp(max=len(time) - 1)) > 0
    return torch.where(when == len(time), 0, 1 + (when - time).clamp(max=AHEAD - 1) + AHEAD * right)


def losses_of(network: Any, batch: Batch) -> list[Tensor]:
    """A route's mean: of its exits, of the steps to its goal, and of its next turn."""
    words = batch.words
    if network.training:
        words = words.masked_fill((torch.rand(words.shape) < HIDDEN_WORDS) & (words > 1), 0)
    remaining = BEHIND + batch.remaining.clamp(-BEHIND, AHEAD)
    answers = (batch.taken, remaining, next_turns(batch))
    return [
        functional.cross_entropy(
            scores.flatten(0, 1),
            answer.masked_fill(~batch.present, PADDING).flatten(),
            ignore_index=PADDING,
            reduction="sum",
        )
        / len(words)
        for scores, answer in zip(network(words, *batch[1:4]), answers, strict=True)
    ]


def round_of(
    written: list[Walk], generated: list[Walk], share: float, count: int, chance: random.Random
) -> list[list[Walk]]:
    walks = [
        chance.choice(written if chance.random() < share or not generated else generated)
        for _ in range(BATCH * count)
    ]
    walks.sort(key=lambda each: len(each.words) + chance.gauss(0, 3))
    batches = [walks[first : first + BATCH] for first in range(0, len(walks), BATCH)]
    chance.shuffle(batches)
    return batches


def train(
    walks: tuple[list[Walk], list[Walk], list[Walk]],
    words: list[str],
    rounds: int,
    batches: int,
    seed: int,
    checkpoint: Path,
) -> Any:
    """On the written and generated walks; the third list is held out. Gives the running average."""
    written, generated, held_out = walks
    torch.manual_seed(seed)
    numbers = {word: number for number, word in enumerate(words)}
    network = LandmarkNetwork(len(words))
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.995)).eval()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    trial = batch_of(held_out, [False] * len(held_out), numbers)
    for number in range(checkpoints.resume(checkpoint, network, average, optimiser), rounds):
        torch.manual_seed(seed + number)
        chance, progress = random.Random(f"{seed} {number}"), number / rounds
        optimiser.param_groups[0]["lr"] = 3e-3 * min(1, (1 - progress) / 0.6)
        share = WRITTEN_SHARES[0] + progress * (WRITTEN_SHARES[1] - WRITTEN_SHARES[0])
        for some in round_of(written, generated, share, batches, chance):
            batch = batch_of(some, [chance.random() < 0.5 for _ in some], numbers)
            network.zero_grad()
            exits, remaining, turn = losses_of(network, batch)
            (exits + 0.2 * remaining + 0.1 * turn).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
            optimiser.step()
            average.update_parameters(network)
        with torch.no_grad():
            exits, remaining, _ = losses_of(average, trial)
        print(
            f"round {number + 1} of {rounds}: held-out loss {exits:.3f} a route for the exits, "
            f"{remaining:.2f} for the goal",
            flush=True,
        )
        checkpoints.save(checkpoint, number + 1, network, average, optimiser)
    return average.module
