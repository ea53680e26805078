"""Reads the signs in a photograph."""

import json
import os
from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

from rulenav import _core
from rulenav.options import Option, StrPath, words_of
from rulenav.pixels import rgb_of


@dataclass(frozen=True)
class Sign:
    box: tuple[float, float, float, float]
    """x0, y0, x1, y1"""
    category: str | None
    """None for an unknown sign."""
    allowed: list[str]
    confidence: float


@dataclass(frozen=True)
class Reading:
    signs: list[Sign]
    models: dict[str, str]
    verdict: Literal["safe", "forbidden", "failed"] | None
    reason: str | None
    instead: str | None


class Reader:
    """Takes the options of `rulenav read`. With none, it is the built-in reader."""

    def __init__(self, **options: Option) -> None:
        self.core = _core.Reader(words_of(options))
        self.traveller = options.get("traveller")

    def read(
        self,
        image: StrPath | ArrayLike,
        action: Literal["straight", "left", "right", "u-turn"] | None = None,
        *,
        fov: float | None = None,
        crop: bool = False,
    ) -> Reading:
        """`image` is a file or an RGB array. `crop` says that it is one sign."""
        given = image if isinstance(image, str | os.PathLike) else rgb_of(image)
        line = json.loads(self.core.read_text(given, action, fov, crop))
        signs = [
            Sign(tuple(sign["box"]), sign["category"], sign["allowed"], sign["confidence"])
            for sign in line["signs"]
        ]
        return Reading(signs, line["models"], *map(line.get, ("verdict", "reason", "instead")))
