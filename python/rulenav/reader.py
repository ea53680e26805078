"""Reads the signs in a photograph."""

import json
import os
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from numpy.typing import ArrayLike

from rulenav import _core
from rulenav._options import ReaderOptions
from rulenav.options import StrPath, Unpack, given_in, keywords_of, takes, warn, warn_of_idle
from rulenav.pixels import rgb_of


@dataclass(frozen=True)
class Sign:
    box: tuple[float, float, float, float]
    """x0, y0, x1, y1"""
    category: str | None
    """None for an unknown sign."""
    allowed: list[str]
    confidence: float
    corners: list[tuple[float, float]] | None = None
    """Of the rectangle round its face, clockwise from the top left."""
    plate: tuple[float, float, float, float] | None = None
    """The box of a supplementary plate under it, which was not read."""
    back: bool = False
    """It faces away, and so has no category."""


def sign_of(entry: dict[str, Any]) -> Sign:
    return Sign(
        tuple(entry["box"]),
        entry["category"],
        entry["allowed"],
        entry["confidence"],
        [(x, y) for x, y in entry["corners"]] if "corners" in entry else None,
        tuple(entry["plate"]["box"]) if "plate" in entry else None,
        entry.get("back", False),
    )


class SetAside(NamedTuple):
    """A restriction that was read, and is not taken to bind here."""

    category: str
    reason: str


@dataclass(frozen=True)
class Reading:
    signs: list[Sign]
    models: dict[str, str]
    verdict: Literal["safe", "forbidden", "failed"] | None
    reason: str | None
    instead: str | None
    failure: str | None = None
    """Why the picture is of no use, as when it is black. Its lack of signs then means nothing."""
    set_aside: list[SetAside] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)
    """Why a sign may have been missed or misread: the picture is partly covered, or cuts it off."""
    look: float | None = None
    """With `fov`, the degrees clockwise at which to look, if the action's exit was not seen."""


class Reader:
    """Takes the options of `rulenav read`. With none, it is the built-in reader."""

    @takes(ReaderOptions)
    def __init__(self, **options: Unpack[ReaderOptions]) -> None:
        self.core = _core.Reader(keywords_of(options))
        self.options = given_in(options)
        self.traveller = options.get("traveller")
        warn_of_idle(options)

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
        signs = [sign_of(entry) for entry in line["signs"]]
        ruling = (line.get(key) for key in ("verdict", "reason", "instead", "failure"))
        verdict, reason, instead, failure = ruling
        if failure and not verdict:
            warn(f"{failure}.")
        set_aside = [SetAside(**each) for each in line.get("set_aside", ())]
        not_seen = line.get("unseen", []), line.get("look")
        return Reading(
            signs, line["models"], verdict, reason, instead, failure, set_aside, *not_seen
        )
