"""Trains the landmark agent. After a kill, the same command resumes."""

import argparse
import hashlib
import sys
from pathlib import Path

import torch

from rulenav_landmark.model import BEHIND, exported
from rulenav_landmark.training import train
from rulenav_landmark.walks import Walk, vocabulary_of
from rulenav_train.agent_weights import write_best, write_weights
from rulenav_train.job import refuse_strangers
from rulenav_train.program import SHARED, rulenav

HELD_OUT_EVERY = 10
SOURCES = ("map", "pictures")
# Each has other misses in its imitated pictures.
COPIES = 3
SURENESS = (0.6, 0.75, 0.9)


def walks(*arguments: object) -> list[Walk]:
    return [Walk.parse(line) for line in rulenav("demonstrations", *arguments).splitlines()]


def make(given: argparse.Namespace) -> None:
    refuse_strangers(given.out, "landmark.json", ("landmark.onnx",))
    inputs = ("--graph", given.graph, "--episodes", given.episodes, "--pois", given.pois)
    versions = [
        walks(*inputs, "--landmark-source", source, "--seed", seed)
        for seed in range(COPIES)
        for source in SOURCES
    ]
    every = versions[0]
    if len(every) < HELD_OUT_EVERY:
        raise ValueError(f"only {len(every)} routes can be used. Give {HELD_OUT_EVERY} or more.")
    held_out = {each.id for each in every[::HELD_OUT_EVERY]}
    written = [each for version in versions for each in version if each.id not in held_out]
    trial = [each for version in versions[:2] for each in version if each.id in held_out]
    generated = [
        each
        for seed, source in enumerate(SOURCES, 2 * given.seed + 1)
        for each in walks(
            *inputs,
            "--landmark-source",
            source,
            "--generated",
            given.generated // 2,
            "--seed",
            seed,
        )
    ]
    words = vocabulary_of(written[: len(every) - len(held_out)], generated[: len(generated) // 2])

    # Other data or options get a checkpoint of their own. The held-out instructions count as
    # trained on, since they choose how sure the agent must be.
    trained_on = sorted({each.fingerprint for each in every})
    job = ascii(
        (trained_on, words, given.generated, given.rounds, given.batches, given.seed)
    ).encode()
    work = given.out / "work" / hashlib.sha256(job).hexdigest()[:12]
    work.mkdir(parents=True, exist_ok=True)
    network = exported(
        train(
            (written, generated, trial),
            words,
            given.rounds,
            given.batches,
            given.seed,
            work / "model.pt",
        )
    )

    counts = {"instructions": len(every) - len(held_out), "generated": len(generated)}
    index = {"format": 1, "behind": BEHIND, "words": words, "trained_on": trained_on}
    index["training"] = counts | {"rounds": given.rounds, "seed": given.seed}

    def write(folder: Path, chosen: dict[str, float]) -> None:
        write_weights(folder / "landmark.json", index | chosen, {"landmark.onnx": network})

    agent = ("--agent", "landmark", "--landmark-source", "map", "--landmark-weights")
    write_best(write, ("sure", SURENESS), (inputs, agent), held_out, work, given.out)
    print(f"Use it with --agent landmark --landmark-weights {given.out}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run train-landmark", description=__doc__)
    add = parser.add_argument
    add("--graph", type=Path, default=SHARED / "touchdown/graph")
    add("--episodes", type=Path, default=SHARED / "map2seq/train-subset.json")
    add("--pois", type=Path, default=SHARED / "map2seq/pois.txt")
    add("--generated", type=int, default=60_000, help="routes to write instructions for")
    add("--rounds", type=int, default=14, help="each ends with a checkpoint")
    add("--batches", type=int, default=400, help="of 32 walks, in a round")
    add("--seed", type=int, default=0)
    add("--out", type=Path, default=Path("out/landmark"), help="its work/ holds the checkpoints")
    given = parser.parse_args()
    if min(given.rounds, given.batches) < 1:
        parser.error("--rounds and --batches must be 1 or more")
    torch.set_flush_denormal(True)
    try:
        make(given)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
