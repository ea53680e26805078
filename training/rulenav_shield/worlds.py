"""The benchmarks that the association and the planner's constants are fitted on.

None has the `uk` style, Helsinki or a dev episode. A real map is stretched, and half its versions
run the other way, so that its rules cannot be learnt by heart.
"""

import math
import random
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from rulenav_shield.city import City
from rulenav_train.program import ROOT, SHARED, rulenav

STYLES = ("mixed", "mixed", "us", "europe", "east-asia", "latin-america")
EXTRACTS = ("manhattan-lower-east-side", "monaco")
# Each network takes its kinds in turn. Real maps have the most tangled rules. The planner's network
# sees so much of a map at once that it could learn a small one by heart.
ASSOCIATION_KINDS = ("city", "monaco", "touchdown", "town", "town", EXTRACTS[0], "city", "monaco")
PROSPECTS_KINDS = ("city", "monaco", "touchdown", "city", "town", "city", "city", "town")
FIRST_SEED = 100


def turn_round(roads: ElementTree.Element) -> None:
    """In a mirror, this gives a city that again keeps to its side of the road."""
    for way in roads.iter("way"):
        nodes = way.findall("nd")
        for node, name in zip(nodes, [each.attrib["ref"] for each in nodes][::-1], strict=True):
            node.set("ref", name)
    for relation in roads.findall("relation"):
        if any(tag.attrib["v"].startswith("only_") for tag in relation.iter("tag")):
            roads.remove(relation)
        for member in relation.iter("member"):
            role = member.attrib["role"]
            member.set("role", {"from": "to", "to": "from"}.get(role, role))


def distorted(extract: Path, chance: random.Random) -> ElementTree.Element:
    osmium = ROOT / ".pixi/envs/default/bin/osmium"
    wanted = ("w/highway", "r/type=restriction", "-f", "osm")
    text = subprocess.run(
        [osmium, "tags-filter", extract, *wanted], capture_output=True, check=True
    )
    roads = ElementTree.fromstring(text.stdout)
    mirror = chance.choice((1, -1))
    if mirror < 0:
        turn_round(roads)
    wide, high = (math.exp(chance.uniform(-0.2, 0.25)) for _ in range(2))
    shear = chance.uniform(-0.2, 0.2)
    nodes = roads.findall("node")
    lat, lng = float(nodes[0].attrib["lat"]), float(nodes[0].attrib["lon"])
    for node in nodes:
        north, east = float(node.attrib["lat"]) - lat, float(node.attrib["lon"]) - lng
        node.set("lat", f"{lat + high * north:.7f}")
        node.set("lon", f"{lng + mirror * (wide * east + shear * north):.7f}")
    for bounds in roads.findall("bounds"):
        roads.remove(bounds)
    return roads


def world(kinds: tuple[str, ...], index: int, work: Path) -> Path:
    """Builds it, unless it is there."""
    kind, seed = kinds[index % len(kinds)], FIRST_SEED + index
    folder = work / f"{index:03}-{kind}"
    if (folder / "benchmark.json").exists():
        return folder
    chance = random.Random(seed)
    options: list[object] = ["--seed", seed, "--out", folder]
    if kind == "city" or kind in EXTRACTS:
        roads = (
            City(chance).osm
            if kind == "city"
            else distorted(SHARED / f"osm/{kind}.osm.pbf", chance)
        )
        extract = folder.with_suffix(".osm")
        ElementTree.ElementTree(roads).write(extract)
        side = ("--traffic-side", "right")
        rulenav("import-osm", extract, "--siting", chance.choice(STYLES), *side, *options)
        extract.unlink()
        return folder
    graph, episodes = SHARED / "touchdown/graph", SHARED / "map2seq/train-subset.json"
    if kind == "town":
        graph = folder.with_suffix(".graph")
        rulenav("town", "--seed", seed, "--out", graph, "--overwrite")
    # Routes that recur from world to world would be learnt by heart.
    if kind == "town" or chance.random() < 0.75:
        episodes = folder.with_suffix(".jsonl")
        episodes.write_text(rulenav("episodes", "--graph", graph, "--seed", seed))
    style = chance.choice((*STYLES, "fixed", "fixed"))
    if style != "fixed":
        options += ["--traffic-side", chance.choice(("right", "right", "left"))]
    if chance.random() < 0.6:
        options += ["--mix", "junctions", "--u-turns", chance.choice(("junctions", "anywhere"))]
    inputs = ("--graph", graph, "--episodes", episodes, "--samples", 500)
    rulenav("build", *inputs, "--siting", style, *options)
    return folder
