"""Trains an agent that heeds signs with no shield, and sets it against its rule-blind twin.

    rulenav build --graph GRAPH --train TRAIN.json --dev DEV.json --out bench
    python train_agent.py bench --out trained

The twin learns to follow instructions by copying the teacher where there are no signs. The agent is
the twin with a small network on top, which learns by DAgger when the signs overrule it. It needs
PyTorch and Gymnasium. See docs/training.md.
"""

import argparse
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, one_hot
from tqdm import trange

import rulenav
from rulenav.gym import Observer

ACTIONS = len(rulenav.ACTIONS)
MAX_ACTIONS = 120
OBSERVER = Observer(max_tokens=96)
WITH_SIGNS = Observer(max_tokens=96, signs=True)
IGNORED = -100
Seen = Mapping[str, Tensor]


def tensors(observation: Mapping[str, Any]) -> Seen:
    return {name: torch.as_tensor(value) for name, value in observation.items()}


def stacked(observations: list[Seen], axis: int = 0) -> Seen:
    return {
        name: torch.stack([each[name] for each in observations], axis) for name in observations[0]
    }


def senses_of(seen: Seen) -> Tensor:
    """The shape of the place, and the last action."""
    turns, exists = seen["exits"], seen["exit_mask"]
    sectors = torch.linspace(-0.75, 1, 8)
    nearness = torch.cos(torch.pi * (turns[..., None] - sectors)).clamp(min=0) ** 8
    exits = one_hot(exists.sum(-1).long().clamp(max=5), 6)
    last = one_hot(seen["last_action"], ACTIONS + 1)
    return torch.cat([(exists[..., None] * nearness).amax(-2), exits, last, 2 * seen["turn"]], -1)


