"""Packs the built module, the Python packages and their libraries as one wheel."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from bundling import bundle, credit

import rulenav

ROOT = Path(__file__).resolve().parent.parent
TAG = "cp312-abi3-linux_x86_64"


def metadata_of(project: dict[str, Any]) -> str:
    lines = ["Metadata-Version: 2.4", f"Name: {project['name']}", f"Version: {rulenav.__version__}"]
    lines += [f"Summary: {project['description']}", f"License-Expression: {project['license']}"]
    lines += [f"Requires-Python: {project['requires-python']}"]
    lines += [f"Requires-Dist: {need}" for need in project["dependencies"]]
    for extra, needs in project["optional-dependencies"].items():
        lines += [f"Provides-Extra: {extra}"]
        lines += [f"Requires-Dist: {need}; extra == '{extra}'" for need in needs]
    lines += ["Description-Content-Type: text/markdown", "", (ROOT / "README.md").read_text()]
    return "\n".join(lines)


def lay_out(tree: Path) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for package in ("rulenav", "rulenav_ml"):
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "python" / package, tree / package, ignore=caches)
    info = tree / f"rulenav-{rulenav.__version__}.dist-info"
    (info / "licenses").mkdir(parents=True)
    shutil.copy(ROOT / "LICENSE", info / "licenses")
    credit(bundle(tree / "rulenav/_core.abi3.so", "libs"), info / "licenses")
    (info / "METADATA").write_text(metadata_of(project))
    (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {TAG}\n")
    scripts = (f"{name} = {target}\n" for name, target in project["scripts"].items())
    (info / "entry_points.txt").write_text("[console_scripts]\n" + "".join(scripts))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run wheel", description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("dist"))
    out = parser.parse_args().out
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as work:
        lay_out(Path(work, "tree"))
        pack = [sys.executable, "-m", "wheel", "pack", f"{work}/tree", "--dest-dir", work]
        subprocess.run(pack, stdout=subprocess.DEVNULL, check=True)
        [wheel] = Path(work).glob("*.whl")
        print(f"Wrote {wheel.replace(out / wheel.name)}")


if __name__ == "__main__":
    main()
