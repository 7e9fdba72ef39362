"""The plain results of the library's calls. Lengths are metres, times are seconds, and ids are integers."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import words

Point: TypeAlias = tuple[float, float, float]
"""One position or direction."""


@dataclass(frozen=True)
class AgentView:
    """One agent at one moment."""

    id: int
    agent_type: int
    state: words.AgentState
    is_on_mesh: bool
    link: int | None
    """The link that it is crossing."""
    position: Point
    """The feet of a walker, or the centre of a flier."""
    facing: Point
    velocity: Point
    preferred_velocity: Point
    """The velocity that its route asks for, as if it were alone."""
    desired_velocity: Point
    """The preferred velocity after avoidance. A game that moves the agent itself should follow this."""
    request: int | None
    """The move that is under way."""
    interrupted: int | None
    """The move that an interruption has set aside."""
    goal: Point | None
    """Where its move leads just now."""
    next_corner: Point | None
    remaining_distance: float | None
    path_status: words.PathStatus | None
    """Whether its path reaches the goal; None if it has no up-to-date path."""
    is_path_pending: bool
    """Whether a search for it is waiting or under way."""
    is_stopped: bool
    holds_lane: bool
    """Whether it is its turn in a way that is too narrow to pass in."""
    wait: words.Wait | None
    """Why its move is making no progress."""


@dataclass(frozen=True)
class Area:
    """A kind of ground, with the defaults that filters start from."""

    index: int
    name: str
    cost: float
    """What a metre of it costs, in metres of plain ground."""
    included: bool
    """Whether it may be entered."""


@dataclass(frozen=True)
class BakeFinding:
    """A probable mistake that the bake of a scene found."""

    kind: str
    severity: words.Severity
    message: str
    line: int | None
    """The line of the scene that it is about."""
    name: str | None
    """The pattern, the area or the object that it is about."""
    position: Point | None


@dataclass(frozen=True)
class BakeReport:
    """How long a bake took."""

    total: float
    stages: list[tuple[str, float]]
    """Each stage's name and time. Stages that run for each tile are summed over all threads."""


@dataclass(frozen=True)
class DanglingEnd:
    """An end of a link that has no mesh in reach."""

    link: int
    name: str
    position: Point
    agent_type: int
    """The type whose mesh it misses."""


@dataclass(frozen=True)
class FlowSample:
    """What a flow field says at one point."""

    next: Point
    """The point to walk straight to."""
    link: int | None
    """The link that starts at `next`, if the way takes one there."""
    cost: float
    """About what the rest of the way costs."""
    goal: int
    """The index of the goal that it leads to."""


@dataclass(frozen=True)
class GroupOrder:
    """What `World.form_up` has started."""

    formation: int
    """The formation, which lasts until its "formed_up" event."""
    requests: list[int]
    """Each agent's move, in the order in which the agents were given."""


@dataclass(frozen=True, eq=False)
class Lines:
    """Segments of one colour in a drawing."""

    name: str
    color: tuple[int, int, int]
    pen: words.Pen
    width: float
    """The suggested width, in pixels of a picture that is 1,000 wide."""
    opacity: float
    segments: NDArray[np.float32]
    """An array of shape (n, 2, 3)."""


@dataclass(frozen=True)
class Placement:
    """What placing an obstacle would mean."""

    fits: bool
    """It stands wholly on walkable ground, clear of walls and other obstacles."""
    cuts_apart: bool
    """One of the given pairs is connected now, and would not be."""


@dataclass(frozen=True)
class SightHit:
    """Where a line of sight is first cut."""

    position: Point
    normal: Point
    distance: float
    blocker: tuple[words.SightBlocker, int | tuple[int, int]]
    """What cuts it, with its id or, for a supplied tile, its X and Z."""


@dataclass(frozen=True)
class SphereHit:
    """Where a moving ball is stopped."""

    position: Point
    """The ball's centre when it stops."""
    normal: Point
    distance: float


@dataclass(frozen=True)
class StepStats:
    """What a step cost."""

    world_time: float
    search_time: float
    agent_time: float
    searches: int
    """How many searches were begun."""
    expansions: int
    waiting: int
    """How many searches were left waiting or under way."""
    fields: int
    """How many flow fields were begun."""


@dataclass(frozen=True)
class Summary:
    """What a simulation has done so far. Its times are wall-clock times."""

    moves: int
    """How many moves were started."""
    results: dict[words.MoveResult, int]
    """How many have ended in each result. The rest are under way."""
    searches: int
    expansions: int
    world_time: float
    search_time: float
    agent_time: float
    worst_tick: float


@dataclass(frozen=True, eq=False)
class Surface:
    """Triangles of one colour in a drawing."""

    name: str
    color: tuple[int, int, int]
    finish: words.Finish
    """An "overlay" lies exactly on the ground, so draw it translucent and a little towards the camera."""
    is_solid: bool
    """Whether it hides what is behind it."""
    triangles: NDArray[np.float32]
    """An array of shape (n, 3, 3)."""


@dataclass(frozen=True)
class Wall:
    """The nearest edge of the ground. The level's own wall is one agent's radius further."""

    position: Point
    normal: Point
    """It is level, and points into the mesh."""
    distance: float


@dataclass(frozen=True)
class WantedTile:
    """A tile that waits for `World.supply_tile`."""

    coord: tuple[int, int]
    min: tuple[float, float]
    """Its least X and Z."""
    max: tuple[float, float]
    """Its greatest X and Z."""
    margin: float
    """The bake needs every triangle that comes this near to that rectangle."""
