import hashlib
import json
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build/rulenav"


def rulenav(*arguments, status=0, **options):
    command = [PROGRAM, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert result.returncode == status, result.stderr
    return result


def trials(*arguments):
    """See bench/trials."""
    command = [ROOT / "build/rulenav_trials", *arguments]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def pixels(path):
    return np.asarray(Image.open(path))


def kill_when(ready, *arguments):
    with subprocess.Popen([PROGRAM, *map(str, arguments), "--threads", "1"]) as job:
        while job.poll() is None and not ready():
            time.sleep(0.002)
        job.kill()
    assert job.returncode == -signal.SIGKILL


def read_json(path):
    return json.loads(path.read_text())


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_tsv(text):
    names, *rows = (line.split("\t") for line in text.splitlines())
    return [dict(zip(names, row, strict=True)) for row in rows]


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def digest(folder):
    files = sorted(contents(folder).items())
    return hashlib.sha256(b"".join(bytes(name) + data for name, data in files)).hexdigest()[:16]


def inputs(folder):
    return ["--graph", folder / "graph", "--episodes", folder / "episodes.jsonl"]
