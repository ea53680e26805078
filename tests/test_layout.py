"""Dependencies run one way."""

import ast
import re
from graphlib import TopologicalSorter

from support import ROOT

SOURCE = ROOT / "src"
# Each may use only those before it.
ROBOT = ("core", "streets", "rules", "osm", "routing", "camera", "inference", "detection")
ROBOT += ("association", "mapping", "shield", "recording")
SIMULATOR = ("net", "vlm", "zero_shot", "sim", "metrics", "benchmark", "siting", "artwork")
SIMULATOR += ("panoramas", "render", "inject", "sensors", "agents", "questions", "eval")
SIMULATOR += ("report", "app")
ORDER = ROBOT + SIMULATOR


def includes(path):
    return set(re.findall(r'#include ["<](rulenav/.*)[">]', path.read_text()))


def included(path):
    """The project's headers that a file includes, however indirectly."""
    direct = includes(path)
    return direct.union(*(included(SOURCE / name) for name in direct))


def sources(folder):
    return [p for p in folder.rglob("*") if p.suffix in (".h", ".cc") and "_test" not in p.stem]


def test_a_library_includes_only_those_before_it():
    assert {p.name for p in (SOURCE / "rulenav").iterdir()} == {*ORDER, "testing"}
    for place, library in enumerate(ORDER):
        for path in sources(SOURCE / "rulenav" / library):
            assert {name.split("/")[1] for name in includes(path)} <= {*ORDER[: place + 1]}, path


def test_a_library_links_only_those_before_it():
    calls = re.findall(r"rulenav_library\((\w+)([^)]*)\)", (ROOT / "CMakeLists.txt").read_text())
    assert tuple(name for name, _ in calls) == ORDER
    for place, (name, arguments) in enumerate(calls):
        assert not {*re.findall(r"rulenav::(\w+)", arguments)} & {*ORDER[place:]}, name


def links():
    calls = re.findall(r"rulenav_library\((\w+)([^)]*)\)", (ROOT / "CMakeLists.txt").read_text())
    return {name: {*re.findall(r"rulenav::(\w+)", given)} & {*ORDER} for name, given in calls}


def test_no_chain_of_libraries_is_longer_than_twelve():
    depth = {}
    for library, used in links().items():
        depth[library] = 1 + max((depth[each] for each in used), default=0)
    assert max(depth.values()) <= 12


def test_a_library_includes_only_what_it_links_and_siblings_stay_apart():
    below = {}
    for library, used in links().items():
        below[library] = {library}.union(*(below[each] for each in used))
        for path in sources(SOURCE / "rulenav" / library):
            assert {name.split("/")[1] for name in includes(path)} <= below[library], path
    assert "siting" not in below["render"] | below["inject"]
    assert "inject" not in below["zero_shot"]


def test_a_detail_is_its_own_librarys():
    for library in ORDER:
        for path in sources(SOURCE / "rulenav" / library):
            owners = {name.split("/")[1] for name in includes(path) if "/detail/" in name}
            assert owners <= (
                {library} if path.suffix == ".cc" or "detail" in path.parts else set()
            )


def test_only_the_mapped_planner_can_see_the_world():
    headers = "rules/(manoeuvre|sighting)|association/place|inference/transformer"
    headers += "|mapping/(observation|loop_check|street_memory)"
    harmless = re.compile(rf"rulenav/(core/|shield/|({headers})\.h)")
    beyond = {
        path.name: {name for name in included(path) if not harmless.match(name)}
        for path in sources(SOURCE / "rulenav/shield")
    }
    # `make_shield` only hands the graph on to `mapped`.
    seeing = {path.split(".")[0] for path, headers in beyond.items() if headers}
    assert seeing == {"mapped", "make_shield"}
    assert set().union(*beyond.values()) == {
        "rulenav/rules/move_mask.h",
        "rulenav/streets/geo.h",
        "rulenav/streets/graph.h",
        "rulenav/streets/intersections.h",
    }


def imports(path):
    """Wherever they stand: in functions and under TYPE_CHECKING too."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def test_no_python_modules_import_each_other_in_a_circle():
    uses = {
        ".".join(path.relative_to(root).with_suffix("").parts): set(imports(path))
        for root in (ROOT / "python", ROOT / "training")
        for path in root.rglob("*.py")
    }
    order = list(TopologicalSorter(uses).static_order())
    assert order.index("rulenav.benchmark") < order.index("rulenav.evaluation")
