"""Composes new designs of a category, as some country might draw it."""

from collections.abc import Callable
from functools import partial

from rulenav_train import boards, ink, pictograms, plates
from rulenav_train.chance import Chance
from rulenav_train.ink import Array
from rulenav_train.plates import Plate

type Designer = Callable[[Chance], Plate]

COMMANDS = {
    "straight-only": ("straight",),
    "left-only": ("left",),
    "right-only": ("right",),
    "straight-or-left": ("straight", "left"),
    "straight-or-right": ("straight", "right"),
    "left-or-right": ("left", "right"),
    "u-turn-only": ("back",),
}
BANS = {
    "no-straight": ("straight",),
    "no-left": ("left",),
    "no-right": ("right",),
    "no-u-turn": ("back",),
    "no-left-or-u-turn": ("left", "back"),
    "no-left-or-straight": ("straight", "left"),
    "no-right-or-straight": ("straight", "right"),
    "no-left-or-right": ("left", "right"),
}
BANS_IN_WORDS = {
    ("left",): ("NO/LEFT/TURN", "NO LEFT/TURN"),
    ("right",): ("NO/RIGHT/TURN", "NO RIGHT/TURN"),
    ("back",): ("NO/U/TURN", "NO/U/TURN", "NO/U TURN", "NO/U-TURN"),
}
SPEEDS = (5, 15, 20, 30, 40, 50, 60, 70, 80, 100, 120)
OTHER_SPEEDS = (10, 25, 35, 45, 90, 110, 130)


def arrow_for(chance: Chance, ways: tuple[str, ...], level: float = 0) -> Array:
    """`level` is the chance that a single turn is shown by an arrow with no bend."""
    if ways in (("left",), ("right",)) and chance(level):
        return ink.pointer(chance, -90 if ways == ("left",) else 90)
    mask = ink.arrow(chance, ways)
    # Where traffic keeps left, it turns back to the right.
    return ink.mirrored(mask) if ways == ("back",) and chance(0.45) else mask


def struck_out(chance: Chance, mask: Array, slashes: int = 1) -> Plate:
    plate = plates.ring(chance)
    width, turn = chance.uniform(0.08, 0.2), chance.choice((1, 1, -1)) * chance.gauss(46, 6)
    paint, on_top = "blue" if chance(0.05) else "black", chance(0.3)
    share = chance.uniform(0.9, 1.15) if slashes else 1.05
    if not on_top:
        plate.fit(mask, paint, share=share)
    for side in (1, -1)[:slashes]:
        plate.band("red", side * turn, width, plate.room + 0.03)
    if on_top:
        plate.fit(mask, paint, share=share)
    return plate


def ban(ways: tuple[str, ...], chance: Chance) -> Plate:
    if ways in BANS_IN_WORDS and chance(0.16):
        return boards.ban_in_words(chance.choice(BANS_IN_WORDS[ways]), chance)
    return struck_out(chance, arrow_for(chance, ways, 0.1))


def command(mask: Array, chance: Chance, ringed: float = 0.15) -> Plate:
    if chance(ringed):
        plate = plates.ring(chance, chance.choice(("red", "red", "green")), "white")
        plate.fit(mask, "black")
        return plate
    plate = plates.disc(chance, "blue")
    plate.fit(mask, "white")
    return plate


def turn_command(ways: tuple[str, ...], chance: Chance) -> Plate:
    # In a red ring, an arrow that turns back is a ban in some countries, and a level one marks a
    # one-way street.
    if ways != ("back",) and chance(0.15):
        return command(arrow_for(chance, ways), chance, 1)
    return command(arrow_for(chance, ways, 0.4), chance, 0)


def lane(ways: tuple[str, ...], chance: Chance) -> Plate:
    return boards.lane(arrow_for(chance, ways), len(ways) == 1, chance)


def keep(degrees: float, chance: Chance) -> Plate:
    return command(ink.pointer(chance, degrees + chance.about(5)), chance)


def no_entry(chance: Chance) -> Plate:
    plate = plates.disc(chance, "red")
    plate.band(
        "yellow" if chance(0.06) else "white",
        0,
        chance.uniform(0.24, 0.46),
        chance.uniform(0.62, 0.86),
    )
    if chance(0.3):
        for words, y in ((chance.choice(("DO NOT", "DO NOT", "NO")), -0.46), ("ENTER", 0.46)):
            plate.stamp(ink.lettering(chance, words), "white", 0.2 * len(words), 0.28, y)
        board = Plate(chance)
        board.panel("white", 0)
        board.paste(plate.pixels, chance.uniform(0.86, 0.97), 0)
        return board
    return plate


def stop(chance: Chance) -> Plate:
    plate = Plate(chance)
    plate.regular("white", 8, 1.08, 22.5)
    plate.regular("red", 8, chance.uniform(0.98, 1.05), 22.5)
    word = chance.choice(("STOP", "STOP", "STOP", "STOP", "PARE", "ALTO", "DUR", "ARRÊT"))
    plate.stamp(
        ink.lettering(chance, word), "white", chance.uniform(1.45, 1.72), chance.uniform(0.55, 0.8)
    )
    return plate


