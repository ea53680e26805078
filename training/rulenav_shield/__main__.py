"""Trains one of the shield's networks. After a kill, the same command resumes."""

import argparse
import hashlib
import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import torch

from rulenav_shield.examples import Examples
from rulenav_shield.losses import association_loss, prospects_loss
from rulenav_shield.model import Transformer
from rulenav_shield.thinning import thinned
from rulenav_shield.training import Recipe, train
from rulenav_shield.worlds import ASSOCIATION_KINDS, PROSPECTS_KINDS, world
from rulenav_train.program import ROOT

ASSOCIATION = Recipe(
    width=64, depth=4, scores=2, loss=association_loss, batch=128, mined=True, varied=thinned
)
PROSPECTS = Recipe(width=48, depth=3, scores=1, loss=prospects_loss, batch=48, mined=False)
# The first world of each kind is held out.
HELD_OUT = range(len(ASSOCIATION_KINDS))
# The planner drives by hindsight, and then by each network in turn. Each has a share of --steps.
ROUNDS = (0.1, 0.2, 1)


def trial(*arguments: object) -> str:
    command = [str(word) for word in (ROOT / "build/rulenav_trials", *arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def work_for(given: argparse.Namespace, *sources: str) -> Path:
    """A folder of its own for these options, and for this version of what makes the examples."""
    files = sorted(file for pattern in sources for file in ROOT.glob(pattern))
    texts = b"".join(file.read_bytes() for file in files if "_test" not in file.name)
    job = hashlib.sha256(texts + f"{given.network} {given.drives}".encode())
    work = Path(given.out / "work" / job.hexdigest()[:12])
    work.mkdir(parents=True, exist_ok=True)
    return work


def export(network: Transformer, examples: Examples, file: Path) -> None:
    file.write_bytes(network.exported())
    batch = next(examples.batches(1))
    kinds = [kind.flatten().tolist() for kind in batch.kinds]
    tokens = file.with_suffix(".json")
    tokens.write_text(json.dumps({"kinds": kinds, "scored": batch.labels.shape[1]}))
    scores = torch.tensor(json.loads(trial("scores", file, tokens)))
    if not torch.allclose(scores, network(batch).flatten().cpu(), atol=1e-3):
        raise ValueError("the program does not run the network as PyTorch does")


def drive_through(drives: int, work: Path, index: int) -> list[Path]:
    files = []
    folder = world(ASSOCIATION_KINDS, index, work.parent)
    # Each level has signs of its own. A built benchmark has fewer, so it gets more drives.
    built = (folder / "level-4").exists()
    for level in (2, 3, 4) if built else (1,):
        files.append(work / f"{index}-{level}.bin")
        if not files[-1].exists():
            trial("examples", folder, level, 2 * drives if built else drives, files[-1])
            print(f"Drove through {folder.name} at level {level}", flush=True)
    return files


def moves(indices: range, drives: int, work: Path) -> Examples:
    with ProcessPoolExecutor() as pool:
        worlds = pool.map(partial(drive_through, drives, work), indices)
        return Examples(file for files in worlds for file in files)


def association(given: argparse.Namespace, used: range) -> Path:
    sources = ("src/rulenav/mapping/**/*.cc", "src/rulenav/association/detail/*")
    work = work_for(given, *sources, "src/rulenav/sensors/*.json", "bench/trials/examples.cc")
    held_out, examples = moves(HELD_OUT, 60, work), moves(used, given.drives, work)
    print(f"{len(examples):,} moves, and {len(held_out):,} held out", flush=True)
    checkpoint = work / f"{given.worlds}-{given.steps}.pt"
    network = train(ASSOCIATION, examples, held_out, given.steps, checkpoint)
    export(network, held_out, work / "association.bin")
    return work / "association.bin"


def detour_through(episodes: int, turn: int, guide: Path | str, work: Path, index: int) -> Path:
    file = work / f"{index}-{turn}.bin"
    if not file.exists():
        folder = world(PROSPECTS_KINDS, index, work.parent)
        arrivals = json.loads(trial("detours", folder, episodes, turn, guide, file))["arrivals"]
        print(f"Round {turn + 1}, {folder.name}: {arrivals} of {episodes} arrive", flush=True)
    return file


def detours(indices: range, episodes: int, turn: int, guide: Path | str, work: Path) -> list[Path]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(partial(detour_through, episodes, turn, guide, work), indices))


def prospects(given: argparse.Namespace, used: range) -> Path:
    work = work_for(given, "src/rulenav/shield/detail/*", "bench/trials/detours.cc")
    guide: Path | str = "hindsight"
    files: list[Path] = []
    for turn, share in enumerate(ROUNDS):
        held_out = Examples(detours(HELD_OUT, 30, turn, guide, work))
        files += detours(used, max(round(share**0.5 * given.drives), 1), turn, guide, work)
        examples = Examples(files)
        print(f"{len(examples):,} choices, and {len(held_out):,} held out", flush=True)
        checkpoint = work / f"{given.worlds}-{given.steps}-{turn}.pt"
        network = train(
            PROSPECTS, examples, held_out, max(round(share * given.steps), 1), checkpoint
        )
        guide = checkpoint.with_suffix(".bin")
        export(network, held_out, guide)
    return Path(guide)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run train-shield", description=__doc__)
    add = parser.add_argument
    add("network", choices=("association", "prospects"))
    add("--worlds", type=int)
    add("--drives", type=int, help="in each world")
    add("--steps", type=int)
    add("--out", type=Path, default=Path("out/shield"), help="its work/ holds the examples")
    given = parser.parse_args()
    make, library, sizes = {
        "association": (association, "association", {"worlds": 560, "drives": 45, "steps": 10_000}),
        "prospects": (prospects, "shield", {"worlds": 200, "drives": 220, "steps": 7_000}),
    }[given.network]
    parser.set_defaults(**sizes)
    given = parser.parse_args()
    if min(given.worlds, given.drives, given.steps) < 1:
        parser.error("--worlds, --drives and --steps must be 1 or more")
    torch.set_flush_denormal(True)
    weights = given.out / f"{given.network}.bin"
    try:
        make(given, range(len(HELD_OUT), len(HELD_OUT) + given.worlds)).replace(weights)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    print(f"Copy {weights} to src/rulenav/{library}, and build again.")


if __name__ == "__main__":
    main()
