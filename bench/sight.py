"""The parts of the benchmark about sights. The zero-shot one has the real `small` models."""

import csv
import json
from pathlib import Path
from typing import Any

from measuring import FIXED, SHARED, Data, header, percent, row, rulenav, summary, trials
from pictures import COLLEGE_COURT, EYE_HEIGHT, has_panoramas

ORACLE = ("--sight", "oracle")
SMALL = ("--models", "small")
SIGHTS = (("--sight", "builtin"), ("--sight", "zero-shot", *SMALL))


def share(figure: Any) -> str:
    if not figure["of"]:
        return ""
    low, high = figure["interval"]
    return f"{figure['rate']:.1%} of {figure['of']} ({100 * low:.1f} to {100 * high:.1f})"


def score_photos(sight: tuple[str, ...], *sets: tuple[str, ...]) -> None:
    shares = ("found", "right", "restrictions_read", "restrictions_invented")
    header(f"`{sight[1]}`", "Set", *shares, "Strays a photo", "False boxes", "Calibration error")
    for name, *options in sets:
        job = rulenav("eval-sight", SHARED / "signs" / name, *sight, *options, "--json")
        score = json.loads(job.output)
        strays = score["stray_restrictions_a_photo"]
        row(
            " ".join([name, *options]),
            *(share(score[key]) for key in shares),
            f"{strays['rate']:.3f} {strays['interval']}",
            f"{score['false_boxes']}: {score['false_boxes_by_class']}",
            score["calibration_error"],
        )


def reader(_: Data, _scratch: Path) -> None:
    if not has_panoramas():
        return
    names = ("gtsrb-crops", "gtsdb-scenes", "indonesia-closeups", "us-dashcam")
    score_photos(SIGHTS[0], *((name,) for name in names), ("us-dashcam", "--true-boxes"))
    corners = trials("corners", 1500)
    header("Corners of rendered signs of 24 px or more", *corners)
    row(*(f"{value:.3g}" for value in corners.values()))


def photos(_: Data, _scratch: Path) -> None:
    """The zero-shot sight is slow, so both read a sample of the larger sets."""
    if not has_panoramas():
        return
    samples = (("gtsrb-crops", "--limit", "430"), ("gtsdb-scenes", "--limit", "20"))
    for sight in SIGHTS:
        score_photos(sight, *samples, ("indonesia-closeups",))


def grounders(_: Data, _scratch: Path) -> None:
    for model in ("google/siglip-base-patch16-224", "google/siglip2-base-patch16-224"):
        sight = ("--grounder", model, *SMALL, "--true-boxes")
        score_photos(sight, ("indonesia-closeups",), ("us-dashcam",))


def compare(title: str, bench: Path, *options: str | int | Path) -> None:
    print("\nThe agent is `follower`, which knows the route.")
    header(title, "Shield", "CVR", "Legal TC", "Interventions", "Sight")
    report("`off`", bench, *options, *ORACLE, "--shield", "off")
    report("`explore`, oracle sight", bench, *options, *ORACLE)


def report(name: str, bench: Path, *options: str | int | Path) -> None:
    result = summary(bench, "--level", 4, *options)
    figures = percent(result, "cvr"), percent(result), result["totals"]["interventions"]
    row(name, *figures, json.dumps(result.get("sight", "")))


def college_court(scratch: Path, *artwork: str | Path) -> tuple[Path, tuple[str | Path, ...]]:
    """The benchmark, and the options that name its pictures."""
    graph, episodes, bench = COLLEGE_COURT / "graph", scratch / "episodes", scratch / "bench"
    lengths = ("--min-moves", 8, "--max-moves", 15)
    rulenav("episodes", "--graph", graph, "--count", 40, *lengths, "--out", episodes)
    rulenav("build", "--graph", graph, "--episodes", episodes, *FIXED, "--out", bench)
    pictures = ("--panoramas", COLLEGE_COURT / "images", *artwork)
    rulenav("inject", bench, "--level", 4, *pictures, *EYE_HEIGHT, "--road-model", "none")
    return bench, pictures


def pack_of_photos(pack: Path) -> set[str]:
    """The labelled signs, in CityNav-Rules' layout. Returns the designs."""
    # Here, since the peak memory of each process that we start includes our own.
    import cv2

    designs = {"no-entry": 17, "no-left": 67, "no-right": 72, "no-u-turn": 73}
    for name in ("gtsrb-crops", "indonesia-closeups"):
        folder = SHARED / "signs" / name
        for index, label in enumerate(
            csv.DictReader((folder / "labels.csv").read_text().splitlines())
        ):
            if not label["citynav_id"] and label["rule"] not in designs:
                continue
            photo = cv2.imread(str(folder / label["file"]))
            if label["x0"]:
                x0, y0, x1, y1 = (int(label[key]) for key in ("x0", "y0", "x1", "y1"))
                photo = photo[y0:y1, x0:x1]
            design = pack / f"{int(label['citynav_id'] or designs[label['rule']]):05}"
            design.mkdir(parents=True, exist_ok=True)
            cv2.imwrite(str(design / f"{name}-{index}.png"), photo)
    return {design.name for design in pack.iterdir()}


def photo_artwork(_: Data, scratch: Path) -> None:
    if not has_panoramas():
        return
    designs = pack_of_photos(scratch / "pack")
    bench, pictures = college_court(scratch, "--artwork", scratch / "pack")
    catalogue = map(json.loads, rulenav("rules", "--json").output.splitlines())
    covered = {c["name"] for c in catalogue if designs & {d["id"] for d in c["designs"]}}
    signs = [
        json.loads(line)["category"]
        for line in (bench / "level-4/postings.jsonl").read_text().splitlines()
    ]
    drawn = [sign for sign in signs if sign not in covered]
    print(f"\nOf {len(signs)} signs, these have no photograph and are drawn: {drawn}")
    compare("College Court at Level 4, with photo crops as artwork", bench)
    report("`explore`, `builtin`", bench, *pictures, *SIGHTS[0])
