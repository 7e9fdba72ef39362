import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from yard import EAST, GAP, PLUG, WEST, floor, refusal, run, wait_for

import wayfare
from wayfare import Area, Level, RouteIndex, Shape, TriMesh, World


def test_items_read_back_as_the_arguments_that_add_them(yard):
    world, turned = yard.world, (0, 1, 0, 0)
    mud = world.define_area("mud", 4, included=False)
    assert world.areas == [Area(0, "ground", 1, True), Area(mud, "mud", 4, False)]
    for kind, arguments in {
        "obstacle": {"shape": PLUG, "position": tuple(yard.gap), "rotation": turned, "name": "cart", "avoided": False},
        "door": {"shape": PLUG, "position": tuple(yard.gap), "key": 3, "open": False},
        "area_volume": {"shape": PLUG, "position": tuple(yard.gap), "area": mud},
        "link": {"start": tuple(yard.west), "end": tuple(yard.east), "kind": "ladder", "agent_types": [0], "cost": 2},
    }.items():
        add, read, change = (getattr(world, f"{verb}{kind}") for verb in ("add_", "", "set_"))
        first = add(**arguments)
        assert arguments.items() <= read(first).items()
        second = add(**read(first))
        assert read(second) == read(first) and getattr(world, f"{kind}s")() == [first, second]
        moved = {"end" if kind == "link" else "position": tuple(yard.at((3, 0, 3)))}
        change(second, **moved)
        change(second)
        assert read(second) == read(first) | moved
        getattr(world, f"remove_{kind}")(first)
        assert refusal(read, first).kind == "stale_id"


def test_changes_say_which_paths_to_search_again(yard):
    world, index = yard.world, RouteIndex()
    index.set(1, world.path(yard.west, yard.east))
    index.set(2, world.path(yard.at((-7, 0, -7)), yard.at((-5, 0, -7))))
    index.set(3, world.flight_paths(yard.at([(-6, 1, 6)]), yard.at([(6, 1, 6)]))[0])
    before, plug = world.version, world.add_obstacle(PLUG, yard.gap)
    assert world.has_edits
    changes = world.publish()
    assert changes and changes.version == world.version == before + 1 and not world.has_edits
    assert world.mesh().tile_at(yard.gap) in changes.tiles and not changes.costs_changed
    for boxes in (changes.bounds, changes.air):
        assert any(low[2] <= yard.gap[2] <= high[2] for low, high in boxes)
    assert index.crossed_by(changes) == [1, 3]
    index.remove(1)
    assert index.crossed_by(changes) == [3] and not world.publish()
    world.remove_obstacle(plug)
    assert world.publish().may_have_opened
    world.define_area("ground", 2)
    assert world.publish().costs_changed


def test_a_link_to_nowhere_dangles(yard):
    link = yard.world.add_link(yard.west, yard.at((30, 0, 0)), name="rope")
    changes = yard.world.publish()
    assert changes.links == changes.dangling == [link]
    (end,) = yard.world.dangling_ends()
    assert (end.link, end.name, end.agent_type) == (link, "rope", 0) and end.position == yard.near((30, 0, 0))


def test_a_background_publish_waits_to_be_finished(world):
    world.set_threads(1)
    assert refusal(world.set_threads, wayfare.limits.MAX_THREADS + 1).name == "threads"
    world.add_obstacle(PLUG, GAP)
    progress = world.publish_in_background()
    assert world.is_publishing and refusal(world.publish).kind == "unfinished"
    while world.is_busy:
        time.sleep(0.01)
    assert progress.fraction == 1 and world.path(WEST, EAST).status == "complete"
    assert world.finish_publish() and world.path(WEST, EAST).status == "partial" and world.finish_publish() is None


def test_a_placement_is_tried_and_a_moved_obstacle_comes_to_rest(yard):
    world, pairs = yard.world, [(yard.west, yard.east)]
    assert world.try_obstacle(PLUG, yard.gap, pairs).cuts_apart
    assert world.try_obstacle(PLUG, yard.at((4, 1.5, -4)), pairs) == wayfare.Placement(fits=True, cuts_apart=False)
    assert not world.try_obstacle(PLUG, yard.at((0, 1.5, 0))).fits and not world.obstacles()
    cart = world.add_obstacle(PLUG, yard.gap)
    world.move_obstacle(cart, yard.at((4, 1.5, -4)))
    assert not world.is_carving(cart)
    world.advance(1)
    assert world.is_carving(cart)


def test_geometry_is_moved_and_unreachable_ground_dropped(yard):
    world = yard.world
    world.set_geometry(yard.wall, TriMesh.cuboid((1, 3, 20)), transform=yard.at((2, 1.5, 0)))
    world.publish()
    assert world.path(yard.west, yard.east).points[-1] == yard.near((1, 0, 0), 0.06)
    world.keep_reachable_from([yard.west])
    assert world.why_no_mesh(yard.east).kind == "not_kept" and world.mesh().island_count == 1
    world.validate()
    world.mesh().validate()


