"""What one training is made from, and where it keeps its work."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rulenav_train.backgrounds import Backgrounds
from rulenav_train.faces import Faces
from rulenav_train.photographs import read_photographs
from rulenav_train.real_signs import RealSigns
from rulenav_train.samples import Samples

# Each ends with a checkpoint. Each but the first begins with a search for mistakes.
ROUNDS = 10


@dataclass(frozen=True)
class Job:
    work: Path
    artwork: tuple[Path, ...]
    catalogues: tuple[Path, ...]
    photographs: tuple[Path, ...]
    backbone: str
    crops: int
    scenes: int
    seed: int

    def mistakes(self, number: int) -> Path:
        return self.work / f"mistakes-{number}.npz"

    def samples(self, held_out: bool = False) -> Samples:
        faces, photographs = (
            Faces(self.work / "faces"),
            read_photographs(self.photographs, held_out),
        )
        backgrounds = Backgrounds(photographs, self.work / "streets", held_out)
        return Samples(faces, backgrounds, RealSigns(photographs, faces))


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
