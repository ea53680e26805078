import json
import subprocess

import pytest
from support import ROOT

import rulenav
from rulenav.adapters.flame import FlameEnv


def test_flames_loop_gives_the_run_that_evaluate_gives(bench, tmp_path):
    options = {"sight": "oracle", "limit": 8, "name": "straight"}
    env = FlameEnv(rulenav.Run(bench, 4, tmp_path, **options), lambda seen: seen.view(8, 8))
    assert env.env.name.startswith("touchdown")
    sums, paths, junctions = [0] * 3, [], 0
    for ids in ([1, 2, 3, 4], [5, 6, 7, 8]):
        trajs, ended, active = env.reset(route_ids=ids), [0] * 4, [4]
        assert env.get_instructions() == [env.dict_data[i]["navigation_text"] for i in ids]
        for step in range(26):
            for i, seen in enumerate(env.get_observations()):
                node = seen["viewpoint"].rpartition("_")[0]
                assert (node, seen["image"].shape) == (trajs[i][-1], (8, 8, 3))
                if "intersection" in seen:
                    assert seen["intersection"] == env.env.navs[i].graph.get_num_neighbors(node) > 2
                    junctions += 1
            env.env.action_step(["forward" if step < 25 else "stop"] * 4, ended, active, trajs, [0])
        assert (ended, active) == ([1] * 4, [0])
        env.eva_metrics(trajs, sums)
        paths += trajs
    result = env.finish()
    alone = rulenav.evaluate(lambda seen: 0 if seen.steps < 25 else 4, bench, 4, **options)
    assert result == alone
    assert paths == [line["path"] for line in alone.episodes]
    assert sums[1] / 8 == pytest.approx(alone.metrics["spd"])
    assert junctions > 0 < alone.summary["totals"]["interventions"]


@pytest.mark.parametrize("adapter", ["OrarEnv", "Loc4PlanEnv"])
def test_a_loop_on_tensors_gives_the_run_that_evaluate_gives(bench, tmp_path, ml_python, adapter):
    command = [ml_python, ROOT / "tests/tensor_loop.py", adapter, bench, tmp_path]
    turns = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    options = {"sight": "oracle", "limit": 8, "name": "policy", "dialect": "touchdown"}
    alone = rulenav.evaluate(
        lambda s: 4 if s.steps == 25 else 2 * (s.steps == 0), bench, 4, **options
    )
    assert rulenav.Result.read(tmp_path) == alone
    assert max(turns) == pytest.approx(1 if adapter == "OrarEnv" else 180, rel=0.1)
