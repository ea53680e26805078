"""Storing an agent's weights, and choosing their one free setting."""

import json
import shutil
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from rulenav_train.job import write_atomically
from rulenav_train.program import rulenav


def write_weights(index_file: Path, index: object, files: Mapping[str, bytes]) -> None:
    index_file.parent.mkdir(parents=True, exist_ok=True)
    # Without its index a folder is no model, so a kill leaves no mixture of two.
    index_file.unlink(missing_ok=True)
    for name, content in files.items():
        write_atomically(index_file.parent / name, content)
    write_atomically(index_file, f"{json.dumps(index)}\n".encode())


def write_best(
    write: Callable[[Path, dict[str, float]], None],
    setting: tuple[str, Sequence[float]],
    options: tuple[Sequence[object], Sequence[object]],
    held_out: Collection[object],
    work: Path,
    out: Path,
) -> None:
    """Writes the weights with that value of the setting which completes most held-out routes.

    The options are those of `build`, and those of `run` up to the folder of the weights.
    """
    (name, values), (inputs, agent) = setting, options
    shutil.rmtree(work / "bench", ignore_errors=True)
    rulenav("build", *inputs, "--out", work / "bench")
    plainly = ("--level", 0, "--shield", "off", "--sight", "oracle", "--overwrite")
    figures, trial = {}, work / "trial"
    for value in values:
        write(trial, {name: value})
        rulenav("run", work / "bench", *agent, trial, *plainly, "--out", trial / "run")
        lines = map(json.loads, (trial / "run/episodes.jsonl").read_text().splitlines())
        figures[value] = sum(line["tc"] for line in lines if line["id"] in held_out) / len(held_out)
        print(f"{name} {value}: TC {figures[value]:.1%} on {len(held_out)} held-out routes")
    best = max(values, key=figures.__getitem__)
    write(out, {name: best, "held_out_tc": figures[best]})
