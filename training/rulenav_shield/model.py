"""The network. src/rulenav/inference/transformer.cc runs the same one."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rulenav_shield.examples import Batch

HEAD_WIDTH = 16


def normalised(tokens: Tensor) -> Tensor:
    return functional.layer_norm(tokens, tokens.shape[-1:])


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attend = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.widen = nn.Linear(width, 2 * width)
        self.narrow = nn.Linear(2 * width, width)

    def forward(self, tokens: Tensor, kept: int) -> Tensor:
        parts = self.attend(normalised(tokens)).unflatten(2, (3, -1, HEAD_WIDTH))
        queries, keys, values = parts.permute(2, 0, 3, 1, 4)
        # For so few tokens, this is three times as quick as PyTorch's own attention.
        scores = queries[:, :, :kept] @ keys.transpose(2, 3) * HEAD_WIDTH**-0.5
        mixed = tokens[:, :kept] + self.mix((scores.softmax(3) @ values).transpose(1, 2).flatten(2))
        return mixed + self.narrow(self.widen(normalised(mixed)).relu())


class Transformer(nn.Module):
    def __init__(self, features: tuple[int, ...], width: int, depth: int, scores: int) -> None:
        super().__init__()
        self.kinds = nn.ModuleList(nn.Linear(each, 2 * width) for each in features)
        self.embed = nn.Linear(2 * width, width)
        self.score = nn.Linear(width, scores)
        self.blocks = nn.ModuleList(Block(width) for _ in range(depth))

    def forward(self, batch: Batch) -> Tensor:
        """The scores of the tokens that have labels."""
        kept = batch.labels.shape[1]
        parts = [layer(kind) for layer, kind in zip(self.kinds, batch.kinds, strict=True)]
        tokens = self.embed(torch.cat(parts, 1).relu())
        for block in self.blocks:
            tokens = block(tokens, kept if block is self.blocks[-1] else tokens.shape[1])
        return self.score(normalised(tokens)).float()

    def exported(self) -> bytes:
        parts = [torch.tensor([len(self.kinds)])]
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                parts += [torch.tensor(layer.weight.t().shape), layer.weight.t(), layer.bias]
        return b"".join(each.detach().float().cpu().numpy().tobytes() for each in parts)
