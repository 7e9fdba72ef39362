import math

import numpy as np
import pytest
from yard import EAST, PLUG, WEST, refusal

from wayfare import Shape, Sight, World


def test_a_range_in_the_open_is_a_disc(yard):
    start = yard.at((-4, 0, 0))
    reach = yard.world.query().reach(start, 2)
    assert reach.area == pytest.approx(4 * math.pi, rel=0.03) and reach.expansions > 0
    (outline,) = reach.outlines()
    assert np.linalg.norm(outline - start, axis=1) == pytest.approx(2, abs=0.03)
    assert yard.at((-3, 0, 0)) in reach and yard.east not in reach
    assert reach.cost_at(yard.at((-4, 0, 1.5))) == pytest.approx(1.5, abs=0.01) and reach.cost_at(yard.east) is None
    assert reach.path(yard.at((-3, 0, 0))).points == yard.near([(-4, 0, 0), (-3, 0, 0)])
    assert reach.path(yard.east).status == "invalid"
    candidates = reach.candidates(0.5, seed=3)
    assert len(candidates) == pytest.approx(4 * math.pi / 0.25, rel=0.3)
    assert [own.cost for own in candidates] == pytest.approx(
        [math.dist(own.position, start) for own in candidates], abs=0.01
    )


def test_callbacks_choose_a_place(yard):
    reach, line = yard.world.query().reach(yard.at((-4, 0, 0)), 3), yard.middle[2] + 2
    # The callback uses the range that calls it.
    best = reach.best(0.25, lambda own: own.position[2] if reach.cost_at(own.location) < 2 else None)
    assert best.position == yard.near((-4, 0, 1.8), 0.7) and best.cost < 2
    assert reach.best(1, lambda own: None) is None
    assert reach.cheapest(lambda position: position[2] > line).position == yard.near((-4, 0, 2), 0.3)


def test_cover_is_behind_the_wall(yard):
    sight, guard = yard.world.sight(), yard.at((6, 1.6, 4))
    reach = yard.world.query().reach(yard.at((-4, 0, 6)), 6)
    cover = reach.cover(sight, [guard], 1.6)
    assert reach.cover(sight, [guard], 1.6, margin=0).cost == pytest.approx(2, abs=0.2)
    assert cover.cost == pytest.approx(2.5, abs=0.2) and not sight.is_clear(guard, np.add(cover.position, (0, 1.6, 0)))


def test_fleeing_leads_away(yard):
    query = yard.world.query()
    refuge, path = query.flee(yard.at((-4, 0, 0)), [yard.at((-4, 0, -3))], 5)
    assert refuge.position == yard.near((-4, 0, 5), 0.5) and path.points[-1] == pytest.approx(refuge.position)
    assert query.flee(yard.at((50, 0, 0)), [yard.west], 5)[0] is None


def test_sight_names_what_cuts_it(yard):
    door = yard.world.add_door(PLUG, yard.gap, open=False)
    crate = yard.world.add_obstacle(Shape.cuboid((1, 4, 1)), yard.at((-4, 2, -6)))
    yard.world.publish()
    sight = yard.world.sight()
    starts = yard.at([(-6, 1, 0), (-6, 1, 6), (-6, 1, -6), (-6, 5, 0)])
    hits = sight.first_hits(starts, starts + (12, 0, 0))
    assert [hit and hit.blocker for hit in hits] == [("geometry", yard.wall), ("door", door), ("obstacle", crate), None]
    assert hits[0] == sight.first_hit(starts[0], starts[0] + (12, 0, 0)) and hits[0].position == yard.near((-0.5, 1, 0))
    assert hits[0].distance == pytest.approx(5.5) and hits[0].normal == pytest.approx((-1, 0, 0))
    assert sight.are_clear(starts, starts + (12, 0, 0)).tolist() == [False, False, False, True]


def test_a_level_has_sight_without_a_bake(yard):
    sight = Sight(yard.level)
    assert (
        sight.origin == tuple(yard.middle) and not sight.is_clear(WEST, EAST) and sight.is_clear((-6, 1, 6), (6, 1, 6))
    )
    assert "level" in str(refusal(World.from_bytes(yard.world.to_bytes()).sight))
