"""Copies the shared libraries that the module needs into its wheel, with auditwheel."""

import json
import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import auditwheel.main
from auditwheel import policy
from auditwheel.libc import Libc

PREFIX = Path(sys.prefix).resolve()
PLATFORM = "manylinux_2_28_x86_64"
# manylinux expects a system to have these too. Most have them too old, and containers not at all.
BUNDLED_ANYWAY = re.compile(r"lib(stdc\+\+|gcc_s|glib|gobject|gthread|X|ICE|SM|expat|z\.|atomic)")
# These are headers alone, so they are compiled in.
COMPILED_IN = ("ceres-solver", "cli11", "eigen", "indicators", "nanobind", "nlohmann_json")
VERSION_FAMILIES = ("GLIBCXX", "CXXABI", "GCC", "ZLIB", "LIBATOMIC")


def repair(wheel: Path, out: Path) -> Path:
    """auditwheel has no option to bundle a library that its policy lists, so it gets another."""
    policies = json.loads(policy._POLICY_JSON_MAP[Libc.GLIBC].read_bytes())
    for each in policies:
        each["lib_whitelist"] = [x for x in each["lib_whitelist"] if not BUNDLED_ANYWAY.match(x)]
        for versions in each["symbol_versions"].values():
            for family in VERSION_FAMILIES:
                versions.pop(family, None)
    stricter = wheel.with_name("policy.json")
    stricter.write_text(json.dumps(policies))
    options = ["--plat", PLATFORM, "--only-plat", "--strip", "-z", "0", "-w", str(out), str(wheel)]
    with (
        patch.dict(policy._POLICY_JSON_MAP, {Libc.GLIBC: stricter}),
        patch.dict(os.environ, LD_LIBRARY_PATH=str(PREFIX / "lib")),
        patch.object(sys, "argv", ["auditwheel", "repair", *options]),
    ):
        if auditwheel.main.main():
            sys.exit("error: auditwheel could not repair the wheel")
    [repaired] = out.iterdir()
    return repaired


def credit(libraries: Sequence[Path], folder: Path) -> None:
    """Lists the packages that they came from, and copies their licences."""
    # auditwheel has put a hash into each name.
    names = {"lib/" + re.sub(r"-[0-9a-f]{8}(?=\.)", "", each.name) for each in libraries}
    lines = ["Libraries from conda-forge, whose feedstocks name their sources:"]
    for record in sorted((PREFIX / "conda-meta").glob("*.json")):
        package = json.loads(record.read_bytes())
        if names.isdisjoint(package["files"]) and package["name"] not in COMPILED_IN:
            continue
        lines.append(f"{package['name']} {package['version']}: {package.get('license')}")
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / package["name"])
    (folder / "BUNDLED").write_text("\n".join(lines) + "\n")
