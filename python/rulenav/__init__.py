"""Rule-compliance benchmarks, shields and scores for street navigation. See docs/python.md."""

import ssl
import sys
from importlib.util import find_spec
from pathlib import Path

from rulenav import _core
from rulenav._core import Error, Graph, Pictures
from rulenav.benchmark import Benchmark, Episode, build, command, inject, merge, report
from rulenav.evaluation import evaluate
from rulenav.level import ACTIONS, Observation
from rulenav.policies import PerWorker
from rulenav.reader import Reader, Reading, SetAside, Sign
from rulenav.run import Result, Run
from rulenav.shield import (
    Camera,
    Go,
    Halt,
    HandBack,
    MappedSign,
    Motion,
    Objection,
    Odometry,
    Shield,
    View,
)

__all__ = [
    "ACTIONS",
    "Benchmark",
    "Camera",
    "Episode",
    "Error",
    "Go",
    "Graph",
    "Halt",
    "HandBack",
    "MappedSign",
    "Motion",
    "Objection",
    "Observation",
    "Odometry",
    "PerWorker",
    "Pictures",
    "Reader",
    "Reading",
    "Result",
    "Run",
    "SetAside",
    "Shield",
    "Sign",
    "View",
    "build",
    "command",
    "evaluate",
    "inject",
    "merge",
    "report",
]
__version__: str = _core.VERSION

Error.__module__ = __name__

_package = Path(__file__).resolve().parent
# A checkout has its own environment for the models, and its own certificates.
if not (_package.parent / "bindings/module.cc").exists():
    _core.use_worker(sys.executable, _package / "_worker")
    if _certificates := ssl.get_default_verify_paths().cafile:
        _core.trust_certificates(_certificates)

if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register(
        "rulenav/Navigate-v0",
        entry_point="rulenav.gym:NavigateEnv",
        vector_entry_point="rulenav.gym:NavigateVectorEnv",
    )
