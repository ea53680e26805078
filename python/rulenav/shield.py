"""The shield alone, for someone else's loop or a robot."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rulenav import _core
from rulenav._options import ShieldOptions
from rulenav.options import Unpack, keywords_of, takes, warn, warn_of_idle
from rulenav.pixels import Pixels, rgb_of
from rulenav.reader import Reader, SetAside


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


class Odometry(NamedTuple):
    """Since the last frame, in metres and degrees from the way that the robot faced there."""

    right: float = 0
    ahead: float = 0
    turn: float = 0
    error: float = 0
    """The standard deviation of the shift, along each axis."""


class Camera(NamedTuple):
    """In degrees and metres. Angles are clockwise, but for `pitch`, which is above the horizon."""

    fov: float = 120
    turn: float = 0
    pitch: float = 0
    roll: float = 0
    right: float = 0
    ahead: float = 0
    matrix: ArrayLike | None = None
    """OpenCV's 3 by 3 camera matrix. It stands for `fov`."""
    distortion: ArrayLike = ()
    size: tuple[int, int] | None = None
    """The width and height that `matrix` is for. A picture of another size is refused."""


class MappedSign(NamedTuple):
    """In metres and degrees from the robot, as it stands and faces now."""

    category: str
    chance: float
    right: float
    ahead: float
    error: float
    facing: float


class _TurnAndExit(NamedTuple):
    turn: float
    """Degrees clockwise, as the place's `exits` were given."""
    exit: int | None = None
    """That the look is for. None after a sight that failed."""


class Look(_TurnAndExit):
    """Where the robot must look before the shield can decide. It unpacks as its turn and exit."""

    closer: bool = False
    """Whether that must be with the shield's `closer_focal_length`."""


def look_from(given: tuple[float, int | None, bool] | None) -> Look | None:
    if given is None:
        return None
    look = Look(*given[:2])
    look.closer = given[2]
    return look


class _SignAndReason(NamedTuple):
    sign: str
    reason: str


class Objection(_SignAndReason):
    """It unpacks and compares as its sign and its reason."""

    chance: float = 1
    """That the move is forbidden."""
    position: tuple[float, float] | None = None
    """Of the sign, in metres right and ahead, if the shield saw it."""
    look: Look | None = None
    """Set if the move is not known to be forbidden, but has not been seen. Look, and ask again."""

    @property
    def distance(self) -> float | None:
        return math.hypot(*self.position) if self.position else None


class Go(NamedTuple):
    exit: int


class HandBack(NamedTuple):
    """The detour is over. After this turn the policy stands as if it had made its move."""

    turn: float = 0


class Halt(NamedTuple):
    reason: str
    look: Look | None = None
    """If set, the detour can go on: look there, and call `next` again."""


class Shield:
    """Call `observe` at each place, and `vet` before each move. On an objection call
    `begin_detour`, and then `next` at each place until it hands back or halts. An objection or a
    halt that has a `look` asks only for another view.

    With a camera that runs all the way, call `add_frame` for each frame and `add_place` at each
    place, instead of `observe`.

    Only the `mapped` kind needs `graph` and `start`. A robot that can zoom gives its
    `closer_focal_length`, in pixels, and is then asked to look closer before each move.
    """

    @takes(ShieldOptions)
    def __init__(
        self,
        kind: str = "explore",
        *,
        reader: Reader | None = None,
        graph: _core.Graph | None = None,
        start: str | None = None,
        closer_focal_length: float | None = None,
        **options: Unpack[ShieldOptions],
    ) -> None:
        if reader is not None and not isinstance(reader, Reader):
            raise _core.Error(f"{reader!r} is no reader. Give a rulenav.Reader.")
        own: dict[str, Any] = {"shield": kind, **options}
        if reader and own.get("traveller") and not reader.traveller:
            reader = Reader(**reader.options, traveller=own["traveller"])
        if reader and not own.get("traveller"):
            own["traveller"] = reader.traveller
        self._core = _core.Shield(
            keywords_of(own), reader.core if reader else None, graph, start, closer_focal_length
        )
        warn_of_idle(options, str(own["shield"]).lower())
        if (graph is None) != (start is None):
            warn("graph and start have no effect without each other.")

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
        Without `way_back`, it is the exit that lies behind.

        To look again, call it with the same `exits`, more `views` and no `motion`. If it raises,
        `vet` objects to every exit until the same call is made again and succeeds.
        """
        self._core.leave_place()
        shots = [(rgb_of(view.image), view.turn, view.fov) for view in views]
        told: list[tuple[str, int | None]] | None = None
        if signs is not None:
            told = [(sign, None) if isinstance(sign, str) else sign for sign in signs]
        self._core.observe(exits, way_back, motion, shots, told)

    def add_frame(
        self, image: ArrayLike, odometry: Odometry | None = None, camera: Camera | None = None
    ) -> None:
        """One from the latest place, such as after a turn on the spot, revises its verdicts.

        If this raises, the odometry still counts, and the frame is taken to have shown nothing.
        """
        try:
            self._core.move(odometry or Odometry())
            pixels, camera = rgb_of(image), camera or Camera()
            self._core.add_frame(pixels, camera[:6], calibration_of(camera, pixels))
        except BaseException as failure:
            self._core.miss_frame(f"a frame was refused: {failure}")
            raise

    def add_place(
        self, exits: Sequence[float], *, way_back: int | None = None, exit: int | None = None
    ) -> None:
        """The latest frame was taken at a place with these `exits`, as in `observe`.

        `exit` is the one taken at the place before. Without it, odometry tells.
        """
        self._core.leave_place()
        self._core.observe(exits, way_back, self._core.motion_after_frames(exit), [], None)

    def risk(self, exit: int) -> float:
        """The chance that the signs seen so far forbid it. Only `vet` says if it may be taken."""
        return self._core.risk(exit)

    @property
    def signs(self) -> list[MappedSign]:
        """The restrictions on the shield's map that are likelier to be real than not."""
        return [MappedSign(*each) for each in self._core.signs()]

    def vet(self, exit: int) -> Objection | None:
        """None means that the exit has been seen, and that no sign forbids it."""
        if not (found := self._core.vet(exit)):
            return None
        objection = Objection(*found[:2])
        objection.chance, objection.position, look = found[2:]
        objection.look = look_from(look)
        return objection

    def seen(self, exit: int) -> bool:
        """Whether a usable view showed the exit, or you gave the `signs` yourself."""
        return self._core.seen(exit)

    @property
    def set_aside(self) -> list[SetAside]:
        """The restrictions in the latest views that are not taken to bind here, and why."""
        return [SetAside(*each) for each in self._core.set_aside()]

    def begin_detour(self, blocked: int) -> None:
        self._core.begin_detour(blocked)

    def next(self) -> Go | HandBack | Halt:
        step = self._core.next()
        if isinstance(step, tuple):
            reason, look = step
            return Halt(reason, look_from(look))
        return Go(step) if isinstance(step, int) else HandBack(step)


def calibration_of(camera: Camera, pixels: Pixels) -> tuple[int, int, list[float]] | None:
    if camera.matrix is None:
        if np.size(camera.distortion):
            raise _core.Error("the distortion has no camera matrix. Give both.")
        return None
    if np.size(camera.matrix) != 9:
        raise _core.Error("the camera matrix is not 3 by 3. Give OpenCV's.")
    fx, _, cx, _, fy, cy, *_ = np.ravel(camera.matrix).tolist()
    width, height = camera.size or pixels.shape[1::-1]
    return width, height, [fx, fy, cx, cy, *np.ravel(camera.distortion).tolist()]
