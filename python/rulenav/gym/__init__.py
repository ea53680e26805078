"""Gymnasium environments. `import rulenav` registers them as rulenav/Navigate-v0 and -v1."""

from rulenav.gym.observer import Observer, hashed_words
from rulenav.gym.single import NavigateEnv, ShieldWrapper
from rulenav.gym.v1 import NavigateEnvV1, NavigateVectorEnvV1
from rulenav.gym.vector import (
    LABELS,
    MOST_EXITS,
    Fields,
    NavigateVectorEnv,
    check_reset_options,
    level_of,
    space_of,
)

__all__ = [
    "LABELS",
    "MOST_EXITS",
    "Fields",
    "NavigateEnv",
    "NavigateEnvV1",
    "NavigateVectorEnv",
    "NavigateVectorEnvV1",
    "Observer",
    "ShieldWrapper",
    "check_reset_options",
    "hashed_words",
    "level_of",
    "space_of",
]
