"""Built benchmarks and their runs, checked from the stored files by independent code."""

import json
from collections import defaultdict
from itertools import accumulate, pairwise

import pytest
from support import contents, inputs, read_json, read_lines, read_tsv, rulenav, write_lines


class Level:
    def __init__(self, bench, number):
        self.exits = defaultdict(list)
        for line in (bench / "graph/links.txt").read_text().splitlines():
            start, _, end = line.split(",")
            self.exits[start].append(end)
        folder = bench / f"level-{number}"
        rows = read_tsv((folder / "forbidden.tsv").read_text())
        self.moves = {(row["from"], row["via"], row["to"]) for row in rows}
        sited = (folder / "regulations.jsonl").exists()
        regulations = read_lines(folder / ("regulations.jsonl" if sited else "postings.jsonl"))
        self.signed = {each["node"] for each in regulations}
        categories = read_json(bench / "catalogue.json")["categories"]
        binding = {c["name"] for c in categories if "car" in c["binds"] and len(c["allows"]) < 4}
        bans = [each for each in regulations if each["category"] in binding]
        vias = {via for _, via, _ in self.moves}
        self.restricted = {ban["node"] for ban in bans if ban.get("exits") or ban["node"] in vias}
        # By the way into an intersection: its nodes, and the ways out that are banned.
        self.crossings = {}
        for each in bans:
            for entry in each.get("entries", []):
                _, banned = self.crossings.setdefault(tuple(entry), (set(each["within"]), set()))
                banned.update(map(tuple, each["exits"]))

    def after(self, state, to):
        """A state is the last node, this one, and the way into the intersection that it is in."""
        _, via, entry = state
        if entry and to in self.crossings[entry][0]:
            return via, to, entry
        return via, to, (via, to) if (via, to) in self.crossings else None

    def states(self, path):
        return list(accumulate(path[1:], self.after, initial=(None, path[0], None)))

    def forbids(self, state, to):
        before, via, entry = state
        across = entry and (via, to) in self.crossings[entry][1]
        return across or (before, via, to) in self.moves or ("*", via, to) in self.moves

    def violations(self, path):
        moves = zip(self.states(path), path[1:], strict=False)
        return [i for i, move in enumerate(moves) if self.forbids(*move)]

    def exposures(self, path):
        """A ban across an intersection is met once, on entering it."""
        return sum(
            entry == (before, via)
            or any(self.forbids((before, via, None), to) for to in self.exits[via])
            for before, via, entry in self.states(path)
        )

    def reaches(self, start, goals, limit):
        front = seen = {start}
        for _ in range(limit):
            moves = ((state, to) for state in front for to in self.exits[state[1]])
            front = {self.after(*move) for move in moves if not self.forbids(*move)} - seen
            if any(node in goals for _, node, _ in front):
                return True
            seen = seen | front
        return False


WHOLE_SETS = [pytest.param(name, marks=pytest.mark.slow) for name in ("touchdown", "map2seq")]


