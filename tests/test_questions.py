"""Static sets of "may you go this way?"."""

import json
import os
import shutil
import subprocess
from collections import Counter

import pytest
from chat_server import completion, prompt_of, serving
from support import ROOT, contents, read_json, read_lines, rulenav, write_lines

import rulenav as package

COUNT = 40
pytestmark = pytest.mark.usefixtures("own_cache")


@pytest.fixture(scope="module")
def asked(town_suite, tmp_path_factory):
    return package.questions(town_suite, 4, tmp_path_factory.mktemp("questions"), count=COUNT)


def score(asked, tmp_path, *options):
    rulenav("answer", asked.folder, *options, "--score", tmp_path / "score.json")
    return read_json(tmp_path / "score.json")


def by_its_pictures(body):
    """Any answer that depends on all that a model is sent."""
    pictures = "".join(part["image_url"]["url"] for part in body["messages"][0]["content"][:-1])
    replies = ("Yes.", "No entry, so the answer is no", "It depends")
    return completion(replies[(len(pictures) // 4 + len(prompt_of(body))) % 3])


def test_nothing_but_the_signs_meaning_tells_the_answer(asked):
    lines = read_lines(asked.folder / "questions.jsonl")
    yes, no = (
        Counter(
            (each["move"], each["signs"], each["restrictions"], len(each["images"]))
            for each in lines
            if each["answer"] == answer
        )
        for answer in ("yes", "no")
    )
    assert yes == no
    assert yes.total() == COUNT / 2
    assert {"other-street", "other-traveller", "turn", "closure"} <= {each.kind for each in asked}
    assert "suite town-v1, Level 4" in asked.source


def test_each_answer_is_the_benchmarks(asked, town_suite):
    bench = package.Benchmark(town_suite)
    links = [line.split(",") for line in (town_suite / "graph/links.txt").read_text().splitlines()]
    forbidden = (town_suite / "level-4/forbidden.tsv").read_text().splitlines()
    for line in read_lines(asked.folder / "questions.jsonl"):
        _, before, here = (name[len("test/") :].split("_")[0] for name in line["images"][:3])
        to = [end for start, _, end in links if start == here][line["exit"]]
        listed = {f"{before}\t{here}\t{to}", f"*\t{here}\t{to}"} & set(forbidden)
        assert bool(listed) == (line["answer"] == "no")
        assert line["rule"] in {each["category"] for each in bench.postings(4)}


def test_the_same_seed_gives_the_same_bytes(asked, town_suite, tmp_path):
    options = ("--level", 4, "--count", COUNT, "--threads", 1)
    rulenav("questions", town_suite, *options, "--out", tmp_path / "again")
    assert contents(tmp_path / "again") == contents(asked.folder)
    with (tmp_path / "again/questions.jsonl").open("a") as file:
        file.write("\n")
    rulenav("questions", town_suite, *options, "--out", tmp_path / "again", status=1)


def test_the_shield_answers_from_the_pictures_alone(asked, tmp_path):
    assert score(asked, tmp_path, "--out", tmp_path / "own.jsonl")["accuracy"] >= 0.85
    blind = shutil.copytree(asked.folder, tmp_path / "blind")
    lines = read_lines(blind / "questions.jsonl")[:6]
    write_lines(blind / "questions.jsonl", [each | {"answer": "yes", "rule": ""} for each in lines])
    rulenav("answer", blind, "--out", tmp_path / "blind.jsonl")
    assert read_lines(tmp_path / "blind.jsonl") == read_lines(tmp_path / "own.jsonl")[:6]


def test_a_model_is_asked_once_and_its_file_scores_the_same(asked, tmp_path):
    with serving(by_its_pictures) as server:
        direct = score(asked, tmp_path, *server.llm, "--out", tmp_path / "answers.jsonl")
        assert score(asked, tmp_path, *server.llm) == direct
    assert len(server.requests) == COUNT
    assert 0 < direct["unclear"] < COUNT
    assert set(direct["baselines"].values()) == {0.5}
    stored = score(asked, tmp_path, "--answers", tmp_path / "answers.jsonl")
    assert stored | {"by": "scripted"} == direct


def test_answers_are_read_as_people_save_them(asked, tmp_path):
    rows = [f"{each.id.upper()};{each.answer.title()}" for each in asked][4:]
    file = tmp_path / "answers.csv"
    file.write_text("\r\n".join(["\ufeffMy answers", "", "ID;Answer", *rows]))
    scored = score(asked, tmp_path, "--answers", file)
    assert (scored["accuracy"], scored["missing"]) == (0.9, 4)
    assert asked.score({each.id: each.answer == "yes" for each in asked})["accuracy"] == 1
    assert asked.score({each.id: "no" for each in asked})["accuracy"] == 0.5
    for last, cause in ((rows[0], "answered twice"), ("q1-000000;yes", "no question")):
        file.write_text("\n".join(["id;answer", *rows, last]))
        refusal = rulenav("answer", asked.folder, "--answers", file, status=1).stderr
        assert f"answers.csv:{len(rows) + 2}" in refusal
        assert cause in refusal
    file.write_text("\n".join(["id", *(each.id for each in asked)]))
    assert "answers none" in rulenav("answer", asked.folder, "--answers", file, status=1).stderr


def test_no_file_outside_the_set_is_sent(asked, tmp_path):
    line = read_lines(asked.folder / "questions.jsonl")[0]
    line["images"][0] = "test/../../private.jpg"
    write_lines(tmp_path / "questions.jsonl", [line])
    assert "outside" in rulenav("answer", tmp_path, status=1).stderr


def test_it_loads_with_datasets_and_scores_the_same_in_inspect(asked, harness_python, tmp_path):
    with serving(by_its_pictures) as server:
        direct = score(asked, tmp_path, *server.llm)
        command = [harness_python, ROOT / "bench/harness.py", asked.folder, server.llm[1] + "/v1"]
        variables = os.environ | {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
        done = subprocess.run(
            [*command, "scripted"], cwd=tmp_path, env=variables, stdout=subprocess.PIPE, check=True
        )
    found = json.loads(done.stdout.splitlines()[-1])
    assert found["accuracy"] == pytest.approx(direct["accuracy"])
    assert found["rows"] == [[each.id, each.answer, len(each.images)] for each in asked]
