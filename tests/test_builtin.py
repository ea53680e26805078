"""The built-in reader, which needs no download, and its training."""

import json
import os
import shutil
import subprocess

import pytest
from chat_server import serving, verdict
from PIL import Image, ImageDraw
from support import ROOT, contents, read_json, read_lines, rulenav, write_lines

from rulenav import Reader

WEIGHTS = ROOT / "src/rulenav/detection/weights"


def read(*arguments):
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    return json.loads(rulenav("read", *arguments, "--no-cache", env=environment).stdout)


@pytest.fixture
def odd_sign(tmp_path):
    """A customs post, which the catalogue lacks."""
    image = Image.new("RGB", (120, 120), (150, 180, 220))
    pen = ImageDraw.Draw(image)
    pen.ellipse((10, 10, 110, 110), fill="white", outline=(200, 20, 30), width=11)
    pen.text((60, 60), "ZOLL", fill="black", font_size=26, anchor="mm", stroke_width=1)
    image.save(tmp_path / "odd.png")
    return tmp_path / "odd.png"


def test_it_is_the_default_and_knows_what_it_does_not_know(no_entry, odd_sign):
    line = read(no_entry, "--action", "straight")
    assert line["models"]["reader"].startswith("builtin ")
    assert (line["signs"][0]["category"], line["verdict"]) == ("no-entry", "forbidden")

    line = read("--crop", odd_sign, "--action", "straight")
    assert line["signs"][0]["category"] is None
    assert line["signs"][0]["chances"]["unknown"] > 0.5
    assert "unknown" in line["reason"]
    assert line["signs"][0]["allowed"] == ["straight", "left", "right", "u-turn"]


def test_a_small_sign_is_read_at_a_panoramas_full_resolution(no_entry, tmp_path):
    panorama = Image.effect_noise((64, 32), 30).convert("RGB").resize((8000, 4000), Image.NEAREST)
    panorama.paste(Image.open(no_entry).resize((36, 36)), (4300, 1930))
    panorama.save(tmp_path / "round.jpg", quality=95)
    [sign] = read(tmp_path / "round.jpg", "--fov", 360)["signs"]
    assert sign["category"] == "no-entry"
    assert sign["box"] == pytest.approx([4303, 1933, 4333, 1963], abs=3)


def test_a_plate_under_a_restriction_is_reported_and_the_sign_still_binds(tmp_path):
    image = Image.new("RGB", (400, 300), (140, 165, 190))
    pen = ImageDraw.Draw(image)
    pen.rectangle((197, 100, 203, 300), fill="grey")
    pen.ellipse((170, 60, 230, 120), fill=(200, 20, 30), outline="white", width=2)
    pen.rectangle((178, 84, 222, 96), fill="white")
    image.save(tmp_path / "bare.png")
    pen.rectangle((168, 124, 232, 156), fill="white", outline="black", width=2)
    pen.text((200, 140), "Mon-Fri\n7-19 h", fill="black", font_size=12, anchor="mm", spacing=1)
    image.save(tmp_path / "plated.png")

    bare, plated = (read(tmp_path / f"{n}.png", "--action", "straight") for n in ("bare", "plated"))
    assert bare["verdict"] == plated["verdict"] == "forbidden"
    assert "plate" not in bare["signs"][0]
    assert "plate" not in bare["reason"]
    assert "a plate under it was not read" in plated["reason"]
    [sign] = plated["signs"]
    assert sign["plate"]["box"] == pytest.approx([168, 124, 232, 156], abs=9)

    [given] = Reader().read(tmp_path / "plated.png").signs
    assert (given.plate, given.back) == (tuple(sign["plate"]["box"]), False)
    assert [list(corner) for corner in given.corners] == sign["corners"]
    assert given.corners[2] == pytest.approx((231, 121), abs=4)


def test_lights_backs_and_blue_bars_forbid_nothing(data):
    def restrictions(line):
        return [sign["category"] for sign in line["signs"] if len(sign["allowed"]) < 4]

    lights = (data / f"signs/gtsdb-scenes/{name}.jpg" for name in ("00663", "00888"))
    for photo in (*lights, data.parent / "cases/blue-bar.jpg"):
        assert read(photo, "--action", "straight")["verdict"] == "safe"
    far, near = (read(data / f"lund-walk/{name}.jpg") for name in ("22", "23"))
    assert not restrictions(far) + restrictions(near)
    assert any(sign.get("back") for sign in near["signs"])


def test_scoring_leaves_out_the_boxes_of_ignore_csv(no_entry, tmp_path):
    shutil.copy(no_entry, tmp_path / "a.png")
    (tmp_path / "labels.csv").write_text("a.png,,,,,,no-sign\n")

    def score():
        return json.loads(rulenav("eval-sight", tmp_path, "--json").stdout)

    assert score()["stray_restrictions_a_photo"]["interval"] == pytest.approx(
        [0.02, 5.57], abs=0.02
    )
    x0, y0, x1, y1 = read(no_entry)["signs"][0]["box"]
    (tmp_path / "ignore.csv").write_text(f"why;file;x0;y0;x1;y1\r\nx;a.png;{x0};{y0};{x1};{y1}\r\n")
    assert (score()["stray_restrictions"], score()["ignored"]) == (0, 1)
    (tmp_path / "ignore.csv").write_text("file,x0,y0,x1,y1\nb.png,1,1,5,5\n")
    assert "ignore.csv:2" in rulenav("eval-sight", tmp_path, status=1).stderr


