import os
import re
import subprocess
import sys
import tarfile
from graphlib import TopologicalSorter

import pytest
from manual import snippets
from PIL import Image, ImageDraw
from support import ROOT
from test_layout import ROBOT, includes


def call(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    call("cmake", "--install", ROOT / "build", "--prefix", folder)
    return folder


def build(project, prefix, folder):
    options = (f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")
    # ccache does not serve a compiler that looks for modules.
    options += ("-DCMAKE_CXX_SCAN_FOR_MODULES=OFF",)
    call("cmake", "-GNinja", "-S", ROOT / project, "-B", folder, *options)
    call("cmake", "--build", folder, env=os.environ | {"CCACHE_BASEDIR": str(prefix.parent)})


def libraries_of(target, folder):
    link = call("ninja", "-C", folder, "-t", "commands", target).splitlines()[-1]
    return set(re.findall(r"librulenav_(\w+)\.a", link))


def shields_the_agent(program, bench):
    unshielded, shielded = re.findall(r"\d+", call(program, bench))
    return int(unshielded) > int(shielded) == 0


def test_an_installed_prefix_builds_the_example(bench, prefix, tmp_path):
    build("examples/shielded_agent", prefix, tmp_path)
    assert shields_the_agent(tmp_path / "shielded_agent", bench)
    assert "rulenav" in call(prefix / "bin/rulenav", "--version")
    assert not [*prefix.rglob("detail"), *prefix.glob("include/rulenav/app")]


def test_a_robot_links_only_its_own_half(prefix, no_entry, tmp_path):
    build("examples/robot", prefix, tmp_path)
    assert libraries_of("robot", tmp_path) == set(ROBOT) - {"osm", "routing", "recording"}
    assert not re.search("curl|rsvg|leveldb", call("ldd", tmp_path / "robot"))

    street = Image.new("RGB", (1024, 768), (150, 180, 220))
    ImageDraw.Draw(street).polygon([(0, 768), (512, 384), (1024, 768)], fill=(90, 90, 90))
    street.save(tmp_path / "open.png")
    street.paste(Image.open(no_entry).resize((56, 56)), (700, 290))
    street.save(tmp_path / "closed.png")
    assert call(tmp_path / "robot", tmp_path / "open.png") == "go\n"
    assert re.match("stop: .*no.entry", call(tmp_path / "robot", tmp_path / "closed.png"), re.I)


def test_the_manuals_headers_and_its_cpp_snippet_build(prefix, tmp_path):
    named = re.findall(r"`(\w+)/\{?([\w,]+)\}?\.h`", (ROOT / "docs/python.md").read_text())
    headers = [f"rulenav/{lib}/{name}.h" for lib, names in named for name in names.split(",")]
    assert "rulenav/recording/router.h" in headers
    [snippet] = snippets(ROOT / "docs/robots.md", "cpp")
    program = (ROOT / "tests/ros_sketch.cc.in").read_text().replace("@SNIPPET@", snippet)
    (tmp_path / "main.cc").write_text("".join(f"#include <{h}>\n" for h in headers) + program)
    project = (ROOT / "examples/robot/CMakeLists.txt").read_text()
    (tmp_path / "CMakeLists.txt").write_text(project.replace("::mapping", "::recording"))
    build(tmp_path, prefix, tmp_path / "build")
    assert libraries_of("robot", tmp_path / "build") == set(ROBOT)
    assert not re.search("curl|rsvg|leveldb", call("ldd", tmp_path / "build/robot"))
    said = call(tmp_path / "build/robot", ROOT / "tests/maps/crossing.opl")
    assert said.startswith("stop: the sight failed")
    assert not (prefix / "include/rulenav/render").exists()


def test_installed_headers_include_each_other_in_no_circle(prefix):
    """In a circle, some would compile only after others."""
    headers = prefix / "include"
    uses = {str(path.relative_to(headers)): includes(path) for path in headers.rglob("*.h")}
    assert set(TopologicalSorter(uses).static_order()) == set(uses)


def test_the_sdist_has_all_that_a_build_needs(tmp_path):
    call(sys.executable, "distribution/make_wheel.py", "--sdist", "--out", tmp_path, cwd=ROOT)
    with tarfile.open(next(tmp_path.glob("rulenav-*.tar.gz"))) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert names >= {
        "run",
        "pixi.toml",
        "PKG-INFO",
        "distribution/backend.py",
        "cmake/python.cmake",
    }
    assert "src/rulenav/detection/weights/detector.onnx" in names
    assert not any(name.startswith((".pixi", "build")) or name.endswith(".so") for name in names)
