"""Gymnasium environments. `import rulenav` registers them as rulenav/Navigate-v0 and -v1."""

from rulenav.gym.observer import Observer, hashed_words
from rulenav.gym.single import NavigateEnv, ShieldWrapper
from rulenav.gym.vector import NavigateVectorEnv

__all__ = ["NavigateEnv", "NavigateVectorEnv", "Observer", "ShieldWrapper", "hashed_words"]
