import os
import shutil
import subprocess
import tempfile

import pytest
from conftest import unavailable
from support import ROOT, contents, rulenav


@pytest.fixture
def ray_python():
    python = ROOT / ".pixi/envs/ray/bin/python"
    if not python.exists():
        unavailable("Ray is not installed: ./run test-models")
    return python


def test_a_cluster_that_loses_a_worker_equals_one_process(ray_python, bench, street, tmp_path):
    signed, images = street()
    whole = shutil.copytree(signed, tmp_path / "whole")
    rulenav("inject", whole, "--level", 1, "--panoramas", images, "--road-model", "none")
    # Without this file in its home, Ray asks the cloud providers' addresses where it runs.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    alone = {"HOME": str(tmp_path), "RAY_USAGE_STATS_ENABLED": "0", "no_proxy": "127.0.0.1"}
    # Despite its name, this is what binds Ray to loopback.
    alone["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    # The path of a socket must be short.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short:
        command = [ray_python, ROOT / "tests/ray_trial.py", bench, signed, images]
        variables = os.environ | alone | {"RAY_TMPDIR": short}
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    if done.returncode != 0:
        pytest.fail(done.stderr)
    assert contents(tmp_path / "cluster") == contents(tmp_path / "local")
    assert (tmp_path / "killed").exists()
    loads = (tmp_path / "loads").read_text().split()
    assert 2 <= len(loads) == len(set(loads)) <= 3, "once in each worker, and in any replacement"
    for folder in ("panoramas", "masks"):
        assert contents(signed / "level-1" / folder) == contents(whole / "level-1" / folder) != {}
