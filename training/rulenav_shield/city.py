"""Makes up a city with one-way streets, as an OpenStreetMap file. Few real ones are at hand."""

import itertools
import math
import random
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement

METRES_A_DEGREE = 111_195

Point = tuple[float, float]


@dataclass
class Line:
    """A street that crosses the whole city."""

    at: float
    way: int  # 1 or -1 if it is one-way.
    carriageway: bool = False


def lines_across(block: float, one_way: float, side: int, chance: random.Random) -> list[Line]:
    """`side` is the way of the first carriageway of a pair."""
    lines: list[Line] = []
    at, way = 0.0, 1
    while at < 1100:
        way *= -1 if chance.random() < 0.8 else 1
        if lines and chance.random() < 0.14:
            median = chance.uniform(9, 28)
            lines += [Line(at, side, carriageway=True), Line(at + median, -side, carriageway=True)]
            at += median
        else:
            lines.append(Line(at, way if lines and chance.random() < one_way else 0))
        at += block * math.exp(chance.gauss(0, 0.22))
    return [*lines, Line(at, 0)]


class City:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.osm = Element("osm", version="0.6")
        self.nodes: dict[Point, str] = {}
        self.ways: list[Element] = []
        self.ends: dict[Point, list[tuple[str, Point]]] = {}
        self.gaps = chance.uniform(0.03, 0.3)
        self.warps = [
            (chance.uniform(0, 45), chance.uniform(130, 400), chance.uniform(0, 7)) for _ in "xy"
        ]
        self.shear = chance.gauss(0, 0.15)
        self.jitter = chance.choice((0, 1, 4, 10))
        one_way = chance.uniform(0.4, 1)
        columns = lines_across(chance.uniform(55, 130), one_way, -1, chance)
        rows = lines_across(chance.uniform(70, 190), one_way, 1, chance)
        self.plain = {
            (x.at, y.at) for x in columns for y in rows if not (x.carriageway or y.carriageway)
        }
        for line in columns:
            self.add_line(line, [(line.at, row.at) for row in rows])
        for line in rows:
            self.add_line(line, [(column.at, line.at) for column in columns])
        for left, right in itertools.pairwise(columns):
            for low, high in itertools.pairwise(rows):
                if min(right.at - left.at, high.at - low.at) > 50 and chance.random() < 0.04:
                    self.add_way(
                        [(left.at, low.at), (right.at, high.at)], chance.choice((0, 1, -1))
                    )
        self.osm.extend(self.ways)
        self.add_bans()

    def node(self, point: Point) -> str:
        if point not in self.nodes:
            self.nodes[point] = str(len(self.nodes) + 1)
            jitter = self.jitter if point in self.plain else 0
            east, north = (
                own + size * math.sin(other / length + phase) + self.chance.gauss(0, jitter)
                for own, other, (size, length, phase) in zip(
                    point, point[::-1], self.warps, strict=True
                )
            )
            lat, lon = (
                f"{each / METRES_A_DEGREE:.7f}" for each in (north, east + self.shear * north)
            )
            SubElement(self.osm, "node", id=self.nodes[point], lat=lat, lon=lon)
        return self.nodes[point]

    def add_way(self, points: list[Point], way: int, highway: str = "residential") -> None:
        element = Element("way", id=str(len(self.ways) + 1))
        for point in points[:: way or 1]:
            SubElement(element, "nd", ref=self.node(point))
        lanes = self.chance.choice("1122" if way else "2224")
        for key, value in (
            ("highway", highway),
            ("lanes", lanes),
            ("oneway", "yes" if way else "no"),
        ):
            SubElement(element, "tag", k=key, v=value)
        for end, other in ((points[0], points[-1]), (points[-1], points[0])):
            self.ends.setdefault(end, []).append((element.attrib["id"], other))
        self.ways.append(element)

    def add_line(self, line: Line, points: list[Point]) -> None:
        chance, way = self.chance, line.way
        for (x, y), (to_x, to_y) in itertools.pairwise(points):
            length = math.dist((x, y), (to_x, to_y))
            if not line.carriageway and chance.random() < (0.35 if length < 30 else self.gaps):
                continue
            if not line.carriageway and chance.random() < 0.08:
                way = chance.choice((0, 1, -1))
            share = chance.uniform(0.3, 0.7)
            middle = (x + share * (to_x - x), y + share * (to_y - y))
            closed = not line.carriageway and chance.random() < 0.03
            self.add_way(
                [(x, y), middle, (to_x, to_y)], way, "pedestrian" if closed else "residential"
            )
            if length > 60 and not line.carriageway and chance.random() < 0.12:
                depth = chance.choice((1, -1)) * chance.uniform(15, 30) / length
                yard = (middle[0] + depth * (to_y - y), middle[1] - depth * (to_x - x))
                self.add_way([middle, yard], 0, "service")

    def add_bans(self) -> None:
        for number, (via, ends) in enumerate(self.ends.items(), 1):
            if len(ends) < 3 or self.chance.random() > 0.15:
                continue
            (way_in, start), (way_out, end) = self.chance.sample(ends, 2)
            turn = (via[0] - start[0]) * (end[1] - via[1]) - (via[1] - start[1]) * (end[0] - via[0])
            name = (
                "no_left_turn" if turn > 0 else "no_right_turn" if turn < 0 else "only_straight_on"
            )
            relation = SubElement(self.osm, "relation", id=str(number))
            members = (
                ("way", way_in, "from"),
                ("node", self.nodes[via], "via"),
                ("way", way_out, "to"),
            )
            for kind, ref, role in members:
                SubElement(relation, "member", type=kind, ref=ref, role=role)
            for key, value in (("type", "restriction"), ("restriction", name)):
                SubElement(relation, "tag", k=key, v=value)