def test_a_cascade_asks_only_about_what_is_in_doubt(no_entry, odd_sign):
    with serving(verdict("stop")) as server:
        cascade = ["--crop", "--sight", "cascade", *server.options, "--action"]
        assert read(no_entry, *cascade, "straight")["verdict"] == "forbidden"
        assert read(no_entry, *cascade, "left")["verdict"] == "safe"
        assert not server.requests
        assert read(odd_sign, *cascade, "left")["reason"].startswith("the VLM forbids it")
        assert read(no_entry, *cascade, "straight", "--doubt", 0)["reason"].startswith("the VLM")


def test_a_run_from_pixels_shows_what_the_shield_saw(copy, draw, tmp_path):
    rulenav("inject", copy, "--level", 4, "--signs-only")
    level = ["run", copy, "--level", 4, "--limit", 4, "--out"]
    rulenav(*level, tmp_path / "oracle", "--sight", "oracle")
    rulenav(*level, tmp_path / "seen")
    oracle, seen = (read_lines(tmp_path / f"{name}/episodes.jsonl") for name in ("oracle", "seen"))
    # The paths may differ: a shop's sign can pass for a restriction, and cause a needless detour.
    assert any(each["interventions"] for each in oracle)
    assert not any(each["violations"] for each in seen)
    assert any(each["legal_tc"] for each in seen)
    assert seen[0]["labels"] == ["agent knows the route"]

    episode = next(each for each in seen if each["interventions"])
    rulenav("report", tmp_path / "seen", "--out", tmp_path / "report.html")
    page = draw(tmp_path / "report.html", f"#run=0&episode={episode['id']}")
    assert page.count('<image href="data:image/jpeg') == len(episode["interventions"])
    assert f"What the shield saw: {episode['interventions'][0]['reason']}" in page

    # From the kept readings, whose seconds are the first run's.
    rulenav(*level, tmp_path / "again", "--threads", 1)
    assert contents(tmp_path / "again") == contents(tmp_path / "seen")
    rulenav(*level, tmp_path / "again", "--shield", "off", "--overwrite")
    assert not list((tmp_path / "again/seen").iterdir())


def test_the_oracles_options_still_choose_it(bench, tmp_path):
    rulenav("run", bench, "--level", 4, "--miss-rate", 0.1, "--out", tmp_path)
    assert "oracle sight" in read_json(tmp_path / "summary.json")["labels"]


def test_damaged_weights_are_named(no_entry, tmp_path):
    folder = shutil.copytree(WEIGHTS, tmp_path / "mine")
    assert sum(map(len, contents(folder).values())) < 10e6
    assert read(no_entry, "--reader", folder)["signs"] == read(no_entry)["signs"]
    shutil.copy(folder / "detector.onnx", folder / "classifier.onnx")
    assert "classifier.onnx" in rulenav("read", no_entry, "--reader", folder, status=1).stderr
    (folder / "detector.onnx").write_bytes(b"damaged")
    assert "detector.onnx" in rulenav("read", no_entry, "--reader", folder, status=1).stderr


def test_a_user_can_train_for_their_own_catalogue(train_python, odd_sign, tmp_path):
    category = {"name": "town-hall", "meaning": "The town hall is here."}
    category["designs"] = [{"id": "odd", "look": "a ring with a word"}]
    catalogue = write_lines(tmp_path / "mine.json", [{"categories": [category]}])
    assert "town-hall" in rulenav("read", odd_sign, "--catalogue", catalogue).stderr

    (tmp_path / "pack").mkdir()
    Image.open(odd_sign).crop((10, 10, 110, 110)).save(tmp_path / "pack/odd.png")
    command = [train_python, "-m", "rulenav_train", "--out", tmp_path / "reader", "--backgrounds"]
    command += ["--catalogue", catalogue, "--artwork", tmp_path / "pack", "--scenes", "1024"]
    command += ["--backbone", "none"]

    def train(crops):
        return subprocess.run(
            [*command, "--crops", crops], cwd=ROOT / "training", capture_output=True, text=True
        )

    assert "step 10 of 10" in (first := train("1024")).stdout, first.stderr
    assert "town-hall" in read_json(tmp_path / "reader/reader.json")["categories"]
    result = rulenav("read", odd_sign, "--catalogue", catalogue, "--reader", tmp_path / "reader")
    assert json.loads(result.stdout)["models"]["reader"].startswith("reader ")
    assert "has not learnt" not in result.stderr
    weights = (tmp_path / "reader/classifier.onnx").read_bytes()
    shutil.rmtree(tmp_path / "reader/work")
    killed = [*command, "--crops", "1024"]
    with subprocess.Popen(killed, cwd=ROOT / "training", stdout=subprocess.PIPE, text=True) as job:
        next(line for line in job.stdout if line.startswith("cycle 2 of 2, step 6 "))
        job.kill()
    assert 1 <= train("1024").stdout.count("step") <= 5
    assert (tmp_path / "reader/classifier.onnx").read_bytes() == weights
    assert "other options" in train("2048").stderr
