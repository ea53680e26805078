"""Rectangular signs: one-way plates, notices, lane signs and supplementary plates."""

from collections.abc import Sequence

from rulenav_train import ink, pictograms, plates
from rulenav_train.chance import Chance
from rulenav_train.ink import Array
from rulenav_train.plates import Plate

ONE_WAY_WORDS = ("Einbahnstraße", "EINBAHN", "Ensrettet", "SENSO UNICO", "UNA VIA", "TRANSITO")
HOURS = ("7AM-7PM", "MON-FRI", "4-7 PM", "7-10 AM", "EXCEPT", "BUSES", "8AM-6PM", "ANY TIME")
# They look much like a ban in words, and are none.
OTHER_NOTICES = (
    *("NO/PARKING/ANY/TIME", "NO/STANDING", "NO/STOPPING", "NO/TURN/ON RED", "NO TURN/ON RED"),
    *("NO/TRUCKS", "NO/PARKING", "NO/OUTLET", "DO NOT/PASS", "DO NOT/BLOCK/THE BOX", "BUS/LANE"),
    *("LEFT LANE/MUST/TURN LEFT", "RIGHT LANE/MUST/TURN RIGHT", "STOP/HERE ON/RED", "TWO/WAY"),
    *("LEFT/TURN/SIGNAL", "KEEP/RIGHT", "TRUCK/ROUTE", "ONE/HOUR/PARKING", "WAIT FOR/GREEN"),
)


def write(plate: Plate, lines: Sequence[Array], paint: str, top: float, bottom: float) -> None:
    """Fills the space between two heights."""
    chance, step = plate.chance, (bottom - top) / len(lines)
    height, narrowing = step * chance.uniform(0.58, 0.8), chance.uniform(0.65, 1.05)
    for index, line in enumerate(lines):
        width = min(height * narrowing * line.shape[1] / line.shape[0], chance.uniform(1.5, 1.72))
        plate.stamp(line, paint, width, height, top + step * (index + 0.5))


def typeset(chance: Chance, text: str) -> list[Array]:
    """Its lines are parted by slashes."""
    style = chance.choice(ink.FONTS)
    return [ink.typeset(line, style) for line in text.split("/")]


def any_lines(chance: Chance, count: int) -> list[Array]:
    return [
        ink.lettering(chance, chance.choice(HOURS)) if chance(0.3) else ink.any_line(chance)
        for _ in range(count)
    ]


def notice(
    chance: Chance, lines: Sequence[Array], paint: str = "white", letters: str = "black"
) -> Plate:
    aspect = (3.2, 1.25, 0.85, 0.72, 0.62)[min(len(lines), 5) - 1] * chance.spread(0.75, 1.3)
    plate = plates.panel(chance, paint, aspect)
    reach = plate.half_height * chance.uniform(0.72, 0.88)
    write(plate, lines, letters, -reach, reach)
    return plate


def ban_in_words(text: str, chance: Chance) -> Plate:
    """Often with its hours beneath, and with the way that is banned in larger type."""
    lines, hours = typeset(chance, text), chance.choice((0, 0, 1, 2))
    sizes = [chance.choice((1, 1.7, 2.2)) if word == "U" else 1 for word in text.split("/")]
    lines, sizes = lines + any_lines(chance, hours), sizes + [chance.uniform(0.55, 0.85)] * hours
    plate = plates.panel(
        chance, "white", chance.uniform(0.66, 0.9) * (1.2 if sum(sizes) < 3 else 1)
    )
    top = -plate.half_height * chance.uniform(0.78, 0.9)
    unit = -2 * top / sum(sizes)
    for line, size in zip(lines, sizes, strict=True):
        write(plate, [line], "black", top, top + unit * size)
        top += unit * size
    return plate


def other_notice(chance: Chance) -> Plate:
    paints = chance.choice((*[("white", "black")] * 3, ("white", "red"), ("red", "white")))
    if chance(0.45):
        return notice(chance, typeset(chance, chance.choice(OTHER_NOTICES)), *paints)
    return notice(chance, any_lines(chance, chance.randint(2, 5)), *paints)


