"""Writes the reader: both networks as 8-bit ONNX, with thresholds chosen on synthetic pictures."""

import json
import logging
import warnings
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnx
import torch
from onnxruntime import quantization

from rulenav_train import thresholds
from rulenav_train.camera import TONE
from rulenav_train.chance import Chance
from rulenav_train.crops import any_crop
from rulenav_train.ink import Array
from rulenav_train.job import Job, write_atomically
from rulenav_train.mining import VIEW
from rulenav_train.networks import CROP, MARGIN, Block
from rulenav_train.scenes import any_scene, empty_street

FORMAT = 3


class Examples:
    def __init__(self, pictures: list[Array]) -> None:
        self.left = iter(pictures)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"picture": picture[None]} for picture in self.left), None)


def take_bytes_as_they_are(file: Path) -> None:
    """Removes the step by which the detector's bytes become floats, and then the same bytes."""
    model = onnx.load(file)
    cast, first = (
        next(node for node in model.graph.node if node.op_type == op)
        for op in ("Cast", "QuantizeLinear")
    )
    model.graph.ClearField("value_info")
    for node in (cast, first):
        node.op_type = "Identity"
        del node.input[1:], node.attribute[:]
    onnx.save(model, file)


def quantise(model: Any, examples: list[Array], any_size: bool, file: Path) -> None:
    logging.disable(logging.WARNING)
    model = model.cpu().to(memory_format=torch.contiguous_format).eval()
    # The exporter folds normalisations wrongly where two convolutions share an input.
    for block in [each for each in model.modules() if isinstance(each, Block) and each.downsample]:
        block.downsample = torch.nn.Sequential(torch.nn.utils.fuse_conv_bn_eval(*block.downsample))
    free = torch.export.Dim
    shape = {1: 16 * free("rows"), 2: 16 * free("columns")} if any_size else {0: free("crops")}
    with warnings.catch_warnings(action="ignore"), redirect_stdout(None):
        exported = torch.onnx.export(
            model,
            (torch.from_numpy(np.array(examples[: 1 if any_size else 2])),),
            input_names=["picture"],
            output_names=["output"],
            opset_version=18,
            dynamic_shapes=(shape,),
        ).model_proto
    # These hold the paths of the machine that trained it.
    graph = exported.graph
    for part in (exported, graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        part.ClearField("metadata_props")
    exact = file.with_suffix(".exact.onnx")
    onnx.save(exported, exact)
    with torch.no_grad():
        own = model(torch.from_numpy(examples[0][None]))[0].numpy()
    if not np.allclose(thresholds.outputs_of(exact, examples[:1])[0], own, atol=0.01):
        raise ValueError(f"{exact}: it differs from the trained network. Use the pinned packages.")
    convolutions, products = ([n for n in graph.node if n.op_type == op] for op in ("Conv", "Gemm"))
    as_they_are = {convolutions[0].input[0]: [{"rmin": np.float32(0), "rmax": np.float32(255)}]}
    quantization.quantize_static(
        exact,
        file,
        Examples(examples),
        op_types_to_quantize=["Conv", "Relu", "MaxPool", "Add", "Gemm"],
        # Logits and positions could not share a scale.
        nodes_to_exclude=[node.name for node in products[-1:]],
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        # With all eight bits, sums overflow on processors without VNNI.
        reduce_range=True,
        extra_options={"TensorQuantOverrides": as_they_are} if any_size else {},
    )
    if any_size:
        take_bytes_as_they_are(file)


def export(job: Job, classifier: Any, detector: Any, out: Path) -> None:
    samples, chance = job.samples(held_out=True), Chance(f"{job.seed} validation")
    classes = len(samples.faces.names)
    crops = [any_crop(samples, chance) for _ in range(min(job.crops // 8, 6000))]
    pictures = [crop.photograph(chance) for crop in crops]
    scenes = [any_scene(samples, chance) for _ in range(min(job.scenes // 8, 1500))]
    streets = (empty_street(samples, chance, VIEW) for _ in range(min(job.scenes // 64, 5000)))
    posted, empty = ([(s.photograph(chance), s.signs) for s in each] for each in (scenes, streets))
    toned = [cv2.LUT(pixels, TONE) for pixels, _ in posted[:300]]
    examples = {"classifier": pictures[:400], "detector": toned}
    for model, (network, each) in zip((classifier, detector), examples.items(), strict=True):
        quantise(model, each, network == "detector", job.work / f"{network}.onnx")

    figures = thresholds.assess_classifier(job.work / "classifier.onnx", crops, pictures)
    temperature = figures.pop("temperature")
    false, true = (
        thresholds.read_all(job.work, each, temperature, classes) for each in (empty, posted)
    )
    chosen = thresholds.choose(false, true, samples.faces.restrictions)
    count = sum(label in samples.faces.restrictions for _, signs in posted for _, label in signs)
    figures["restrictions_read"] = round(chosen.pop("restrictions_read") / max(count, 1), 4)
    print(f"On held-out synthetic pictures: {figures}\nChosen: {chosen}")
    index = {
        "format": FORMAT,
        "categories": samples.faces.categories,
        "crop": CROP,
        "margin": MARGIN,
        "temperature": temperature,
        **chosen,
        "tone": TONE.tolist(),
        "training": {
            "backbone": Path(job.backbone).name,
            "crops": job.crops,
            "scenes": job.scenes,
            "seed": job.seed,
        },
        "validation": figures,
    }
    out.mkdir(parents=True, exist_ok=True)
    # Without its index a folder is no reader, so a kill leaves no mixture of two.
    (out / "reader.json").unlink(missing_ok=True)
    for network in examples:
        write_atomically(out / f"{network}.onnx", (job.work / f"{network}.onnx").read_bytes())
    write_atomically(out / "reader.json", f"{json.dumps(index)}\n".encode())