def give_way(chance: Chance) -> Plate:
    plate = plates.triangle(chance, 180, fill="yellow" if chance(0.15) else "white")
    if chance(0.2):
        plate.fit(
            ink.lettering(chance, chance.choice(("YIELD", "GIVE\nWAY", "CEDA"))), "black", -0.1
        )
    return plate


def priority_road(chance: Chance) -> Plate:
    plate = plates.diamond(chance, "white", chance.choice(("black", "grey", "white")))
    plate.regular(chance.choice(("yellow", "yellow", "orange")), 4, chance.uniform(0.55, 0.74), 0)
    return plate


def numerals(plate: Plate, number: int, paint: str) -> None:
    chance, text = plate.chance, str(number)
    width = (0.7, 1.42, 1.7)[len(text) - 1] * chance.uniform(0.86, 1.08)
    height = chance.uniform(0.92, 1.25) * (0.85 if len(text) == 3 else 1)
    plate.stamp(ink.lettering(chance, text), paint, width * plate.room, height * plate.room)


def speed_limit(numbers: tuple[int, ...], chance: Chance) -> Plate:
    plate = plates.ring(chance)
    numerals(plate, chance.choice(numbers), "blue" if chance(0.04) else "black")
    return plate


def side_by_side(plate: Plate, lorry: bool, paints: tuple[str, str]) -> None:
    """The one that overtakes, then the one that is overtaken."""
    chance = plate.chance
    width = plate.room * chance.uniform(0.72, 0.88)
    height, x = width * chance.uniform(0.62, 0.95), width * chance.uniform(0.55, 0.62)
    x *= -1 if chance(0.15) else 1
    car = pictograms.car(chance)
    plate.stamp(car, paints[1], width, height, 0.1 * height if lorry else 0, x)
    if lorry:
        taller = height * chance.uniform(1.3, 1.6)
        back = pictograms.lorry_from_behind(chance)
        plate.stamp(back, paints[0], width, taller, 0.6 * height - taller / 2, -x)
    else:
        plate.stamp(car, paints[0], width, height, 0, -x)


def no_overtaking(lorry: bool, chance: Chance) -> Plate:
    plate = plates.ring(chance)
    side_by_side(plate, lorry, ("red", "black"))
    return plate


def no_vehicle(pictogram: Callable[[Chance], Array], chance: Chance) -> Plate:
    mask = pictogram(chance)
    return struck_out(chance, ink.mirrored(mask) if chance(0.2) else mask, int(chance(0.35)))


def end_of(what: int | str | None, chance: Chance) -> Plate:
    """Of a speed limit, of a ban on overtaking by a "car" or a "lorry", or of everything."""
    plate = plates.disc(chance, "white", chance.choice(("black", "grey", "white")))
    plate.room = chance.uniform(0.68, 0.84)
    paint = chance.choice(("grey", "grey", "black"))
    if isinstance(what, str):
        side_by_side(plate, what == "lorry", (paint, paint))
    elif what:
        numerals(plate, what, paint)
    count, width = chance.choice((1, 3, 4, 5, 5, 5)), chance.uniform(0.24, 0.42)
    for index in range(count):
        offset = width * ((index + 0.5) / count - 0.5)
        plate.band("black", -45, width / count * (1 if count == 1 else 0.6), 0.94, offset)
    return plate


def kerb_ban(stopping: bool, chance: Chance) -> Plate:
    if chance(0.75):
        letter = chance.choice("SSSEP" if stopping else "PPPE")
        mask = pictograms.restyled(chance, ink.lettering(chance, letter))
        return struck_out(chance, mask, 2 if stopping and letter != "S" else 1)
    plate = plates.ring(chance, fill="blue")
    for side in (45, -45) if stopping else (45,):
        plate.band("red", side, 0.17, plate.room + 0.03)
    return plate


def parking(chance: Chance) -> Plate:
    plate = (
        plates.panel(chance, "blue", chance.uniform(0.75, 1))
        if chance(0.8)
        else plates.disc(chance, "blue")
    )
    plate.fit(ink.lettering(chance, "P"), "white")
    return plate


def hazard(mask: Array, chance: Chance) -> Plate:
    plate = plates.warning(chance)
    # A triangle has more room below.
    plate.fit(
        mask, "black", 0.05 if mask.shape[1] > mask.shape[0] else -0.05, chance.uniform(0.9, 1.35)
    )
    return plate


def double_bend(chance: Chance) -> Array:
    return pictograms.zigzag(chance) if chance(0.5) else ink.double_bend(chance)


def traffic_lights(chance: Chance) -> Plate:
    plate = plates.warning(chance)
    step = plate.room * chance.uniform(0.6, 0.78)
    if chance(0.45):
        plate.band("black", 90, 1.3 * step, 1.6 * step)
    for paint, y in (("red", -step), ("yellow", 0), ("green", step)):
        plate.disc(paint, 0.45 * step, 0, y - 0.06)
    return plate


