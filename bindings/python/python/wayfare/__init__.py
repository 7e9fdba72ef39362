"""Game navigation: bake a level's triangles, ask for paths and rays, and move crowds.

Lengths are metres and angles degrees. Y is up, and a triangle that is counter-clockwise seen from above faces up.
"""

from ._native import Agents, Event, Filter, Level, Path, Shape, ShardPlan, Snapshot, WayfareError, World, bake_shard

__all__ = [
    "Agents",
    "Event",
    "Filter",
    "Level",
    "Path",
    "Shape",
    "ShardPlan",
    "Snapshot",
    "WayfareError",
    "World",
    "bake_shard",
]
