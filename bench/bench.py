"""Measures the figures of docs/results.md."""

import argparse
import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

from measuring import find_data

# By module. Each is a function of the data and a scratch folder.
PARTS = {
    "streets": "streets mapped forward_camera fairness tangles detections fit_detections "
    "siting_sheets",
    "beliefs": "ladder beliefs fixed_stand earlier_worlds risk_plots",
    "explore": "fit_explore",
    "blend": "fit_blend",
    "freezing": "freeze_suites",
    "baselines": "baselines",
    "multimodal": "shield_questions model_questions llm ablation",
    "levels": "shields speed scaling",
    "pictures": "picture_speed fidelity kerbs",
    "sight": "reader photos grounders photo_artwork",
    "unseen": "unseen",
    "agents": "orar_sited",
    "landmarks": "landmarks landmark_levels",
    "robots": "drives long_video real_walk known_rules",
    "real_drives": "real_drives real_panoramas",
    "dashcams": "rendered_gps real_gps map_edits",
    "live": "live",
    "review_page": "review_page",
    "routes": "routes",
    "learning": "teachers trained_agent",
    "speeds": "pixel_speed rasteriser long_run two_nodes",
    "maps": "real_rules matched_rules map_scaling report_size",
}
# These write files in the checkout, so they run only when they are named.
WRITERS: tuple[str, ...] = (
    "fit_detections",
    "fit_explore",
    "fit_blend",
    "risk_plots",
    "kerbs",
    "siting_sheets",
    "tangles",
    "freeze_suites",
    "baselines",
)
# This needs another build.
NAMED_ONLY = (*WRITERS, "earlier_worlds")


def main() -> None:
    modules = {part: module for module, parts in PARTS.items() for part in parts.split()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=list(modules), help="default: all")
    chosen = parser.parse_args().parts or [part for part in modules if part not in NAMED_ONLY]
    print(f"{os.cpu_count()} cores, {platform.machine()}")
    data = find_data()
    for part in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            getattr(import_module(modules[part]), part)(data, Path(scratch))


if __name__ == "__main__":
    main()