def unknown(chance: Chance) -> Plate:
    kind = chance.random()
    if kind < 0.35:
        return boards.other_notice(chance)
    if kind < 0.45:
        return boards.supplementary(chance)
    if kind < 0.5:
        return hazard(ink.pointer(chance, chance.choice((-135, -90, 90, 135))), chance)
    if kind < 0.58:
        # The bar of no entry, in other colours.
        plate = plates.disc(chance, chance.choice(("blue", "blue", "blue", "green", "black")))
        if chance(0.4):
            plate.disc("white", 1)
            plate.disc("blue", chance.uniform(0.65, 0.9))
        turn = chance.choice((0, 0, 0, 90, 45, -45))
        plate.band("white", turn, chance.uniform(0.15, 0.42), chance.uniform(0.55, 0.85))
        return plate
    marks = (
        pictograms.doodle(chance),
        ink.lettering(chance, chance.choice("ABDGHKMQWXZ&")),
        ink.lettering(chance, ink.scribble(chance, chance.randint(1, 2))),
    )
    if kind < 0.8:
        return struck_out(chance, chance.choice(marks), int(chance(0.6)))
    return command(chance.choice(marks), chance, 0)


def warning_of(pictogram: Callable[[Chance], Array], chance: Chance) -> Plate:
    mask = pictogram(chance)
    return hazard(ink.mirrored(mask) if chance(0.3) else mask, chance)


def crossing(chance: Chance) -> Plate:
    """The blue square that marks the crossing itself."""
    plate = plates.panel(chance, "blue", 1)
    plate.polygon("white", [(0, -0.78), (0.82, 0.68), (-0.82, 0.68)])
    plate.stamp(pictograms.walker(chance), "black", 0.55, 0.95, 0.12)
    return plate


DESIGNERS: dict[str, Designer] = {
    **{name: partial(turn_command, ways) for name, ways in COMMANDS.items()},
    **{f"{name}-lane": partial(lane, ways) for name, ways in COMMANDS.items()},
    **{name: partial(ban, ways) for name, ways in BANS.items()},
    **{f"speed-limit-{speed}": partial(speed_limit, (speed,)) for speed in SPEEDS},
    "speed-limit": partial(speed_limit, OTHER_SPEEDS),
    "end-of-speed-limit-40": partial(end_of, 40),
    "end-of-speed-limit-80": partial(end_of, 80),
    "end-of-restrictions": partial(end_of, None),
    "no-overtaking": partial(no_overtaking, False),
    "no-overtaking-by-lorries": partial(no_overtaking, True),
    "end-of-no-overtaking": partial(end_of, "car"),
    "end-of-no-overtaking-by-lorries": partial(end_of, "lorry"),
    "no-lorries": partial(no_vehicle, pictograms.lorry),
    "roundabout": lambda chance: command(pictograms.circling_arrows(chance), chance),
    "roundabout-ahead": lambda chance: hazard(pictograms.circling_arrows(chance), chance),
    "slippery-road": partial(warning_of, pictograms.skid),
    "ice": lambda chance: hazard(pictograms.snowflake(chance), chance),
    "road-hump": lambda chance: hazard(pictograms.bumps(1, chance), chance),
    "uneven-road": lambda chance: hazard(
        pictograms.bumps(chance.choice((2, 2, 3)), chance), chance
    ),
    "keep-left": partial(keep, -135),
    "keep-right": partial(keep, 135),
    "one-way-left": partial(boards.one_way, -1),
    "one-way-right": partial(boards.one_way, 1),
    "no-bicycles": partial(no_vehicle, pictograms.bicycle),
    "no-pedestrians": partial(no_vehicle, pictograms.walker),
    "bicycles-only": lambda chance: command(pictograms.bicycle(chance), chance, 0),
    "bicycle-crossing": partial(warning_of, pictograms.bicycle),
    "children": partial(warning_of, pictograms.two_walkers),
    "pedestrian-crossing": crossing,
    "priority-at-junction": partial(warning_of, pictograms.major_road),
    "no-entry": no_entry,
    "no-vehicles": plates.ring,
    "no-turns": partial(boards.ban_in_words, "NO/TURNS"),
    "no-parking": partial(kerb_ban, False),
    "no-stopping": partial(kerb_ban, True),
    "parking": parking,
    "stop": stop,
    "give-way": give_way,
    "priority-road": priority_road,
    "traffic-lights": traffic_lights,
    "danger": lambda chance: hazard(ink.exclamation(chance), chance),
    "bend-left": lambda chance: hazard(ink.bend(chance), chance),
    "bend-right": lambda chance: hazard(ink.mirrored(ink.bend(chance)), chance),
    "double-bend-left": lambda chance: hazard(double_bend(chance), chance),
    "double-bend-right": lambda chance: hazard(ink.mirrored(double_bend(chance)), chance),
}
