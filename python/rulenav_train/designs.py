"""Composes new designs of a category, as some country might draw it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from rulenav_train import ink, plates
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
    ("left",): "NO\nLEFT\nTURN",
    ("right",): "NO\nRIGHT\nTURN",
    ("back",): "NO\nU\nTURN",
}
SPEEDS = (5, 15, 20, 30, 40, 50, 60, 70, 80, 100, 120)
OTHER_SPEEDS = (10, 25, 35, 45, 90, 110, 130)


def arrow_for(chance: Chance, ways: tuple[str, ...]) -> Array:
    if ways in (("left",), ("right",)) and chance(0.18):
        return ink.pointer(chance, -90 if ways == ("left",) else 90)
    mask = ink.arrow(chance, ways)
    # Where traffic keeps left, it turns back to the right.
    return ink.mirrored(mask) if ways == ("back",) and chance(0.45) else mask


def on_white_panel(chance: Chance, sign: Plate, caption: bool = False) -> Plate:
    """As in the Americas and Australia."""
    plate = plates.panel(chance, "white", chance.uniform(0.65, 0.8) if caption else 1)
    share = chance.uniform(0.78, 0.9)
    plate.paste(sign, share, -0.3 if caption else 0)
    if caption:
        plate.stamp(ink.lettering(chance, ink.scribble(chance, 1)), "black", 1.5, 0.3, 0.9)
    return plate


def struck_out(chance: Chance, mask: Array, slashes: int = 1, framed: float = 0.15) -> Plate:
    plate = plates.ring(chance)
    width, turn = chance.uniform(0.08, 0.2), chance.choice((1, 1, -1)) * chance.gauss(46, 4)
    paint, on_top = "blue" if chance(0.05) else "black", chance(0.3)
    if not on_top:
        plate.fit(mask, paint, share=1.05)
    for side in (1, -1)[:slashes]:
        plate.band("red", side * turn, width, plate.room + 0.03)
    if on_top:
        plate.fit(mask, paint, share=1.05)
    return on_white_panel(chance, plate, chance(0.3)) if chance(framed) else plate


def notice(chance: Chance, text: str, paint: str = "white", letters: str = "black") -> Plate:
    mask = ink.lettering(chance, text)
    aspect = float(np.clip(mask.shape[1] / mask.shape[0] * chance.uniform(0.6, 1), 0.7, 2.6))
    plate = plates.panel(chance, paint, aspect)
    plate.stamp(mask, letters, chance.uniform(1.35, 1.65), chance.uniform(1.2, 1.55) / aspect)
    return plate


def ban(ways: tuple[str, ...], chance: Chance) -> Plate:
    if ways in BANS_IN_WORDS and chance(0.04):
        return notice(chance, BANS_IN_WORDS[ways])
    return struck_out(chance, arrow_for(chance, ways))


def command(mask: Array, chance: Chance, ringed: bool = True) -> Plate:
    if ringed and chance(0.2):
        plate = plates.ring(chance, chance.choice(("red", "red", "green")), "white")
        plate.fit(mask, "black")
        return on_white_panel(chance, plate) if chance(0.25) else plate
    plate = plates.disc(chance, "blue")
    plate.fit(mask, "white")
    return plate


def turn_command(ways: tuple[str, ...], chance: Chance) -> Plate:
    mask = arrow_for(chance, ways)
    if chance(0.12):
        plate = plates.panel(chance, "white", chance.uniform(0.72, 0.85))
        plate.fit(mask, "black", -0.28, 0.95)
        plate.stamp(ink.lettering(chance, "ONLY"), "black", 1.4, 0.36, 0.82)
        return plate
    # In a red ring, an arrow that turns back is a ban in some countries.
    return command(mask, chance, ringed=ways != ("back",))


def keep(degrees: float, chance: Chance) -> Plate:
    return command(ink.pointer(chance, degrees + chance.about(5)), chance)


def one_way(degrees: float, chance: Chance) -> Plate:
    aspect = chance.uniform(1.4, 3)
    plate = plates.panel(chance, chance.choice(("blue", "black")), aspect)
    plate.stamp(ink.pointer(chance, degrees), "white", 1.7, chance.uniform(1.1, 1.6) / aspect)
    if chance(0.5):
        words = chance.choice(("ONE WAY", ink.scribble(chance, 1)))
        plate.stamp(ink.lettering(chance, words), "black", 1, 0.4 / aspect)
    return plate


def no_entry(chance: Chance) -> Plate:
    plate = plates.disc(chance, "red")
    plate.band(
        "yellow" if chance(0.06) else "white",
        0,
        chance.uniform(0.24, 0.46),
        chance.uniform(0.62, 0.86),
    )
    if chance(0.15):
        for words, y in ((chance.choice(("DO NOT", "NO")), -0.46), ("ENTER", 0.46)):
            plate.stamp(ink.lettering(chance, words), "white", 0.18 * len(words), 0.26, y)
        return on_white_panel(chance, plate)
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
    return on_white_panel(chance, plate) if chance(0.06) else plate


def end_of(number: int | None, chance: Chance) -> Plate:
    plate = plates.disc(chance, "white", chance.choice(("black", "grey")))
    if number:
        plate.room = 0.8
        numerals(plate, number, chance.choice(("grey", "grey", "black")))
    count, width = chance.choice((1, 3, 4, 5, 5, 5)), chance.uniform(0.24, 0.42)
    for index in range(count):
        offset = width * ((index + 0.5) / count - 0.5)
        plate.band("black", -45, width / count * (1 if count == 1 else 0.6), 0.94, offset)
    return plate


def kerb_ban(stopping: bool, chance: Chance) -> Plate:
    if chance(0.65):
        letter = chance.choice("SSSEP" if stopping else "PPPE")
        return struck_out(
            chance, ink.lettering(chance, letter), 2 if stopping and letter != "S" else 1
        )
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
        mask, "black", 0.05 if mask.shape[1] > mask.shape[0] else -0.05, chance.uniform(1.1, 1.3)
    )
    return plate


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
    if kind < 0.45:
        paints = (
            ("white", "black"),
            ("blue", "white"),
            ("green", "white"),
            ("yellow", "black"),
            ("red", "white"),
        )
        return notice(chance, ink.scribble(chance, chance.randint(1, 4)), *chance.choice(paints))
    if kind < 0.65:
        return struck_out(chance, ink.lettering(chance, chance.choice("ABDGHKMQWXZ&")))
    ways = chance.choice(list(COMMANDS.values()))
    if kind < 0.85:
        # Lanes and directions, which forbid nothing.
        plate = plates.panel(chance, chance.choice(("blue", "green")), chance.uniform(0.7, 1))
        plate.fit(ink.arrow(chance, ways if ways != ("back",) else ("straight",)), "white")
        return plate
    return hazard(ink.pointer(chance, chance.choice((-135, -90, 90, 135))), chance)


DESIGNERS: dict[str, Designer] = {
    **{name: partial(turn_command, ways) for name, ways in COMMANDS.items()},
    **{name: partial(ban, ways) for name, ways in BANS.items()},
    **{f"speed-limit-{speed}": partial(speed_limit, (speed,)) for speed in SPEEDS},
    "speed-limit": partial(speed_limit, OTHER_SPEEDS),
    "end-of-speed-limit-40": partial(end_of, 40),
    "end-of-speed-limit-80": partial(end_of, 80),
    "end-of-restrictions": partial(end_of, None),
    "keep-left": partial(keep, -135),
    "keep-right": partial(keep, 135),
    "one-way-left": partial(one_way, -90),
    "one-way-right": partial(one_way, 90),
    "no-entry": no_entry,
    "no-vehicles": plates.ring,
    "no-turns": lambda chance: notice(chance, "NO\nTURNS"),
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
    "double-bend-left": lambda chance: hazard(ink.double_bend(chance), chance),
    "double-bend-right": lambda chance: hazard(ink.mirrored(ink.double_bend(chance)), chance),
}
