"""Finds what the half-trained networks take for signs in streets that have none."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
import torch

from rulenav_train.batches import in_workers
from rulenav_train.camera import TONE, Box
from rulenav_train.chance import Chance
from rulenav_train.cues import cues_in
from rulenav_train.device import DEVICE, halved
from rulenav_train.faces import NO_SIGN
from rulenav_train.ink import Array
from rulenav_train.networks import EXTRAS, part_of, round_a_sign, toned_crop
from rulenav_train.samples import Samples
from rulenav_train.scenes import empty_street

VIEW, VIEWS_AT_ONCE = 320, 32
MOST_A_VIEW = 6
PATCH = 80
KEPT_A_VIEW = 1


def run(model: Any, pictures: Array) -> Any:
    with torch.inference_mode(), halved():
        return model.eval()(torch.as_tensor(pictures).to(DEVICE)).float().cpu()


def patch_about(pixels: Array, box: Box) -> tuple[Array, tuple[float, float]]:
    """And the box's size in it."""
    x, y, width, height = box
    scale = min(0.7 * PATCH / max(width, height), 1)
    moves = (PATCH / 2 - scale * (x + width / 2), PATCH / 2 - scale * (y + height / 2))
    warp = np.array([[scale, 0, round(moves[0])], [0, scale, round(moves[1])]], float)
    patch = cv2.warpAffine(pixels, warp, (PATCH, PATCH), borderMode=cv2.BORDER_REFLECT)
    return patch, (scale * width, scale * height)


def mine(samples: Samples, classifier: Any, detector: Any, views: int, seed: str) -> dict[str, Any]:
    """The worst mistakes in so many views, as `patches` and `sizes`."""

    def streets(steps: range) -> Iterator[list[Array]]:
        for step in steps:
            chance = Chance(f"{seed} {step}")
            scenes = [empty_street(samples, chance, VIEW) for _ in range(VIEWS_AT_ONCE)]
            seen = [cv2.LUT(scene.photograph(chance), TONE) for scene in scenes]
            yield [np.array([scene.pixels for scene in scenes]), np.array(seen)]

    found = []
    for clean, seen in in_workers(streets, range(views // VIEWS_AT_ONCE + 1)):
        cues = [
            (pixels, score, box)
            for pixels, cells in zip(clean.numpy(), run(detector, seen).numpy(), strict=True)
            for score, box in cues_in(cells, 0.2)[:MOST_A_VIEW]
        ]
        if not cues:
            continue
        crops = [toned_crop(part_of(pixels, round_a_sign(box))) for pixels, _, box in cues]
        # Each new size of batch would cost PyTorch a new plan.
        crops += crops[:1] * (-len(crops) % 64)
        chances = run(classifier, np.array(crops))[:, :-EXTRAS].softmax(1)
        restricting = chances[:, list(samples.faces.restrictions)].sum(1)
        wrong = (1 - chances[:, NO_SIGN] + 5 * restricting).tolist()
        for (pixels, score, box), error in zip(cues, wrong, strict=False):
            found.append((score * (0.2 + error), *patch_about(pixels, box)))
    found.sort(key=lambda each: -each[0])
    kept = found[: KEPT_A_VIEW * views]
    print(f"mining: kept the worst {len(kept)} of {len(found)} false cues", flush=True)
    return {
        "patches": np.array([patch for _, patch, _ in kept]),
        "sizes": np.array([size for _, _, size in kept]).reshape(-1, 2),
    }
