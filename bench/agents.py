"""The parts of the benchmark about agents that read instructions."""

from pathlib import Path

from measuring import LEVEL_EPISODES, Data, header, percent, row, rulenav, summary


def orar_sited(data: Data, scratch: Path) -> None:
    rulenav("build", *data.inputs("map2seq"), "--out", scratch)
    header(
        f"ORAR on {LEVEL_EPISODES} episodes of map2seq dev",
        "Level",
        "Shield",
        "Sight",
        "Legal TC",
        "CVR",
    )
    for level, shield, sight in (
        (0, "off", "oracle"),
        (4, "off", "oracle"),
        (4, "explore", "oracle"),
        (4, "explore", "builtin"),
    ):
        options = (
            "--level",
            level,
            "--shield",
            shield,
            "--sight",
            sight,
            "--sample",
            LEVEL_EPISODES,
        )
        result = summary(scratch, "--agent", "orar", *options)
        row(level, f"`{shield}`", sight, percent(result), percent(result, "cvr"))
