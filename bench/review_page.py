"""How soon review.html opens."""

import json
import random
import shutil
import statistics
import sys
import time
from importlib import import_module
from pathlib import Path

from measuring import ROOT, SHARED, Data, header, row, rulenav
from real_drives import DRIVES

SIGNS = 5000
MAP = SHARED / "osm/manhattan-lower-east-side.osm.pbf"


def crowded_drive(scratch: Path) -> Path:
    """Real signs and their pictures, strewn over the Lower East Side."""
    real, drive, chance = scratch / "real", scratch / "drive", random.Random(0)
    rulenav("watch", DRIVES / "toulouse-360/frames", "--out", real)
    signs = json.loads((real / "signs.geojson").read_text())
    pictures = list(map(json.loads, (real / "pictures.jsonl").read_text().splitlines()))
    features, lines = [], []
    for number in range(SIGNS):
        feature, picture = chance.choice(list(zip(signs["features"], pictures, strict=True)))
        place = [chance.uniform(-73.995, -73.98), chance.uniform(40.712, 40.724)]
        own = {"geometry": {"type": "Point", "coordinates": place}}
        features.append(feature | own | {"properties": feature["properties"] | {"id": number}})
        lines.append(json.dumps(picture | {"sign": number}) + "\n")
    drive.mkdir()
    (drive / "signs.geojson").write_text(json.dumps(signs | {"features": features}))
    (drive / "pictures.jsonl").write_text("".join(lines))
    return drive


def review_page(_: Data, scratch: Path) -> None:
    sys.path.append(str(ROOT / "tests"))
    made = rulenav("review", crowded_drive(scratch), "--map", MAP, "--out", scratch)
    file, seconds = scratch / "review.html", []
    for trial in range(5):
        (scratch / str(trial)).mkdir()
        browser = shutil.which("chromium")
        with import_module("browsing").browsing(browser, scratch / str(trial)) as page:
            page.value("1")
            start = time.perf_counter()
            page.open(file)
            page.value("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            seconds.append(time.perf_counter() - start)
    header(f"A page of {SIGNS:,} signs", "MB", "Written in (s)", "Drawn by Chromium in (s)")
    size = file.stat().st_size / 1e6
    row(f"{size:.0f}", f"{made.seconds:.1f}", f"{statistics.median(seconds):.2f}")
