"""Keeping a training's state, so that it resumes after a kill."""

import io
from pathlib import Path
from typing import Any

import torch

from rulenav_train.job import write_atomically


def save(file: Path, done: int, *parts: Any) -> None:
    """The parts are networks and optimisers."""
    content = io.BytesIO()
    torch.save((done, *(part.state_dict() for part in parts)), content)
    write_atomically(file, content.getvalue())


def resume(file: Path, *parts: Any) -> int:
    """Loads the parts if they were saved, and gives how much was done."""
    done, *states = torch.load(file, map_location="cpu") if file.exists() else (0,)
    for part, state in zip(parts, states, strict=False):
        part.load_state_dict(state)
    return int(done)
