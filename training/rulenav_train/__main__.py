"""Trains a sign reader on drawings and photographs. After a kill, the same command resumes."""

import argparse
import shutil
import sys
from pathlib import Path

import huggingface_hub

from rulenav_train.export import export
from rulenav_train.job import Job, refuse_strangers, write_atomically
from rulenav_train.photographs import labels_in, pictures_in
from rulenav_train.program import SHARED, rulenav
from rulenav_train.training import Training

# Apart from those of the demo and the benchmarks.
FIRST_TOWN = 1000
MOST_TOWNS = 8
STREET_SETS = "australia bucharest-dashcam graffiti gtsdb-tiles gtsrb-crops shop-fronts"
PHOTOGRAPHS = [
    *(SHARED / name for name in ("backgrounds", "panoramas/amsterdam", "phone-photos")),
    *(SHARED.parent / "street-data/training" / name for name in STREET_SETS.split()),
]


def fetch_backbone(job: Job) -> None:
    file = Path(job.backbone)
    if not file.is_file():
        try:
            file = Path(huggingface_hub.hf_hub_download(job.backbone, "model.safetensors"))
        except (OSError, ValueError):
            raise ValueError(
                f"cannot download {job.backbone}. Check its name and the network, or give "
                "--backbone a .safetensors file, or none."
            ) from None
    shutil.copyfile(file, job.work / "backbone.safetensors")


def prepare(job: Job) -> None:
    if job.backbone != "none":
        fetch_backbone(job)
    packs = [word for pack in job.artwork for word in ("--artwork", pack)]
    catalogues = [word for file in job.catalogues for word in ("--catalogue", file)]
    rulenav("faces", *packs, *catalogues, "--out", job.work / "faces")
    render_streets(job)


def render_streets(job: Job) -> None:
    town = job.work / "town"
    for seed in range(FIRST_TOWN, FIRST_TOWN + min(job.scenes // 30_000 + 1, MOST_TOWNS)):
        shutil.rmtree(town, ignore_errors=True)
        rulenav("town", "--blocks", 3, "--seed", seed, "--out", town / "graph")
        rulenav("episodes", "--graph", town / "graph", "--count", 2, "--out", town / "episodes")
        inputs = ("--graph", town / "graph", "--episodes", town / "episodes")
        # At the fixed stand, Level 0 has no sign at all.
        rulenav("build", *inputs, "--siting", "fixed", "--seed", seed, "--out", town / "bench")
        nodes = [row.split(",")[0] for row in (town / "graph/nodes.txt").read_text().split()]
        chosen = nodes[::20] if job.scenes >= 20_000 else nodes[:6]
        view = ("--level", 0, "--width", 1280, "--height", 512, "--node", *chosen)
        rulenav("views", town / "bench", *view, "--out", job.work / f"streets/{seed}")
    shutil.rmtree(town)


def train(job: Job, out: Path) -> None:
    for folder in job.photographs:
        if not pictures_in(folder):
            raise ValueError(f"{folder}: it has no JPEG or PNG. Name --backgrounds that do.")
        labels_in(folder)
    refuse_strangers(out, "reader.json", ("detector.onnx", "classifier.onnx"))
    record = job.work / "job.txt"
    if not record.exists():
        print("Drawing signs and streets", flush=True)
        prepare(job)
        write_atomically(record, ascii(job).encode())
    if record.read_text() != ascii(job):
        raise ValueError(
            f"{job.work} holds a training with other options. Remove it, or name another --out."
        )
    training = Training(job, job.samples())
    training.run()
    export(job, training.classifier.model, training.detector.model, out)
    print(f"Use it with --reader {out}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run train", description=__doc__)
    add = parser.add_argument
    add("--out", type=Path, default=Path("out/reader"), help="its work/ holds the checkpoints")
    add("--catalogue", type=Path, nargs="+", default=[], help="files that extend the catalogue")
    add("--artwork", type=Path, nargs="*", default=[SHARED / "signs/mapillary-svg"], help="packs")
    add("--backgrounds", type=Path, nargs="*", default=PHOTOGRAPHS, help="folders of photographs")
    add("--backbone", default="timm/resnet18.tv_in1k", help="a ResNet-18's name or file, or none")
    add("--crops", type=int, default=1_100_000, help="samples for the classifier")
    add("--scenes", type=int, default=2_550_000, help="samples for the detector")
    add("--seed", type=int, default=0)
    given = parser.parse_args()
    if min(given.crops, given.scenes) < 256:
        parser.error("--crops and --scenes must be 256 or more")
    folders = (
        tuple(path.resolve() for path in paths)
        for paths in (given.artwork, given.catalogue, given.backgrounds)
    )
    artwork, catalogues, photographs = folders
    work = given.out.resolve() / "work"
    settings = given.backbone, given.crops, given.scenes, given.seed
    try:
        train(Job(work, artwork, catalogues, photographs, *settings), given.out)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
