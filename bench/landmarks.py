"""The parts of the benchmark about landmarks, on map2seq's unseen dev split."""

import json
import os
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measuring import SHARED, Data, header, percent, row, rulenav, summary

POIS = SHARED / "map2seq/pois.txt"
# From pictures.
EPISODES = int(os.environ.get("RULENAV_LANDMARK_EPISODES", "200"))
AGENT = ("--agent", "landmark", "--landmark-source")
UNSHIELDED = ("--shield", "off", "--sight", "oracle")
Places = list[dict[str, Any]]


def shuffled(*keys: str) -> Callable[[Places], Places]:
    """Among the places that have a name. The lights stay."""

    def shuffle(places: Places) -> Places:
        named = [each for each in places if "name" in each]
        others = random.Random(0).sample(named, len(named))
        pairs = zip(named, others, strict=True)
        changed = [own | {key: other[key] for key in keys} for own, other in pairs]
        return changed + [each for each in places if "name" not in each]

    return shuffle


ABLATIONS: dict[str, Callable[[Places], Places]] = {
    "Names shuffled": shuffled("name"),
    "Names and kinds shuffled": shuffled("name", "kind"),
    "Places hidden": lambda places: [each for each in places if each["kind"] == "traffic light"],
    "Places and lights hidden": lambda _: [],
}


def level_zero_row(name: str, source: str, bench: Path, *options: str | int) -> None:
    result = summary(bench, *AGENT, source, "--level", 0, *UNSHIELDED, *options)
    low, high = (f"{100 * end:.0f}" for end in result["intervals"]["tc"])
    rest = percent(result, "spl"), percent(result, "ndtw"), f"{result['metrics']['spd']:.1f}"
    row(name, source, result["episodes"], f"{percent(result, 'tc')} ({low}-{high})", *rest)


def landmarks(data: Data, scratch: Path) -> None:
    bench, changed, file = scratch / "bench", scratch / "changed", scratch / "pois.jsonl"
    rulenav("build", *data.inputs("map2seq"), "--pois", POIS, "--out", bench)
    header("The landmark agent", "Landmarks", "Source", "Episodes", "TC", "SPL", "nDTW", "SPD")
    level_zero_row("All", "map", bench)
    places = [json.loads(line) for line in (bench / "pois.jsonl").read_text().splitlines()]
    for name, change in ABLATIONS.items():
        file.write_text("".join(json.dumps(each) + "\n" for each in change(places)))
        pois = ("--pois", file) if file.stat().st_size else ()
        rulenav("build", *data.inputs("map2seq"), *pois, "--out", changed)
        level_zero_row(name, "map", changed)
    for source in ("map", "pictures"):
        level_zero_row("All", source, bench, "--sample", EPISODES)
    rulenav("build", *data.inputs("touchdown"), "--pois", POIS, "--out", changed)
    level_zero_row("All, on Touchdown dev", "map", changed)


def landmark_levels(data: Data, scratch: Path) -> None:
    rulenav("build", *data.inputs("map2seq"), "--pois", POIS, "--out", scratch)
    title = f"The landmark agent from pictures alone, on {EPISODES} episodes"
    header(title, "Level", "Shield", "Legal TC", "TC", "SPL", "SPD", "CVR")
    for level in (4, 0, 1, 2, 3):
        for shield in ("off", "explore"):
            options = ("--level", level, "--shield", shield, "--sight", "builtin")
            result = summary(scratch, *AGENT, "pictures", *options, "--sample", EPISODES)
            shares = (percent(result, key) for key in ("legal_tc", "tc", "spl"))
            spd = f"{result['metrics']['spd']:.1f}"
            row(level, f"`{shield}`", *shares, spd, percent(result, "cvr"))
