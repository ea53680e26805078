"""Teacher forcing, on people's instructions mixed with generated ones."""

import random
from collections import Counter
from pathlib import Path
from typing import Any

import torch
from torch.nn import functional

from rulenav_orar.demonstrations import PADDING, Demonstration, batch_of
from rulenav_orar.instructions import Writer
from rulenav_orar.model import Orar
from rulenav_train import checkpoints

BATCH = 32
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
EPOCHS_A_CHECKPOINT = 5
# Of the words, so that no single one is leant on.
HIDDEN_SHARE = 0.05


def loss_of(model: Orar, batch: list[Demonstration], numbers: dict[str, int]) -> Any:
    """For each route, summed over its steps."""
    words, given, actions = (each.to(DEVICE) for each in batch_of(batch, numbers))
    if model.training:
        words = words.masked_fill((torch.rand_like(words.float()) < HIDDEN_SHARE) & (words > 1), 0)
    scores = model(words, given).transpose(1, 2)
    total = functional.cross_entropy(scores, actions, ignore_index=PADDING, reduction="sum")
    return total / len(batch)


def batches_of(
    written: list[Demonstration], routes: list[Demonstration], chance: random.Random
) -> list[list[Demonstration]]:
    uses = Counter(word for each in written for word in each.words)
    names = [word for word, count in uses.items() if count < 30 for _ in range(count)]
    writer = Writer(names or list(uses), chance)
    generated = [writer.describe(chance.choice(routes)) for _ in written] if routes else []
    epoch = [each.mirrored() if chance.random() < 0.5 else each for each in written + generated]
    # Instructions of like length waste less on padding.
    epoch.sort(key=lambda each: len(each.words) + chance.gauss(0, 8))
    batches = [epoch[first : first + BATCH] for first in range(0, len(epoch), BATCH)]
    chance.shuffle(batches)
    return batches


def train(
    written: list[Demonstration],
    routes: list[Demonstration],
    held_out: list[Demonstration],
    words: list[str],
    epochs: int,
    seed: int,
    checkpoint: Path,
) -> Orar:
    torch.manual_seed(seed)
    numbers = {word: number for number, word in enumerate(words)}
    model: Orar = Orar(len(words)).to(DEVICE)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1, fused=True)
    for epoch in range(checkpoints.resume(checkpoint, model, optimiser), epochs):
        torch.manual_seed(seed + epoch)
        optimiser.param_groups[0]["lr"] = 3e-3 * min(1, (1 - epoch / epochs) / 0.6)
        for batch in batches_of(written, routes, random.Random(f"{seed} {epoch}")):
            model.train().zero_grad()
            loss_of(model, batch, numbers).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 5)
            optimiser.step()
        if (epoch + 1) % EPOCHS_A_CHECKPOINT == 0 or epoch + 1 == epochs:
            with torch.no_grad():
                loss = loss_of(model.eval(), held_out, numbers)
            print(f"epoch {epoch + 1} of {epochs}: held-out loss {loss:.3f} a route", flush=True)
            checkpoints.save(checkpoint, epoch + 1, model, optimiser)
    return model
