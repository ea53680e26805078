import os

from support import read_json, read_lines, rulenav


def test_readings_are_kept_and_change_nothing_but_the_seconds(bench, tmp_path):
    def run(name, *options):
        level = (bench, "--level", 4, "--limit", 2, "--max-moves", 4, "--out", tmp_path / name)
        rulenav("run", *level, *options, env=os.environ | {"RULENAV_CACHE": str(tmp_path)})
        lines = read_lines(tmp_path / name / "episodes.jsonl")
        return lines, [line["sight"].pop("seconds") for line in lines]

    def kept():
        return {file: file.read_bytes() for file in tmp_path.glob("views/*")}

    afresh, _ = run("afresh", "--no-cache", "--threads", 1)
    assert not kept()
    lines, seconds = run("first")
    assert lines == afresh
    stages = read_json(tmp_path / "first/summary.json")["sight"]["seconds"]
    assert min(stages[stage] for stage in ("camera", "detector", "grounding")) > 0

    before = kept()
    assert run("second") == (lines, seconds)
    assert kept() == before != {}

    for number, (file, records) in enumerate(before.items()):
        file.write_bytes(records[:-1] if number % 2 else records[:60] + bytes(40) + records[100:])
    assert run("damaged")[0] == lines

    before = kept()
    run("other", "--conditions", "real")
    assert kept() != before
