//! Checks that the item store's sets, cutters and indices agree with its items, by working them out again.

use std::collections::{BTreeMap, BTreeSet};

use super::store::{ItemStore, margin_for};
use super::tracked_obstacle::TrackedObstacle;
use crate::carve::Effect;

impl ItemStore {
    /// Names the first invariant that is broken, if any is. `max_radius` is that of the widest agent type.
    pub fn broken_invariant(&self, max_radius: f32) -> Option<&'static str> {
        let ids =
            self.obstacles.keys().chain(self.area_volumes.keys()).chain(self.doors.keys()).chain(self.links.keys());
        let ids = Vec::from_iter(ids.copied());
        let obstacles = |is_wanted: fn(&TrackedObstacle) -> bool| {
            BTreeSet::from_iter(self.obstacles.iter().filter(|(_, tracked)| is_wanted(tracked)).map(|(&id, _)| id))
        };
        // A file can give a wait to an obstacle that never waits. A move ends that wait, and leaves the id in the set.
        let may_be_moving = obstacles(|tracked| tracked.wait > 0.0 || tracked.wait_after_move() == 0.0);
        let effects = obstacles(TrackedObstacle::is_carving).into_iter().map(|id| (id, Effect::Remove));
        let effects = effects.chain(self.area_volumes.iter().map(|(&id, volume)| (id, Effect::Paint(volume.area))));
        let effects = BTreeMap::from_iter(effects.chain(self.doors.keys().map(|&id| (id, Effect::Door(id)))));
        let invariants = [
            (ids.iter().all(|&id| id < self.next_id), "every item's id is below the next id"),
            (BTreeSet::from_iter(&ids).len() == ids.len(), "no two items have the same id"),
            (
                obstacles(|tracked| tracked.wait > 0.0).is_subset(&self.moving)
                    && self.moving.is_subset(&may_be_moving),
                "the moving set holds the obstacles that wait to be stationary",
            ),
            (
                self.avoided == obstacles(TrackedObstacle::is_avoided),
                "the avoided set holds the obstacles that agents steer round",
            ),
            (
                self.cutters.iter().map(|(&id, cutter)| (id, cutter.effect)).eq(effects),
                "the cutters are those of the carving obstacles, the area volumes and the doors",
            ),
            (
                self.area_volumes.values().all(|volume| volume.area <= self.highest_area),
                "no area volume has an area above the highest in use",
            ),
            (self.cutter_index.holds_exactly(self.cutter_rects()), "the index of cutters agrees with the cutters"),
            (self.link_index.holds_exactly(self.link_rects()), "the index of links agrees with the links"),
            (
                [&self.cutter_index, &self.link_index].iter().all(|index| index.margin() >= margin_for(max_radius)),
                "the indices have a margin for the widest agent type",
            ),
        ];
        invariants.into_iter().find(|(holds, _)| !holds).map(|(_, invariant)| invariant)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::{Areas, Link, LinkId, Obstacle, Shape};

    #[test]
    fn names_each_kind_of_damage() {
        let mut sound = ItemStore::new(Areas::default(), 16.0);
        sound.reindex(0.5);
        sound.adopt_link(LinkId(3), Link::new(Vec3::ZERO, Vec3::X));
        let obstacle = Obstacle { carves: false, ..Obstacle::new(Shape::cylinder(1.0, 1.0), Vec3::ZERO) };
        sound.obstacles.insert(0, TrackedObstacle::new(obstacle).unwrap().0);
        sound.avoided.insert(0);
        assert_eq!(sound.broken_invariant(0.5), None);
        let check = |expected: &str, damage: fn(&mut ItemStore)| {
            let mut items = sound.clone();
            damage(&mut items);
            assert!(items.broken_invariant(0.5).unwrap().contains(expected), "{expected}");
        };
        check("next id", |items| items.next_id = 3);
        check("moving set", |items| _ = items.moving.insert(0));
        check("avoided set", |items| items.avoided.clear());
        check("index of links", |items| items.links.clear());
        check("margin", |items| items.reindex(0.4));
        check("the cutters are", |items| {
            items.obstacles.get_mut(&0).unwrap().obstacle.carves = true;
            items.avoided.clear();
        });
    }
}
