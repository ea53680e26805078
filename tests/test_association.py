"""The shield's networks, in a one-way city that they were not trained on."""

import os
import random
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from support import ROOT, read_lines, rulenav, trials

sys.path.append(str(ROOT / "training"))
from rulenav_shield.city import City


@pytest.fixture(scope="module")
def city(tmp_path_factory):
    folder = tmp_path_factory.mktemp("city")
    ElementTree.ElementTree(City(random.Random(1)).osm).write(folder / "city.osm")
    rulenav("import-osm", folder / "city.osm", "--siting", "mixed", "--out", folder / "bench")
    return folder / "bench"


@pytest.mark.parametrize(
    ("rung", "bound"),
    [("simulated", 0.03), ("simulated+streets", 0.03), ("simulated+signs", 0.015)],
)
def test_few_forbidden_moves_are_let_through_and_few_legal_ones_doubted(city, rung, bound):
    chances, forbidden = np.transpose(trials("ladder", city, "60", rung)[rung])
    assert forbidden.sum() > 200
    assert np.mean(chances[forbidden == 1] < 0.1) < bound
    assert np.mean(chances[forbidden == 0] >= 0.1) < bound
    assert chances.sum() == pytest.approx(forbidden.sum(), rel=0.08)


def test_explore_finds_its_way_round_one_way_streets(city, tmp_path):
    def legal_tc(shield):
        options = ("--shield", shield, "--sight", "oracle", "--conditions", "real", "--limit", 150)
        rulenav("run", city, "--level", 1, *options, "--out", tmp_path / shield)
        return np.mean(
            [each["legal_tc"] for each in read_lines(tmp_path / shield / "episodes.jsonl")]
        )

    assert legal_tc("off") < 0.6
    assert legal_tc("explore") > 0.85


@pytest.mark.parametrize("network", ["association", "prospects"])
def test_training_writes_weights_that_the_program_runs_alike(data, train_python, tmp_path, network):
    options = ("--worlds", "1", "--drives", "20", "--steps", "3", "--out", tmp_path)
    env = os.environ | {"PYTHONPATH": str(ROOT / "training")}
    subprocess.run([train_python, "-m", "rulenav_shield", network, *options], env=env, check=True)
    built_in = next((ROOT / "src").rglob(f"{network}.bin"))
    assert (tmp_path / f"{network}.bin").stat().st_size == built_in.stat().st_size
