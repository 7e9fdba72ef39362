import gc
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from yard import EAST, PLUG, ROUND_THE_WALL, WEST, floor, refusal

from wayfare import Filter, Level, Shape, TriMesh, World


def test_points_snap_and_slide(yard):
    query = yard.world.query()
    assert query.nearest(yard.at((-0.7, 1, 0))).position == yard.near((-1, 0, 0), 0.06)
    assert query.nearest(yard.at((-4, 3, 0))) is None
    assert yard.world.mesh().query(snap=4).nearest(yard.at((-4, 3, 0))).position == yard.near((-4, 0, 0))
    assert query.nearest_in_box(yard.at((-4, 3, 0)), (1, 4, 1)).position == yard.near((-4, 0, 0))
    assert query.height_at(yard.at((-4, 1, 0))) == pytest.approx(yard.middle[1], abs=0.01)
    assert query.slide(yard.at((-2, 0, 0)), yard.at((0, 0, 1))).position == yard.near((-1, 0, 1), 0.06)
    wall = query.nearest_wall(yard.at((-3, 0, 0)), 3)
    assert wall.position == yard.near((-1, 0, 0), 0.06) and wall.distance == pytest.approx(2, abs=0.06)
    assert wall.normal == pytest.approx((-1, 0, 0), abs=0.01) and query.nearest_wall(yard.at((-3, 0, 0)), 1) is None


def test_random_points_repeat_and_keep_to_their_side(yard):
    query = yard.world.query()
    assert query.random_point(1).position == query.random_point(1).position != query.random_point(2).position
    points = np.array([query.random_point_near(yard.at((-2, 0, -3)), 4, seed).position for seed in range(50)])
    assert (points[:, 0] - yard.middle[0] < -0.9).all() and np.ptp(points[:, 2]) > 4


def test_a_ray_names_what_stops_it(yard):
    world = yard.world
    door, mud = world.add_door(PLUG, yard.gap, open=False, key=1), world.define_area("mud", 3)
    world.add_area_volume(Shape.cuboid((2, 2, 20)), yard.at((4, 0, 0)), mud)
    world.publish()
    ends = yard.at((-6, 0, 6)), yard.at((6, 0, 6))
    shut = world.query().raycast(*ends)
    assert (shut.blocked, shut.blocking_door) == (True, door) and shut.end.position == yard.near((-1, 0, 6), 0.06)
    assert shut.normal == pytest.approx((-1, 0, 0), abs=0.01)
    clear = world.query(filter=Filter(keys=[1])).raycast(*ends)
    assert (clear.blocked, clear.doors, clear.polygons[-1]) == (False, [door], clear.end.polygon)
    assert (clear.distance, clear.cost) == pytest.approx((12, 16), abs=0.05)
    assert world.query(filter=Filter(keys=[1], exclude=[mud])).raycast(*ends).blocking_area == mud
    assert refusal(world.query().raycast, yard.at((50, 0, 0)), yard.west).kind == "off_mesh"


def test_a_long_ray_lists_all_of_its_polygons():
    level = Level()
    level.add(TriMesh.cuboid((400, 2, 3)), transform=(200, -1, 2))
    assert len(World.bake(level, [{"tile_size": 4}]).query().raycast((1, 0, 2), (399, 0, 2)).polygons) >= 100


def test_paths_and_costs_go_round_the_wall(yard):
    query, nowhere = yard.world.query(), yard.at((40, 0, 0))
    exact = query.exact_path(query.nearest(yard.west), yard.east)
    assert exact.is_exact and exact.length == pytest.approx(ROUND_THE_WALL, rel=0.01) and query.expansions > 0
    assert exact.point_at(exact.length / 2) == yard.near((0, 0, 4.5), 0.1)
    assert exact.polygons[0] == query.nearest(yard.west).polygon
    assert query.is_reachable(yard.west, yard.east) and not query.is_reachable(yard.west, nowhere)
    assert query.path_cost(yard.west, yard.east) == pytest.approx(ROUND_THE_WALL, rel=0.02)
    assert query.path_cost(yard.west, nowhere) is None and query.path(yard.west, nowhere).reason == "goal_off_mesh"
    expected = pytest.approx([ROUND_THE_WALL, np.nan], rel=0.02, nan_ok=True)
    assert query.costs(yard.west, [yard.east, nowhere]) == expected
    assert yard.world.path_costs([yard.west] * 2, [yard.east, nowhere]) == expected
    assert yard.world.are_reachable([yard.west] * 2, [yard.east, nowhere]).tolist() == [True, False]
    index, path = query.path_to_nearest(yard.at((-2, 0, -6)), yard.at([(2, 0, -6), (-6, 0, 2)]))
    assert index == 1 and path.points[-1] == yard.near((-6, 0, 2))


