"""Prints the steps a second of the vector environment, by its size, resets included."""

import json
import sys
import time
from itertools import product

import gymnasium
import numpy as np

import rulenav

bench, figures = rulenav.Benchmark(sys.argv[1]), {}
for version, size in product(("v0", "v1"), (64, 1024, 4096)):
    env = gymnasium.make_vec(f"rulenav/Navigate-{version}", size, benchmark=bench, level=4)
    env.reset(seed=0)
    actions = np.random.default_rng(0).choice(5, (200, size), p=[0.8, 0.08, 0.08, 0.02, 0.02])
    steps, start = 0, time.perf_counter()
    while time.perf_counter() < start + 2:
        for each in actions:
            env.step(each)
        steps += actions.size
    figures[f"`{version}`, {size}"] = steps / (time.perf_counter() - start)
print(json.dumps(figures))
