"""Chooses the reader's temperature and thresholds, over held-out backgrounds."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime
import torch

from rulenav_train.camera import TONE, Box
from rulenav_train.crops import Crop
from rulenav_train.cues import cues_in, overlap
from rulenav_train.faces import NO_SIGN
from rulenav_train.ink import Array
from rulenav_train.networks import CORNERS, EXTRAS, PLATE, part_of, round_a_sign, toned_crop

# The classifier has to read each one.
FALSE_CUES_A_MEGAPIXEL = 10
FALSE_SIGNS_A_MEGAPIXEL = 0.2
FALSE_RESTRICTIONS_A_MEGAPIXEL = 0.005
LEAST_CUE = 0.2

type Photograph = tuple[Array, list[tuple[Box, int]]]


def outputs_of(file: Path, pictures: list[Array]) -> list[Array]:
    session = onnxruntime.InferenceSession(file)
    return [session.run(None, {"picture": each[None]})[0][0] for each in pictures]


def assess_classifier(file: Path, crops: list[Crop], pictures: list[Array]) -> dict[str, float]:
    outputs = torch.from_numpy(np.array(outputs_of(file, pictures)))
    labels = torch.tensor([crop.label for crop in crops])
    logits, labels = outputs[labels >= 0, :-EXTRAS], labels[labels >= 0]
    temperature = min(
        (step / 50 for step in range(25, 150)),
        key=lambda each: float(torch.nn.functional.cross_entropy(logits / each, labels)),
    )
    confidence, answers = (logits / temperature).softmax(1).max(1)
    right = (answers == labels).float()
    gaps = torch.zeros(11).index_add(0, (10 * confidence).long(), confidence - right)
    given, true = outputs[:, -EXTRAS:], torch.from_numpy(np.array([c.extras for c in crops]))
    plates = ((given[:, PLATE] > 0).float() - true[:, PLATE]).abs().nanmean().nan_to_num()
    return {
        "accuracy": round(right.mean().item(), 4),
        "temperature": temperature,
        "calibration_error": round(gaps.abs().sum().item() / len(labels), 4),
        "corner_error": round((given - true)[:, CORNERS].abs().nanmedian().item() / 2, 4),
        "plate_error": round(plates.item(), 4),
    }


@dataclass
class Readings:
    """Of every cue in some photographs, one row each."""

    scores: Array
    chances: Array
    labels: Array  # of the sign that it found, or NO_SIGN
    megapixels: float


def read_all(
    work: Path, photographs: list[Photograph], temperature: float, classes: int
) -> Readings:
    toned = [cv2.LUT(pixels, TONE) for pixels, _ in photographs]
    scores, crops, labels = [], [], []
    for cells, (pixels, signs) in zip(
        outputs_of(work / "detector.onnx", toned), photographs, strict=True
    ):
        for score, cue in cues_in(cells, LEAST_CUE):
            scores.append(score)
            crops.append(toned_crop(part_of(pixels, round_a_sign(cue))))
            labels.append(
                next((label for box, label in signs if overlap(cue, box) >= 0.5), NO_SIGN)
            )
    outputs = np.array(outputs_of(work / "classifier.onnx", crops)).reshape(-1, classes + EXTRAS)
    chances = torch.from_numpy(outputs[:, :classes] / temperature).softmax(1).numpy()
    megapixels = sum(pixels.size for pixels in toned) / 3e6
    return Readings(np.array(scores), chances, np.array(labels, int), megapixels)


def exceeded(values: Array, count: float, least: float) -> float:
    """What no more than `count` of the values exceed."""
    return float(max([*np.sort(values)[::-1][int(count) :][:1], least]))


def choose(empty: Readings, posted: Readings, restrictions: set[int]) -> dict[str, Any]:
    """The program lowers the odds of a sign by a prior times its cue's odds to a power.

    Each prior is the largest that keeps false readings in `empty` streets to their allowance. The
    power is the one that then reads most of the restrictions that were `posted`.
    """
    threshold = exceeded(empty.scores, FALSE_CUES_A_MEGAPIXEL * empty.megapixels, LEAST_CUE)
    rows = np.array(sorted(restrictions))

    def evidence(readings: Readings, power: float) -> tuple[Array, Array]:
        """Log odds that each is a sign, and that it is its likeliest restriction."""
        cue = power * np.log(readings.scores / (1 - readings.scores + 1e-6))
        cue[readings.scores < threshold] = -np.inf
        none, best = readings.chances[:, NO_SIGN] + 1e-9, readings.chances[:, rows].max(1)
        sign, ban = (
            np.where(lead > none, cue + np.log(np.maximum(lead / none, 1)), -np.inf)
            for lead in (1 - none, 2 * best - (1 - none))
        )
        return sign, ban

    named = rows[posted.chances[:, rows].argmax(1)] == posted.labels
    options = []
    for power in (1, 2, 3, 4):
        signs, bans = evidence(empty, power)
        sign_bar = exceeded(signs, FALSE_SIGNS_A_MEGAPIXEL * empty.megapixels, -3)
        ban_bar = exceeded(bans, FALSE_RESTRICTIONS_A_MEGAPIXEL * empty.megapixels, -3)
        read = int((named & (evidence(posted, power)[1] > ban_bar)).sum())
        options.append((read, -power, sign_bar, ban_bar))
    read, power, sign_bar, ban_bar = max(options)
    return {
        "cue_threshold": round(threshold, 3),
        "cue_power": -power,
        "sign_prior": round(float(np.exp(-sign_bar)), 6),
        "restriction_prior": round(float(np.exp(-ban_bar)), 6),
        "restrictions_read": read,
    }