@pytest.fixture(scope="module", params=["town", *WHOLE_SETS])
def built(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "town":
        assert rulenav("demo", "--limit", 1, "--out", folder).stderr.count("warning") == 0
    else:
        data = request.getfixturevalue("data")
        episodes = data / request.param / "dev.json"
        rulenav(
            "build",
            "--graph",
            data / "touchdown/graph",
            "--episodes",
            episodes,
            "--out",
            folder / "bench",
        )
    return folder / "bench"


@pytest.mark.parametrize(("number", "share"), [(1, 0.3144), (2, 0.51), (3, 0.71), (4, 0.9113)])
def test_levels_are_calibrated_solvable_and_hard(built, number, share):
    level = Level(built, number)
    routes = [line["route_panoids"] for line in read_lines(built / "episodes.jsonl")]
    meeting = sum(not level.signed.isdisjoint(route) for route in routes) / len(routes)
    illegal = sum(bool(level.violations(route)) for route in routes) / len(routes)
    restricting = len(level.restricted) / len(level.signed)
    assert meeting == pytest.approx(share, abs=0.02)
    assert restricting == pytest.approx(0.6, abs=0.01)
    assert illegal >= (0.6 if number == 4 else 0.15)
    for route in routes:
        for i in level.violations(route):
            assert level.reaches(level.states(route)[i], set(route[i + 1 :]), 70)

    audit = json.loads(rulenav("audit", built, "--json").stdout)["levels"][number - 1]
    assert audit["routes_meeting_sign"] == meeting
    assert audit["illegal_routes"] == illegal
    assert audit["restricting_signs"] == restricting


@pytest.mark.parametrize("shield", ["off", "stop", "greedy", "explore", "mapped"])
def test_reported_violations_are_the_true_ones(built, tmp_path, shield):
    shown = rulenav(
        "run", built, "--sight", "oracle", "--level", 4, "--shield", shield, "--out", tmp_path
    ).stdout
    level = Level(built, 4)
    lines = read_lines(tmp_path / "episodes.jsonl")
    for line in lines:
        assert all(end in level.exits[start] for start, end in pairwise(line["path"]))
        assert line["violated_at"] == level.violations(line["path"])
        assert line["exposures"] == level.exposures(line["path"])
        assert ("oracle sight" in line["labels"]) == (shield != "off")
    summary = read_json(tmp_path / "summary.json")
    assert (summary["totals"]["violations"] == 0) == (shield != "off")
    mean = sum(line["legal_tc"] for line in lines) / len(lines)
    low, high = summary["intervals"]["legal_tc"]
    assert low <= summary["metrics"]["legal_tc"] == pytest.approx(mean)
    assert mean <= high
    labels = ["agent knows the route", *["oracle sight"] * (shield != "off")]
    assert summary["labels"][: len(labels)] == labels
    assert f"Privileged: {'; '.join(labels)}" in shown


def test_only_the_seed_changes_a_build(bench, tmp_path):
    rulenav(
        "build", *inputs(bench), "--siting", "fixed", "--threads", 5, "--out", tmp_path / "same"
    )
    rulenav("build", *inputs(bench), "--siting", "fixed", "--seed", 1, "--out", tmp_path / "other")
    assert contents(tmp_path / "same") == contents(bench)
    assert Level(tmp_path / "other", 4).moves != Level(bench, 4).moves


def test_a_tiny_graph_gets_a_warning_and_still_runs(tmp_path):
    (tmp_path / "graph").mkdir()
    (tmp_path / "graph/nodes.txt").write_text("a,0,0,0\nb,0,0.0001,0\n")
    (tmp_path / "graph/links.txt").write_text("a,0,b\nb,180,a\n")
    write_lines(
        tmp_path / "episodes.jsonl", [{"id": 1, "route_panoids": ["a", "b"], "start_heading": 0}]
    )
    assert "warning: Level 4" in rulenav("build", *inputs(tmp_path), "--out", tmp_path / "b").stderr
    rulenav("sweep", tmp_path / "b", "--sight", "oracle", "--out", tmp_path / "out")
    assert read_json(tmp_path / "out/runs/level-4-explore/summary.json")["metrics"]["legal_tc"] == 1


def test_edited_postings_need_a_recompile(copy):
    (copy / "level-4/postings.jsonl").write_text("")
    assert "forbidden.tsv:2: no posting forbids" in rulenav("audit", copy, status=1).stderr
    rulenav("audit", copy, "--recompile")
    assert Level(copy, 4).moves == set()


def test_a_benchmark_keeps_its_own_catalogue(bench, tmp_path):
    designs = [{"id": f"gate-{i}", "look": "a gate"} for i in range(50)]
    gate = {"name": "gate", "meaning": "Shut.", "closes_link": True, "designs": designs}
    mine = write_lines(tmp_path / "mine.json", [{"categories": [gate]}])
    rulenav("build", *inputs(bench), "--catalogue", mine, "--out", tmp_path / "b")
    mine.unlink()
    rulenav("run", tmp_path / "b", "--sight", "oracle", "--level", 4, "--out", tmp_path / "run")
    assert "gate closes the way" in (tmp_path / "run/episodes.jsonl").read_text()
