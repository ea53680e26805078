"""A figure says what it was measured on, and unlike runs are kept apart."""

import csv
import json
import shutil

import pytest
from browsing import browsing
from scipy import stats
from support import contents, inputs, read_json, read_lines, write_lines
from support import rulenav as command

import rulenav

QUICK = {"sight": "oracle", "limit": 8}


@pytest.fixture(scope="module")
def reseeded(bench, tmp_path_factory):
    """The same streets and episodes, with other signs."""
    folder = tmp_path_factory.mktemp("reseeded") / "bench"
    command("build", *inputs(bench), "--siting", "fixed", "--seed", 1, "--out", folder)
    return folder


def test_every_output_names_the_shield_data_set_pictures_siting_and_conditions(bench, tmp_path):
    named = shutil.copytree(bench, tmp_path / "old-town")
    options = {"shield": "stop", "conditions": "real", "sight": "detections", "limit": 2}
    result = rulenav.evaluate(lambda _: "stop", named, 4, out=tmp_path / "run", **options)
    command("report", tmp_path / "run", "--out", tmp_path / "report.html")
    texts = [str(result), repr(result), str(rulenav.compare(result, result))]
    texts += [rulenav.table(result, format=each) for each in ("markdown", "csv", "latex")]
    for text in [*texts, (tmp_path / "report.html").read_text()]:
        assert "data set old-town (2 of its 60 episodes" in text
        for words in ("stop", "pictures rendered", "siting fixed", "conditions real"):
            assert words in text


def test_a_result_prints_as_the_command_does(bench, tmp_path):
    shown = command("run", bench, "--level", 0, "--sight=oracle", "--limit=8", "--out", tmp_path)
    result = rulenav.Result.read(tmp_path)
    assert shown.stdout == f"{result}\n"
    wilson = stats.binomtest(8, 8).proportion_ci(method="wilson")
    assert result.summary["intervals"]["legal_tc"] == pytest.approx(wilson)
    assert result.summary["intervals"]["cvr"] == pytest.approx([0, 1 - wilson.low])


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"benchmark": "reseeded"}, "benchmark seed (0, 1), rules"),
        ({"protocol": "release"}, "protocol (strict, release)"),
        ({"conditions": "real"}, "conditions (ideal, real)"),
        ({"max_moves": 20}, "max moves (300, 20)"),
        ({"start_heading": "route"}, "start heading (nearest, route)"),
    ],
)
def test_unlike_runs_are_refused_or_kept_apart(bench, reseeded, change, named):
    options = {"benchmark": bench, "level": 4, **QUICK}
    first = rulenav.evaluate("follower", **options)
    options |= {"benchmark": reseeded} if "benchmark" in change else change
    second = rulenav.evaluate("follower", **options)
    with pytest.raises(rulenav.Error, match="--allow-unlike") as refusal:
        rulenav.compare(first, second)
    asked = rulenav.compare(first, second, allow_unlike=True)
    table = rulenav.table(first, second)
    for text in (str(refusal.value), str(asked), ", ".join(asked.unlike), table):
        assert named in text
    assert table.count("| Level ") == 2
    assert rulenav.table(first, second, format="latex").count(r"\begin{table*}") == 2
    rows = csv.DictReader(rulenav.table(first, second, format="csv").splitlines())
    assert [row["table"] for row in rows] == ["1", "2"]


def test_only_levels_of_one_benchmark_on_the_same_episodes_share_a_table(bench, reseeded):
    first = rulenav.evaluate("follower", bench, 1, **QUICK)

    def tables(benchmark, **options):
        second = rulenav.evaluate("follower", benchmark, 4, **QUICK | options)
        return rulenav.table(first, second).count("| Level ")

    assert (tables(bench), tables(reseeded), tables(bench, limit=9)) == (1, 2, 2)
    with pytest.raises(rulenav.Error, match=r"level \(1, 4\)"):
        rulenav.compare(first, rulenav.evaluate("follower", bench, 4, **QUICK))


def test_a_comparison_names_all_that_changed(bench):
    first = rulenav.evaluate("follower", bench, 4, **QUICK)
    second = rulenav.evaluate("follower", bench, 4, shield="stop", miss_rate=0.5, **QUICK)
    changed = ["miss rate (0.0, 0.5)", "shield (explore, stop)"]
    assert rulenav.compare(first, second).differences == changed


