"""The models that rulenav knows, as `transformers` runs them."""

from functools import cache
from typing import Any

import torch
import transformers
from PIL import Image

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class Network:
    """Turns the pixels that its processor prepares into the one output that rulenav uses."""

    def __init__(self, source: str, revision: str | None) -> None:
        self.source = source
        self.revision = revision
        self.config = transformers.AutoConfig.from_pretrained(source, revision=revision)
        self.kind = self.config.model_type
        classes = {
            "siglip": transformers.SiglipModel,
            "segformer": transformers.SegformerForSemanticSegmentation,
        }
        if self.kind not in classes:
            raise ValueError(f"it is a {self.kind} model, not one of: {', '.join(classes)}")
        self.model = classes[self.kind].from_pretrained(
            source, revision=revision, dtype=torch.float32
        )
        self.processor = transformers.AutoImageProcessor.from_pretrained(source, revision=revision)

    def output(self, pixels: torch.Tensor) -> Any:
        if self.kind == "siglip":
            return self.model.vision_model(pixel_values=pixels).pooler_output
        return self.model(pixel_values=pixels).logits


@cache
def load(source: str, revision: str | None) -> Network:
    return Network(source, revision)


def reference_output(source: str, revision: str | None, image: str) -> Any:
    network = load(source, revision)
    pixels = network.processor(Image.open(image).convert("RGB"), return_tensors="pt").pixel_values
    with torch.inference_mode():
        return network.output(pixels).flatten().tolist()


@cache
def tokenizer(source: str, revision: str | None) -> Any:
    return transformers.AutoTokenizer.from_pretrained(source, revision=revision)


def embed_text(source: str, revision: str | None, text: str) -> Any:
    network = load(source, revision)
    # SigLIP was trained on lower case, padded to the full length, with no attention mask.
    tokens = tokenizer(source, revision)(
        text.lower(),
        padding="max_length",
        max_length=network.config.text_config.max_position_embeddings,
        truncation=True,
        return_tensors="pt",
    )
    with torch.inference_mode():
        return network.model.text_model(input_ids=tokens.input_ids).pooler_output[0].tolist()
