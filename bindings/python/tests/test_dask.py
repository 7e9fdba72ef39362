import os
import signal

import numpy as np
import pytest
from distributed import Client, LocalCluster

import wayfare.dask
from wayfare import Level, Shape, ShardPlan, WayfareError, World, bake_shard

AGENTS = [{}, {"radius": 1.0}]


@pytest.fixture(scope="module")
def town():
    level, random = Level(), np.random.default_rng(1)
    level.add_shape(Shape.cuboid((400, 2, 60)), (0, -1, 0))
    for x, z in random.uniform((-195, -25), (195, 25), (300, 2)):
        level.add_shape(Shape.cylinder(random.uniform(0.5, 3), 4), (x, 2, z))
    return level


def test_a_job_has_only_its_own_geometry(town):
    whole, plan = len(ShardPlan(town, AGENTS, 1).job(0)), ShardPlan(town, AGENTS, 8)
    assert max(len(plan.job(index)) for index in range(8)) < whole / 4
    with pytest.raises(WayfareError, match="shards 2/8, 3/8"):
        World.merge([bake_shard(plan.job(0))])


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(town):
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        address, process = client.run(os.getpid).popitem()

        def stop_a_worker(done, count):
            if done == count // 4:
                os.kill(process, signal.SIGKILL)

        world = wayfare.dask.bake(client, town, AGENTS, shards=24, progress=stop_a_worker)
        assert address not in client.nthreads()
    assert world.to_bytes() == World.bake(town, AGENTS).to_bytes()
