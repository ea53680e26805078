"""The parts of the benchmark about pictures. They need the real panoramas of RULENAV_SHARED."""

import json
import math
import shutil
import statistics
import sys
from pathlib import Path

from measuring import ROOT, SHARED, Data, header, measure, row, rulenav, trials
from triangulation import misses

AMSTERDAM = SHARED / "panoramas/amsterdam"
COLLEGE_COURT = SHARED / "panoramas/college-court"
# The panoramas have no graph. This is where the camera car points in each, in the order of their
# names: model-labelled, from the mast on its roof.
AMSTERDAM_ROADS = (94, 90, 242, 333, 2, 211, 229, 23, 25, 87, 161, 83, 321, 350, 143)
EYE_HEIGHT = ("--eye-height", 2.1)


def has_panoramas() -> bool:
    if not AMSTERDAM.is_dir():
        print("\nSkipped for want of real panoramas: set RULENAV_SHARED.")
    return AMSTERDAM.is_dir()


def amsterdam(folder: Path, copies: int = 1) -> tuple[Path, Path]:
    """Each panorama in the middle of a straight street of its own, with a sign either way."""
    (folder / "images").mkdir(parents=True)
    nodes, links = [], []
    photographs = list(zip(sorted(AMSTERDAM.glob("*.jpg")), AMSTERDAM_ROADS, strict=True))
    for index, (photograph, road) in enumerate(photographs * copies):
        name = f"{photograph.stem}-{index}"
        (folder / f"images/{name}.jpg").symlink_to(photograph.resolve())
        lat, lng = 0.003 * (index // 30), 0.003 * (index % 30)
        nodes.append(f"{name},0,{lat},{lng}\n")
        for heading in (road, (road + 180) % 360):
            end, angle = f"unpictured-{index}-{heading}", math.radians(heading)
            nodes.append(f"{end},0,{lat + math.cos(angle) / 1e3},{lng + math.sin(angle) / 1e3}\n")
            links += [f"{name},{heading},{end}\n", f"{end},{(heading + 180) % 360},{name}\n"]
    (folder / "nodes.txt").write_text("".join(nodes))
    (folder / "links.txt").write_text("".join(links))
    trials("post", folder, folder / "bench")
    return folder / "bench", folder / "images"


def college_court(folder: Path) -> tuple[Path, Path]:
    """With a sign before every link."""
    trials("post", COLLEGE_COURT / "graph", folder / "bench")
    return folder / "bench", COLLEGE_COURT / "images"


def picture_speed(data: Data, scratch: Path) -> None:
    if not has_panoramas():
        return
    photograph = min(AMSTERDAM.glob("*.jpg"))
    rulenav("build", *data.inputs(), "--out", scratch / "bench")
    own = trials("views", scratch / "bench", photograph)
    script = ROOT / "bench/py360_view.py"
    peer = json.loads(
        measure(sys.executable, script, photograph, scratch / "bench/view.png").output
    )
    header("A view of 1024 by 1024 pixels and 120 degrees", "What", "Measured")
    for case in ("new heading", "same heading"):
        row(f"py360convert {peer['version']} with OpenCV, {case} each time", f"{peer[case]:.1f} ms")
    for cores, time in own["photograph"].items():
        ratios = (peer[case] / time for case in ("new heading", "same heading"))
        row(
            f"Of a photograph, new heading each time, {cores}",
            f"{time:.1f} ms, " + " and ".join(f"{ratio:.1f}x" for ratio in ratios),
        )
    row("PSNR between the two programs' views", f"{peer['psnr']:.1f} dB")
    for cores, time in own["rendered"].items():
        row(f"Rendered on Touchdown's graph at Level 4, {cores}", f"{time:.1f} ms")

    header("`inject` at 3000 by 1500, two signs each", "Panoramas", "A second", "Peak memory")
    for copies in (4, 40):
        bench, images = amsterdam(scratch / f"copies{copies}", copies)
        job = rulenav(
            "inject",
            bench,
            "--level",
            1,
            "--panoramas",
            images,
            *EYE_HEIGHT,
            "--road-model",
            "none",
        )
        count = len(list((bench / "level-1/panoramas").iterdir()))
        row(count, f"{count / job.seconds:.1f}", f"{job.megabytes:.0f} MB")


def fidelity(_: Data, scratch: Path) -> None:
    if not has_panoramas():
        return
    header(
        "Fidelity over the paper's crop: mean (worst)",
        *("Panoramas", "Signs that stand", "PSNR", "SSIM", "Width in px of 3000"),
    )
    for make in (amsterdam, college_court):
        bench, images = make(scratch / make.__name__)
        level: list[str | int | Path] = [bench, "--level", 1, "--panoramas", images]
        rulenav("inject", *level, *EYE_HEIGHT, "--road-model", "none")
        figures = json.loads(rulenav("quality", *level, "--json").output)
        planned = len((bench / "level-1/planned.jsonl").read_text().splitlines())
        labels = map(json.loads, (bench / "level-1/labels.jsonl").read_text().splitlines())
        widths = [
            3000 * sign["box"][2] / label["width"]
            for label in labels
            for sign in label["signs"]
            if sign["node"] == label["node"]
        ]
        row(
            make.__name__,
            f"{len(widths)} of {planned}",
            f"{figures['psnr']:.1f} ({figures['lowest_psnr']:.1f}) dB",
            f"{figures['ssim']:.4f} ({figures['lowest_ssim']:.4f})",
            f"{statistics.mean(widths):.0f} ({min(widths):.0f})",
        )

    header("Triangulated on College Court", "Signs", "Within 0.2 m", "Median", "Worst")
    metres = list(misses(scratch / "college_court/bench", EYE_HEIGHT[1]))
    close = sum(miss <= 0.2 for miss in metres)
    row(len(metres), close, f"{statistics.median(metres):.3f} m", f"{max(metres):.3f} m")


def kerbs(_: Data, _scratch: Path) -> None:
    """Writes the feet of 40 poles in Amsterdam to out/kerbs, for judging by eye."""
    if not has_panoramas():
        return
    folder = ROOT / "out/kerbs"
    shutil.rmtree(folder, ignore_errors=True)
    bench, images = amsterdam(folder, copies=2)
    # Each panorama has a sign on the right kerb either way; five have a copy with them on the left.
    file = bench / "level-1/postings.jsonl"
    rows = (line.split(",") for line in (bench / "graph/nodes.txt").read_text().splitlines())
    nodes = {name: {"lat": float(lat), "lng": float(lng)} for name, _, lat, lng in rows}
    signs = []
    for sign in map(json.loads, file.read_text().splitlines()):
        copy = int(sign["node"].rpartition("-")[2]) - len(AMSTERDAM_ROADS)
        if copy >= 0:
            if copy % 3:
                continue
            ahead = math.radians(sign["facing"] + 180)
            east, north = (
                6 * math.sin(ahead) - 4.5 * math.cos(ahead),
                6 * math.cos(ahead) + 4.5 * math.sin(ahead),
            )
            node = nodes[sign["node"]]
            position = {"lat": node["lat"] + north / 111_195, "lng": node["lng"] + east / 111_195}
            sign |= {"position": position, "regulation": 0}
        signs.append(json.dumps(sign) + "\n")
    file.write_text("".join(signs))
    rulenav("audit", bench, "--recompile")
    pictures = ("--panoramas", images, *EYE_HEIGHT, "--road-model", "dinov2")
    print(f"\n{rulenav('inject', bench, '--level', 1, *pictures).output}")
    measure(sys.executable, ROOT / "bench/pole_sheet.py", bench / "level-1", folder / "sheet.png")
    print(f"Wrote {folder / 'sheet.png'}")
