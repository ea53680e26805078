"""Rule-compliance benchmarks, shields and scores for street navigation. See docs/python.md."""

import ssl
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from rulenav import _core
from rulenav._core import Error, Graph, Pictures
from rulenav.benchmark import (
    Benchmark,
    Episode,
    build,
    build_splits,
    command,
    inject,
    merge,
    report,
    suite,
    suites,
)
from rulenav.evaluation import evaluate
from rulenav.level import ACTIONS, Landmark, Observation
from rulenav.parts import Detection, Place, Planner
from rulenav.policies import PerWorker
from rulenav.question_sets import Question, Questions, questions
from rulenav.reader import Reader, Reading, SetAside, Sign
from rulenav.run import Result, Run
from rulenav.shield import (
    Camera,
    Go,
    Halt,
    HandBack,
    Look,
    MappedSign,
    Motion,
    Objection,
    Odometry,
    Shield,
    View,
)
from rulenav.sweeps import Comparison, compare, sweep, table

__all__ = [
    "ACTIONS",
    "Benchmark",
    "Camera",
    "Comparison",
    "Detection",
    "Episode",
    "Error",
    "Go",
    "Graph",
    "Halt",
    "HandBack",
    "Landmark",
    "Look",
    "MappedSign",
    "Motion",
    "Objection",
    "Observation",
    "Odometry",
    "PerWorker",
    "Pictures",
    "Place",
    "Planner",
    "Question",
    "Questions",
    "Reader",
    "Reading",
    "Result",
    "Run",
    "SetAside",
    "Shield",
    "Sign",
    "View",
    "build",
    "build_splits",
    "command",
    "compare",
    "evaluate",
    "inject",
    "merge",
    "questions",
    "report",
    "suite",
    "suites",
    "sweep",
    "table",
]
__version__: str = _core.VERSION

Error.__module__ = __name__

_package = Path(__file__).resolve().parent
# A checkout has its own environment for the models, and its own certificates.
if not (_package.parent / "bindings/module.cc").exists():
    _core.use_worker(sys.executable, _package / "_worker")
    if _certificates := ssl.get_default_verify_paths().cafile:
        _core.trust_certificates(_certificates)

if TYPE_CHECKING:
    from rulenav import adapters as adapters
    from rulenav import gym as gym
else:

    def __getattr__(name: str) -> ModuleType:
        """Imports these subpackages on first use, as what they need is optional."""
        if name not in ("adapters", "gym"):
            raise AttributeError(f"module 'rulenav' has no attribute {name!r}")
        if name == "gym" and not find_spec("gymnasium"):
            raise AttributeError("rulenav.gym needs Gymnasium. Install rulenav[gym].")
        return import_module(f"rulenav.{name}")


if find_spec("gymnasium"):
    import gymnasium

    for _version, _settings in enumerate(({}, {"observes": "policy", "progress_reward": 1})):
        gymnasium.register(
            f"rulenav/Navigate-v{_version}",
            entry_point="rulenav.gym:NavigateEnv",
            vector_entry_point="rulenav.gym:NavigateVectorEnv",
            kwargs=_settings,
        )
