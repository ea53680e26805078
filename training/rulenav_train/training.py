"""One round of one network's training."""

import io
import os
import time
from typing import Any

import cv2
import numpy as np
import torch
from torch.nn import functional

from rulenav_train.batches import BATCH, Batches
from rulenav_train.crops import classes_of_labels
from rulenav_train.job import ROUNDS, Job, write_atomically
from rulenav_train.muon import Muon
from rulenav_train.networks import EXTRAS, PLATE, Classifier, Detector

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HALVED = DEVICE.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
# The two networks train side by side.
CORES_EACH = max((os.cpu_count() or 1) // 2, 1)
SMOOTHING = 0.01


def share_cores(niceness: int) -> None:
    os.nice(niceness)
    cv2.setNumThreads(1)
    torch.set_num_threads(CORES_EACH)


def classifier_loss(output: torch.Tensor, right: torch.Tensor, extras: torch.Tensor) -> Any:
    """`right` marks the classes that each crop may be."""
    logs = output[:, :-EXTRAS].log_softmax(1)
    naming = -logs.masked_fill(~right, -1e4).logsumexp(1) - SMOOTHING * logs.mean(1)
    given, known, extras = output[:, -EXTRAS:], ~extras.isnan(), extras.nan_to_num()
    placing = ((given - extras).abs() * known)[:, :PLATE].sum(1)
    plate = functional.binary_cross_entropy_with_logits(
        given[:, PLATE], extras[:, PLATE], known[:, PLATE].float(), reduction="none"
    )
    return (naming + 0.7 * placing + plate).mean()


def detector_loss(output: torch.Tensor, targets: torch.Tensor) -> Any:
    near, counts = targets[:, 0], targets[:, 5]
    # Quality focal loss: the many cells that are already right weigh nothing.
    miss = functional.binary_cross_entropy_with_logits(output[:, 0], near, reduction="none")
    finding = (miss * (output[:, 0].sigmoid() - near).square() * counts).sum()
    placing = ((output[:, 1:] - targets[:, 1:5]).abs().sum(1) * near * (near > 0.2)).sum()
    return (finding + 0.2 * placing) / (near.sum() + 1) * 4


def load(job: Job, network: str, classes: int, rounds_done: int) -> tuple[Any, list[Any]]:
    """The model, and the states of its optimisers."""
    torch.manual_seed(job.seed)
    model = Classifier(classes) if network == "classifier" else Detector()
    optimisers = []
    if rounds_done:
        state = torch.load(job.checkpoint(network, rounds_done), map_location="cpu")
        model.load_state_dict(state["model"])
        optimisers = state["optimisers"]
    return model.to(DEVICE, memory_format=torch.channels_last), optimisers


def train_round(job: Job, network: str, number: int) -> None:
    samples = job.samples(number)
    model, states = load(job, network, len(samples.faces.names), number)
    learnt = [weights for weights in model.parameters() if weights.requires_grad]
    hidden = [weights for weights in learnt if weights.ndim > 1][1:-1]
    rest = [weights for weights in learnt if all(weights is not each for each in hidden)]
    optimisers = [
        Muon(hidden, torch.bfloat16 if HALVED else torch.float32),
        torch.optim.AdamW(rest, weight_decay=0.01),
    ]
    for optimiser, saved in zip(optimisers, states, strict=False):
        optimiser.load_state_dict(saved)

    count = max(
        (job.crops if network == "classifier" else job.scenes) // BATCH[network] // ROUNDS, 1
    )
    steps = range(number * count, (number + 1) * count)
    batches = torch.utils.data.DataLoader(
        Batches(samples, network, job.seed, steps),
        batch_size=None,
        num_workers=max(CORES_EACH - 1, 1),
        prefetch_factor=8,
        # A spawned worker would need its own copy of the backgrounds.
        multiprocessing_context="fork",
    )
    right = torch.from_numpy(classes_of_labels(samples.faces)).to(DEVICE)
    losses, shown = [], time.monotonic()
    for step, batch in zip(steps, batches, strict=True):
        pictures, *targets = (each.to(DEVICE) for each in batch)
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=HALVED):
            output = model(pictures)
        if network == "classifier":
            loss = classifier_loss(output.float(), right[targets[0]], targets[1])
        else:
            loss = detector_loss(output.float(), targets[0])
        model.zero_grad()
        loss.backward()
        rate = 5e-3 * min((step + 1) / 50, 1, (1 - step / (ROUNDS * count)) / 0.9)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        losses.append(loss.item())
        if time.monotonic() > shown + 60 or step == steps[-1]:
            print(
                f"{network}: step {step + 1} of {ROUNDS * count}, loss {np.mean(losses):.3f}",
                flush=True,
            )
            losses, shown = [], time.monotonic()

    state = {"model": model.state_dict(), "optimisers": [each.state_dict() for each in optimisers]}
    content = io.BytesIO()
    torch.save(state, content)
    write_atomically(job.checkpoint(network, number + 1), content.getvalue())
