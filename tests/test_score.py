import json

import pytest
from support import contents, inputs, read_json, read_lines, rulenav, write_lines


def test_scoring_a_run_again_gives_its_figures_and_labels(bench, tmp_path):
    rulenav(
        "run",
        bench,
        "--level",
        4,
        "--agent",
        "random",
        "--shield",
        "off",
        "--out",
        tmp_path / "run",
    )
    runs = tmp_path / "run/episodes.jsonl"
    rulenav("score", "--bench", bench, "--level", 4, "--runs", runs, "--out", tmp_path / "score")
    played, scored = (read_json(tmp_path / name / "summary.json") for name in ("run", "score"))
    assert played["metrics"]["cvr"] > 0
    for key in ("metrics", "intervals", "labels"):
        assert scored[key] == played[key]


@pytest.mark.parametrize("indent", [None, 2])
def test_velma_results_score_like_plain_lines(bench, tmp_path, indent):
    episodes = read_lines(bench / "episodes.jsonl")
    paths = {episode["route_id"]: episode["route_panoids"][:-2] for episode in episodes}
    plain = write_lines(
        tmp_path / "plain", [{"id": id_, "path": paths[id_]} for id_ in reversed(paths)]
    )
    instances = {
        str(id_): {"idx": str(id_), "agent_actions": ["init", "stop"], "agent_pano_path": path}
        for id_, path in paths.items()
    }
    (tmp_path / "velma").write_text(json.dumps({"time": 1, "instances": instances}, indent=indent))
    for runs in (plain, tmp_path / "velma"):
        rulenav("score", *inputs(bench), "--runs", runs, "--out", f"{runs}.out")
    lines = read_lines(tmp_path / "velma.out/episodes.jsonl")
    assert [line["id"] for line in lines] == list(paths)
    assert lines == read_lines(tmp_path / "plain.out/episodes.jsonl")[::-1]
    assert {line["spd"] for line in lines} == {2}


def test_actions_may_be_spelt_as_people_do(bench, tmp_path):
    spellings = {
        "clean": {"id": 1, "start_heading": 12, "actions": ["turn_around", "forward", "left"]},
        "loose": {
            "ID": "1.0",
            "start_heading": "12.0",
            "actions": ["Turn Around", "FORWARD", "turn left"],
        },
    }
    for name, run in spellings.items():
        runs = write_lines(tmp_path / f"{name}.jsonl", [run])
        result = rulenav("score", *inputs(bench), "--runs", runs, "--out", tmp_path / name)
        assert "runs for 1 of the 60 episodes" in result.stderr
        assert "taken to be in the velma dialect" in result.stderr
    assert contents(tmp_path / "clean") == contents(tmp_path / "loose")
    assert len(read_lines(tmp_path / "clean/episodes.jsonl")[0]["path"]) == 2


def test_a_path_past_the_limit_is_cut_with_a_warning(bench, tmp_path):
    route = read_lines(bench / "episodes.jsonl")[0]["route_panoids"]
    runs = write_lines(tmp_path / "runs", [{"id": 1, "path": route[:2] * 200}])
    assert (
        "--max-moves"
        in rulenav("score", *inputs(bench), "--runs", runs, "--out", tmp_path / "o").stderr
    )
    (line,) = read_lines(tmp_path / "o/episodes.jsonl")
    assert (len(line["path"]), line["ended"]) == (301, "out-of-moves")
