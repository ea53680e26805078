"""Keyword arguments are the commands' options, which are declared once, in C++."""

import inspect
import os
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias, TypeVar

if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack
else:
    from typing_extensions import Unpack as Unpack

StrPath: TypeAlias = str | os.PathLike[str]
Option: TypeAlias = StrPath | float | Sequence[StrPath] | None
Keywords: TypeAlias = dict[str, bool | float | str | Sequence[str] | None]
Function = TypeVar("Function", bound=Callable[..., Any])

PACKAGES = ("rulenav", "rulenav.adapters", "rulenav.gym")
GREEDY = ("backtrack_penalty", "backtrack_radius", "backtrack_memory", "arrival_radius")
ZERO_SHOT_MODELS = ("detector", "grounder", "cue_threshold")
VLM_SERVER = ("vlm_model", "vlm_timeout", "vlm_attempts", "vlm_max_tokens")
VLM = (*VLM_SERVER, "no_reasoning", "on_vlm_failure", "sure", "doubt")
LLM = ("llm_model", "llm_max_tokens", "llm_timeout", "llm_requests", "llm_budget")


def takes(options: type) -> Callable[[Function], Function]:
    """Spells `**options` out in a function's signature, for `help` and for notebooks."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        own = {name: p for name, p in signature.parameters.items() if p.kind != p.VAR_KEYWORD}
        for name, kind in options.__annotations__.items():
            keyword = inspect.Parameter.KEYWORD_ONLY
            own.setdefault(name, inspect.Parameter(name, keyword, default=None, annotation=kind))
        vars(function)["__signature__"] = signature.replace(parameters=list(own.values()))
        return function

    return decorate


def keywords_of(options: Mapping[str, object]) -> Keywords:
    """As C++ takes them. None and an empty list mean the default."""
    keywords: Keywords = {}
    for name, value in options.items():
        if isinstance(value, list | tuple):
            keywords[name] = list(map(text_of, value)) or None
        elif value is None or isinstance(value, bool):
            keywords[name] = value
        else:
            keywords[name] = float(value) if isinstance(value, Real) else text_of(value)
    return keywords


def given_in(options: Mapping[str, object]) -> dict[str, Any]:
    return {name: each for name, each in options.items() if each is not None and each is not False}


def warn_of_idle(options: Mapping[str, object], shield: str = "", sight: str = "") -> None:
    """Of options that are for another shield, sight or agent than the one that was chosen."""
    given = given_in(options)
    looks = shield != "off" or "signs" in given
    needs = [
        (GREEDY, shield == "greedy", "the greedy shield"),
        (("loop_similarity",), shield in ("greedy", "explore"), "the greedy or explore shield"),
        (("closures",), shield in ("explore", "mapped"), "the explore or mapped shield"),
        (("known_rules",), shield == "mapped", "the mapped shield"),
        (
            ("max_detour_moves",),
            shield not in ("off", "stop", "veto"),
            "a shield that makes detours",
        ),
        (("odometry_noise", "miss_rate", "confusion_rate", "camera"), looks, "a shield"),
        (("risk", "reach", "left_hand_traffic"), sight != "oracle", "another sight"),
        (ZERO_SHOT_MODELS, sight not in ("oracle", "detections"), "the zero-shot sight"),
        (VLM, "vlm_url" in given and given.get("verdict") != "rule", "a VLM that decides"),
        (LLM, "llm_url" in given, "the llm agent"),
        (("llm_view_width",), "llm_views" in given, "llm_views"),
    ]
    for names, applies, owner in needs:
        for name in given.keys() & set(() if applies else names):
            warn(f"{name} has no effect: it needs {owner}.")


def warn(message: str) -> None:
    """Names the line outside this package that led here."""
    depth, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__", "") in PACKAGES:
        depth, frame = depth + 1, frame.f_back
    warnings.warn(message, stacklevel=depth)


def text_of(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)
