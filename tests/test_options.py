"""The commands' options are typed keywords in Python."""

import inspect
import re
import subprocess

import pytest
from support import ROOT
from support import rulenav as command

import rulenav


@pytest.mark.parametrize(
    ("name", "function", "left_out"),
    [
        ("build", rulenav.build, {"train", "dev", "test"}),
        ("build", rulenav.build_splits, {"episodes"}),
        ("inject", rulenav.inject, set()),
        ("report", rulenav.report, set()),
        ("run", rulenav.evaluate, set()),
    ],
)
def test_a_signature_names_the_options_of_its_command(name, function, left_out):
    flags = re.findall(r"^ +--([a-z-]+)", command(name, "--help-all").stdout, re.MULTILINE)
    keywords = {flag.replace("-", "_") for flag in flags} - {"help_all"}
    assert len(keywords) > 2
    assert keywords - set(inspect.signature(function).parameters) == left_out


def test_mypy_checks_the_names_and_types_of_options(tmp_path):
    right = [
        'evaluate("orar", "b", 4, shield="greedy", max_moves=9)',
        'Shield("explore", closures="link")',
    ]
    wrong = [
        'evaluate("orar", "b", 4, max_move=9)',
        'evaluate("orar", "b", 4, max_moves="many")',
        'evaluate("orar", "b", 4, shield="gready")',
        'build("graph", "dev.json", out="b", seed=0.5)',
        "Reader(reader=3)",
        'evaluate("orar", "b")',
    ]
    lines = ["import rulenav", *(f"rulenav.{call}" for call in right + wrong)]
    (tmp_path / "user.py").write_text("\n".join(lines))
    check = [
        "mypy",
        "--cache-dir",
        ROOT / ".mypy_cache",
        "--follow-imports=silent",
        tmp_path / "user.py",
    ]
    printed = subprocess.run(check, cwd=ROOT / "python", capture_output=True, text=True).stdout
    refused = {lines[int(line) - 1] for line in re.findall(r"user.py:(\d+): error", printed)}
    assert refused == {f"rulenav.{call}" for call in wrong}
