import math

import numpy as np
import pytest
from yard import EAST, GAP, PLUG, ROUND_THE_WALL, WEST, floor, refusal, run, wait_for

import wayfare
from wayfare import Filter, Orca, World


@pytest.fixture
def field():
    return World.bake(floor(48))


def test_an_agent_on_its_way_is_viewed(yard):
    world = yard.world
    agent = world.spawn(yard.west)
    request = world.move_to(agent, yard.east)
    assert (wayfare.request_agent(request), wayfare.request_number(request), wayfare.agent_index(agent)) == (
        agent,
        0,
        0,
    )
    world.step(0.05)
    assert world.stats.searches == 1 and world.stats.agent_time > 0 and world.tick == world.snapshot().tick == 1
    view = world.agent(agent)
    assert (view.id, view.request, view.state, view.path_status, view.wait) == (
        agent,
        request,
        "on_mesh",
        "complete",
        None,
    )
    assert view.position == yard.near(WEST, 0.1) and view.goal == yard.near(EAST)
    assert view.next_corner == tuple(world.corners(agent)[0]) and view.next_corner == yard.near((-0.8, 0, 4.4), 0.3)
    assert view.remaining_distance == pytest.approx(ROUND_THE_WALL, rel=0.02)
    assert math.hypot(*view.velocity) < math.hypot(*view.preferred_velocity) == pytest.approx(3.5)
    assert world.corridor(agent)[-1] in world.path(yard.west, yard.east).polygons
    world.set_stopped(agent, True)
    assert world.agent(agent).is_stopped and world.agent(agent).wait == "stopped"
    world.despawn(agent)
    assert refusal(world.agent, agent).kind == "stale_id"


def test_settings_are_read_back(world):
    options = {
        "speed": 2,
        "clearance": 0.5,
        "smooth": True,
        "avoidance": "high",
        "altitude": (1, 2),
        "filter": Filter(keys=[4]),
    }
    agent = world.spawn(WEST, **options)
    assert options.items() <= world.agent_settings(agent).items()
    assert world.agent_settings(world.spawn(EAST, **world.agent_settings(agent))) == world.agent_settings(agent)
    world.set_key(agent, 5)
    world.set_key(agent, 4, False)
    assert world.agent_settings(agent)["filter"] == Filter(keys=[5])
    before = world.settings
    world.configure(publishing="background", max_active_moves=3)
    assert world.settings == before | {"publishing": "background", "max_active_moves": 3}


def test_agents_are_found_by_place(yard):
    world = yard.world
    far, near, other = world.spawn_many(yard.at([(-6, 0, 2), (-6, 0, 0.5), EAST]))
    world.step(0.05)
    assert world.agents_within(yard.west, 3).tolist() == [near, far]
    assert world.agents_in_box(*yard.at([(1, -1, -8), (8, 1, 8)])).tolist() == [other]
    assert world.neighbours(near).tolist() == [far]


def test_events_say_why_a_move_ended(world):
    agent, door = world.spawn(WEST), world.add_door(PLUG, GAP, open=False)
    first, second = world.move_to(agent, EAST), world.move_to(agent, EAST)
    world.abort_move(second, "death")
    world.abort_move(world.move_to(agent, EAST), 42)
    world.move_to(agent, EAST)
    world.reset_path(agent)
    world.move_to(agent, (-17.5, 0, 0))
    replaced, died, coded, reset, lost = world.step(0.05)
    assert (replaced.request, replaced.cause, replaced.other_request) == (first, "replaced", second)
    assert (died.reason, died.detail, coded.reason, reset.cause) == ("death", "the agent died", 42, "path_reset")
    assert lost.cause == "goal_off_mesh" and lost.distance == pytest.approx(10, abs=0.1) and len(world.events) == 5
    world.move_to(agent, EAST, allow_partial=False)
    blocked = wait_for(world, "move_finished")
    assert (blocked.result, blocked.blocker, blocked.tick) == ("unreachable", ("door", door), world.tick)
    assert blocked.started == pytest.approx(0.05) and blocked.search_wait < 1