def test_a_wider_agent_type_is_derived(world):
    wide = world.add_agent_radius(1.5)
    world.publish()
    assert world.agent_types() == [0, wide] and world.agent_type_for(1, 2) == wide
    assert world.mesh(wide).settings["radius"] == 1.5 and world.mesh(wide).bounds[1][0] == pytest.approx(6.5, abs=0.1)
    world.mesh(wide).check_agent(1.5, 2)
    assert "radius" in str(refusal(world.mesh().check_agent, 1.5, 2))


def test_tiles_are_unloaded_and_baked_again(yard):
    world, mesh = yard.world, yard.world.mesh()
    tile = mesh.tile_at(yard.east)
    assert mesh.tiles_within(yard.east, yard.east + 1) == [tile] == [wayfare.tile_coord(world.tile(*tile))]
    assert (mesh.tile_count, mesh.tile_size, mesh.tile_state(9, 9)) == (4, 16, "empty")
    world.unload_tile(*tile)
    world.publish()
    assert world.mesh().tile_state(*tile) == "unloaded"
    assert world.path(yard.west, yard.at((6, 0, 6))).reason == "goal_unloaded"
    world.bake_tile(*tile)
    world.publish()
    assert world.mesh().tile_state(*tile) == "loaded"


def test_drops_are_generated_from_a_ledge():
    level = floor()
    level.add_shape(Shape.cuboid((6, 2, 6)), (0, 1, 0))
    world = World.bake(level)
    links = world.mesh().generate_links(level, drop_height=3, spacing=4)
    assert {(link["kind"], round(link["start"][1]), round(link["end"][1])) for link in links} == {("drop", 2, 0)}
    assert (
        len(links)
        == len(world.generate_links(level, drop_height=3, spacing=4))
        < len(world.mesh().generate_links(level, drop_height=3, spacing=1))
    )
    world.publish()
    assert world.are_reachable([(0, 2, 0), WEST], [WEST, (0, 2, 0)]).tolist() == [True, False]


def test_ground_and_air_are_baked_around_an_agent():
    air = {"center": (0, 3, 0), "size": (400, 6, 400), "cell": 1, "refine": False}
    world = World.bake_around(floor(400), radius=26, volume=air, delay_ticks=1)
    assert world.polygon_count == 0
    world.set_bake_points([(0, 0, 0)])
    world.advance_baking()
    assert world.is_baking
    world.finish_baking()
    world.publish()
    assert not world.is_baking and world.volume().query().is_free((0, 3, 0))
    world.set_bake_points([])
    world.set_around_settings(tiles_per_tick=4)
    assert {"radius": 26, "delay_ticks": 1, "tiles_per_tick": 4}.items() <= world.around_settings().items()
    world.move_to(world.spawn((0, 0, 0), speed=10), (100, 0, 0))
    assert wait_for(world, "move_finished").result == "success" and world.mesh().tile_state(-1, 0) == "unloaded"
    assert "not baked around" in str(refusal(World.bake(floor()).set_around_settings, radius=30))


def test_triangles_are_supplied_tile_by_tile():
    middle = np.array((2048, 0, -4096))
    world = World.from_bytes(World.bake_around(Level(middle), radius=26, supplied=True).to_bytes())
    agent = world.spawn(middle + (1, 0, 1))
    world.step(0.05)
    assert world.agent(agent).state == "unloaded" and world.wanted_tiles()[0].min == (2048, -4096)
    for tile in world.wanted_tiles():
        level, side = Level(), tile.max[0] - tile.min[0] + 2 * tile.margin
        level.add(
            TriMesh.heightmap(np.zeros((2, 2)), side), transform=np.insert(tile.min, 1, tile.margin) - tile.margin
        )
        assert world.supply_tile(*tile.coord, level)
    assert not world.wanted_tiles() and not world.supply_tile(99, 99, Level())
    run(world, 1)
    assert world.agent(agent).is_on_mesh
    assert world.sight().first_hit(middle + (8, 1, 8), middle + (8, -1, 8)).blocker == ("tile", (0, 0))


def test_a_thread_pool_does_the_work():
    expected, jobs = World.bake(floor(100)).to_bytes(), []
    with ThreadPoolExecutor(3) as pool:
        wayfare.set_job_system(lambda job: jobs.append(pool.submit(job)), threads=4)
        try:
            assert World.bake(floor(100)).to_bytes() == expected
        finally:
            wayfare.set_job_system(None)
    assert jobs and all(job.exception() is None for job in jobs)


def test_a_broken_job_system_is_reported_and_stops_nothing(world, monkeypatch):
    reports = []
    monkeypatch.setattr("sys.unraisablehook", reports.append)
    world.add_obstacle(PLUG, GAP)
    wayfare.set_job_system(lambda job: 1 / 0)
    try:
        world.publish_in_background()
    finally:
        wayfare.set_job_system(None)
    assert not world.is_busy and world.finish_publish() and reports[0].exc_type is ZeroDivisionError


def test_dead_ends_are_forgotten():
    level = floor(200)
    level.add_shape(Shape.cuboid((1, 3, 100)), (8, 1.5, 0))
    world = World.bake_around(level, radius=26, delay_ticks=1, tiles_per_tick=30)
    world.move_to(world.spawn((0, 0, 0)), (90, 0, 0))
    run(world, 1)
    remembering = len(world.snapshot().to_bytes())
    world.forget_dead_ends()
    assert len(world.snapshot().to_bytes()) < remembering
