"""Trains both networks side by side, and then the detector alone."""

import io
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy as np
import torch
from torch.nn import functional

from rulenav_train import checkpoints
from rulenav_train.batches import batches_of, crop_subject, in_workers, scene_subject
from rulenav_train.device import DEVICE, HALVED, halved
from rulenav_train.job import ROUNDS, Job, write_atomically
from rulenav_train.mining import mine
from rulenav_train.muon import Muon
from rulenav_train.networks import EXTRAS, PLATE, Classifier, Detector
from rulenav_train.samples import Samples

# A short training needs many steps more than it needs large ones.
STEPS, SMALLEST_BATCH, LARGEST_BATCH = 8000, 192, 1024
SMOOTHING = 0.01
RATE = 4e-3
# Of that rate. A backbone that learns faster forgets what it saw in photographs.
BORROWED_PACE = 0.2
# Of the backgrounds, while the detector trains alone. The rest are rendered: in a run, each false
# cue on a rendered window costs a close-up.
REAL_SHARE_ALONE = 0.72
# On a GPU, a search of more views would take as long as a round.
CROPS_A_MINED_VIEW, MOST_MINED_VIEWS = 500, 6000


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


class Learner:
    def __init__(self, model: Any, loss: Callable[..., Any], pace: float = 1) -> None:
        self.model = model.to(DEVICE, memory_format=torch.channels_last)
        self.loss, self.losses = loss, [torch.zeros(0, device=DEVICE)]
        groups: dict[tuple[bool, float], list[Any]] = {}
        for name, weights in model.named_parameters():
            outer = name.startswith(("stem", "head", "backbone.conv1"))
            key = (weights.ndim > 1 and not outer, pace if name.startswith("backbone") else 1)
            groups.setdefault(key, []).append(weights)
        precision = torch.bfloat16 if HALVED else torch.float32
        self.paces = [own for _, own in groups]
        self.optimisers = [
            Muon(each, precision) if hidden else torch.optim.AdamW(each, weight_decay=0.01)
            for (hidden, _), each in groups.items()
        ]

    def learn(self, batch: list[torch.Tensor], rate: float) -> None:
        pictures, *targets = (each.to(DEVICE) for each in batch)
        with halved():
            output = self.model.train()(pictures)
        loss = self.loss(output.float(), *targets)
        self.model.zero_grad()
        loss.backward()
        for optimiser, pace in zip(self.optimisers, self.paces, strict=True):
            optimiser.param_groups[0]["lr"] = rate * pace
            optimiser.step()
        self.losses.append(loss.detach()[None])

    def recent_loss(self) -> float:
        losses, self.losses = self.losses, self.losses[:1]
        return float(torch.cat(losses).mean())


@dataclass(frozen=True)
class Cycle:
    """ROUNDS rounds, over which the learning rate falls to nothing. The counts are of one step."""

    crops: int
    scenes: int
    steps_a_round: int


def batch_size(samples: int) -> int:
    return min(max(samples // STEPS // 64 * 64, SMALLEST_BATCH), LARGEST_BATCH, samples // ROUNDS)


def cycles_of(job: Job) -> list[Cycle]:
    """The detector goes on alone if it is to see many more scenes, which cost far less."""
    crops, together = batch_size(job.crops), job.crops // 2
    if job.scenes < 2 * together:
        together = job.scenes
    cycles = [Cycle(crops, max(crops * together // job.crops, 2), job.crops // crops // ROUNDS)]
    if alone := job.scenes - together:
        cycles.append(Cycle(0, batch_size(alone), alone // batch_size(alone) // ROUNDS))
    return cycles


class Training:
    def __init__(self, job: Job, samples: Samples) -> None:
        self.job, self.samples = job, samples
        torch.manual_seed(job.seed)
        classifier, pace = Classifier(len(samples.faces.names)), 1.0
        if job.backbone != "none":
            classifier.backbone.borrow(job.work / "backbone.safetensors")
            pace = BORROWED_PACE
        right = torch.from_numpy(samples.faces.classes_of_labels()).to(DEVICE)
        self.classifier = Learner(
            classifier,
            lambda out, labels, extras: classifier_loss(out, right[labels], extras),
            pace,
        )
        self.detector = Learner(Detector(), detector_loss)
        self.cycles = cycles_of(job)

    def batches(self, cycle: Cycle, steps: range) -> Iterable[Any]:
        """For each step, any batch for the classifier, and then one for the detector."""
        seed = self.job.seed
        kinds = [(crop_subject, cycle.crops, f"{seed}")] if cycle.crops else []
        kinds.append((scene_subject, cycle.scenes, f"{seed} scene"))

        def make(own: range) -> Iterator[Any]:
            each = (batches_of(partial(of, self.samples), n, name, own) for of, n, name in kinds)
            return zip(*each, strict=True)

        return in_workers(make, steps)

    def learn_of_mistakes(self, number: int) -> None:
        if not (file := self.job.mistakes(number)).exists():
            models = self.classifier.model, self.detector.model
            views = min(self.job.crops // CROPS_A_MINED_VIEW + 1, MOST_MINED_VIEWS)
            seed, content = f"{self.job.seed} mining {number}", io.BytesIO()
            np.savez(content, **mine(self.samples, *models, views, seed))
            write_atomically(file, content.getvalue())
        with np.load(file) as found:
            patches = zip(found["patches"], *found["sizes"].T.tolist(), strict=True)
            self.samples.backgrounds.mistakes += patches

    def train_round(self, number: int) -> None:
        cycle = self.cycles[number // ROUNDS]
        first, total = number % ROUNDS * cycle.steps_a_round, ROUNDS * cycle.steps_a_round
        earlier = sum(ROUNDS * each.steps_a_round for each in self.cycles[: number // ROUNDS])
        steps = range(earlier + first, earlier + first + cycle.steps_a_round)
        learners = {"classifier": self.classifier} if cycle.crops else {}
        learners["detector"] = self.detector
        shown = time.monotonic()
        for step, batches in enumerate(self.batches(cycle, steps), first):
            rate = RATE * min((step + 1) / 50, 1, (1 - step / total) / 0.9)
            for learner, batch in zip(learners.values(), batches, strict=True):
                learner.learn(batch, rate)
            if time.monotonic() > shown + 60 or earlier + step == steps[-1]:
                losses = (f"{name} {each.recent_loss():.3f}" for name, each in learners.items())
                print(
                    f"cycle {number // ROUNDS + 1} of {len(self.cycles)}, "
                    f"step {step + 1} of {total}. Losses: {', '.join(losses)}",
                    flush=True,
                )
                shown = time.monotonic()

    def run(self) -> None:
        # The workers already take every core.
        cv2.setNumThreads(1)
        learners = self.classifier, self.detector
        parts = [part for each in learners for part in (each.model, *each.optimisers)]
        file = self.job.work / "checkpoint.pt"
        done = checkpoints.resume(file, *parts)
        for number in range(ROUNDS * len(self.cycles)):
            if number == ROUNDS:
                self.samples.backgrounds.real_share = REAL_SHARE_ALONE
            if number > 0:
                self.learn_of_mistakes(number)
            if number >= done:
                self.train_round(number)
                checkpoints.save(file, number + 1, *parts)
