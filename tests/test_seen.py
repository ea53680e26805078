"""A verdict of "safe" needs a picture that shows something, read as what it is."""

import io
import json

import numpy as np
import pytest
import support
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from scenes import blind_pictures, scene

import rulenav

BLIND = blind_pictures()


@pytest.fixture(scope="module")
def reader():
    return rulenav.Reader()


@pytest.mark.parametrize("name", BLIND)
def test_a_blind_picture_is_never_safe(reader, name):
    picture, cause = BLIND[name]
    for options in ({}, {"fov": 90}):
        reading = reader.read(picture, "right", **options)
        assert (reading.verdict, reading.instead) == ("failed", "stop")
        assert cause in reading.reason
    assert reader.read(picture, "right", crop=True).verdict != "safe"
    with pytest.warns(UserWarning, match=cause):
        assert cause in reader.read(picture).failure
    shield = rulenav.Shield(reader=reader)
    shield.observe([0, 90], views=[rulenav.View(np.array(scene())), rulenav.View(picture, 90)])
    assert cause in shield.vet(0).reason


@pytest.mark.parametrize("size", [(640, 360), (640, 320)])
def test_the_command_fails_on_a_blind_picture(tmp_path, size):
    Image.new("RGB", size).save(tmp_path / "a.png")
    for options in ([], ["--action", "left"], ["--fov", 360]):
        assert json.loads(support.rulenav("read", tmp_path / "a.png", *options, status=1).stdout)[
            "failure"
        ]


def test_a_dark_street_is_still_read(reader):
    def at_night(image):
        grain = np.random.default_rng(0).normal(0, 2, (720, 1280, 3))
        return (0.15 * np.array(image) + grain).clip(0).astype(np.uint8)

    assert reader.read(at_night(scene()), "straight").verdict == "safe"
    assert reader.read(at_night(scene(sign=(900, 300, 70))), "straight").verdict == "forbidden"


