"""Leaves signs out of the association's examples.

The benchmarks post most rules twice or more, and real cities often once. The network must not learn
to doubt a sign that has no companion.
"""

import torch

from rulenav_shield.examples import Batch

SHARE_THINNED = 0.3


def thinned(batch: Batch) -> Batch:
    """Some batches keep only some of their signs. A forbidden move keeps one that forbids it."""
    move, signs, links = batch.kinds
    if signs.shape[1] < 2 or torch.rand(()) > SHARE_THINNED:
        return batch
    verdicts, causes = batch.labels[:, :1], batch.labels[:, 1:]
    spared = (causes + torch.rand_like(causes)).argmax(1, keepdim=True)
    ranks = torch.rand_like(causes).scatter(1, spared, 1)
    count = int(torch.randint(signs.shape[1] // 2, signs.shape[1], ()))
    kept = ranks.topk(count).indices
    labels = torch.cat((verdicts, causes.gather(1, kept)), 1)
    kinds = [move, signs.take_along_dim(kept[..., None], 1), links]
    return Batch(labels, kinds, batch.weights, batch.source)
