"""How far `watch -` lags behind a camera."""

import json
import os
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measuring import PROGRAM, PYTHON, Data, header, measure, row
from robots import manhattan_drive

FPS = 30
MINUTES = int(os.environ.get("RULENAV_LIVE_MINUTES", "10"))
# In each so many frames, the camera is covered for the last few.
PERIOD, COVERED = 151, 15
# What begins each frame of an H.264 stream with delimiters.
DELIMITER = b"\0\0\0\1\x09"


def camera_frames(drive: Path) -> list[bytes]:
    """Six periods of the drive, as a camera would encode them."""
    cover = f"drawbox=t=fill:c=black:enable='gte(mod(n,{PERIOD}),{PERIOD - COVERED})'"
    encoding = ("-c:v", "libx264", "-preset", "veryfast", "-tune", "zerolatency", "-aud", 1)
    file = drive / "camera.h264"
    source = ("-r", FPS, "-i", drive / "drive.mp4", "-frames:v", 6 * PERIOD)
    measure(PYTHON.with_name("ffmpeg"), "-nostdin", *source, "-vf", cover, *encoding, file)
    return [DELIMITER + each for each in file.read_bytes().split(DELIMITER)[1:]]


def live(_: Data, scratch: Path) -> None:
    frames, sent = camera_frames(manhattan_drive(scratch)), []
    command: list[str | Path] = [
        PROGRAM,
        "watch",
        "-",
        "--calibration",
        scratch / "us-flat/camera.yaml",
        "--out",
        scratch / "out",
    ]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    camera, output = process.stdin, process.stdout
    assert camera
    assert output
    with ThreadPoolExecutor() as pool:
        heard = pool.submit(lambda: [(time.monotonic(), json.loads(line)) for line in output])
        start = time.monotonic() + 1
        for number in range(60 * MINUTES * FPS):
            # A lag counts from when the frame was due, even if the pipe was full then.
            sent.append(start + number / FPS)
            time.sleep(max(sent[-1] - time.monotonic(), 0))
            camera.write(frames[number % len(frames)])
        camera.close()
    usage = os.wait4(process.pid, 0)[2]
    process.returncode = 0
    lags, was_black = [], False
    for when, line in heard.result():
        is_black = "black" in line.get("unseen", "")
        if is_black and not was_black:
            covered = line["frame"] // PERIOD * PERIOD + PERIOD - COVERED
            lags.append((covered, 1000 * (when - sent[covered])))
        was_black = is_black
    title = (
        f"From covering a camera of 1280 by 720, at {FPS} frames a second, to the line that says so"
    )
    header(title, "Minute", "Times", "Median (ms)", "Worst (ms)")
    for minute in range(MINUTES):
        own = [lag for number, lag in lags if number // (60 * FPS) == minute]
        row(minute + 1, len(own), f"{statistics.median(own):.0f}", f"{max(own):.0f}")
    cores = (usage.ru_utime + usage.ru_stime) / (60 * MINUTES)
    print(f"\nIt was covered {len(sent) // PERIOD} times.")
    print(f"It used {cores:.2f} cores and {usage.ru_maxrss / 1000:.0f} MB.")
