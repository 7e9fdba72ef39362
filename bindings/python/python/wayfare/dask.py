"""Baking on a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from distributed import Client, Future, as_completed

from ._native import Level, ShardPlan, World, bake_shard

if TYPE_CHECKING:
    from ._native import _BakeOptions, _VolumeOptions


def bake(
    client: Client,
    level: Level,
    agents: Sequence[_BakeOptions] | None = None,
    *,
    volume: _VolumeOptions | None = None,
    shards: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> World:
    """Gives the world of `World.bake`, with the same bytes. A volume is baked here, not on the cluster.

    Each task gets only the triangles near its own tiles. If a worker is lost, others bake its shards again.
    `shards` is by default four for each of the cluster's threads. `progress` is told how many are done, of how many.
    """
    threads = max(1, sum(client.nthreads().values()))
    plan = ShardPlan(level, agents, 4 * threads if shards is None else shards)

    def submit(index: int) -> Future[bytes]:
        # As an argument, the job stays with the scheduler. Scattered to a worker, it would be lost with that.
        future: Future[bytes] = client.submit(bake_shard, plan.job(index), threads=1, pure=False)
        return future

    # Only a few jobs are out at a time, so the scheduler never holds the whole level.
    waiting = iter(range(len(plan)))
    running = as_completed([submit(index) for index in islice(waiting, 2 * threads)], loop=client.loop)
    baked: list[bytes] = []
    for future in running:
        baked.append(future.result())
        future.release()
        running.update([submit(index) for index in islice(waiting, 1)])
        if progress is not None:
            progress(len(baked), len(plan))
    world = World.merge(baked, origin=level.origin)
    if volume is not None:
        world.bake_volume(level, volume)
    return world
