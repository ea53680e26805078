from support import contents, inputs, kill_when, rulenav


def test_a_killed_run_resumes_to_the_same_bytes(copy, tmp_path):
    more = rulenav("episodes", "--graph", copy / "graph", "--count", 500).stdout
    (copy / "episodes.jsonl").write_text(more)
    command = ["run", copy, "--sight", "oracle", "--level", 4, "--odometry-noise", 0.02, "--out"]
    rulenav(*command, tmp_path / "whole")

    journal = tmp_path / "killed/unfinished.jsonl"
    kill_when(
        lambda: journal.exists() and journal.stat().st_size > 50_000, *command, journal.parent
    )
    assert (
        "cut off"
        in rulenav("report", journal.parent, "--out", tmp_path / "r.html", status=1).stderr
    )

    rulenav(*command, journal.parent)
    assert contents(journal.parent) == contents(tmp_path / "whole")


def test_a_build_that_broke_off_does_not_open(bench, copy):
    (copy / "level-3/postings.jsonl").unlink()
    (copy / "level-3/postings.jsonl").mkdir()
    rulenav("build", *inputs(bench), "--seed", 9, "--out", copy, status=1)
    assert "cut off" in rulenav("audit", copy, status=1).stderr
    (copy / "level-3/postings.jsonl").rmdir()
    rulenav("build", *inputs(bench), "--siting", "fixed", "--out", copy)
    assert contents(copy) == contents(bench)
