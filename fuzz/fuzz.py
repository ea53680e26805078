"""Fuzzes each group of parsers, from valid examples. Findings land in build-fuzz/."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build-fuzz"
BENCH = WORK / "bench"
DRIVE = ROOT / "tests/stored/format-5"
ASKED = ROOT / "tests/stored/format-7"
# Streets about that drive's signs, so that they give edits.
CROSSROADS = """<osm><node id="1" lat="10.0018" lon="-29.9955"/>
<node id="2" lat="10.0018" lon="-29.9965"/><node id="3" lat="10.0018" lon="-29.9945"/>
<node id="4" lat="10.0008" lon="-29.9955"/><node id="5" lat="10.0028" lon="-29.9955"/>
<way id="1"><nd ref="2"/><nd ref="1"/><nd ref="3"/><tag k="highway" v="residential"/></way>
<way id="2"><nd ref="4"/><nd ref="1"/><nd ref="5"/><tag k="highway" v="residential"/></way></osm>"""
GROUPS = ("tables", "records", "maps", "geotags", "recordings")


def rulenav(*arguments: object) -> None:
    subprocess.run([ROOT / "build/rulenav", *map(str, arguments)], capture_output=True, check=True)


def examples() -> dict[str, list[bytes]]:
    graph, episodes = WORK / "graph", WORK / "episodes"
    rulenav("town", "--blocks", 2, "--out", graph, "--overwrite")
    rulenav("episodes", "--graph", graph, "--count", 9, "--max-moves", 12, "--out", episodes)
    rulenav("build", "--graph", graph, "--episodes", episodes, "--out", BENCH)
    first = json.loads(episodes.read_text().splitlines()[0])
    a, b, c = first["route_panoids"][:3]
    catalogue = json.loads((BENCH / "catalogue.json").read_text())
    ban = {"id": 1, "node": b, "category": "no-left"}
    records = [
        first,
        catalogue | {"categories": catalogue["categories"][15:17]},
        {"node": c, "category": "no-left", "from": b, "bans": [b], "after": [a]},
        ban | {"within": [b], "entries": [[a, b]], "exits": [[b, c]]},
        ban | {"category": "no-entry", "ring": [[a, b], [b, c]]},
        {"id": 1, "path": [a, b], "start_heading": 3, "actions": ["left", "stop"]},
        {a: {"rule_img": "00017/a.png", "action_node": [4]}},
        {"node": a, "name": "bank", "heading": 90},
        {"reasoning": "why", "verdict": "safe"},
        json.loads((ASKED / "questions/questions.jsonl").read_text().splitlines()[0]),
        {"id": "q2", "answer": "yes"},
    ]
    return {
        "tables": [
            b"id,yaw,lat,lng\na,0,1,2\nb,9.5,1,2.1\fa,90,b\nb,270,a\n",
            b'A title\r\n"a";0;1,5;2\r\nb;0;1;2\f# none\na 90 b',
            b"file,x0,y0,x1,y1,citynav_id,rule\na.png,1,2,30,40,17,no-entry\n",
            (BENCH / "level-4/forbidden.tsv").read_bytes(),
        ],
        "records": [json.dumps(record).encode() for record in records]
        + [(BENCH / "level-4/postings.jsonl").read_bytes(), b"<think></think> 1. left", b"1/2"]
        + [b"id;answer\n1;No\nq2;yes\n", b"{directions}\n{history} {answer}"]
        + [f"from,to,width,layer,roundabout\n{a},{b},7.5,-1,1\n".encode()],
        "maps": [
            (ROOT / "tests/maps/crossing.opl").read_bytes(),
            (ROOT / "tests/maps/roundabout.opl").read_bytes(),
            b"n1 x0 y0\nn2 Tbarrier=gate,maxwidth=6'2\" x.001 y0\nn3 x.002 y0\nw1 Thighway=road,"
            b"maxweight=3%2c%5%20%t,hov:lanes=no|designated,access:conditional=no%40%(Mo;We);"
            b"destination%40%weight>=7.5%20%AND%20%height<4 Nn1,n2,n3\nw2 Troute=ferry Nn3,n1\n"
            b"r1 Ttype=multipolygon,highway=pedestrian Mw2@outer",
            b"<osm><node id='1' lat='0' lon='0'><tag k='barrier' v='gate'/></node><way id='1'>"
            b"<nd ref='1'/><nd ref='2' lat='0' lon='.001'/><tag k='highway' v='road'/></way>"
            b"<relation id='1'><member type='way' ref='1' role='to'/></relation><remark/></osm>",
            b'{"elements": [{"type": "way", "id": 1, "nodes": [1, 2], "tags": {"highway": "road"},'
            b' "geometry": [{"lat": 0, "lon": 0}, {"lat": 0, "lon": 0.001}]}, {"type": "relation",'
            b' "id": 1, "members": [{"type": "node", "ref": 1, "role": "via"}]}]}',
        ],
        "geotags": geotagged(),
        "recordings": [
            b"# TUM\n0 0 0 0 0 0 0 1\n1 2 0 0 0 0 0.1 0.995\n2 4 1 0 0 0 0 1\n",
            b"time,x,y,yaw,lat,lng\n0,0,0,0,60,24\n1,3,0,0.1,,\n2,6,1,0.2,60.0001,24\n",
            b"#timestamp [ns],p_RS_R_x [m],p_RS_R_y [m],yaw [deg]\n1000,0,0,0\n2000,1,0,5\n",
            b"IMG_20240229_235959250\nIMG_20240229_235959750\ncam_1700000000.25\n23-59-59.250",
            b"frame;lat;lng;heading\n1;60,1;24;0\n2;60,1001;24;3\n",
            b"image_width: 640\nimage_height: 360\ndistortion_model: plumb_bob\n"
            b"camera_matrix: {rows: 3, cols: 3, data: [384, 0, 320, 0, 384, 180, 0, 0, 1]}\n"
            b"distortion_coefficients: {rows: 1, cols: 5, data: [-0.25, 0.06, 0, 0, 0]}\n",
            b"cam0: {intrinsics: [9, 9, 320, 180], resolution: [640, 360], distortion_model: equi}",
            b"P0: 384 0 320 0 0 384 180 0 0 0 1 0\n",
            b"1 0 0 0 0 1 0 0 0 0 1 0\n1 0 0 0 0 1 0 0 0 0 1 2\n",
            b"2026-05-01 14:30:05.25+02:00",
            b'<gpx><trkpt lat="60" lon="24"><time>2026-05-01T12:30:05Z</time></trkpt></gpx>',
            b"DEVC\0\4\0\x0fSTRM\0\4\0\x0dSCALl\4\0\1\0\0\1\0GPSFL\4\0\1\0\0\0\3GPS5l\x14\0\1"
            + bytes(20),
            (DRIVE / "watch/signs.geojson").read_bytes(),
        ],
    }


def geotagged() -> list[bytes]:
    sys.path.append(str(ROOT / "tests"))
    photo = __import__("geotagging").photo
    return [photo(40.7, -74.1, 12.5, style, 64) for style in ("exif", "xmp", "both")]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run fuzz", description=__doc__)
    parser.add_argument("groups", nargs="*", choices=GROUPS, help="default: all")
    parser.add_argument("--seconds", type=int, default=600, help="for each")
    given, seeds = parser.parse_args(), examples()
    (WORK / "map.osm").write_text(CROSSROADS)
    for group in given.groups or GROUPS:
        corpus = WORK / "corpus" / group
        corpus.mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(seeds[group]):
            (corpus / f"example-{number}").write_bytes(content)
        limits = [f"-max_total_time={given.seconds}", "-timeout=20", "-max_len=4096"]
        # The parsers' warnings would drown libFuzzer's own output.
        command = [str(WORK / "rulenav_fuzz"), *limits, "-close_fd_mask=2", str(corpus)]
        variables = os.environ | {"RULENAV_FUZZ": group, "RULENAV_FUZZ_BENCH": str(BENCH)}
        variables["RULENAV_FUZZ_MAP"] = str(WORK / "map.osm")
        # The tables go through files, and memory is the quickest place for them.
        variables |= {"TMPDIR": "/dev/shm", "ASAN_OPTIONS": "malloc_context_size=4"}
        variables["LSAN_OPTIONS"] = f"suppressions={ROOT}/.ci/known_leaks"
        if subprocess.run(command, cwd=WORK, env=variables).returncode != 0:
            sys.exit(f"error: the fuzzer found a fault in {group}. Its input is in {WORK}.")


if __name__ == "__main__":
    main()
