import os
import re
import subprocess
import sys

from support import ROOT


def call(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def test_an_installed_prefix_builds_the_example(bench, tmp_path):
    call("cmake", "--install", ROOT / "build", "--prefix", tmp_path / "prefix")
    where = f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}"
    call("cmake", "-GNinja", "-S", ROOT / "examples/shielded_agent", "-B", tmp_path / "b", where)
    call("cmake", "--build", tmp_path / "b")
    unshielded, shielded = re.findall(r"\d+", call(tmp_path / "b/shielded_agent", bench))
    assert int(unshielded) > int(shielded) == 0
    assert "rulenav" in call(tmp_path / "prefix/bin/rulenav", "--version")


def test_the_wheels_module_needs_nothing_of_the_checkout(bench, tmp_path):
    """The whole wheel takes too long to pack. `./run bench packages` installs it."""
    code = "import make_wheel, pathlib, sys; make_wheel.lay_out(pathlib.Path(sys.argv[1]))"
    call(sys.executable, "-c", code, tmp_path, cwd=ROOT / "distribution")
    needed = re.findall(r"=> (\S+)", call("ldd", tmp_path / "rulenav/_core.abi3.so"))
    assert all(file.startswith((str(tmp_path), "/lib", "/usr/lib")) for file in needed)
    run = ("run", bench, "--level", "4", "--limit", "1", "--max-moves", "3", "--out", "run")
    variables = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert "1 episode" in call(sys.executable, "-m", "rulenav", *run, cwd=tmp_path, env=variables)