def with_symbol(chance: Chance, symbol: Array) -> tuple[Plate, Array]:
    """A round sign printed on a board, maybe with words, and its corners in a unit square."""
    below, above = chance.choice((0, 0, 0, 1, 2, 2, 3, 3)), int(chance(0.15))
    line, share = chance.uniform(0.32, 0.65), chance.uniform(0.55 if below else 0.68, 0.92)
    height = 2 * share + 0.3 + line * (above + below) if above + below else 2
    paint = "white" if chance(0.82) else chance.choice(("yellow", "yellow", "grey", "black"))
    plate = plates.panel(chance, paint, 2 / height)
    centre = 0.15 + above * line + share - height / 2 if above + below else 0
    plate.paste(symbol, share, centre)
    letters = "white" if paint == "black" else "black" if chance(0.8) else "red"
    for count, top in ((above, 0.1 - height / 2), (below, height / 2 - 0.1 - below * line)):
        if count:
            write(plate, any_lines(chance, count), letters, top, top + count * line)
    corners = share * ink.floats([(-1, -1), (1, -1), (1, 1), (-1, 1)]) + (0, centre)
    return plate, corners / (2, height) + 0.5


def lane(mask: Array, only: bool, chance: Chance) -> Plate:
    plate = plates.panel(chance, "white", chance.uniform(0.72, 0.88))
    plate.fit(mask, "black", -0.28 if only else 0, 0.95 if only else 1.15)
    if only:
        plate.stamp(ink.lettering(chance, "ONLY"), "black", 1.4, 0.36, 0.82)
    return plate


def wide_plate(chance: Chance, paint: str, aspect: float) -> Plate:
    plate = Plate(chance, aspect)
    rim = chance.uniform(0.012, 0.045) if chance(0.8) else 0
    for colour, inset in (("white", 0), (paint, rim)):
        x, y = 1 - inset, plate.half_height - inset
        plate.polygon(colour, [(-x, -y), (x, -y), (x, y), (-x, y)])
    return plate


def long_arrow(plate: Plate, side: int, paint: str, shaft: float) -> None:
    """To the left if `side` is -1. `shaft` is a share of the plate's height."""
    chance, height = plate.chance, plate.half_height
    tip, tail = chance.uniform(0.84, 0.95), -chance.uniform(0.78, 0.92)
    span = height * chance.uniform(max(shaft + 0.2, 0.58), 0.88)
    neck = tip - min(span * chance.uniform(1.3, 2.2), 0.9)
    wing = neck - span * chance.choice((0, 0, 0, 0.15, 0.4))
    half = [(wing, span), (neck, shaft * height), (tail, shaft * height)]
    outline = [(tip, 0), *half, *((x, -y) for x, y in reversed(half))]
    plate.polygon(paint, [(side * x, y) for x, y in outline])


def one_way(side: int, chance: Chance) -> Plate:
    kind = chance.random()
    if kind < 0.07:
        plate = plates.ring(chance, fill="white")
        plate.fit(ink.pointer(chance, 90 * side), "black")
        return plate
    if kind < 0.15:
        plate = plates.panel(chance, "white", chance.uniform(0.7, 0.85))
        write(plate, typeset(chance, "ONE/WAY"), "black", -0.85 * plate.half_height, 0.35)
        plate.stamp(ink.pointer(chance, 90 * side), "black", 1.45, 0.55, 0.62 * plate.half_height)
        return plate
    black = kind < 0.72
    worded = chance(0.88 if black else 0.4)
    aspect = chance.uniform(2.5, 3.2) if black or worded else chance.uniform(1.3, 3.5)
    plate = wide_plate(chance, "black" if black else "blue", aspect)
    shaft = chance.uniform(0.38, 0.52) if worded else chance.uniform(0.16, 0.42)
    long_arrow(plate, side, "white", shaft)
    if worded:
        words = "ONE WAY" if black and chance(0.9) else chance.choice(ONE_WAY_WORDS)
        size = (chance.uniform(1.2, 1.45), plate.half_height * shaft * chance.uniform(1.2, 1.55))
        plate.stamp(ink.lettering(chance, words), "black", *size, 0, -side * chance.uniform(0, 0.1))
    return plate


