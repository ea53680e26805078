import csv
import io
import json
import shutil
import subprocess

import numpy as np
import pytest
from conftest import unavailable
from scipy import stats
from support import rulenav as command

import rulenav

HOSTILE = '=1+1 | <b>*a*</b> 100% & $5_{x} \\input{y} ~^# "é" 東京 🚦\n[z]'


@pytest.fixture(scope="module")
def swept(bench, tmp_path_factory):
    out = tmp_path_factory.mktemp("sweep")
    return out, rulenav.sweep(
        "follower", bench, [4, 1], ["greedy", "off", "mapped"], sight="oracle", out=out
    )


@pytest.fixture(scope="module")
def hostile(bench):
    return rulenav.evaluate(
        lambda _: "stop", bench, 1, name=HOSTILE, labels=[HOSTILE], sight="oracle"
    )


def rows_of(markdown):
    titles, _, *lines = (
        [cell.strip() for cell in line[2:-2].split(" | ")]
        for line in markdown.split("\n\n")[0].splitlines()
    )
    return [dict(zip(titles, line, strict=True)) for line in lines]


def test_the_table_is_the_papers(swept):
    out, results = swept
    text = command("table", out).stdout
    assert text == rulenav.table(results) == rulenav.table(out / "runs")
    rows = rows_of(text)
    assert list(rows[0]) == [
        "Level",
        "Agent",
        "Shield",
        "TC",
        "SPD",
        "SPL",
        "CVR",
        "Legal TC",
        "Notes",
    ]
    assert [(row["Level"], row["Shield"]) for row in rows] == [
        (level, shield) for level in "14" for shield in ("off", "greedy", "mapped")
    ]
    greedy = results[4, "greedy"].summary
    for title, key, scale in (
        ("SPD", "spd", 1),
        ("SPL", "spl", 100),
        ("Legal TC", "legal_tc", 100),
    ):
        figures = [float(each) for each in rows[4][title].replace("-", " (").strip(")").split(" (")]
        assert figures == pytest.approx(
            scale * np.array([greedy["metrics"][key], *greedy["intervals"][key]]), abs=0.051
        )
    assert [row["Notes"] for row in rows[:3]] == [
        "",
        "oracle sight",
        "oracle sight; shield has the street map",
    ]
    assert "Setting: sight oracle. Privileged: agent knows the route." in text


def test_rows_say_how_else_they_differ(bench, swept):
    noisy = rulenav.evaluate("follower", bench, 4, shield="greedy", sight="oracle", miss_rate=0.5)
    notes = [row["Notes"] for row in rows_of(rulenav.table(swept[1][4, "greedy"], noisy))]
    assert "miss rate 0.0" in notes[0]
    assert "miss rate 0.5" in notes[1]


def test_differences_agree_with_scipy(swept):
    out, results = swept
    a, b = results[4, "greedy"], results[4, "mapped"]
    found = rulenav.compare(a, b)
    folders = [out / f"runs/level-4-{shield}" for shield in ("greedy", "mapped")]
    assert json.loads(command("compare", *folders, "--json").stdout)["metrics"] == found.metrics
    gains = {
        key: np.array([y[key] - x[key] for x, y in zip(a.episodes, b.episodes, strict=True)])
        for key in found.metrics
    }
    wins, losses = (gains["legal_tc"] > 0).sum(), (gains["legal_tc"] < 0).sum()
    assert found.metrics["legal_tc"]["p_value"] == pytest.approx(
        stats.binomtest(wins, wins + losses).pvalue
    )
    for key in ("spl", "kpa"):
        own = found.metrics[key]
        weights = stats.dirichlet.rvs(np.ones(61), 20_000, random_state=0)
        low, high = (weights @ np.append(gains[key], extra) for extra in (-1, 1))
        interval = np.quantile(low, 0.025), np.quantile(high, 0.975)
        assert [own["low"], own["high"]] == pytest.approx(interval, abs=0.01)
        p_value = min(1, 2 * np.mean(low <= 0), 2 * np.mean(high >= 0))
        assert own["p_value"] == pytest.approx(p_value, abs=0.06)
    for own in found.metrics.values():
        assert (own["p_value"] < 0.05) == (own["low"] > 0 or own["high"] < 0)
    changed = np.any([each != 0 for each in gains.values()], axis=0)
    assert [each["id"] for each in found.changed] == [
        str(a.episodes[i]["id"]) for i in np.flatnonzero(changed)
    ]
    assert f"Gained by B, in legal TC: {wins}: " in command("compare", *folders).stdout


def test_only_the_same_episodes_are_paired(bench, splits, swept):
    whole = swept[1][4, "off"]
    part = rulenav.evaluate("follower", bench, 4, shield="off", sight="oracle", shard="1/3")
    found = rulenav.compare(whole, part)
    assert (found.episodes, found.changed, found.metrics["tc"]["p_value"]) == (20, [], 1)
    with pytest.raises(rulenav.Error, match="no episode in common"):
        rulenav.compare(
            whole, rulenav.evaluate("follower", splits / "dev", 4, sight="oracle", limit=3)
        )


def test_a_damaged_or_missing_run_is_refused(swept, tmp_path):
    assert "no finished run" in command("table", tmp_path, status=1).stderr
    run = shutil.copytree(swept[0] / "runs/level-1-off", tmp_path / "run")
    (run / "episodes.jsonl").write_text((run / "episodes.jsonl").read_text().splitlines()[0])
    assert "episodes.jsonl" in command("compare", run, run, status=1).stderr


def test_text_stays_text(hostile):
    [row] = csv.DictReader(
        io.StringIO(rulenav.table(hostile, format="csv").lstrip("\ufeff"), newline="")
    )
    assert row["agent"] == "'" + HOSTILE
    [row] = rows_of(rulenav.table(hostile))
    assert row["Agent"].startswith(r"=1+1 \| \<b\>\*a\*\</b\> 100% \& \$5\_{x} \\input")


def test_the_latex_compiles(swept, hostile, tmp_path):
    latex = shutil.which("pdflatex") or unavailable("pdflatex is not installed")
    tables = rulenav.table(swept[1], hostile, format="latex") + rulenav.table(
        hostile, format="latex"
    )
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        + "\n"
        + tables
        + r"\end{document}"
    )
    done = subprocess.run(
        [latex, "-halt-on-error", "-no-shell-escape", "paper.tex"],
        cwd=tmp_path,
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")


def test_the_rules_broken_are_given_by_kind(town_suite, tmp_path, draw):
    result = rulenav.evaluate("follower", town_suite, 4, shield="off", out=tmp_path / "run")
    kinds = result.summary["totals"]["by_rule"]
    assert sum(each["broken"] for each in kinds.values()) == result.summary["totals"]["violations"]
    turns = kinds["turn"]
    assert 0 < turns["broken"] < turns["met"]
    cell = f"({turns['broken']} of {turns['met']})"
    rulenav.report(tmp_path / "run", out=tmp_path / "report.html")
    texts = [rulenav.table(result, by_rule=True, format=each) for each in ("markdown", "latex")]
    for text in (*texts, str(result), draw(tmp_path / "report.html")):
        assert cell in text
    [row] = csv.DictReader(rulenav.table(result, format="csv").splitlines())
    assert (row["turn_broken"], row["suite"]) == (str(turns["broken"]), "suite town-v1 mini")
