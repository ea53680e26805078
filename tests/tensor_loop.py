"""Calls an adapter as ORAR and Loc4Plan do. Prints the first action's turns."""

import json
import sys
from types import SimpleNamespace

import torch

import rulenav
from rulenav.adapters import loc4plan

adapter, bench, out = sys.argv[1:]
run = rulenav.Run(bench, 4, out, sight="oracle", limit=8, dialect="touchdown")
navs = [SimpleNamespace() for _ in range(8)]
theirs = SimpleNamespace(
    batch=[{"route_id": number + 1} for number in range(8)],
    reset=lambda: None,
    get_junction_type=lambda: torch.zeros(8, dtype=torch.int64),
    env=SimpleNamespace(navs=navs, get_action_heading_change=lambda *_: [[0.5] * 4] * 8),
)
env = getattr(loc4plan, adapter)(theirs, run, lambda seen: [seen.heading / 360] * 3)
trajs, ended, active = env.reset(), torch.zeros(8, dtype=torch.bool), [8]
for step in range(26):
    assert env.get_imgs().shape == (8, 3)
    scores = torch.eye(4)[[3 if step == 25 else 2 * (step == 0)] * 8]
    actions, turns, *rest = env.action_select(scores, ended, active, trajs, [0])
    assert (actions.shape, actions.dtype, turns.shape) == ((8, 1), torch.int64, (8, 1, 1))
    assert not rest or (rest[0].shape, len(rest[1])) == ((8, 4), 2)
    assert [nav.graph_state[0] for nav in navs] == [traj[-1] for traj in trajs]
    if step == 0:
        print(json.dumps(turns.abs().flatten().tolist()))
assert active == [0]
env.finish()
