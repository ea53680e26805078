"""`watch -`, on a stream that the test paces by what it is told."""

import json
import subprocess
import threading
from contextlib import contextmanager

from drives import EASTS, FFMPEG, FOV, jpeg, picture, pictures, the_sign, timeline
from support import ROOT

COMMAND = [ROOT / "build/rulenav", "watch", "-", "--fov", str(FOV)]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@contextmanager
def showing(process, images):
    """At ten frames a second, and then the last one over and over."""
    done = threading.Event()

    def send():
        frames = [jpeg(image) for image in images]
        while not done.wait(0.1):
            process.stdin.write(frames.pop(0) if frames[1:] else frames[0])
            process.stdin.flush()

    sender = threading.Thread(target=send)
    sender.start()
    try:
        yield
    finally:
        done.set()
        sender.join()


def until(process, **wanted):
    for text in process.stdout:
        if wanted.items() <= (line := json.loads(text)).items():
            return line
    raise AssertionError(f"it never said {wanted}")


def test_each_change_is_told_and_a_stall_is_unknown(tmp_path):
    with subprocess.Popen([*COMMAND, "--out", tmp_path / "out"], **PIPES) as process:
        watchdog = threading.Timer(100, process.kill)
        watchdog.start()
        try:
            until(process, state="unknown", frame=None)
            with showing(process, pictures(sign=None) * 50):
                until(process, state="none-seen")
            with showing(process, pictures()):
                line = until(process, state="forbidden")
                assert (line["forbidden"], line["categories"]) == (["straight"], ["no-entry"])
            assert until(process, unseen="the stream has stalled")["state"] == "unknown"
            with showing(process, pictures(sign=None) * 50):
                until(process, state="none-seen")
            process.stdin.close()
            until(process, state="unknown", unseen="the stream has ended")
            assert process.wait() == 0
        finally:
            watchdog.cancel()
            process.kill()
        assert b"The stream has ended" in process.stderr.read()
    assert the_sign(tmp_path)["category"] == "no-entry"
    assert "the stream has stalled" in {line.get("unseen") for line in timeline(tmp_path)}
    assert (tmp_path / "out/review.html").exists()


def test_frames_that_come_too_fast_are_dropped():
    frames = b"".join(jpeg(picture(east)) for east in EASTS) * 50
    encoding = (
        "-f",
        "mjpeg",
        "-i",
        "-",
        "-preset",
        "ultrafast",
        "-f",
        "mpegts",
        "-c:v",
        "libx264",
        "-",
    )
    stream = subprocess.check_output([*FFMPEG, *encoding], input=frames)
    said = subprocess.run(COMMAND, input=stream, capture_output=True, check=True).stderr.decode()
    assert "Frames: 600, of which " in said
    assert 0 < int(said.split("of which ")[1].split()[0]) < 600


def test_what_is_no_stream_is_refused():
    for command, data in (
        (COMMAND, b""),
        (COMMAND, b"words " * 999),
        ([*COMMAND[:2], "/dev/null"], b""),
    ):
        result = subprocess.run(command, input=data, capture_output=True)
        assert result.returncode == 1
        assert b"no frame came" in result.stderr
        assert {json.loads(line)["state"] for line in result.stdout.splitlines()} == {"unknown"}
