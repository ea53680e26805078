"""What a learnt policy observes, in spaces that no benchmark changes."""

import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from rulenav import _core
from rulenav.level import ACTIONS, Landmark, Observation

Tokenizer: TypeAlias = Callable[[str], Sequence[int] | Mapping[str, Any]]
HASHED_WORDS = 4096
LARGEST_TOKEN = 2**31 - 1
OF_THE_SIGHT = ("risks", "risk_ahead", "signs")
SIGNED = ("exits", "signs")
LANDMARKS, LANDMARK_TOKENS, LANDMARK_METRES = 8, 8, 50
NAMES, LENGTHS = zip(*_core.policy_view_fields(), strict=True)
PARTS_OF_A_VIEW = {
    name: slice(end - length, end)
    for name, length, end in zip(NAMES, LENGTHS, accumulate(LENGTHS), strict=True)
}


def hashed_words(text: str) -> list[int]:
    """The default tokenizer. It needs no vocabulary, and gives ids from 1 to 4095."""
    return [
        1 + zlib.crc32(word.encode()) % (HASHED_WORDS - 1)
        for word in re.findall(r"\w+", text.lower())
    ]


@dataclass(frozen=True)
class Observer:
    """Turns an Observation of `evaluate` into one of Navigate-v1, which has the same arguments."""

    tokenizer: Tokenizer = hashed_words
    """Gives ids, or a mapping with `input_ids`. They are cut, or padded with 0, to `max_tokens`."""
    max_tokens: int = 256
    image: tuple[int, int] | None = None
    signs: bool = False
    landmarks: bool = False
    """The run needs a `landmark_source`."""

    @property
    def space(self) -> spaces.Dict:
        largest = HASHED_WORDS - 1 if self.tokenizer is hashed_words else LARGEST_TOKEN
        fields: dict[str, spaces.Space[Any]] = {
            "instruction": spaces.Box(0, largest, (self.max_tokens,), np.int64),
            "last_action": spaces.Discrete(len(ACTIONS) + 1),
            "moved": spaces.Discrete(2),
            "turn": spaces.Box(-1, 1, (1,), np.float32),
        }
        for name, length in _core.policy_view_fields():
            if self.signs or name not in OF_THE_SIGHT:
                fields[name] = spaces.Box(-1 if name in SIGNED else 0, 1, (length,), np.float32)
        if self.landmarks:
            fields["landmarks"] = spaces.Box(-1, 1, (LANDMARKS * 4,), np.float32)
            fields["landmark_words"] = spaces.Box(
                0, largest, (LANDMARKS * LANDMARK_TOKENS,), np.int64
            )
        if self.image:
            fields["image"] = spaces.Box(0, 255, (self.image[1], self.image[0], 3), np.uint8)
        return spaces.Dict(fields)

    def tokens(self, instruction: str) -> NDArray[np.int64]:
        given = self.tokenizer(instruction)
        ids = np.asarray(given["input_ids"] if isinstance(given, Mapping) else given)
        if ids.ndim != 1 or (
            ids.size and (ids.dtype.kind not in "iu" or ids.min() < 0 or ids.max() > LARGEST_TOKEN)
        ):
            raise _core.Error("the tokenizer gave no ids. Return a list of integers, 0 or more.")
        padded = np.zeros(self.max_tokens, np.int64)
        padded[: len(ids)] = ids[: self.max_tokens]
        return padded

    def landmark_fields(self, seen: Sequence[Landmark]) -> dict[str, Any]:
        """Of the nearest: 1, whether it is a light, its turn, and its distance or else -1."""
        places = np.zeros((LANDMARKS, 4), np.float32)
        words = np.zeros((LANDMARKS, LANDMARK_TOKENS), np.int64)
        for row, each in enumerate(sorted(seen, key=lambda each: each.metres or 0)[:LANDMARKS]):
            distance = -1 if each.metres is None else min(each.metres / LANDMARK_METRES, 1)
            places[row] = 1, each.kind == "traffic light", each.turn / 180, distance
            tokens = self.tokens(f"{each.name} {each.kind}".strip())[:LANDMARK_TOKENS]
            words[row, : len(tokens)] = tokens
        return {"landmarks": places.ravel(), "landmark_words": words.ravel()}

    def fields_of(self, policy_view: NDArray[np.float32]) -> dict[str, Any]:
        """Names the parts of one view from C++, or of a row of them."""
        shown = (name for name in PARTS_OF_A_VIEW if self.signs or name not in OF_THE_SIGHT)
        return {name: policy_view[..., PARTS_OF_A_VIEW[name]] for name in shown}

    def __call__(self, observation: Observation) -> dict[str, Any]:
        if self.signs and not observation.reads_signs:
            raise _core.Error("this run reads no signs for the policy. Give it signs=True.")
        last = observation.last_action
        fields = self.fields_of(np.array(observation.rollout.policy_view(), np.float32)) | {
            "instruction": self.tokens(observation.instruction),
            "last_action": np.int64(0 if last is None else ACTIONS.index(last) + 1),
            "moved": np.int64(observation.moved),
            "turn": np.array([observation.turn / 180], np.float32),
        }
        if self.landmarks:
            fields |= self.landmark_fields(observation.landmarks)
        return fields | ({"image": observation.view(*self.image)} if self.image else {})
