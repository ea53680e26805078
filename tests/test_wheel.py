"""The wheel, installed outside the checkout beside PyPI's own numpy, torch, cv2 and gymnasium."""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import partial

import pytest
from support import ROOT, contents, rulenav

if not os.environ.get("RULENAV_WHEEL_TESTS"):
    pytest.skip("it downloads gigabytes: ./run test-wheels", allow_module_level=True)

PYTHONS = {"conda": sys.executable, "system": "/usr/bin/python3"}
NEIGHBOURS = ("numpy", "torch", "opencv-python-headless", "gymnasium")


def call(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in PYTHONS],
)
def installed(request, tmp_path_factory):
    """Runs a program of a new virtual environment, with nothing of this one's."""
    folder, python = tmp_path_factory.mktemp(request.param), PYTHONS[request.param]
    version = call(python, "-c", "import sys; print(f'3.{min(sys.version_info[1], 12)}')").strip()
    call(
        sys.executable, "distribution/make_wheel.py", "--python", version, "--out", folder, cwd=ROOT
    )
    [wheel] = folder.glob("*.whl")
    call("uv", "venv", "--quiet", "--python", python, folder / "venv")
    call(
        "uv",
        "pip",
        "install",
        "--quiet",
        "--system-certs",
        "--python",
        folder / "venv",
        wheel,
        *NEIGHBOURS,
    )

    def run(program, *arguments):
        variables = {"PATH": "/usr/bin:/bin", "HOME": str(folder)}
        return call(folder / "venv/bin" / program, *arguments, cwd=folder, env=variables)

    run.wheel, run.folder, run.python = wheel, folder, request.param
    for script in ("import_orders.py", "torch_policy.py"):
        shutil.copy(ROOT / "tests" / script, folder)
    yield run
    shutil.rmtree(folder)


def test_it_is_a_manylinux_wheel_that_shares_no_cpp_symbol(installed):
    assert installed.wheel.name.endswith("-manylinux_2_28_x86_64.whl")
    if installed.python == "conda":
        verdict = re.search(
            r'"manylinux_2_(\d+)_x86_64"', call("auditwheel", "show", installed.wheel)
        )
        assert int(verdict[1]) <= 28
    [module] = installed.folder.glob("venv/lib/*/site-packages/rulenav/_core*.so")
    bundled = list(module.parent.parent.glob("rulenav.libs/*"))
    needed = re.findall(
        r"(\S+) => (?!\S*rulenav\.libs)", call("ldd", module, env={"PATH": "/usr/bin"})
    )
    of_glibc = {"libc", "libm", "libdl", "libpthread", "librt", "libresolv", "libutil"}
    assert {name.split(".")[0] for name in needed} <= of_glibc
    assert not re.search(
        r" [A-TV-Zu] _Z", call("nm", "--dynamic", "--defined-only", module, *bundled)
    )


def test_every_order_of_imports_reads_a_picture(installed, no_entry):
    orders = installed("python", "import_orders.py", no_entry).splitlines()
    assert len({order.split()[0] for order in orders}) == 5
    assert "numpy torch cv2 gymnasium rulenav" in orders


def test_the_command_works_and_reports_errors(installed, bench):
    installed(
        "rulenav", "run", bench, "--level", "4", "--limit", "1", "--max-moves", "3", "--out", "run"
    )
    installed("rulenav", "artwork", "stop", "--out", "stop.png")
    with pytest.raises(subprocess.CalledProcessError, match="status 1"):
        installed("rulenav", "read", "missing.jpg")


def test_a_suite_and_its_pictures_are_the_checkouts(installed, tmp_path):
    for name, program in (("wheel", partial(installed, "rulenav")), ("checkout", rulenav)):
        program("suite", "town-v1", "--out", tmp_path / name / "town")
        options = ("--level", "4", "--count", "10", "--out", tmp_path / name / "questions")
        program("questions", tmp_path / name / "town", *options)
    assert contents(tmp_path / "wheel") == contents(tmp_path / "checkout")


def test_the_command_finds_the_models_worker(installed, tmp_path):
    """Only the worker can say that its own packages are missing."""
    pull = [installed.folder / "venv/bin/rulenav", "models", "pull", tmp_path]
    variables = {"PATH": "/usr/bin:/bin", "HOME": str(installed.folder)}
    result = subprocess.run(pull, capture_output=True, text=True, cwd=tmp_path, env=variables)
    assert "install rulenav[models]" in result.stderr


def test_a_torch_policy_is_evaluated_from_pixels_on_touchdown(installed, data):
    summary = json.loads(
        installed("python", "torch_policy.py", data / "touchdown").splitlines()[-1]
    )
    assert (summary["episodes"], summary["options"]["sight"], summary["labels"]) == (
        20,
        "builtin",
        [],
    )
    assert summary["totals"]["exposures"] > 0 < summary["sight"]["views"]
