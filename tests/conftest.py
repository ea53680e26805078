import os
import shutil
from pathlib import Path

import pytest
from support import ROOT, inputs, rulenav


def unavailable(reason):
    """In CI nothing may be skipped."""
    if os.environ.get("RULENAV_NO_SKIP"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("RULENAV_SHARED", ROOT.parent / "shared")) / "data"
    if not folder.is_dir():
        unavailable("no real data: set RULENAV_SHARED")
    return folder


@pytest.fixture(scope="session")
def browser():
    return shutil.which("chromium") or unavailable("chromium is not installed")


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    """A benchmark on a small town. Tests must not change it."""
    folder = tmp_path_factory.mktemp("town")
    rulenav("town", "--blocks", 6, "--out", folder / "graph")
    rulenav(
        "episodes", "--graph", folder / "graph", "--count", 60, "--out", folder / "episodes.jsonl"
    )
    rulenav("build", *inputs(folder), "--out", folder / "bench")
    return folder / "bench"


@pytest.fixture
def copy(bench, tmp_path):
    return shutil.copytree(bench, tmp_path / "copy")
