"""Where the networks are trained, and how precisely."""

from typing import Any

import torch

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HALVED = DEVICE.type == "cuda" or torch.cpu._is_avx512_bf16_supported()


def halved() -> Any:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=HALVED)