def like_one_way(chance: Chance) -> Plate:
    """Street names, number plates and other wide things that are no one-way plate."""
    kind, side = chance.random(), chance.choice((-1, 1))
    paint = chance.choice(("black", "black", "blue", "green", "green", "brown"))
    plate = wide_plate(chance, paint, chance.uniform(1.8, 4.5))
    height = plate.half_height
    if kind < 0.4:
        write(
            plate, any_lines(chance, chance.choice((1, 1, 2))), "white", -0.8 * height, 0.8 * height
        )
    elif kind < 0.75:
        reach, half = chance.uniform(0.6, 0.92), height * chance.uniform(0.3, 0.8)
        plate.band("white" if chance(0.8) else "yellow", 0, 2 * half, reach)
        if chance(0.7):
            plate.stamp(ink.any_line(chance), "black", 1.7 * reach, 1.4 * half)
    elif kind < 0.8:
        for each in (-1, 1):
            plate.stamp(ink.pointer(chance, 90 * each), "white", 1, 1.3 * height, 0, 0.4 * each)
    elif kind < 0.9:
        plate.stamp(ink.any_line(chance), "white", 1.15, 0.9 * height, 0, -0.3 * side)
        mark = ink.pointer(chance, chance.choice((0, 90 * side))) if chance(0.6) else None
        mark = pictograms.doodle(chance) if mark is None else mark
        plate.stamp(mark, "white", 0.4, 1.1 * height, 0, 0.65 * side)
    else:
        paint = chance.choice(("white", "yellow", "orange"))
        plate = plates.panel(chance, paint, chance.uniform(1.5, 3))
        long_arrow(plate, side, "black", chance.uniform(0.15, 0.35))
    return plate


def finger_post(chance: Chance) -> Plate:
    plate, side = Plate(chance, chance.uniform(2.5, 5)), chance.choice((-1, 1))
    paint, letters = chance.choice(
        (("blue", "white"), ("green", "white"), ("yellow", "black"), ("white", "black"))
    )
    neck = 1 - plate.half_height * chance.uniform(0.6, 1.4)
    for colour, rim in ((letters, 0), (paint, 0.04)):
        half = plate.half_height - rim
        outline = [
            (rim - 1, -half),
            (neck, -half),
            (1 - 1.5 * rim, 0),
            (neck, half),
            (rim - 1, half),
        ]
        plate.polygon(colour, [(side * x, y) for x, y in outline])
    plate.stamp(ink.any_line(chance), letters, 1.3, plate.half_height, 0, -0.12 * side)
    return plate


def informing(chance: Chance) -> Plate:
    """Places, lanes and directions, which forbid nothing."""
    if chance(0.55):
        return like_one_way(chance) if chance(0.87) else finger_post(chance)
    paints = chance.choice((("blue", "white"), ("green", "white"), ("yellow", "black")))
    if chance(0.65):
        return notice(chance, any_lines(chance, chance.randint(1, 4)), *paints)
    ways = chance.sample(("straight", "left", "right"), chance.randint(1, 2))
    plate = plates.panel(chance, paints[0], chance.uniform(0.7, 1))
    plate.fit(ink.arrow(chance, tuple(ways)), paints[1])
    return plate


def supplementary(chance: Chance) -> Plate:
    others = (("yellow", "black"), ("blue", "white"), ("red", "white"))
    paint, letters = ("white", "black") if chance(0.78) else chance.choice(others)
    count = chance.choice((1, 1, 2, 2, 3))
    plate = plates.panel(chance, paint, chance.spread(1.6, 3.4) / count**0.55)
    reach = 0.75 * plate.half_height
    if chance(0.3):
        mark = chance.choice((pictograms.bicycle, pictograms.lorry, pictograms.doodle))(chance)
        bottom = reach if count == 1 else 0.1 * reach
        plate.stamp(mark, letters, chance.uniform(0.8, 1.2), bottom + reach, (bottom - reach) / 2)
        if count > 1:
            write(plate, any_lines(chance, 1), letters, bottom, reach)
    else:
        write(plate, any_lines(chance, count), letters, -reach, reach)
    return plate