def test_a_stuck_agent_is_teleported(yard):
    agent = yard.world.spawn(yard.west, driver="game")
    yard.world.move_to(agent, yard.at((-6, 0, 5)), stuck={"seconds": 0.5, "retries": 1, "teleport": True})
    stuck = wait_for(yard.world, "stuck")
    assert (stuck.cause, stuck.attempt) == ("not_moved", 1) and stuck.time < 1
    assert wait_for(yard.world, "teleported").to == yard.near((-6, 0, 5), 0.5)


def test_an_agent_waits_for_a_door(world):
    door = world.add_door(PLUG, GAP, open=False, key=0)
    agent = world.spawn(WEST, filter=Filter(keys=[0]), wait_at_doors=True)
    world.move_to(agent, EAST)
    ahead = wait_for(world, "door_ahead")
    run(world, 3)
    assert (ahead.door, ahead.open, world.agent(agent).wait) == (door, False, "door")
    world.set_door(door, open=True)
    assert wait_for(world, "door_left").door == door


def test_a_crossing_says_where_it_starts(yard):
    link, agent = yard.world.add_link(*yard.at([(-2, 0, 0), (2, 0, 0)])), yard.world.spawn(yard.west)
    yard.world.move_to(agent, yard.east)
    assert wait_for(yard.world, "crossing_started").start == yard.near((-2, 0, 0), 0.6)
    assert (yard.world.agent(agent).link, yard.world.agent(agent).state) == (link, "on_link")


def test_range_sight_projection_and_facing(world):
    agent = world.spawn(WEST)

    def arrive(goal, **options):
        world.warp(agent, WEST)
        world.move_to(agent, goal, **options)
        return wait_for(world, "move_finished").result, world.agent(agent)

    assert arrive(EAST, range=9)[1].position[2] == pytest.approx(0, abs=0.1)
    assert arrive(EAST, range=9, eye_height=1.6)[1].position[2] > 4
    high = (-3, 5, 0)
    assert arrive(high, projection="nearest")[0] == arrive(high, projection=("in_box", (9, 1, 9)))[0] == "invalid"
    for projection in [("below", 6), ("within", 6), ("in_box", (1, 6, 1))]:
        assert arrive(high, projection=projection)[0] == "success"
    assert arrive((-3, 0, 0), facing=("on_arrival", (0, 0, -1)))[1].facing == pytest.approx((0, 0, -1), abs=0.1)


def test_an_interrupted_patrol_goes_on(yard):
    world = yard.world
    guard = world.spawn(yard.west)
    patrol = world.patrol(guard, yard.at([(-6, 0, -3), (-6, 0, 3)]), wait=[0, 2], resume_at_nearest=True)
    chase = world.move_to(guard, yard.at((-3, 0, 5)), interrupt=True)
    assert (world.agent(guard).request, world.agent(guard).interrupted) == (chase, patrol)
    assert wait_for(world, "move_finished").request == chase
    passed = wait_for(world, "waypoint_passed")
    assert (passed.request, passed.waypoint, passed.reached) == (patrol, 1, True)
    run(world, 1.5)
    assert world.agent(guard).wait == "post" and world.agent(guard).position == yard.near((-6, 0, 3), 0.6)


def test_an_escort_keeps_its_offset_from_a_steered_agent(field):
    lord, guard = field.spawn((0, 0, -15), speed=2, facing=(0, 0, 1)), field.spawn((5, 0, -20))
    field.steer(lord, (0, 0, 9))
    field.escort(guard, lord, (0, 0, -3))
    events = run(field, 10)
    assert any(event.in_range for event in events) and not any(event.result for event in events)
    assert field.agent(lord).velocity == pytest.approx((0, 0, 2), abs=0.05)
    assert np.diff(field.agents().positions, axis=0)[0] == pytest.approx((0, 0, -3), abs=1)


