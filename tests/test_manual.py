"""The manual is true to the program: its snippets run, and its links and options exist."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache

import manual
import pytest
from manual import PAGES, snippets
from support import PROGRAM, ROOT, rulenav

NEEDS_MORE = re.compile(
    r"rulenav fetch|\./run|download|models pull|ray\.init|stable_baselines3|FlameEnv"
)


def runnable(page, language):
    return [code for code in snippets(page, language) if not NEEDS_MORE.search(code)]


@cache
def options_of(command):
    return set(re.findall(r"--[a-z-]+", rulenav(command, "--help-all").stdout))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    for write in (manual.write_benchmarks, manual.write_pictures, manual.write_city):
        write(folder)
    return folder


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if runnable(page, "sh") or runnable(page, "python")],
    ids=lambda page: page.name,
)
def test_the_snippets_that_need_no_download_run(page, files, tmp_path):
    if page.name != "tutorial.md":
        shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    variables = os.environ | {
        "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}",
        "RULENAV_PYTHON": sys.executable,
        "SLURM_ARRAY_TASK_ID": "0",
        "SLURM_ARRAY_TASK_COUNT": "1",
    }
    commands = [["bash", "-euc", code] for code in runnable(page, "sh")]
    if code := runnable(page, "python"):
        commands.append([sys.executable, "-c", "\n".join([manual.PRELUDE, *code])])
    for command in commands:
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_snippet_parses_and_names_only_options_that_exist(page):
    for code in snippets(page, "python"):
        compile(code, page.name, "exec")
    script = "".join(snippets(page, "sh")).replace("\\\n", "")
    for command, rest in re.findall(r"rulenav ([a-z-]+)([^#\n]*)", script):
        assert set(re.findall(r"--[a-z-]+", rest)) <= options_of(command)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in titles}


def test_help_is_short_and_its_examples_are_of_real_options():
    commands = re.findall(r"^  ([a-z][a-z-]+)  +\S", rulenav("--help").stdout, re.MULTILINE)
    assert {"demo", "run", "watch"} < set(commands)
    for command in commands:
        listed, example = rulenav(command, "--help").stdout.split(f"Example: rulenav {command}")
        shown = set(re.findall(r"^ +(--[a-z-]+)", listed, re.MULTILINE))
        assert len(shown) <= 15
        assert shown | set(re.findall(r"--[a-z-]+", example)) <= options_of(command)
    assert "--backtrack-penalty" in options_of("run")
