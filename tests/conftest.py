import os
import re
import shutil
import subprocess
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support import ROOT, inputs, rulenav, trials

# There is a test on each core, and PyTorch's threads would spin while they waited for one another.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"


# The fixtures of what `./run test-models` installs.
OF_MODELS = {"ml_python", "train_python", "rl_python", "ocr", "ray_python", "harness_python"}


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the slow tests, and no others")


def pytest_collection_modifyitems(config, items):
    slow = [i for i in items if i.get_closest_marker("slow") or OF_MODELS & {*i.fixturenames}]
    if config.getoption("--slow"):
        items[:] = slow
        return
    for item in slow:
        item.add_marker(pytest.mark.skip("it needs a model, or is slow: ./run test-slow"))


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
    """A benchmark on a small town, with its signs at the fixed stand. Tests must not change it."""
    folder = tmp_path_factory.mktemp("town")
    rulenav("town", "--blocks", 6, "--out", folder / "graph")
    rulenav(
        "episodes", "--graph", folder / "graph", "--count", 60, "--out", folder / "episodes.jsonl"
    )
    rulenav("build", *inputs(folder), "--siting", "fixed", "--out", folder / "bench")
    return folder / "bench"


@pytest.fixture(scope="session")
def town_suite(tmp_path_factory):
    """Its small subset. Tests must not change it."""
    folder = tmp_path_factory.mktemp("suite") / "town"
    rulenav("suite", "town-v1", "--mini", "--out", folder)
    return folder


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """For a scripted server, whose answers must not come from another test's."""
    monkeypatch.setenv("RULENAV_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="session")
def harness_python():
    python = ROOT / ".pixi/envs/harness/bin/python"
    if not python.exists():
        unavailable("Inspect and datasets are not installed: ./run test-models")
    return python


@pytest.fixture
def copy(bench, tmp_path):
    return shutil.copytree(bench, tmp_path / "copy")


@pytest.fixture
def street(tmp_path):
    """Makes a straight street of these nodes, with a sign on each link and made-up photographs."""

    def make(ids=("a", "b", "c", "d")):
        images = tmp_path / "images"
        images.mkdir()
        nodes = (f"{name},{77 * i % 360},{i / 9000},0\n" for i, name in enumerate(ids))
        (tmp_path / "nodes.txt").write_text("".join(nodes))
        (tmp_path / "links.txt").write_text(
            "".join(f"{a},0,{b}\n{b},180,{a}\n" for a, b in pairwise(ids))
        )
        trials("post", tmp_path, tmp_path / "bench")
        for i, name in enumerate(ids):
            blotches = np.random.default_rng(i).integers(60, 200, (16, 32, 3), dtype=np.uint8)
            file = images / (re.sub(r"^\.|/", lambda m: f"%{ord(m[0]):02X}", name) + ".jpg")
            Image.fromarray(blotches).resize((2400, 1200), Image.BICUBIC).save(file, quality=85)
        return tmp_path / "bench", images

    return make


@pytest.fixture(scope="session")
def ml_python():
    python = Path(os.environ.get("RULENAV_PYTHON") or ROOT / ".pixi/envs/ml/bin/python")
    if not python.exists():
        unavailable("PyTorch is not installed: ./run test-models")
    return python


@pytest.fixture(scope="session")
def train_python():
    python = ROOT / ".pixi/envs/train/bin/python"
    if not python.exists():
        unavailable("the training environment is not installed: ./run test-models")
    return python


@pytest.fixture(scope="session")
def rl_python():
    python = ROOT / ".pixi/envs/rl/bin/python"
    if not python.exists():
        unavailable("Stable-Baselines3 is not installed: ./run test-models")
    return python


@pytest.fixture(scope="session")
def splits(tmp_path_factory):
    """Train and dev, on one small town. Tests must not change them."""
    folder = tmp_path_factory.mktemp("splits")
    rulenav("town", "--blocks", 6, "--out", folder / "graph")
    files = []
    for name, count in (("train", 70), ("dev", 30)):
        files += [f"--{name}", folder / f"{name}.jsonl"]
        rulenav(
            "episodes",
            "--graph",
            folder / "graph",
            "--count",
            count,
            "--seed",
            count,
            "--out",
            files[-1],
        )
    rulenav("build", "--graph", folder / "graph", *files, "--out", folder / "bench")
    return folder / "bench"


@pytest.fixture(scope="session")
def tiny_model(ml_python, tmp_path_factory):
    @cache
    def make(kind):
        folder = tmp_path_factory.mktemp(kind)
        subprocess.run([ml_python, ROOT / "tests/tiny_models.py", kind, folder], check=True)
        return folder

    return make


@pytest.fixture(scope="session")
def pulled(ml_python):
    """Skips without a real model, in CI too: the hub may be out of reach."""

    def require(name):
        if not re.search(rf"^{name} +pulled", rulenav("models", "list").stdout, re.MULTILINE):
            pytest.skip(f"{name} has not been pulled: ./run test-models")
        return name

    return require


@pytest.fixture(scope="session")
def small_sight(pulled, tmp_path_factory):
    """Calls rulenav with the real small models, and with readings that only these tests share."""
    for name in ("detr", "siglip"):
        pulled(name)
    folder = tmp_path_factory.mktemp("cache")
    (folder / "models").symlink_to(rulenav("models", "list").stdout.split("kept in ")[1].strip())

    def call(*arguments, status=0, **variables):
        variables = {"RULENAV_CACHE": str(folder), "no_proxy": "127.0.0.1"} | variables
        return rulenav(*arguments, "--models", "small", status=status, env=os.environ | variables)

    call.cache = folder
    return call


@pytest.fixture(scope="session")
def no_entry(tmp_path_factory):
    """A drawing of the sign alone."""
    image = Image.new("RGB", (200, 200), (150, 180, 220))
    pen = ImageDraw.Draw(image)
    pen.ellipse((10, 10, 190, 190), fill=(200, 20, 30), outline="white", width=3)
    pen.rectangle((32, 84, 168, 116), fill="white")
    file = tmp_path_factory.mktemp("sign") / "no-entry.png"
    image.save(file)
    return file


@pytest.fixture
def draw(browser, tmp_path):
    def call(page, fragment=""):
        command = [browser, "--headless", "--no-sandbox", "--disable-background-networking"]
        command += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path}/profile"]
        command += ["--dump-dom", page.as_uri() + fragment]
        dom = subprocess.run(
            command, capture_output=True, text=True, check=True, timeout=120
        ).stdout
        return re.sub(r"<script.*?</script>", "", dom, flags=re.DOTALL)

    return call