def test_an_agent_flees_from_agents_and_points(yard):
    world, fire = yard.world, yard.at((-6, 0, -2))
    deer, wolf = world.spawn_many(yard.at([(-4, 0, 0), (-2, 0, -2)]))
    world.flee(deer, 7, agents=[wolf], points=[fire], within=12)
    assert wait_for(world, "move_finished").cause == "escaped"
    assert min(math.dist(world.agent(deer).position, threat) for threat in (fire, world.agent(wolf).position)) > 6.9
    assert "threat" in str(refusal(world.flee, deer, 7))


def test_a_group_forms_a_line(field):
    squad = field.spawn_many([(x, 0, -10) for x in range(-4, 5, 2)])
    order = field.form_up(squad, (0, 0, 10), "line", 3, facing=("on_arrival", (1, 0, 0)))
    assert list(map(wayfare.request_agent, order.requests)) == squad.tolist()
    assert wait_for(field, "formed_up").formation == order.formation
    x, _, z = field.agents().positions.T
    assert x == pytest.approx(0, abs=0.6) and np.sort(z) == pytest.approx([4, 7, 10, 13, 16], abs=0.6)


def test_a_formation_changes_its_shape(field):
    leader, member = field.spawn_many([(0, 0, 0), (3, 0, 0)], facing=(0, 0, 1))
    formation = field.add_formation(leader, "block")
    field.move_in_formation(member, formation)
    field.set_formation(formation, leader, [(0, -1)], spacing=5)
    run(field, 5)
    assert field.formation_members(formation) == [(member, 0)]
    assert field.agent(member).position == pytest.approx((0, 0, -5), abs=0.6)


def test_a_horde_shares_a_flow_field(yard):
    horde = yard.world.spawn_many(yard.at([(-6, 0, z) for z in range(-6, 3, 2)]), flow=True)
    yard.world.move_many(horde, [yard.east] * 5)
    run(yard.world, 0.5)
    (field,) = yard.world.flow_fields()
    assert field.path(yard.west)[1].points[-1] == yard.near(EAST)


@pytest.mark.parametrize("medium", ["on_ground", "in_air"])
def test_orca_lets_a_ring_cross(medium):
    angles = np.linspace(0, 2 * np.pi, 8, endpoint=False) + np.random.default_rng(0).uniform(0, 0.3, 8)
    positions = 6 * np.stack([np.cos(angles), 0 * angles, np.sin(angles)], axis=1)
    goals, velocities, solve = -positions, np.zeros((8, 3)), getattr(Orca(horizon=1), medium)
    for _ in range(500):
        velocities = solve(positions, velocities, goals - positions, 0.5, np.full(8, 2))
        positions += 0.05 * velocities
        assert (np.linalg.norm(positions[:, None] - positions, axis=2) + np.eye(8)).min() > 0.9
    assert positions == pytest.approx(goals, abs=0.1)


def test_orca_heeds_walls_and_priorities():
    ahead, wall = [(2, 0, 0)], [[(1, 0, -5), (1, 0, 5)]]
    assert Orca().on_ground([(0, 0, 0)], ahead, ahead, 0.5, 2, walls=wall)[0] == pytest.approx((1, 0, 0), abs=0.01)
    head_on = np.array([(2, 0, 0), (-2, 0, 0)])
    first, second = Orca().on_ground([(0, 0, 0), (3, 0, 0.1)], head_on, head_on, 0.5, 2, priority=[0, 99])
    assert first == pytest.approx((2, 0, 0)) and abs(second[2]) > 0.3
    assert "radius" in str(refusal(Orca().in_air, ahead, ahead, ahead, [1, 1], 2))


def test_agents_take_turns_in_a_corridor():
    level = floor(20)
    for z in (-5.7, 5.7):
        level.add_shape(wayfare.Shape.cuboid((8, 3, 10)), (0, 1.5, z))
    world = World.bake(level)
    pair = world.spawn_many([WEST, EAST])
    world.move_many(pair, [EAST, WEST])
    assert world.agent(pair[0]).is_path_pending
    run(world, 1.5)
    turns = {(view.holds_lane, view.wait) for view in map(world.agent, pair)}
    assert turns == {(True, None), (False, "lane")}
