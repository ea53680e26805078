"""Times igraph's betweenness on a graph folder, and prints the time and the values as JSON."""

import json
import sys
import time
from pathlib import Path

import igraph


def main() -> None:
    rows = [line.split(",") for line in (Path(sys.argv[1]) / "links.txt").read_text().split()]
    graph = igraph.Graph.TupleList((start, end) for start, _, end in rows).simplify()
    start = time.perf_counter()
    through = graph.betweenness(directed=False)
    seconds = time.perf_counter() - start
    pairs = (graph.vcount() - 1) * (graph.vcount() - 2) / 2
    values = {name: count / pairs for name, count in zip(graph.vs["name"], through, strict=True)}
    json.dump({"version": igraph.__version__, "seconds": seconds, "values": values}, sys.stdout)


if __name__ == "__main__":
    main()
