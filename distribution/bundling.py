"""Copies the shared libraries that a module needs to its side.

auditwheel would leave out the C++ runtime, and most systems have one that is too old.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

PREFIX = Path(sys.prefix).resolve()


def patchelf(*arguments: object) -> list[str]:
    command = ["patchelf", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.split()


def own_name(library: Path) -> str:
    """So that the copy is never taken for one that PyTorch or OpenCV has loaded."""
    return f"librulenav-{library.name.removeprefix('lib')}"


def bundle(module: Path, folder: str) -> set[Path]:
    """Returns the originals. What the environment does not hold is the system's C library."""
    (module.parent / folder).mkdir()
    originals: set[Path] = set()
    waiting = [module]
    while waiting:
        file, changes = waiting.pop(), []
        for name in patchelf("--print-needed", file):
            original = (PREFIX / "lib" / name).resolve()
            if not original.exists():
                continue
            changes += ["--replace-needed", name, own_name(original)]
            if original not in originals:
                originals.add(original)
                copy = shutil.copy(original, module.parent / folder / own_name(original))
                waiting.append(Path(copy))
        if changes:
            patchelf(*changes, file)
        if file != module:
            patchelf("--set-soname", file.name, file)
        search = f"$ORIGIN/{folder}" if file == module else "$ORIGIN"
        patchelf("--force-rpath", "--set-rpath", search, file)
    return originals


def credit(libraries: set[Path], folder: Path) -> None:
    """Lists the packages that they came from, and copies their licences."""
    names = {str(library.relative_to(PREFIX)) for library in libraries}
    lines = ["Shared libraries from conda-forge, whose feedstocks name their sources:"]
    for record in sorted((PREFIX / "conda-meta").glob("*.json")):
        package = json.loads(record.read_bytes())
        if names.isdisjoint(package["files"]):
            continue
        lines.append(f"{package['name']} {package['version']}: {package.get('license')}")
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / package["name"])
    (folder / "BUNDLED").write_text("\n".join(lines) + "\n")
