"""The build backend that pip calls. It builds in the project's own environment."""

import subprocess
import tempfile
from pathlib import Path
from shutil import move


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["./run", "wheel", "--out", folder], check=True)
        [wheel] = Path(folder).iterdir()
        move(wheel, Path(wheel_directory, wheel.name))
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise NotImplementedError("rulenav has no source distribution. Install from its git URL.")
