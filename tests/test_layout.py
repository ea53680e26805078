import re

from support import ROOT

SOURCE = ROOT / "src"


def included(path):
    """The project's headers that a file includes, however indirectly."""
    direct = set(re.findall(r'#include "(rulenav/.*)"', path.read_text()))
    return direct.union(*(included(SOURCE / name) for name in direct))


def test_only_the_mapped_planner_can_see_the_world():
    files = [p for p in (SOURCE / "rulenav/shield").iterdir() if not p.stem.endswith("_test")]
    harmless = re.compile(r"rulenav/(core/|shield/|rules/(manoeuvre|sighting)\.h)")
    beyond = {p.name: {name for name in included(p) if not harmless.match(name)} for p in files}
    assert {name for name, headers in beyond.items() if headers} == {"mapped.h", "mapped.cc"}
    assert beyond["mapped.cc"] == {
        "rulenav/rules/move_mask.h",
        "rulenav/streets/geo.h",
        "rulenav/streets/graph.h",
    }
