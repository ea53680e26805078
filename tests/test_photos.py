import pytest
from geotagging import photo
from support import rulenav

STEP = 0.00009


def rows(file):
    return [line.split(",") for line in file.read_text().splitlines()]


@pytest.mark.parametrize(("lat", "lng"), [(0.5, 24.9), (-0.5, -70.6)])
def test_a_crossing_of_photos_becomes_a_junction(tmp_path, lat, lng):
    places = {f"p{x}{y}": (x, y) for x in range(5) for y in range(5) if 2 in (x, y)}
    for i, (name, (x, y)) in enumerate(places.items()):
        content = photo(lat + y * STEP, lng + x * STEP, 10.5 * i, ("exif", "xmp", "both")[i % 3])
        (tmp_path / f"{name}.JPG").write_bytes(content)
    (tmp_path / "twin.jpg").write_bytes(photo(lat + 2 * STEP, lng, 0, "exif"))
    done = rulenav("import-photos", tmp_path, "--out", tmp_path / "graph")
    assert "too near another: twin" in done.stdout
    for i, (name, *numbers) in enumerate(rows(tmp_path / "graph/nodes.txt")):
        x, y = places[name]
        expected = [10.5 * i, lat + y * STEP, lng + x * STEP]
        assert list(map(float, numbers)) == pytest.approx(expected, abs=1e-7)
    links = rows(tmp_path / "graph/links.txt")
    assert len(links) == 16
    exits = {to: heading for start, heading, to in links if start == "p22"}
    assert exits == {"p23": "0", "p32": "90", "p21": "180", "p12": "270"}


def test_bad_photos_are_named_and_the_rest_go_on(tmp_path):
    for i in range(2):
        (tmp_path / f"{i}.jpg").write_bytes(photo(50 + i * STEP, 8, 0, "exif"))
    bad = {
        "no position": photo(0, 0, 0, "exif"),
        "no heading": photo(50, 8.001, None, "exif"),
        "no whole panorama": photo(50, 8.002, 0, "exif", width=32),
        "damaged": b"\xff\xd8 and no more",
    }
    for i, content in enumerate(bad.values()):
        (tmp_path / f"bad{i}.jpg").write_bytes(content)
    told = rulenav("import-photos", tmp_path, "--out", tmp_path / "graph", status=1).stderr
    for i, problem in enumerate(bad):
        assert any(f"bad{i}.jpg" in line and problem in line for line in told.splitlines())
    assert len(rows(tmp_path / "graph/nodes.txt")) == 2
