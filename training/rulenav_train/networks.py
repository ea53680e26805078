"""The two networks. Each takes rows of BGR bytes that have been through the tone curve."""

from pathlib import Path
from typing import Any

import cv2
import safetensors.torch
import torch
from torch import nn

from rulenav_train.camera import TONE, Box
from rulenav_train.ink import Array

CROP = 64
# Of a box's longer side, all round, so that a crop keeps some of the box's proportions.
MARGIN = 0.15
STRIDE = 8
# The longer side, in pixels. A larger sign is found in a smaller copy of the picture.
SMALLEST_SIGN, LARGEST_SIGN = 8, 64
# What the classifier gives after its classes. Positions run from -1 to 1 across the crop.
CORNERS, BOX, PLATE_BOX, PLATE = slice(0, 8), slice(8, 12), slice(12, 16), 16
EXTRAS = 17
# In levels. Whitening does not amplify what is fainter.
NOISE = 3.5


def round_a_sign(box: Box) -> Box:
    x, y, width, height = box
    margin = MARGIN * max(width, height)
    return x - margin, y - margin, width + 2 * margin, height + 2 * margin


def under_a_sign(box: Box) -> Box:
    """Where the classifier looks for a supplementary plate."""
    x, y, width, height = box
    size = (width + height) / 2
    return x + width / 2 - size, y + height - 0.5 * size, 2 * size, 2 * size


def fitted(crop: Array) -> Array:
    method = cv2.INTER_AREA if min(crop.shape[:2]) > CROP else cv2.INTER_LINEAR
    return cv2.resize(crop, (CROP, CROP), interpolation=method)


def part_of(pixels: Array, area: Box) -> Array:
    x, y, width, height = area
    left, top = min(max(round(x), 0), pixels.shape[1] - 1), min(max(round(y), 0), len(pixels) - 1)
    return pixels[top : max(round(y + height), top + 1), left : max(round(x + width), left + 1)]


def toned_crop(crop: Array) -> Array:
    return cv2.LUT(fitted(crop), TONE)


def layer(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Stem(nn.Module):
    """A first layer that learns over whitened patches, so that faint edges weigh as much."""

    whitening: torch.Tensor

    def __init__(self, side: int, outputs: int) -> None:
        super().__init__()
        self.side, values = side, 3 * side * side
        # A row of a patch is taken as channels, which ONNX Runtime runs twice as fast as three.
        self.convolution = nn.Conv2d(3 * side, outputs, (side, 1), (side, 1), bias=False)
        self.convolution.requires_grad_(False)
        self.mixing = nn.Parameter(torch.randn(outputs, values) / (3 * values) ** 0.5)
        self.register_buffer("whitening", torch.zeros(values, values))
        self.rest = nn.Sequential(nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))

    def forward(self, picture: torch.Tensor) -> Any:
        plain = self.convolution
        rows = picture.flatten(2).unflatten(2, (-1, 3 * self.side)).float().permute(0, 3, 1, 2)
        if not self.training:
            return self.rest(plain(rows))
        if not self.whitening.any():
            patches = rows.unflatten(2, (-1, self.side)).permute(1, 3, 0, 2, 4).flatten(2)
            variances, axes = torch.linalg.eigh(patches.flatten(0, 1).cov())
            self.whitening = (axes / (variances + NOISE**2).sqrt()).T
        weights = (self.mixing @ self.whitening).view(plain.weight.shape)
        plain.weight.data.copy_(weights)
        return self.rest(nn.functional.conv2d(rows, weights, None, plain.stride))


class Block(nn.Module):
    """ResNet's basic block, with the names that its published weights have."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = 1 if inputs == outputs else 2
        self.conv1, self.bn1, _ = layer(inputs, outputs, stride)
        self.conv2, self.bn2, _ = layer(outputs, outputs)
        self.downsample = nn.Sequential()
        if stride > 1:
            self.downsample.append(nn.Conv2d(inputs, outputs, 1, stride, bias=False))
            self.downsample.append(nn.BatchNorm2d(outputs))

    def forward(self, features: torch.Tensor) -> Any:
        change = self.bn2(self.conv2(self.bn1(self.conv1(features)).relu()))
        return (change + self.downsample(features)).relu()


class Backbone(nn.Sequential):
    """ResNet-18 without its last stage, which holds three quarters of the weights."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.relu, self.maxpool = nn.ReLU(), nn.MaxPool2d(3, 2, 1)
        self.layer1, self.layer2, self.layer3 = (
            nn.Sequential(Block(inputs, outputs), Block(outputs, outputs))
            for inputs, outputs in ((64, 64), (64, 128), (128, 256))
        )

    def borrow(self, file: Path) -> None:
        weights = safetensors.torch.load_file(file)
        try:
            # They were trained on RGB.
            weights["conv1.weight"] = weights["conv1.weight"].flip(1)
            self.load_state_dict({name: weights[name] for name in self.state_dict()})
        except (KeyError, RuntimeError):
            raise ValueError(f"{file}: this is no ResNet-18. Name another --backbone.") from None


class Classifier(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.backbone = Backbone()
        dense = nn.Linear(256 * (CROP // 16) ** 2, 384, bias=False)
        self.neck = nn.Sequential(nn.Flatten(), dense, nn.BatchNorm1d(384), nn.ReLU())
        self.head = nn.Linear(384, classes + EXTRAS)
        nn.init.zeros_(self.head.weight)
        # Positions need far finer steps than logits do.
        self.register_buffer("scale", torch.tensor([1.0] * classes + [0.1] * PLATE + [1.0]))

    def forward(self, picture: torch.Tensor) -> Any:
        # Whole rows at a time, which ONNX Runtime works through far sooner than triples.
        rows, edge = picture.flatten(2).float(), CROP // 5
        # By the sign itself, not by the sky round it, and whatever the colour of the light.
        middle = rows[:, edge : -edge - 1, 3 * edge : 3 * (-edge - 1)]
        colour = middle.mean(1).unflatten(1, (-1, 3)).mean(1)
        level = colour.mean(1, keepdim=True)
        apart = middle - colour.repeat(1, middle.shape[1])[:, None]
        spread = (apart * apart).flatten(1).mean(1, keepdim=True).sqrt()
        offset = (colour - level) / (spread + 20) + (level - 150) / 200
        origin = (colour - offset * (spread + 2)).repeat(1, CROP)[:, None]
        even = ((rows - origin) * (1 / (spread + 2))[:, None]).clamp(-5, 5)
        features = self.neck(self.backbone(even.unflatten(2, (-1, 3)).permute(0, 3, 1, 2)))
        with torch.autocast(picture.device.type, enabled=False):
            return self.head(features.float()) * self.scale


class Detector(nn.Module):
    """For each cell: the logit of a sign, its centre's offset in cells, and its log size in 32s."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = Stem(4, 32)
        # Most of the work is done for four cells at once.
        self.body = nn.Sequential(
            layer(32, 64, 2), layer(64, 64), layer(64, 96, 2), Block(96, 96), layer(96, 96)
        )
        self.head = nn.Conv2d(96, 5 * 4, 1)
        nn.init.zeros_(self.head.weight)
        self.head.bias = nn.Parameter(torch.tensor([-4.0, 0, 0, 0, 0]).repeat_interleave(4))

    def forward(self, picture: torch.Tensor) -> Any:
        with torch.autocast(picture.device.type, enabled=False):
            patches = self.stem(picture)
        return nn.functional.pixel_shuffle(self.head(self.body(patches)), 2)