def test_the_page_keeps_unlike_runs_apart(bench, reseeded, browser, tmp_path):
    rulenav.evaluate("follower", bench, 4, shield="off", out=tmp_path / "a", **QUICK)
    rulenav.evaluate("follower", reseeded, 4, out=tmp_path / "b", **QUICK)
    command("report", tmp_path / "a", tmp_path / "b", "--out", tmp_path / "report.html")
    with browsing(browser, tmp_path) as page:
        page.open(tmp_path / "report.html", "#run=0&beside=1")
        first, second = page.each("#results section > .note")
        assert "benchmark seed 0" in first
        assert "benchmark seed 1" in second
        assert "not comparable" in page.each("#comparison")[0]
        assert not page.each("#comparison table")
        page.each("#allow-unlike", "click()")
        row = next(csv.DictReader(page.saved("comparison.csv").splitlines()))
        assert "benchmark seed" in row["unlike"]


def test_an_older_run_is_not_labelled_with_a_sight_that_nothing_used(bench):
    result = rulenav.evaluate("follower", bench, 4, shield="off", **QUICK)
    assert result.labels == ["agent knows the route"]
    result.summary["labels"].append("oracle sight")
    assert "oracle" not in f"{result}{rulenav.table(result, format='csv')}"


def test_unusable_answers_are_shown_with_the_figures(bench):
    result = rulenav.evaluate("follower", bench, 4, **QUICK)
    assert "unusable" not in rulenav.table(result)
    result.summary["totals"]["unusable_answers"] = 3
    for shown in (result, rulenav.table(result), rulenav.compare(result, result)):
        assert "unusable answers of the agent: 3" in str(shown)


def test_runs_are_labelled_while_a_missing_panorama_keeps_signs_out(street, tmp_path):
    bench, images = street()
    inject = ("inject", bench, "--level", 1, "--panoramas", images, "--road-model", "none")
    (images / "a.jpg").rename(tmp_path / "a.jpg")
    planned = len(read_lines(bench / "level-1/postings.jsonl"))
    command(*inject, status=1)
    standing = len(read_lines(bench / "level-1/postings.jsonl"))
    label = f"inject left out {planned - standing} of Level 1's {planned}"
    run = rulenav.evaluate("follower", bench, 1, sight="oracle")
    assert label in str(run)
    runs = write_lines(
        tmp_path / "runs", [{"id": e["id"], "path": e["path"]} for e in run.episodes]
    )
    scored = command(
        "score", "--bench", bench, "--level=1", "--runs", runs, "--out", tmp_path / "s"
    )
    assert label in scored.stdout
    assert label in command("sweep", bench, "--sight=oracle", "--out", tmp_path / "sweep").stdout

    (tmp_path / "a.jpg").rename(images / "a.jpg")
    command(*inject)
    assert "left out" not in str(rulenav.evaluate("follower", bench, 1, sight="oracle"))


def test_shards_of_another_version_or_other_labels_are_not_merged(bench, tmp_path):
    shards = [tmp_path / name for name in "ab"]
    for i, shard in enumerate(shards):
        rulenav.evaluate("follower", bench, 4, shard=f"{i}/2", out=shard, **QUICK)
    summary = read_json(shards[1] / "summary.json")
    summary["versions"]["rulenav"] = "0.0.1"
    summary["labels"].append("told the time")
    (shards[1] / "summary.json").write_text(json.dumps(summary))
    refusal = command("merge", *shards, "--out", tmp_path / "all", status=1).stderr
    assert "differs from" in refusal
    assert "labels, rulenav" in refusal


@pytest.mark.parametrize(
    "name", ["report.html", *(f"runs/level-1-stop/{f}" for f in ("summary.json", "episodes.jsonl"))]
)
def test_a_sweep_replaces_nothing_if_one_of_its_files_was_edited(street, tmp_path, name):
    sweep = ("sweep", street()[0], "--sight=oracle", "--out", tmp_path / "out")
    command(*sweep)
    with (tmp_path / "out" / name).open("a") as file:
        file.write("\n")
    before = contents(tmp_path / "out")
    assert "overwritten" in command(*sweep, "--seed=1", "--overwrite", status=1).stderr
    assert contents(tmp_path / "out") == before


def test_the_demo_does_not_take_other_work_for_an_earlier_demo(bench, tmp_path):
    shutil.copytree(bench, tmp_path / "bench")
    before = contents(tmp_path)
    assert "overwritten" in command("demo", "--out", tmp_path, status=1).stderr
    assert contents(tmp_path) == before
