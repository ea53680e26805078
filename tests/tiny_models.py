"""Saves a model with the real architecture and tiny random weights: tiny_models.py KIND FOLDER.

It runs in the `ml` environment.
"""

import json
import sys
from pathlib import Path
from unittest import mock

import torch
import transformers
from PIL import Image


def segformer(folder):
    """With a picture, and the road that `transformers` finds in it."""
    config = transformers.SegformerConfig(
        depths=[1] * 4,
        hidden_sizes=[8, 16, 24, 32],
        num_attention_heads=[1] * 4,
        decoder_hidden_size=16,
        initializer_range=0.2,
        id2label={0: "sidewalk", 1: "road", 2: "sky"},
    )
    model = transformers.SegformerForSemanticSegmentation(config).eval()
    processor = transformers.SegformerImageProcessor(size={"height": 128, "width": 128})
    picture = Image.effect_mandelbrot((300, 450), (-2, -1.5, 1, 1.5), 30)
    picture = Image.merge("RGB", (picture, picture.rotate(90), picture.rotate(200)))
    picture.save(folder / "picture.png")
    pixels = processor(picture, return_tensors="pt")
    # Otherwise one class wins everywhere.
    model.decode_head.classifier.bias.data -= model(**pixels).logits[0].mean((1, 2)).detach()
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    road = model(**pixels).logits[0].argmax(0) == 1
    (folder / "road.json").write_text(json.dumps(road.int().tolist()))


def grounding_dino(folder):
    # The model knows BERT's special tokens by their ids.
    words = {0: "[PAD]", 100: "[UNK]", 101: "[CLS]", 102: "[SEP]", 103: "[MASK]", 1012: "."}
    words |= {1: "a", 2: "traffic", 3: "sign"}
    vocabulary = {words.get(index, f"[unused{index}]"): index for index in range(1013)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    swin = transformers.SwinConfig(
        embed_dim=8, depths=[1, 2, 1], num_heads=[1] * 3, window_size=4, out_indices=[2, 3]
    )
    bert = transformers.BertConfig(
        vocab_size=1013,
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
    )
    config = transformers.GroundingDinoConfig(
        backbone_config=swin,
        text_config=bert,
        num_queries=20,
        num_feature_levels=3,
        d_model=32,
        encoder_layers=1,
        encoder_ffn_dim=32,
        encoder_attention_heads=2,
        decoder_layers=2,
        decoder_ffn_dim=32,
        decoder_attention_heads=2,
    )
    model = transformers.GroundingDinoForObjectDetection(config)
    # Boxes and sampling offsets start at zero, which would hide their layers from a comparison.
    for weights in model.parameters():
        weights.data += 0.05 * torch.randn_like(weights)
    model.model.decoder.layer_norm.weight.data *= 0.2
    model.save_pretrained(folder)
    size = {"shortest_edge": 200, "longest_edge": 333}
    transformers.GroundingDinoImageProcessor(size=size).save_pretrained(folder)


def flux(folder):
    import diffusers
    import peft
    from diffusers.pipelines.flux import ReduxImageEncoder

    transformer = diffusers.FluxTransformer2DModel(
        in_channels=24,
        out_channels=4,
        num_layers=1,
        num_single_layers=1,
        attention_head_dim=16,
        num_attention_heads=2,
        joint_attention_dim=4096,
        pooled_projection_dim=768,
        guidance_embeds=True,
        axes_dims_rope=(4, 4, 8),
    )
    vae = diffusers.AutoencoderKL(
        down_block_types=("DownEncoderBlock2D",) * 2,
        up_block_types=("UpDecoderBlock2D",) * 2,
        block_out_channels=(4, 4),
        latent_channels=1,
        norm_num_groups=1,
        shift_factor=0.1,
    )
    scheduler = diffusers.FlowMatchEulerDiscreteScheduler()
    painter = diffusers.FluxFillPipeline(scheduler, vae, None, None, None, None, transformer)
    painter.save_pretrained(folder / "fill")
    transformer.add_adapter(peft.LoraConfig(r=2, target_modules=["to_q"], init_lora_weights=False))
    painter.save_lora_weights(folder / "lora", peft.get_peft_model_state_dict(transformer))

    vision = transformers.SiglipVisionConfig(
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        image_size=32,
    )
    diffusers.FluxPriorReduxPipeline(
        transformers.SiglipVisionModel(vision),
        transformers.SiglipImageProcessor(size={"height": 32, "width": 32}),
        ReduxImageEncoder(redux_dim=16),
    ).save_pretrained(folder / "redux")


def perceptual(folder):
    """Under the names that torch.hub would give the real weights."""
    import torch_fidelity.feature_extractor_inceptionv3 as inception
    import torchvision

    checkpoints = folder / "hub/checkpoints"
    checkpoints.mkdir(parents=True)
    alexnet = Path(torchvision.models.AlexNet_Weights.DEFAULT.url).name
    torch.save(torchvision.models.alexnet().half().state_dict(), checkpoints / alexnet)
    network = inception.FeatureExtractorInceptionV3
    with (
        mock.patch.object(inception, "load_state_dict_from_url"),
        mock.patch.object(network, "load_state_dict"),
    ):
        weights = network("inception", ["2048"]).state_dict()
    for value in weights.values():
        if value.ndim == 4:
            torch.nn.init.kaiming_normal_(value)
    torch.save(weights, checkpoints / Path(inception.URL_INCEPTION_V3).name)


if __name__ == "__main__":
    torch.manual_seed(0)
    globals()[sys.argv[1]](Path(sys.argv[2]))
