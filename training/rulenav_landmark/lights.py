"""Trains the finder of traffic lights, on drawings and photographs. It sees no rendered one."""

import argparse
import io
import math
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rulenav_train import camera, checkpoints, clutter, lights
from rulenav_train.backgrounds import paint_out, street_part
from rulenav_train.camera import Box
from rulenav_train.chance import Chance
from rulenav_train.ink import Array
from rulenav_train.job import refuse_strangers, write_atomically
from rulenav_train.photographs import boxes_in, pictures_in, read_picture
from rulenav_train.program import SHARED, rulenav

SIDE, STRIDE, BATCH = 96, 8, 32
# Of a head, in pixels.
HEIGHTS = (9, 64)
STEPS_A_CHECKPOINT = 500
HOUSINGS = ((20, 20, 20), (45, 45, 45), (30, 50, 25), (30, 170, 215), (20, 130, 170), (110,) * 3)
ASPECTS = ((40, 40, 250), (30, 170, 255), (130, 235, 40))


def drawn_head(chance: Chance) -> Array:
    """Three aspects, one above another, with one lit."""
    width = round(96 / chance.uniform(2.1, 3.2))
    head = np.full((96, width, 3), chance.choice((*HOUSINGS, (235,) * 3)), np.uint8)
    rim = chance.randint(0, 6)
    head[rim : 96 - rim, rim : width - rim] = chance.choice(HOUSINGS[:3] * 2 + HOUSINGS)
    step, lit = chance.uniform(25, 31), chance.choice((0, 0, 1, 2, 2))
    radius = round(min(step, width) * chance.uniform(0.33, 0.48))
    for index, colour in enumerate(ASPECTS):
        dim = chance.uniform(0, 0.2) * np.array(colour) + chance.uniform(10, 50)
        shown = np.array(colour) + [chance.about(45) for _ in colour] if index == lit else dim
        centre = (width // 2, round(48 + step * (index - 1)))
        cv2.circle(head, centre, radius, shown.clip(0, 255).tolist(), -1, cv2.LINE_AA)
    return head


def paste(scene: Array, thing: Array, x: float, y: float, height: float, squeeze: float) -> None:
    size = (max(round(height * squeeze * thing.shape[1] / len(thing)), 2), round(height))
    thing = cv2.resize(thing, size, interpolation=cv2.INTER_AREA)
    left, top = round(x - size[0] / 2), round(y - size[1] / 2)
    area = scene[max(top, 0) : max(top + size[1], 0), max(left, 0) : max(left + size[0], 0)]
    thing = thing[max(-top, 0) :, max(-left, 0) :][: area.shape[0], : area.shape[1]]
    if area.size:
        alpha = thing[..., 3:] / 255 if thing.shape[2] == 4 else 1
        area[:] = area * (1 - alpha) + thing[..., :3] * alpha


class Scenes:
    """`photographs` are folders, whose lights.csv boxes any lights. `streets` have none."""

    def __init__(self, photographs: Sequence[Path], streets: Path) -> None:
        self.streets = [read_picture(file) for file in pictures_in(streets)]
        self.real: list[Array] = []
        self.heads: list[Array] = []
        for folder in photographs:
            listed = folder / "lights.csv"
            boxes = boxes_in(listed) if listed.exists() else {}
            for file in pictures_in(folder):
                pixels = read_picture(file)
                for box, _ in boxes.get(file.relative_to(folder).as_posix(), []):
                    self.take_head(pixels, box)
                self.real.append(street_part(pixels))
        chance = Chance("things that are no lights")
        makers = (clutter.emblem, clutter.window, clutter.clock, clutter.wheel)
        self.others = [chance.choice(makers)(chance) for _ in range(300)]

    def take_head(self, pixels: Array, box: Box) -> None:
        x, y, width, height = map(round, box)
        if height > 1.6 * width > 10:
            self.heads.append(pixels[y : y + height, x : x + width].copy())
        paint_out(pixels, box)

    def any(self, chance: Chance) -> tuple[Array, Array]:
        """A picture; and for each cell, whether it holds a head's middle, and its log height."""
        pixels = chance.choice(self.real if self.real and chance(0.5) else self.streets)
        extent = min(round(SIDE * chance.spread(0.8, 2)), *pixels.shape[:2])
        top, left = (chance.randint(0, length - extent) for length in pixels.shape[:2])
        scene = cv2.resize(pixels[top : top + extent, left : left + extent], (SIDE, SIDE))
        night = chance(0.15)
        if night:
            scene = lights.after_dark(chance, scene, chance.randint(0, 2), 12)
        targets = np.zeros((2, SIDE // STRIDE, SIDE // STRIDE), np.float32)
        for _ in range(chance.randint(0, 2)):
            place = (chance.uniform(0, SIDE), chance.uniform(0, SIDE))
            paste(scene, chance.choice(self.others), *place, chance.spread(6, 50), 1)
        if chance(0.7):
            x, y, height = chance.uniform(4, 92), chance.uniform(8, 88), chance.spread(*HEIGHTS)
            end = chance.choice(((x, SIDE), (0, y + chance.about(9)), (SIDE, y + chance.about(9))))
            grey, thickness = (chance.uniform(20, 160),) * 3, math.ceil(height / 10)
            cv2.line(scene, (round(x), round(y)), tuple(map(round, end)), grey, thickness)
            head = chance.choice(self.heads) if self.heads and chance(0.25) else drawn_head(chance)
            haze = chance.uniform(0, 0.25)
            head = cv2.convertScaleAbs(
                head, alpha=(1 - haze) * chance.spread(0.55, 1.1), beta=0 if night else 190 * haze
            )
            paste(scene, head, x, y, height, chance.uniform(0.7, 1.1))
            rows, columns = (np.arange(SIDE // STRIDE) + 0.5 - at / STRIDE for at in (y, x))
            nearness = np.exp(-(rows[:, None] ** 2 + columns**2) / max(1.2, height / 16))
            targets[0], targets[1] = nearness / nearness.max(), math.log(height)
        if chance(0.6):
            scene = camera.photographed(chance, scene, chance.spread(0.3, 1), night)
        return scene, targets


class LightFinder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers: list[Any] = []
        shapes = ((3, 12, 2, 1), (12, 24, 2, 1), (24, 32, 2, 1), (32, 32, 1, 1), (32, 32, 1, 2))
        for given, made, stride, gap in shapes:
            convolution = nn.Conv2d(given, made, 3, stride, gap, gap, bias=False)
            layers += [convolution, nn.BatchNorm2d(made), nn.ReLU()]
        self.layers = nn.Sequential(*layers, nn.Conv2d(32, 2, 1))

    def forward(self, pictures: Tensor) -> Any:
        """From levels of blue, green and red, to each cell's logit and log height."""
        offsets = torch.tensor([-4.0, 3.0])[:, None, None]
        return self.layers(pictures.permute(0, 3, 1, 2) / 128 - 1) + offsets


def loss_of(answers: Tensor, targets: Tensor) -> Tensor:
    """The focal loss of Law and Deng's CornerNet, and the error in height."""
    logits, nearness = answers[:, 0], targets[:, 0]
    found = (1 - logits.sigmoid()) ** 2 * functional.logsigmoid(logits)
    clear = (1 - nearness) ** 4 * logits.sigmoid() ** 2 * functional.logsigmoid(-logits)
    height = (answers[:, 1] - targets[:, 1]).abs() * (nearness > 0.5)
    return (height - torch.where(nearness == 1, found, clear)).sum() / len(answers)


def render_streets(work: Path) -> Path:
    """Of towns with no landmarks, so that it learns what a rendered street has besides."""
    for seed in range(9000, 9003):
        graph, town = work / f"{seed}/graph", work / str(seed)
        rulenav("town", "--blocks", 3, "--seed", seed, "--out", graph, "--overwrite")
        rulenav("episodes", "--graph", graph, "--count", 20, "--out", town / "episodes")
        inputs = ("--graph", graph, "--episodes", town / "episodes", "--seed", seed)
        rulenav("build", *inputs, "--out", town / "bench")
        nodes = [row.split(",")[0] for row in (graph / "nodes.txt").read_text().split()]
        view = ("--level", 4, "--width", 800, "--height", 400, "--fov", 80, "--node", *nodes[::8])
        rulenav("views", town / "bench", *view, "--out", work / f"streets/{seed}")
    return work / "streets"


def train(scenes: Scenes, steps: int, checkpoint: Path) -> LightFinder:
    torch.manual_seed(0)
    network = LightFinder()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    for step in range(checkpoints.resume(checkpoint, network, optimiser), steps):
        optimiser.param_groups[0]["lr"] = 6e-3 * min(1, (1 - step / steps) / 0.7)
        chance = Chance(f"lights {step}")
        samples = zip(*(scenes.any(chance) for _ in range(BATCH)), strict=True)
        pictures, targets = (torch.from_numpy(np.stack(each)).float() for each in samples)
        network.zero_grad()
        loss = loss_of(network(pictures), targets)
        loss.backward()
        optimiser.step()
        if (step + 1) % STEPS_A_CHECKPOINT == 0:
            print(f"step {step + 1} of {steps}: loss {loss:.3f}", flush=True)
            checkpoints.save(checkpoint, step + 1, network, optimiser)
    network.eval()
    return network


def exported(network: LightFinder) -> bytes:
    content = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (torch.zeros(1, SIDE, SIDE, 3),),
            content,
            dynamo=False,
            input_names=["picture"],
            dynamic_axes={"picture": {1: "rows", 2: "columns"}},
        )
    return content.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run train-lights", description=__doc__)
    add = parser.add_argument
    add("--backgrounds", type=Path, nargs="*", default=[SHARED / "phone-photos"])
    add("--steps", type=int, default=5000)
    add("--out", type=Path, default=Path("out/lights"), help="its work/ holds the checkpoints")
    given = parser.parse_args()
    try:
        refuse_strangers(given.out, "lights.onnx", ())
        scenes = Scenes(given.backgrounds, render_streets(given.out / "work"))
        network = train(scenes, given.steps, given.out / f"work/{given.steps}.pt")
        write_atomically(given.out / "lights.onnx", exported(network))
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
