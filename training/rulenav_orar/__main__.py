"""Trains ORAR's no-image model. After a kill, the same command resumes."""

import argparse
import hashlib
import sys
from pathlib import Path

from rulenav_orar.demonstrations import Demonstration, vocabulary_of
from rulenav_orar.model import STEPS, exported
from rulenav_orar.training import train
from rulenav_train.agent_weights import write_best, write_weights
from rulenav_train.job import refuse_strangers
from rulenav_train.program import SHARED, rulenav

HELD_OUT_EVERY = 10
STOP_BIASES = (0, 0.5, 1, 1.5)


def demonstrations(*arguments: object) -> list[Demonstration]:
    lines = rulenav("demonstrations", "--dialect", "touchdown", *arguments).splitlines()
    parsed = map(Demonstration.parse, lines)
    return [each for each in parsed if len(each.actions) <= STEPS]


def make(given: argparse.Namespace) -> None:
    refuse_strangers(given.out, "orar.json", ("encoder.onnx", "decoder.onnx", "trained_on.txt"))
    inputs = ("--graph", given.graph, "--episodes", given.episodes)
    every = demonstrations(*inputs)
    if len(every) < HELD_OUT_EVERY:
        raise ValueError(f"only {len(every)} routes can be used. Give {HELD_OUT_EVERY} or more.")
    held_out = every[::HELD_OUT_EVERY]
    written = [each for number, each in enumerate(every) if number % HELD_OUT_EVERY]
    routes = demonstrations(*inputs, "--generated", given.generated, "--seed", given.seed)
    words = vocabulary_of(written)

    # Other data or options get a checkpoint of their own.
    job = ascii((every, given.generated, given.epochs, given.seed)).encode()
    work = given.out / "work" / hashlib.sha256(job).hexdigest()[:12]
    work.mkdir(parents=True, exist_ok=True)
    model = train(written, routes, held_out, words, given.epochs, given.seed, work / "model.pt")

    # The held-out instructions count too, as they choose the bias.
    trained_on = "".join(sorted({f"{each.fingerprint}\n" for each in every}))
    networks = exported(model) | {"trained_on.txt": trained_on.encode()}
    counts = {"instructions": len(written), "generated_routes": len(routes), "epochs": given.epochs}
    index = {"format": 1, "steps": STEPS, "words": words, "training": counts | {"seed": given.seed}}

    def write(folder: Path, chosen: dict[str, float]) -> None:
        write_weights(folder / "orar.json", index | chosen, networks)

    options, ids = (inputs, ("--agent", "orar", "--orar")), {each.id for each in held_out}
    write_best(write, ("stop_bias", STOP_BIASES), options, ids, work, given.out)
    print(f"Use it with --agent orar --orar {given.out}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run train-orar", description=__doc__)
    add = parser.add_argument
    add("--graph", type=Path, default=SHARED / "touchdown/graph")
    add("--episodes", type=Path, default=SHARED / "map2seq/train-subset.json")
    add("--generated", type=int, default=20_000, help="routes to write instructions for")
    add("--epochs", type=int, default=100)
    add("--seed", type=int, default=0)
    add("--out", type=Path, default=Path("out/orar"), help="its work/ holds the checkpoints")
    given = parser.parse_args()
    if given.epochs < 1:
        parser.error("--epochs must be 1 or more")
    try:
        make(given)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
