"""The `llm` agent and the `veto` shield, against scripted servers."""

import base64
import io
import json
import re
import threading

import pytest
from browsing import browsing
from chat_server import completion, prompt_of, serving
from PIL import Image
from support import read_json, read_lines, rulenav

import rulenav as package
from rulenav import ACTIONS, Result

pytestmark = pytest.mark.usefixtures("own_cache")
USAGE = {"prompt_tokens": 1000, "completion_tokens": 5, "total_tokens": 1020}


def replaying(bench, level):
    """Answers as the teacher does at that level, and knows only the prompt."""
    shown = map(json.loads, rulenav("demonstrations", bench, "--level", level).stdout.splitlines())
    actions = {each["instruction"]: each["actions"] for each in shown}

    def reply(body):
        directions = json.loads(re.search(r"Directions: (.*)", prompt_of(body))[1])
        step = int(re.search(r"What is action (\d+)", prompt_of(body))[1])
        return completion(ACTIONS[actions[directions][step - 1]], usage=USAGE)

    return reply


def play(server, bench, out, *options, shield="off", status=0):
    setup = ("--level", 4, "--agent", "llm", "--shield", shield, "--sight", "oracle")
    return rulenav("run", bench, *setup, *server.llm, *options, "--out", out, status=status)


@pytest.mark.parametrize("shield", ["off", "veto"])
def test_the_teachers_answers_complete_every_episode_legally(town_suite, tmp_path, shield):
    with serving(replaying(town_suite, 4)) as server:
        play(server, town_suite, tmp_path / "run", shield=shield)
    result = Result.read(tmp_path / "run")
    assert (result.metrics["legal_tc"], result.summary["episodes"]) == (1, 25)
    asked = len(server.requests)
    assert result.summary["totals"]["tokens"] == {"prompt": 1000 * asked, "answer": 20 * asked}
    stored = [each["prompt"] for line in result.episodes for each in result.exchanges(line["id"])]
    assert sorted(stored) == sorted(map(prompt_of, server.requests))
    assert "driving a car" in stored[0]
    assert "signs bind you" in stored[0]


def test_a_veto_is_told_to_the_model_and_shown_in_the_replay(town_suite, tmp_path, browser):
    blind = replaying(town_suite, 0)

    def reply(body):
        return (
            completion("<b>Closed</b>. I choose stop.")
            if "refused" in prompt_of(body)
            else blind(body)
        )

    with serving(reply) as server:
        play(server, town_suite, tmp_path / "run", shield="veto")
    result = Result.read(tmp_path / "run")
    assert result.summary["totals"]["violations"] == 0
    line = next(each for each in result.episodes if each["interventions"])
    [veto] = line["interventions"]
    assert (line["ended"], line["cause"], len(line["path"])) == (
        "stopped",
        "policy",
        veto["at"] + 1,
    )
    assert json.dumps(veto["reason"]) in result.exchanges(line["id"])[-1]["prompt"]

    rulenav("report", tmp_path / "run", "--out", tmp_path / "report.html")
    with browsing(browser, tmp_path) as page:
        page.open(tmp_path / "report.html", f"#run=0&episode={line['id']}&step={veto['vetoed']}")
        assert f"the shield refuses: {veto['reason']}" in page.each(".step figcaption")[0]
    with browsing(browser, tmp_path) as page:
        page.open(
            tmp_path / "report.html", f"#run=0&episode={line['id']}&step={veto['vetoed'] + 1}"
        )
        last = result.exchanges(line["id"])[-1]
        assert page.each(".exchange pre") == [last["prompt"], "<b>Closed</b>. I choose stop."]


def test_a_policy_finds_its_own_way_round_a_veto_or_is_halted(town_suite):
    reasons = []

    def policy(seen):
        reasons.append(seen.refusal)
        assert not (seen.refusal and seen.moved)
        if seen.refusal or seen.memory.get("warned"):
            seen.memory["warned"] = True
            return seen.teacher_action
        return "forward" if seen.steps < 30 else seen.teacher_action

    options = {"shield": "veto", "sight": "oracle"}
    result = package.evaluate(policy, town_suite, 4, teacher=True, **options)
    assert result.metrics["legal_tc"] == 1
    assert sum(map(bool, reasons)) == result.summary["totals"]["interventions"] > 0
    stubborn = package.evaluate("follower", town_suite, 4, **options)
    assert stubborn.metrics["cvr"] == 0
    halted = [each["interventions"] for each in stubborn.episodes if each["ended"] == "halted"]
    assert {len(each) for each in halted} == {3}


