"""The shield alone, for someone else's loop or a robot."""

from collections.abc import Sequence
from typing import NamedTuple

from numpy.typing import ArrayLike

from rulenav import _core
from rulenav.options import Option, words_of
from rulenav.pixels import rgb_of
from rulenav.reader import Reader


class Motion(NamedTuple):
    """Odometry since the last place, in metres and degrees from the way that it faced there."""

    exit: int
    right: float
    ahead: float
    turn: float
    error: float = 0


class View(NamedTuple):
    image: ArrayLike
    turn: float = 0
    """Degrees clockwise from ahead."""
    fov: float = 120


class Objection(NamedTuple):
    sign: str
    reason: str


class Go(NamedTuple):
    exit: int


class HandBack(NamedTuple):
    """The detour is over. After this turn the policy stands as if it had made its move."""

    turn: float


class Halt(NamedTuple):
    reason: str


class Shield:
    """Call `observe` at each place, and `vet` before each move. On an objection call
    `begin_detour`, and then `next` at each place until it hands back or halts.

    Only the `mapped` kind needs `graph` and `start`.
    """

    def __init__(
        self,
        kind: str = "explore",
        *,
        reader: Reader | None = None,
        graph: _core.Graph | None = None,
        start: str | None = None,
        **options: Option,
    ) -> None:
        own = {"shield": kind, "traveller": reader.traveller if reader else None, **options}
        self._core = _core.Shield(words_of(own), reader.core if reader else None, graph, start)

    def observe(
        self,
        exits: Sequence[float],
        *,
        way_back: int | None = None,
        motion: Motion | None = None,
        views: Sequence[View] = (),
        signs: Sequence[str | tuple[str, int]] | None = None,
    ) -> None:
        """`exits` are degrees clockwise from ahead, and the other arguments index them.

        `signs` are categories that you have read yourself, each with its exit if it closes one.
        """
        shots = [(rgb_of(view.image), view.turn, view.fov) for view in views]
        told: list[tuple[str, int | None]] | None = None
        if signs is not None:
            told = [(sign, None) if isinstance(sign, str) else sign for sign in signs]
        self._core.observe(exits, way_back, motion, shots, told)

    def vet(self, exit: int) -> Objection | None:
        objection = self._core.vet(exit)
        return Objection(*objection) if objection else None

    def begin_detour(self, blocked: int) -> None:
        self._core.begin_detour(blocked)

    def next(self) -> Go | HandBack | Halt:
        step = self._core.next()
        if isinstance(step, str):
            return Halt(step)
        return Go(step) if isinstance(step, int) else HandBack(step)