class Twin(nn.Module):
    """Two recurrent layers, with attention over the instruction between them."""

    def __init__(self, width: int = 96) -> None:
        super().__init__()
        self.words = nn.Embedding(4096, 32, padding_idx=0)
        # A word that training never met then stays near zero.
        nn.init.normal_(self.words.weight, std=0.05)
        self.encoder = nn.LSTM(32, width // 2, batch_first=True, bidirectional=True)
        self.first = nn.LSTM(21, width, batch_first=True)
        self.attention = nn.MultiheadAttention(width, 2, batch_first=True)
        self.second = nn.LSTM(2 * width + 21, width, batch_first=True)
        self.drop, self.actions = nn.Dropout(0.3), nn.Linear(width, ACTIONS)

    def encode(self, tokens: Tensor) -> Tensor:
        encoded: Tensor = self.encoder(self.drop(10 * self.words(tokens)))[0]
        return encoded

    def forward(
        self, tokens: Tensor, text: Tensor, senses: Tensor, state: Any = (None, None)
    ) -> tuple[Tensor, Any]:
        """`senses` is episodes by steps by features."""
        walked, first = self.first(senses, state[0])
        padding = (tokens == 0) & (torch.arange(tokens.shape[1]) > 0)
        read = self.attention(walked, text, text, padding, need_weights=False)[0]
        both, second = self.second(
            torch.cat([self.drop(torch.cat([walked, read], -1)), senses], -1), state[1]
        )
        return self.actions(self.drop(both)), (first, second)

    def act(self, seen: Seen, memory: dict[str, Any]) -> Tensor:
        """One step of episodes that began together."""
        if not memory:
            memory.update(text=self.encode(seen["instruction"]), state=(None, None))
        logits, memory["state"] = self(
            seen["instruction"], memory["text"], senses_of(seen)[:, None], memory["state"]
        )
        return torch.argmax(logits[:, 0], -1)


def cues_of(seen: Seen, proposed: Tensor) -> Tensor:
    """What the network on top is given: the twin's action, the place, and the sight's readings."""
    readings = [seen[name] for name in ("risk_ahead", "risks", "exits")]
    return torch.cat([one_hot(proposed, ACTIONS), senses_of(seen), *readings], -1)


def environments(benchmark: rulenav.Benchmark, count: int, **options: Any) -> Any:
    return gymnasium.make_vec(
        "rulenav/Navigate-v1",
        count,
        benchmark=benchmark,
        teacher=True,
        max_tokens=OBSERVER.max_tokens,
        max_episode_steps=MAX_ACTIONS,
        **options,
    )


def demonstrations(benchmark: rulenav.Benchmark) -> tuple[Tensor, Tensor, Tensor]:
    """The tokens, the senses and the teacher's actions of every episode, at Level 0."""
    count = len(benchmark.episodes)
    envs = environments(benchmark, count, level=0)
    seen, info = envs.reset(seed=0, options={"episodes": range(count)})
    tokens, senses, actions = torch.as_tensor(seen["instruction"]), [], []
    over = np.zeros(count, bool)
    while not over.all():
        senses.append(senses_of(tensors(seen)))
        actions.append(torch.as_tensor(np.where(over, IGNORED, info["teacher_action"])))
        seen, _, terminated, truncated, info = envs.step(info["teacher_action"])
        over |= terminated | truncated
    return tokens, torch.stack(senses, 1), torch.stack(actions, 1)


def train_twin(benchmark: rulenav.Benchmark, batches: int) -> Twin:
    tokens, senses, actions = demonstrations(benchmark)
    twin = Twin()
    optimiser = torch.optim.AdamW(twin.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, batches, pct_start=0.1)
    for _ in trange(batches, desc="imitation", disable=None):
        batch = torch.randint(len(tokens), (32,))
        steps = int((actions[batch] != IGNORED).sum(1).max())
        logits, _ = twin(tokens[batch], twin.encode(tokens[batch]), senses[batch, :steps])
        optimiser.zero_grad()
        cross_entropy(logits.transpose(1, 2), actions[batch, :steps]).backward()
        nn.utils.clip_grad_norm_(twin.parameters(), 1)
        optimiser.step()
        schedule.step()
    twin.eval().requires_grad_(False)
    return twin


def train_overruling(benchmark: rulenav.Benchmark, twin: Twin, rounds: int) -> nn.Module:
    """The label is the twin's own action where that is legal, and else the teacher's."""
    torch.manual_seed(0)
    count = 128
    envs = environments(benchmark, count, level=[2, 4], signs=True, sight="detections")
    network = nn.Sequential(nn.Linear(43, 64), nn.ReLU(), nn.Linear(64, ACTIONS))
    optimiser = torch.optim.AdamW(network.parameters(), 3e-3)
    gathered = []
    for number in trange(rounds, desc="DAgger", disable=None):
        observation, info = envs.reset(seed=number)
        memory: dict[str, Any] = {}
        playing = torch.ones(count, dtype=torch.bool)
        for _ in range(MAX_ACTIONS // 2):
            seen = tensors(observation)
            proposed = twin.act(seen, memory)
            legal = torch.as_tensor(info["action_mask"])[range(count), proposed] == 1
            cues = cues_of(seen, proposed)
            labels = torch.where(legal, proposed, torch.as_tensor(info["teacher_action"]))
            gathered.append((cues[playing], labels[playing]))
            chosen = network(cues).argmax(-1) if number else labels
            observation, _, terminated, truncated, info = envs.step(chosen.numpy())
            playing &= ~torch.as_tensor(terminated | truncated)
        cues, labels = map(torch.cat, zip(*gathered, strict=True))
        for batch in torch.randint(len(cues), (300, 512)):
            optimiser.zero_grad()
            cross_entropy(network(cues[batch]), labels[batch]).backward()
            optimiser.step()
    return network


def policy_of(twin: Twin, overruling: nn.Module | None) -> Any:
    def act(observation: rulenav.Observation) -> int:
        seen = stacked([tensors((WITH_SIGNS if overruling else OBSERVER)(observation))])
        proposed = twin.act(seen, observation.memory)
        return int(overruling(cues_of(seen, proposed)).argmax() if overruling else proposed)

    return lambda batch: [act(observation) for observation in batch]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("bench", type=Path, help="made by `rulenav build --train ... --dev ...`")
    parser.add_argument("--out", type=Path, required=True, help="for the weights and the runs")
    parser.add_argument("--batches", type=int, default=4000, help="of imitation")
    parser.add_argument("--rounds", type=int, default=8, help="of DAgger")
    parser.add_argument("--limit", type=int, help="evaluate on only so many episodes of dev")
    given = parser.parse_args()
    train, dev = (rulenav.Benchmark(given.bench / split) for split in ("train", "dev"))
    given.out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    # Such small networks gain nothing from more, and the environments use every core.
    torch.set_num_threads(1)

    start = time.perf_counter()
    twin = train_twin(train, given.batches)
    overruling = train_overruling(train, twin, given.rounds)
    torch.save(
        {"twin": twin.state_dict(), "overruling": overruling.state_dict()}, given.out / "weights.pt"
    )
    print(f"Trained in {time.perf_counter() - start:.0f} s")

    common: dict[str, Any] = {
        "shield": "off",
        "limit": given.limit,
        "max_actions": MAX_ACTIONS,
        "batch_size": 16,
        "overwrite": True,
    }
    runs = [
        rulenav.evaluate(
            policy_of(twin, top), dev, 4, name=name, out=given.out / name, signs=bool(top), **common
        )
        for name, top in (("rule-blind", None), ("sign-aware", overruling))
    ]
    print(rulenav.table(runs), rulenav.compare(*runs), sep="\n")


if __name__ == "__main__":
    main()
