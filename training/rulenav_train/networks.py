"""The two networks. Each takes rows of BGR bytes that have been through the tone curve."""

from typing import Any

import cv2
import torch
from torch import nn

from rulenav_train.camera import TONE, Box
from rulenav_train.ink import Array

CROP = 48
# Of a box's longer side, all round, so that a crop keeps some of the box's proportions.
MARGIN = 0.15
STRIDE = 8
# The longer side, in pixels. A larger sign is found in a smaller copy of the picture.
SMALLEST_SIGN, LARGEST_SIGN = 9, 64
# What the classifier gives after its classes. Positions run from -1 to 1 across the crop.
CORNERS, BOX, PLATE_BOX, PLATE = slice(0, 8), slice(8, 12), slice(12, 16), 16
EXTRAS = 17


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


def layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Stem(nn.Module):
    """A first layer that learns over whitened patches, so that faint edges weigh as much."""

    whitening: torch.Tensor

    def __init__(self, outputs: int, stride: int, padding: int, noise: float) -> None:
        super().__init__()
        self.noise = noise
        self.convolution = nn.Conv2d(3, outputs, 4, stride, padding, bias=False).requires_grad_(
            False
        )
        self.mixing = nn.Parameter(torch.randn(outputs, 48) / 12)
        self.register_buffer("whitening", torch.zeros(48, 48))
        self.rest = nn.Sequential(nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))

    def forward(self, pixels: torch.Tensor) -> Any:
        plain = self.convolution
        if not self.training:
            return self.rest(plain(pixels))
        with torch.autocast(pixels.device.type, enabled=False):
            if not self.whitening.any():
                patches = nn.functional.pixel_unshuffle(pixels, 4).transpose(0, 1).flatten(1)
                variances, axes = torch.linalg.eigh(patches.cov())
                self.whitening = (axes / (variances + self.noise**2).sqrt()).T
            weights = (self.mixing @ self.whitening).view(plain.weight.shape)
        plain.weight.data.copy_(weights)
        return self.rest(nn.functional.conv2d(pixels, weights, None, plain.stride, plain.padding))


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.body = nn.Sequential(layer(channels, channels), layer(channels, channels))

    def forward(self, features: torch.Tensor) -> Any:
        return features + self.body(features)


class Classifier(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(Stem(32, 2, 1, 0.12), layer(32, 64, 2), Residual(64)),
            *(layer(64, 128, 2), Residual(128), layer(128, 192, 2)),
            *(nn.Flatten(), nn.Linear(192 * 3 * 3, 384, bias=False), nn.BatchNorm1d(384)),
            nn.ReLU(),
        )
        self.head = nn.Linear(384, classes + EXTRAS)
        nn.init.zeros_(self.head.weight)
        # Positions need far finer steps than logits do.
        self.register_buffer("scale", torch.tensor([1.0] * classes + [0.1] * PLATE + [1.0]))

    def forward(self, picture: torch.Tensor) -> Any:
        pixels = picture.float().permute(0, 3, 1, 2)
        # By the sign itself, not by the sky round it, and whatever the colour of the light.
        middle = pixels[:, :, CROP // 5 : -CROP // 5, CROP // 5 : -CROP // 5]
        colour = middle.mean((2, 3), keepdim=True)
        level = colour.mean(1, keepdim=True)
        spread = (middle - colour).square().mean((1, 2, 3), keepdim=True).sqrt()
        offset = (colour - level) / (spread + 20) + (level - 150) / 200
        features = self.body(((pixels - colour) / (spread + 2) + offset).clamp(-5, 5))
        with torch.autocast(picture.device.type, enabled=False):
            return self.head(features.float()) * self.scale


class Detector(nn.Module):
    """For each cell: the logit of a sign, its centre's offset in cells, and its log size in 32s."""

    def __init__(self) -> None:
        super().__init__()
        # It takes bytes as they are, which saves a sixth of its time.
        self.stem = Stem(32, 4, 0, 3.5)
        self.fine = nn.Sequential(layer(32, 64, 2), Residual(64))
        self.coarse = nn.Sequential(layer(64, 96, 2), layer(96, 96), layer(96, 64))
        self.head = nn.Sequential(layer(64, 64), nn.Conv2d(64, 5, 1))
        nn.init.zeros_(self.head[1].weight)
        self.head[1].bias.data = torch.tensor([-4.0, 0, 0, 0, 0])

    def forward(self, picture: torch.Tensor) -> Any:
        with torch.autocast(picture.device.type, enabled=False):
            patches = self.stem(picture.float().permute(0, 3, 1, 2))
        fine = self.fine(patches)
        context = nn.functional.interpolate(self.coarse(fine), scale_factor=2)
        return self.head(fine + context)
