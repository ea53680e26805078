"""Exports a model to ONNX with its preprocessing, so that it takes an RGB picture of any size."""

import logging
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import TensorProto, helper
from PIL.Image import Resampling

from rulenav_ml.networks import Network, load


class Normalised(torch.nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        # As an attribute, its weights are exported.
        self.model = network.model
        self.mean = torch.nn.Buffer(torch.tensor(network.processor.image_mean).view(1, 3, 1, 1))
        self.std = torch.nn.Buffer(torch.tensor(network.processor.image_std).view(1, 3, 1, 1))

    def forward(self, resized: torch.Tensor) -> Any:
        return self.network.output((resized.clamp(0, 255) / 255 - self.mean) / self.std)


def prepend_resize(file: Path, size: list[int], resample: int) -> None:
    """With these settings ONNX's Resize is Pillow's."""
    model = onnx.load(file, load_external_data=False)
    graph = model.graph
    graph.initializer.append(helper.make_tensor("resize_to", TensorProto.INT64, [4], [1, 3, *size]))
    front = [
        helper.make_node("Cast", ["picture"], ["floats"], to=TensorProto.FLOAT),
        helper.make_node("Transpose", ["floats"], ["planes"], perm=[0, 3, 1, 2]),
        helper.make_node(
            "Resize",
            ["planes", "", "", "resize_to"],
            ["resized"],
            mode="cubic" if resample == Resampling.BICUBIC else "linear",
            antialias=1,
            cubic_coeff_a=-0.5,
            exclude_outside=1,
        ),
    ]
    for position, node in enumerate(front):
        graph.node.insert(position, node)
    graph.input[0].CopyFrom(
        helper.make_tensor_value_info("picture", TensorProto.UINT8, [1, "height", "width", 3])
    )
    onnx.save(model, file)


def export(source: str, file: str) -> dict[str, Any]:
    network = load(source, None)
    size = [network.processor.size["height"], network.processor.size["width"]]
    for chatty in ("torch.onnx", "onnxscript"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Normalised(network).eval(),
            (torch.zeros(1, 3, *size),),
            file,
            input_names=["resized"],
            output_names=["output"],
            opset_version=18,
            dynamo=True,
            external_data=True,
            verbose=False,
        )
    prepend_resize(Path(file), size, network.processor.resample)
    labels = network.config.id2label if network.kind == "segformer" else {}
    return {
        "kind": network.kind,
        "revision": network.config._commit_hash,
        "classes": [labels[index] for index in sorted(labels)],
    }
