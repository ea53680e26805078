"""Finds what the half-trained networks take for signs in streets that have none."""

import io
from typing import Any

import cv2
import numpy as np
import torch

from rulenav_train.camera import TONE
from rulenav_train.chance import Chance
from rulenav_train.cues import cues_in
from rulenav_train.faces import NO_SIGN
from rulenav_train.job import Job, write_atomically
from rulenav_train.networks import EXTRAS, part_of, round_a_sign, toned_crop
from rulenav_train.scenes import empty_street
from rulenav_train.training import DEVICE, HALVED, load

VIEW, VIEWS_AT_ONCE = 320, 8
MOST_A_VIEW = 10
PATCH = 96
CROPS_A_VIEW = 900
KEPT_A_VIEW = 1.5


def run(model: Any, pictures: list[Any]) -> Any:
    with torch.inference_mode(), torch.autocast(DEVICE.type, torch.bfloat16, enabled=HALVED):
        return model(torch.from_numpy(np.array(pictures)).to(DEVICE)).float().cpu()


def mine(job: Job, number: int) -> None:
    samples, chance = job.samples(0), Chance(f"{job.seed} mining {number}")
    classifier, detector = (
        load(job, network, len(samples.faces.names), number)[0].eval()
        for network in ("classifier", "detector")
    )
    batches = job.crops // CROPS_A_VIEW // VIEWS_AT_ONCE + 1
    found = []
    for _ in range(batches):
        views = [
            empty_street(samples, chance, VIEW).photograph(chance) for _ in range(VIEWS_AT_ONCE)
        ]
        outputs = run(detector, [cv2.LUT(view, TONE) for view in views]).numpy()
        cues = [
            (view, score, box)
            for view, cells in zip(views, outputs, strict=True)
            for score, box in cues_in(cells, 0.2)[:MOST_A_VIEW]
        ]
        if not cues:
            continue
        crops = [toned_crop(part_of(view, round_a_sign(box))) for view, _, box in cues]
        # Each new size of batch would cost PyTorch a new plan.
        chances = run(classifier, crops + crops[:1] * (-len(crops) % 16))[:, :-EXTRAS].softmax(1)
        restricting = chances[:, list(samples.faces.restrictions)].sum(1)
        wrong = (1 - chances[:, NO_SIGN] + 3 * restricting).tolist()
        for (view, score, (x, y, width, height)), error in zip(cues, wrong, strict=False):
            scale = min(0.7 * PATCH / max(width, height), 1)
            moves = (PATCH / 2 - scale * (x + width / 2), PATCH / 2 - scale * (y + height / 2))
            warp = np.array([[scale, 0, round(moves[0])], [0, scale, round(moves[1])]], float)
            patch = cv2.warpAffine(view, warp, (PATCH, PATCH), borderMode=cv2.BORDER_REFLECT)
            found.append((score * (0.1 + error), patch, (scale * width, scale * height)))
    found.sort(key=lambda each: -each[0])
    kept = found[: round(KEPT_A_VIEW * VIEWS_AT_ONCE * batches)]
    print(f"mining: kept the worst {len(kept)} of {len(found)} false cues", flush=True)
    content = io.BytesIO()
    sizes = np.array([size for _, _, size in kept]).reshape(-1, 2)
    np.savez(content, patches=np.array([patch for _, patch, _ in kept]), sizes=sizes)
    write_atomically(job.mistakes(number), content.getvalue())
