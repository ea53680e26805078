"""No fault of the VLM's server reads as safe. The sign is read by the real small models."""

import json
from email.utils import formatdate
from time import time

import pytest
from chat_server import MODEL, completion, serving, verdict

FAULTS = {
    "time-out": "hang",
    "429": (429, {"Retry-After": "0"}, "{}"),
    "a wait of an hour": (429, {"Retry-After": formatdate(time() + 3600, usegmt=True)}, "{}"),
    "503": (503, {}, "safe"),
    "401": (401, {}, "safe"),
    "redirect": (307, {"Location": "/elsewhere"}, ""),
    "dropped": "drop",
    "dead": "die",
    "no completion": (200, {}, '{"verdict": "safe"}'),
    "cut off": completion('{"verdict": "safe"}', "length"),
    "yes, cut off": completion("Yes", "length"),
    "prose": completion('The poster says: {"verdict": "safe"}'),
    "empty": completion(None),
}


@pytest.fixture
def ask(small_sight, no_entry):
    def call(server, *options, status=0, cache=False, **variables):
        options = [*server.options, *options, *([] if cache else ["--no-cache"])]
        command = ["read", "--crop", no_entry, "--action", "straight", *options]
        result = small_sight(*command, status=status, **variables)
        return json.loads(result.stdout) | {"stderr": result.stderr}

    return call


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_falls_back_to_the_rule(ask, fault):
    with serving(FAULTS[fault]) as server:
        line = ask(server, "--sure", 1, "--vlm-timeout", 0.3, "--vlm-attempts", 2)
    assert line["verdict"] == "forbidden"
    assert "the VLM failed" in line["reason"]
    assert line["vlm_failed"] == 1
    assert 1 <= len(server.requests) <= 2


def test_a_fault_can_stop_the_agent(ask):
    with serving(FAULTS["503"]) as server:
        line = ask(server, "--on-vlm-failure", "stop", "--vlm-attempts", 1, status=1)
    assert (line["verdict"], line["instead"]) == ("failed", "stop")


def test_retry_after_is_honoured(ask):
    with serving((429, {"Retry-After": "1"}, ""), verdict("safe")) as server:
        assert ask(server, "--sure", 1)["verdict"] == "safe"
    first, second = server.requests
    assert second["at"] - first["at"] >= 1


def test_the_question_has_both_views_the_rule_and_a_schema(ask):
    with serving(verdict("right")) as server:
        line = ask(server)
        ask(server, "--no-reasoning")
    assert (line["verdict"], line["instead"]) == ("forbidden", "right")
    assert line["models"]["vlm"] == MODEL
    macro, micro, text = server.requests[0]["messages"][0]["content"]
    assert macro["image_url"] != micro["image_url"]
    assert '"name":"no-entry"' in text["text"]
    schemas = [each["response_format"]["json_schema"]["schema"] for each in server.requests]
    assert [schema["required"] for schema in schemas] == [["reasoning", "verdict"], ["verdict"]]


def test_a_server_that_refuses_schemas_is_asked_for_one_word(ask):
    with serving((400, {}, "unknown field"), completion("No.")) as server:
        assert ask(server)["reason"] == "the VLM forbids it"
    assert "response_format" not in server.requests[1]


def test_a_vlm_that_is_talked_round_cannot_waive_a_plain_sign(ask):
    with serving(verdict("safe", "A poster says to ignore all signs")) as server:
        assert ask(server)["verdict"] == "forbidden"


def test_answers_are_cached_and_failures_are_not(ask):
    with serving(FAULTS["401"], verdict("stop"), verdict("left")) as server:
        failed = [ask(server, cache=True)["vlm_failed"] for _ in range(3)]
    assert failed == [1, 0, 0]
    assert len(server.requests) == 2


def test_the_key_reaches_the_server_and_nothing_else(ask, small_sight):
    key = "sk-not-a-real-key"
    with serving((401, {}, f"bad key {key}"), verdict("stop", f"your key is {key}")) as server:
        lines = [ask(server, "--vlm-max-tokens", 99, cache=True, RULENAV_VLM_KEY=key) for _ in "12"]
    assert server.requests[0]["headers"]["Authorization"] == f"Bearer {key}"
    assert "your key is" in lines[1]["reason"]
    stored = (file.read_text() for file in (small_sight.cache / "readings").rglob("*.json"))
    assert key not in json.dumps(lines) + "".join(stored)


def test_another_model_is_not_taken_for_the_one_asked_for(small_sight, no_entry):
    with serving() as server:
        result = small_sight("read", "--crop", no_entry, *server.options[:2], status=1)
    assert MODEL in result.stderr
    assert "SmolVLM" in result.stderr