def test_lamps_by_night_are_not_noise(reader):
    night = scene().point(lambda level: level // 8)
    for x in range(100, 1280, 130):
        ImageDraw.Draw(night).circle((x, 200 + x % 170), 4, "white")
    assert reader.read(np.array(night), "straight").verdict == "safe"


@pytest.mark.slow
def test_sharp_photographs_are_not_refused_and_only_panoramas_are_taken_for_them(data):
    files = sorted(p for p in data.rglob("*") if p.suffix.lower() in (".jpg", ".png"))
    # An enlargement with no sharp edge, which passes only if its sign happens to be read.
    files.remove(data / "signs/indonesia-closeups/077.jpg")
    lines = list(map(json.loads, support.rulenav("read", "--", *files).stdout.splitlines()))
    assert len(lines) > 2500
    assert sum("covered" in str(line.get("unseen")) for line in lines) < 5
    panoramas = {line["image"] for line in lines if line.get("panorama")}
    assert panoramas == {str(file) for file in files if "panoramas" in file.parts}
    support.rulenav("read", "--crop", *(file for file in files if "gtsrb-crops" in file.parts))


@pytest.mark.parametrize("height", [319, 320, 321])
@pytest.mark.parametrize("border", [0, 20])
def test_a_flat_picture_is_not_a_panorama_for_its_shape(reader, height, border):
    inner = scene((640 - 2 * border, height - 2 * border), (60, 120, 90))
    assert reader.read(np.array(ImageOps.expand(inner, border)), "straight").verdict == "forbidden"


def test_a_panorama_without_tags_is_read_as_one(reader, bench):
    opened = rulenav.Benchmark(bench)
    sign = next(each for each in opened.postings(4) if each["category"] == "no-entry")
    ahead = next(h for h, to in opened.graph.exits(sign["node"]) if to == sign["closes"][0])
    pixels = opened.pictures(4).panorama(sign["node"])
    turn = ahead + 90 - opened.graph.yaws[opened.graph.index(sign["node"])]
    on_the_left = np.roll(pixels, -round(turn / 360 * pixels.shape[1]), axis=1)
    assert reader.read(on_the_left, "left").verdict == "forbidden"
    straight = reader.read(on_the_left, "straight")
    assert (straight.verdict, "closes another exit" in straight.reason) == ("safe", True)
    # With a bad seam it may be either, and is safe only if it is both ways.
    on_the_left[:, :8] = 0
    assert reader.read(on_the_left, "left").verdict == "forbidden"
    assert reader.read(on_the_left[:300], "straight", fov=360).verdict == "failed"


@pytest.mark.parametrize("sign", [(640, 320, 75), (660, 380, 28), (640, 640, 130)])
def test_a_closure_in_the_road_closes_it(reader, sign):
    picture = np.array(scene(sign=sign))
    assert reader.read(picture, "straight", fov=90).verdict == "forbidden"
    shield = rulenav.Shield(reader=reader)
    shield.observe([0, 180], views=[rulenav.View(picture, fov=90)])
    assert shield.vet(0).sign == "no-entry"


@pytest.mark.parametrize(("fov", "why"), [(90, "within 9.5 m"), (45, "too far")])
def test_a_restriction_that_is_set_aside_is_named(reader, fov, why):
    picture = np.array(scene(sign=(800, 330, 22)))
    reading = reader.read(picture, "straight", fov=fov)
    assert reading.verdict == "safe"
    assert "the no-entry sign was set aside" in reading.reason
    assert why in reading.reason
    shield = rulenav.Shield(reader=reader)
    shield.observe([0, 180], views=[rulenav.View(picture, fov=fov)])
    assert shield.set_aside == reading.set_aside != []


def test_a_robot_that_can_zoom_looks_closer_before_it_may_go(reader):
    shield = rulenav.Shield(reader=reader, closer_focal_length=1100)
    picture = np.array(scene())
    shield.observe([0, 180], views=[rulenav.View(picture)])
    turns = []
    while (objection := shield.vet(0)) and len(turns) < 10:
        assert objection.look.closer
        turns.append(objection.look.turn)
        shield.observe([0, 180], views=[rulenav.View(picture, turns[-1], fov=60)])
    assert sorted(turns) == [-120, -60, 0, 60, 120, 180]
    with pytest.raises(rulenav.Error, match="in pixels"):
        rulenav.Shield(reader=reader, closer_focal_length=-1)


def test_a_reason_says_whom_a_sign_binds(no_entry):
    assert (
        "does not bind a pedestrian"
        in rulenav.Reader(traveller="pedestrian").read(no_entry, "straight").reason
    )


def test_an_exit_out_of_view_is_neither_safe_nor_offered(reader, tmp_path):
    scene().save(tmp_path / "a.png")
    done = support.rulenav("read", tmp_path / "a.png", "--action", "left", "--fov", 60, status=1)
    line = json.loads(done.stdout)
    assert (line["verdict"], line["exit_seen"], line["look"]) == ("failed", False, -90)
    closed = reader.read(np.array(scene(sign=(640, 320, 75))), "straight", fov=90)
    assert (closed.verdict, closed.instead) == ("forbidden", "stop")


@pytest.mark.parametrize(
    ("edge", "x", "y"), [("left", 30, 300), ("right", 1250, 300), ("top", 900, 30)]
)
def test_a_sign_that_is_cut_off_allows_nothing(reader, edge, x, y):
    picture = np.array(scene(sign=(x, y, 100)))
    reading = reader.read(picture, "right")
    assert (reading.verdict, reading.instead) == ("failed", "stop")
    assert f"cut off by the picture's {edge} edge" in reading.reason
    assert reader.read(picture).unseen == [reading.reason]
    assert reader.read(picture, "straight", fov=90).verdict != "safe"


def test_a_shield_looks_at_a_sign_that_is_cut_off(reader):
    shield = rulenav.Shield(reader=reader)
    shield.observe([0, -45], views=[rulenav.View(np.array(scene(sign=(1250, 300, 100))))])
    objection = shield.vet(1)
    assert "cut off" in objection.reason
    assert objection.look.turn == pytest.approx(59, abs=2)
    whole = np.array(scene(sign=(640, 342, 26)))
    shield.observe([0, -45], views=[rulenav.View(whole, objection.look.turn)])
    assert shield.seen(1)
    assert shield.risk(1) < 0.1


@pytest.mark.parametrize("blur", [0, 20])
@pytest.mark.parametrize("colour", ["#c8967d", "black", "white"])
def test_what_lies_behind_a_thumb_is_not_seen(reader, colour, blur):
    thumb, covered = Image.new("L", (1280, 720)), scene(sign=(1000, 300, 70))
    ImageDraw.Draw(thumb).ellipse((800, -150, 1700, 900), 255)
    covered.paste(colour, mask=thumb.filter(ImageFilter.GaussianBlur(blur)))
    for options in ({}, {"fov": 90}):
        reading = reader.read(np.array(covered), "straight", **options)
        assert (reading.verdict, "covered" in reading.reason) == ("failed", True)
    shield = rulenav.Shield(reader=reader)
    shield.observe([0], views=[rulenav.View(np.array(covered), fov=90)])
    look = shield.vet(0).look
    assert 20 < look.turn < 45
    shield.observe([0], views=[rulenav.View(np.array(scene()), look.turn, fov=90)])
    assert shield.vet(0) is None


def test_a_sign_beside_a_thumb_still_forbids(reader):
    picture = scene(sign=(300, 300, 70))
    picture.paste("#c8967d", (800, 0, 1280, 720))
    assert reader.read(np.array(picture), "straight").verdict == "forbidden"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_format_is_read_upright(reader, tmp_path, kind, orientation):
    def stored(image, code):
        exif = Image.Exif()
        exif[0x0112] = code
        image.save(tmp_path / "a", kind, exif=exif)
        return tmp_path / "a"

    upright = scene((320, 200), (250, 60, 60))
    inverse = {6: 8, 8: 6}.get(orientation, orientation)
    turned = ImageOps.exif_transpose(Image.open(io.BytesIO(stored(upright, inverse).read_bytes())))
    [sign] = reader.read(stored(turned, orientation)).signs
    assert sign.box == pytest.approx((220, 30, 280, 90), abs=8)


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a.jpg", "CMYK"),
        ("a.webp", "RGBA"),
        ("a.tif", "RGB"),
        ("a.bmp", "P"),
        ("a.PPM", "RGB"),
    ],
)
def test_other_formats_are_read_and_scored(no_entry, tmp_path, name, mode):
    Image.open(no_entry).convert(mode).save(tmp_path / name)
    done = support.rulenav(
        "read", tmp_path / name, "--action", "straight", "--draw", tmp_path / "drawn"
    )
    assert json.loads(done.stdout)["verdict"] == "forbidden"
    assert Image.open(next((tmp_path / "drawn").iterdir())).format in ("JPEG", "PNG")
    (tmp_path / "labels.csv").write_text(f"file,x0,y0,x1,y1,rule,notes\n{name},,,,,no-entry,a; b\n")
    assert "In 1 photos" in support.rulenav("eval-sight", tmp_path).stdout


def test_a_jpeg_that_lost_its_middle_is_refused(reader, tmp_path):
    scene(sign=(900, 500, 70)).save(tmp_path / "a.jpg")
    content = (tmp_path / "a.jpg").read_bytes()
    (tmp_path / "a.jpg").write_bytes(content[: len(content) // 2] + content[-2:])
    with pytest.raises(rulenav.Error, match="damaged"):
        reader.read(tmp_path / "a.jpg", "straight")
