"""What each network is to get right. Each gives a loss for every example of a batch."""

import torch
from torch import Tensor
from torch.nn import functional

from rulenav_shield.examples import Batch

CAUSE_WEIGHT = 0.3
ON_ITS_WAY_WEIGHT = 2


def association_loss(scores: Tensor, batch: Batch) -> Tensor:
    """For whether a move is forbidden, and for how and by which sign.

    The move's label is 0 if it is legal, 1 if it is closed and 2 if it is banned. A sign's is 1 if
    it says so.
    """
    verdicts, causes = batch.labels[:, 0], batch.labels[:, 1:] > 0
    logs = scores.flatten(1).log_softmax(1).view_as(scores)
    legal, signs = logs[:, 0].logsumexp(1), logs[:, 1:]
    forbidden = signs.flatten(1).logsumexp(1)
    kinds = torch.where((verdicts == 1)[:, None], signs[..., 0], signs[..., 1])
    # If the map has none of the signs that forbid it, any may take the blame.
    blamed = causes | ~causes.any(1, keepdim=True)
    cause = kinds.masked_fill(~blamed, -1e4).logsumexp(1) - forbidden
    return -torch.where(verdicts == 0, legal, forbidden + CAUSE_WEIGHT * cause)


def prospects_loss(scores: Tensor, batch: Batch) -> Tensor:
    """For whether each place is on the policy's way, and for the metres from each exit.

    An exit's label is in units of 300 m, and is 0 if it is closed. Its loss is a gamma
    distribution's, which is least where the score is the logarithm of the mean.
    """
    counts = [kind.shape[1] for kind in batch.kinds]
    _, places, exits = scores[..., 0].split(counts, 1)
    _, on_its_way, lengths = batch.labels.split(counts, 1)
    wrong = functional.binary_cross_entropy_with_logits(places, on_its_way, reduction="none")
    ratios = lengths.clamp_min(0.01) * (-exits).exp()
    deviance = torch.where(lengths > 0, ratios - ratios.log() - 1, 0)
    return (ON_ITS_WAY_WEIGHT * wrong.sum(1) + deviance.sum(1)) / 10
