"""Tracks as a phone would log them: a fix a second, with no heading."""

import math
import random
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

# When the first frame was truly taken.
DATE = datetime(2026, 5, 1, 12, 30, 5, tzinfo=UTC)
# Metres: the standard deviation of a fix along each axis.
ERROR = 3

LatLng = tuple[float, float]


def moved(lat: float, lng: float, east: float, north: float) -> LatLng:
    return lat + north / 111_195, lng + east / 111_195 / math.cos(math.radians(lat))


def date_at(seconds: float) -> str:
    return (DATE + timedelta(seconds=seconds)).isoformat(timespec="milliseconds")


def write_gpx(file: Path, points: Iterable[tuple[float, LatLng]]) -> Path:
    """Each point's time is in seconds from DATE."""
    lines = (
        f'<trkpt lat="{lat:.7f}" lon="{lng:.7f}"><time>{date_at(time)}</time></trkpt>\n'
        for time, (lat, lng) in points
    )
    head = '<gpx version="1.1" creator="a test" xmlns="http://www.topografix.com/GPX/1/1">'
    file.write_text(
        f'<?xml version="1.0"?>\n{head}<trk><trkseg>\n{"".join(lines)}</trkseg></trk></gpx>\n'
    )
    return file


def log_track(file: Path, places: Sequence[LatLng], seed: int, lasting: float) -> float:
    """Writes a GPX of places a tenth of a second apart. Its error drifts, over `lasting` seconds.

    Returns by how many seconds its times are ahead of DATE's clock, which is up to 3 either way.
    """
    chance = random.Random(seed)
    offset, kept = chance.uniform(-3, 3), math.exp(-1 / lasting)

    def noise() -> complex:
        return complex(chance.gauss(0, ERROR), chance.gauss(0, ERROR))

    error, points = noise(), []
    for number in range(chance.randrange(10), len(places), 10):
        points.append((number / 10 + offset, moved(*places[number], error.real, error.imag)))
        error = kept * error + math.sqrt(1 - kept**2) * noise()
    write_gpx(file, points)
    return offset