def sharpest_turn(path):
    legs = np.diff(path.points, axis=0)
    return np.degrees(np.abs(np.diff(np.unwrap(np.arctan2(legs[:, 2], legs[:, 0]))))).max()


def test_natural_paths_keep_away_and_curve(world):
    query = world.query()
    plain = query.path(WEST, EAST)
    natural = [
        query.round_corners(plain, 1),
        query.path(WEST, EAST, clearance=1, smooth=True),
        world.path(WEST, EAST, clearance=1, smooth=True),
    ]
    for path in [query.keep_clearance(plain, 1), *natural]:
        assert path.points[:, 2].max() == pytest.approx(5.5, abs=0.3)
    assert max(map(sharpest_turn, natural)) < 15.1 < sharpest_turn(plain)
    assert plain.points[:, 2].max() < 4.7
    flight = world.flight_paths([(-6, 2, 0)], [(-3, 2, 0)])[0]
    assert "flight" in str(refusal(query.follow_ground, flight))


def test_a_path_follows_a_hill():
    level = Level()
    level.add(TriMesh.heightmap([[0, 2, 0]] * 2, 6))
    query = World.bake(level).query()
    straight = query.path((1, 0.3, 3), (11, 0.3, 3))
    assert straight.points[:, 1].max() < 0.5
    assert query.follow_ground(straight).points[:, 1].max() == pytest.approx(2, abs=0.25)


def test_dangers_and_limits_hold_for_one_path(yard):
    query, ends, turret = yard.world.query(), yard.at([(-4, 0, -6), (-4, 0, 6)]), yard.at((-4, 0, 0))
    path = query.path(*ends, dangers=[(turret, 2, 20)])
    assert min(math.dist(path.point_at(along), turret) for along in np.linspace(0, path.length)) > 1.8
    short = query.path(*ends, max_cost=5)
    assert short.status == "partial" and (short.length, math.dist(short.points[-1], ends[1])) == pytest.approx(
        (5, 7), abs=0.05
    )
    assert query.path(*ends).length == pytest.approx(12)


def test_callbacks_price_ground_and_links(world):
    link, mud = world.add_link((-2, 0, 0), (2, 0, 0), tag=7), world.define_area("mud")
    world.add_area_volume(PLUG, (0, 0, 6), mud)
    world.publish()
    query, seen = world.query(), set()

    def forbid(link, tag):
        # A callback may use the query that calls it.
        seen.add((link, tag, query.is_reachable(WEST, EAST)))
        return math.inf

    assert query.path(WEST, EAST).links and not query.path(WEST, EAST, links=forbid).links
    assert seen == {(link, 7, True)}
    shut = query.path(WEST, EAST, links=forbid, ground=lambda polygon: math.inf if polygon.area == mud else 1)
    assert shut.status == "partial"
    assert "at least 1" in str(refusal(query.path, WEST, EAST, ground=lambda polygon: 0.5))


@pytest.mark.parametrize("error", [KeyError("mine"), KeyboardInterrupt()])
def test_a_callback_s_exception_is_passed_on_at_once(world, error):
    query, calls = world.query(), []

    def fail(*arguments):
        calls.append(arguments)
        raise error

    reach = query.reach(WEST, 5)
    for call in (
        lambda: query.path(WEST, EAST, ground=fail),
        lambda: reach.best(1, fail),
        lambda: reach.cheapest(fail),
    ):
        with pytest.raises(type(error)) as raised:
            call()
        assert raised.value is error and raised.traceback[-1].name == "fail"
    assert len(calls) == 3 and query.path(WEST, EAST).status == "complete"
    with pytest.raises(TypeError):
        query.path(WEST, EAST, ground=lambda polygon: "dear")