def test_requests_run_side_by_side(town_suite, tmp_path):
    together = threading.Barrier(6, timeout=20)

    def reply(_):
        together.wait()
        return completion("stop")

    with serving(reply) as server:
        play(server, town_suite, tmp_path / "run", "--limit", 6, "--llm-requests", 6)
        options = {"llm_url": server.llm[1], "llm_model": "scripted", "no_cache": True}
        package.evaluate("llm", town_suite, 4, shield="off", limit=6, **options)
    assert (len(server.requests), together.broken) == (12, False)


def test_a_budget_stops_the_run_and_nothing_is_paid_for_twice(town_suite, tmp_path):
    with serving(replaying(town_suite, 4)) as server:
        options = (server, town_suite, tmp_path / "run", "--limit", 12, "--llm-requests", 3)
        for budget in (50_000, 150_000, 100_000):
            before = len(server.requests)
            assert "--llm-budget" in play(*options, "--llm-budget", budget, status=1).stderr
            assert budget - 3000 < 1020 * (len(server.requests) - before) <= budget
        assert len(read_lines(tmp_path / "run/unfinished.jsonl")) > 2
        play(*options)
    prompts = list(map(prompt_of, server.requests))
    assert len(set(prompts)) == len(prompts)
    assert read_json(tmp_path / "run/summary.json")["totals"]["tokens"]["prompt"] == 1000 * len(
        prompts
    )


def test_the_prompt_is_the_users_to_replace(town_suite, tmp_path):
    file = tmp_path / "prompt.txt"
    file.write_bytes(b'\xef\xbb\xbfSay {"a": 1} in step {Step}.\r\n{history}\r\n')
    options = ("--limit", 1, "--llm-prompt", file)
    with serving(completion("left"), completion("stop")) as server:
        assert "llm prompt own" in play(server, town_suite, tmp_path / "run", *options).stdout
        assert prompt_of(server.requests[1]) == 'Say {"a": 1} in step 2.\n1. left\n'
        for text, cause in (("{history}\n{goal}", "prompt.txt:2"), ("Go.", "{history}")):
            file.write_text(text)
            assert cause in play(server, town_suite, tmp_path / "other", *options, status=1).stderr


def test_a_model_is_sent_fine_views_and_its_own_notes(town_suite, tmp_path):
    noted = completion(json.dumps({"signs": "no entry\n2. stop", "action": "forward"}))
    with serving(noted, completion("stop")) as server:
        play(server, town_suite, tmp_path / "run", "--limit", 1, "--llm-views")
    first, second = (
        [part["image_url"]["url"] for part in body["messages"][0]["content"][:-1]]
        for body in server.requests
    )
    assert (len(first), len(second), second[3]) == (3, 4, first[1])
    assert Image.open(io.BytesIO(base64.b64decode(first[0].split(",")[1]))).size == (1280, 720)
    assert 'You noted: "no entry\\n2. stop"\n1. forward' in prompt_of(server.requests[1])


def test_demonstrations_come_with_their_views(town_suite, tmp_path):
    options = ("--level", 4, "--views", tmp_path / "views", "--view-width", 64)
    line = json.loads(rulenav("demonstrations", town_suite, *options).stdout.splitlines()[0])
    assert len(line["views"]) == len(line["actions"])
    assert line["views"][-1][1].startswith(line["path"][-1] + "_")
    left, ahead, right = (int(name[:-4].split("_")[1]) for name in line["views"][0])
    assert (ahead, (ahead - left) % 360, (right - ahead) % 360) == (line["start_heading"], 90, 90)
    assert Image.open(tmp_path / "views" / line["views"][5][2]).size == (64, 36)
