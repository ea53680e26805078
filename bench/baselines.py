"""Writes the pages of docs/baselines. Its runs stay in build/baselines, so it resumes."""

from collections.abc import Iterator
from pathlib import Path

from freezing import CITIES
from measuring import ROOT, SHARED, Data, rulenav

RUNS = ROOT / "build/baselines"
ORACLE = ("--sight", "oracle")
# By the name of each one's folder. To add a row, add a line.
OF_ALL: dict[str, tuple[str, ...]] = {
    "follower-off": ("--shield", "off"),
    "follower-greedy": ("--shield", "greedy", *ORACLE),
    "follower-explore": ("--shield", "explore", *ORACLE),
    "random-off": ("--agent", "random", "--shield", "off"),
}
OF_MAP2SEQ = {
    f"{agent}-{shield}": ("--agent", agent, *source, "--shield", shield, *ORACLE)
    for agent, *source in (("orar",), ("landmark", "--landmark-source", "map"))
    for shield in ("off", "explore")
}
OF_THE_MINI: dict[str, tuple[str, ...]] = {
    "follower-off": ("--shield", "off"),
    "follower-explore": ("--shield", "explore", *ORACLE),
    "follower-pixels": ("--shield", "explore"),
}
PAGE = """# Baselines of {name}

`./run bench baselines` wrote this page, at the suite's hardest level.
[Suites](../suites.md#baselines) says how to add a row.
{tables}"""


def benchmarks_of(family: str, data: Data) -> Iterator[tuple[str, list[str | Path]]]:
    """Each name, with the files that stand for its downloads."""
    if family == "cities-v1":
        for city, (file, *_) in CITIES.items():
            extract = SHARED / f"osm/{file}.osm.pbf"
            yield f"{family}/{city}", ["--extract", extract] if extract.exists() else []
    elif family == "town-v1" or not SHARED.is_dir():
        yield family, []
    else:
        landmarks = SHARED / "map2seq/pois.txt"
        yield family, [*data.inputs(family.removesuffix("-v1")), "--pois", landmarks]


def tables_of(name: str, files: list[str | Path], mini: bool) -> str:
    folder = RUNS / (name.replace("/", "-") + "-mini" * mini)
    bench = folder / folder.name
    rulenav("suite", name, *files, *["--mini"] * mini, "--out", bench)
    rows = OF_THE_MINI if mini else OF_ALL | (OF_MAP2SEQ if name == "map2seq-v1" else {})
    for row, options in rows.items():
        print(folder.name, row, flush=True)
        level = 1 if "/" in name else 4
        rulenav("run", bench, "--level", level, *options, "--out", folder / "runs" / row)
    text = f"\n## {name}{' mini' * mini}\n\n{rulenav('table', folder).output}"
    # It has the same caption.
    by_rule = rulenav("table", folder, "--by-rule").output.split("\n\n")[0]
    return text if mini else f"{text}\nRules broken, in % of those met:\n\n{by_rule}\n"


def baselines(data: Data, _: Path) -> None:
    for family in ("town-v1", "touchdown-v1", "map2seq-v1", "cities-v1"):
        tables = [
            tables_of(name, files, mini)
            for name, files in benchmarks_of(family, data)
            for mini in (False, True)
        ]
        page = ROOT / f"docs/baselines/{family}.md"
        page.parent.mkdir(exist_ok=True)
        page.write_text(PAGE.format(name=family, tables="".join(tables)))
        print(f"Wrote {page}")