def test_a_sliced_search_gives_the_whole_one_s_path(yard):
    query = yard.world.query()
    search = query.search(yard.west, yard.east)
    assert search.status == "unfinished" and refusal(search.finish).kind == "unfinished"
    steps = len(list(iter(lambda: search.step(1), "finished")))
    assert 1 <= steps <= search.expansions
    assert (search.finish().points == query.path(yard.west, yard.east).points).all()
    assert search.finish_route().portals[-1] == yard.near(EAST)
    search.cancel()
    assert search.status == "idle"


def test_a_route_is_refined_in_stages():
    level = floor(96)
    level.add_shape(Shape.cuboid((1, 3, 80)), (0, 1.5, -8))
    query, at, goal = World.bake(level, [{"tile_size": 8}]).query(), (-40, 0, -40), (40, 0, -40)
    route, lengths, whole = query.route(at, goal), [], query.path(at, goal).length
    assert (route.status, route.reason) == ("complete", None) and route.cost == pytest.approx(whole, rel=0.15)
    while len(route.portals):
        stage = query.refine(route, at, 3)
        at, lengths = stage.points[-1], [*lengths, stage.length]
    assert at == pytest.approx(goal) and len(lengths) > 2 and sum(lengths) == pytest.approx(whole, rel=0.15)


def test_a_flow_field_leads_to_the_nearest_goal(yard):
    query, goals = yard.world.query(), yard.at([(6, 0, -7), EAST])
    field = query.flow_field(goals)
    sample = field.sample(yard.west)
    assert (sample.goal, sample.link) == (1, None) and sample.cost == pytest.approx(ROUND_THE_WALL, rel=0.1)
    assert sample.next == yard.near((-0.8, 0, 4.4), 0.3) and field.memory > 0
    ahead, costs = field.samples([yard.west, yard.at((5, 0, -7))])
    assert ahead[1] == yard.near((6, 0, -7)) and costs[1] == pytest.approx(1, abs=0.05)
    index, path = field.path(yard.west)
    assert index == 1 and path.length == pytest.approx(ROUND_THE_WALL, rel=0.02)
    growing = query.flow_field(goals, sliced=True)
    assert refusal(growing.sample, yard.west).kind == "unfinished"
    assert growing.step(10_000) == "finished" and growing.sample(yard.west) == sample
    growing.cancel()
    assert growing.status == "idle"


def test_polygons_tile_the_mesh(yard):
    mesh, area = yard.world.mesh(), 0
    for polygon in mesh.polygons():
        x, _, z = (polygon.vertices - yard.middle).T
        area += abs(x @ np.roll(z, 1) - z @ np.roll(x, 1)) / 2
        middle = polygon.vertices.mean(axis=0, dtype=float)
        assert polygon.is_flat and polygon.height_at(middle[0], middle[2]) == pytest.approx(middle[1], abs=0.01)
        for neighbour in filter(None, polygon.neighbours):
            assert neighbour.island == polygon.island and polygon in neighbour.neighbours
            assert np.abs(polygon.vertices - polygon.portal_to(neighbour)[0]).sum(axis=1).min() < 0.01
    assert area == pytest.approx(mesh.walkable_area, rel=0.001) and area == pytest.approx(15 * 15 - 2 * 12, abs=1)
    assert len(set(mesh.polygons())) == mesh.polygon_count
    assert len({polygon.island for polygon in mesh.polygons()}) == mesh.island_count == 1
    assert mesh.bounds[0] == yard.near((-7.5, 0, -7.5), 0.06)


def test_an_edit_makes_locations_stale_and_leaves_the_old_mesh(world):
    old = world.query()
    location, path = old.nearest(WEST), old.path(WEST, EAST)
    assert world.mesh().polygon(location.polygon) == location.polygon
    world.add_obstacle(Shape.cuboid((20, 2, 2)), (0, 1, 0))
    world.publish()
    new = world.query()
    for error in (
        refusal(new.path, location, EAST),
        refusal(new.mesh.polygon, location.polygon),
        refusal(new.keep_clearance, path, 1),
    ):
        assert error.kind == "stale_id"
    assert old.path(location, EAST).length == path.length


def test_a_query_outlives_its_world_and_serves_many_threads():
    query = World.bake(floor()).query()
    gc.collect()
    with ThreadPoolExecutor(4) as pool:
        lengths = pool.map(lambda x: query.path((-7, 0, 0), (x / 100, 0, 0)).length, range(400))
        assert list(lengths) == pytest.approx(7 + np.arange(400) / 100)
