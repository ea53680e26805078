"""What one training is made from, and where it keeps its work."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from rulenav_train.backgrounds import Backgrounds
from rulenav_train.faces import Faces
from rulenav_train.samples import Samples

# Each ends with a checkpoint.
ROUNDS = 10
# While these are trained, the networks of the round before are searched for mistakes.
MINING_ROUNDS = range(1, ROUNDS - 1)


@dataclass(frozen=True)
class Job:
    work: Path
    artwork: tuple[Path, ...]
    catalogues: tuple[Path, ...]
    photographs: tuple[Path, ...]
    crops: int
    scenes: int
    seed: int

    def checkpoint(self, network: str, rounds_done: int) -> Path:
        return self.work / f"{network}-{rounds_done}.pt"

    def mistakes(self, number: int) -> Path:
        return self.work / f"mistakes-{number}.npz"

    def samples(self, number: int) -> Samples:
        """For that round, with the mistakes found before it."""
        samples = samples_of(self, False)
        samples.backgrounds.mistakes = []
        for earlier in range(MINING_ROUNDS.start, min(number, MINING_ROUNDS.stop)):
            with np.load(self.mistakes(earlier)) as found:
                patches = zip(found["patches"], *found["sizes"].T.tolist(), strict=True)
                samples.backgrounds.mistakes += patches
        # A round must not depend on what this process did before it.
        return Samples(samples.faces.afresh(), samples.backgrounds)

    def held_out_samples(self) -> Samples:
        return samples_of(self, True)


@lru_cache(1)
def samples_of(job: Job, held_out: bool) -> Samples:
    backgrounds = Backgrounds(job.photographs, job.work / "streets", held_out)
    return Samples(Faces(job.work / "faces"), backgrounds)


def write_atomically(file: Path, content: bytes) -> None:
    partial = file.with_name(file.name + ".part")
    partial.write_bytes(content)
    partial.replace(file)


def refuse_strangers(out: Path, index: str, networks: Sequence[str]) -> None:
    """Claims `out` for a training, unless that would replace files that none wrote."""
    claim = out / "work" / f".for-{index}"
    earlier = (out / index).exists() and (out / index).read_bytes().startswith(b'{"format": ')
    resumed = any(out.glob("work/job.txt")) or any(out.glob(f"work/{'[0-9a-f]' * 12}"))
    if not (claim.exists() or earlier or resumed):
        for path in (out / name for name in (index, *networks, "work")):
            if path.exists():
                raise ValueError(f"{path}: no training wrote this. Name another --out.")
    claim.parent.mkdir(parents=True, exist_ok=True)
    claim.touch()
